// From a PLY file's tables to meshes, lines and points.
import { Geometry } from "../../geometry/geometry.ts";
import { type Drawable, Lines, Mesh, Points } from "../../scene/drawables.ts";
import { Material } from "../../scene/material.ts";
import type { Texture } from "../../scene/texture.ts";
import { gather, withoutNaN } from "../vertex-arrays.ts";
import { colorsOf, interleave } from "./attributes.ts";
import type { Column, Table } from "./parse-ply.ts";
import { rowsOfItems, triangulateFaces, triangulateStrips } from "./triangles.ts";

interface Vertices {
  positions: Float64Array | Float32Array;
  normals?: Float32Array;
  uvs?: Float32Array;
  colors?: Float32Array;
}

/** By the numbers that faces give them. */
export type Maps = (Texture | undefined)[];

function pick({ positions, normals, uvs, colors }: Vertices, numbers: ArrayLike<number>): Vertices {
  const from = (values: ArrayLike<number>) => gather(values, (3 * values.length) / positions.length, numbers);
  return {
    positions: from(positions),
    normals: normals && from(normals),
    uvs: uvs && from(uvs),
    colors: colors && from(colors),
  };
}

/** Scans are open surfaces, so both sides show. A map has the colours that the vertices only sample. */
function materialFor({ positions, colors, uvs }: Vertices, map?: Texture): Material {
  if (map && uvs) return new Material({ side: "double", map, vertexColors: false });
  return new Material({ side: "double", blending: (colors?.length ?? 0) > positions.length ? "alpha" : "opaque" });
}

/** Of the listed vertices, or else of all. */
export function pointsOf(vertices: Vertices, numbers: number[] | undefined): Drawable {
  const points = numbers ? pick(vertices, numbers) : vertices;
  return new Points(new Geometry(points), materialFor(points));
}

export function linesOf(edges: Table | undefined, vertices: Vertices): Drawable[] {
  const indices = edges && interleave(edges, ["vertex1", "vertex2"], Float64Array);
  if (!edges || !indices?.length) return [];
  const ends = pick(vertices, indices);
  const colors = colorsOf(edges);
  if (colors)
    ends.colors = gather(
      colors,
      colors.length / edges.count,
      indices.map((_, end) => end >> 1),
    );
  return [new Lines(new Geometry(ends), materialFor(ends))];
}

export function meshesOf(
  tables: Map<string, Table>,
  vertices: Vertices & { positions: Float64Array },
  maps: Maps,
): Drawable[] {
  return ["face", "tristrips"].flatMap((name) => {
    const table = tables.get(name);
    const list = table?.columns.get("vertex_indices");
    if (!table || !list) return [];
    const corners = name === "face" ? triangulateFaces(list, vertices.positions) : triangulateStrips(list);
    if (corners.length === 0) return [];
    if (table.columns.has("red") || table.columns.has("texcoord"))
      return paintedMeshes({ table, list, corners }, vertices, maps);
    const indices = corners.map((place) => list.values.data[place]);
    return new Mesh(new Geometry({ ...vertices, indices }), materialFor(vertices, maps[0]));
  });
}

/** Faces with colours or UVs of their own share no vertices. There is a mesh for each texture. */
function paintedMeshes(
  { table, list, corners }: { table: Table; list: Column; corners: Int32Array },
  vertices: Vertices,
  maps: Maps,
): Drawable[] {
  const faceOf = rowsOfItems(list);
  const colors = colorsOf(table);
  const uvs = table.columns.get("texcoord")?.values.view();
  const mapNumbers = table.columns.get("texnumber")?.values.data;
  const byMap = new Map<Texture | undefined, number[]>();
  for (const place of corners) {
    const map = maps[mapNumbers?.[faceOf[place]] ?? 0];
    if (!byMap.get(map)?.push(place)) byMap.set(map, [place]);
  }
  return [...byMap].map(([map, places]) => {
    const own = pick(
      vertices,
      places.map((place) => list.values.data[place]),
    );
    // MeshLab writes white faces beside coloured vertices.
    if (colors && !own.colors)
      own.colors = gather(
        colors,
        colors.length / table.count,
        places.map((place) => faceOf[place]),
      );
    if (uvs?.length === 2 * list.values.length) own.uvs = withoutNaN(gather(uvs, 2, places));
    return new Mesh(new Geometry(own), materialFor(own, map));
  });
}
