// From a PLY file's tables to meshes, lines and points.
import { Geometry } from "../../geometry/geometry.ts";
import { type Drawable, Lines, Mesh, Points } from "../../scene/drawables.ts";
import { Material } from "../../scene/material.ts";
import type { Texture } from "../../scene/texture.ts";
import { fillInSlices, type LoadContext, visitInSlices } from "../format.ts";
import { NumberList } from "../number-list.ts";
import { gather, withoutNaN } from "../vertex-arrays.ts";
import type { ColorReader } from "./colors.ts";
import { type Column, interleave, type Table } from "./table.ts";
import { rowsOfItems, triangulateFaces, triangulateStrips } from "./triangles.ts";

interface Vertices {
  positions: Float64Array | Float32Array;
  normals?: Float32Array;
  uvs?: Float32Array;
  colors?: Float32Array;
}

/** By the numbers that faces give them. */
export type Maps = (Texture | undefined)[];

function gatherInSlices(
  values: ArrayLike<number>,
  width: number,
  numbers: Int32Array,
  context: LoadContext,
): Promise<Float32Array> {
  return fillInSlices(context, numbers.length, width, (start, end) =>
    gather(values, width, numbers.subarray(start, end)),
  );
}

async function pick(
  { positions, normals, uvs, colors }: Vertices,
  numbers: Int32Array,
  context: LoadContext,
): Promise<Vertices> {
  const from = (values: ArrayLike<number>) =>
    gatherInSlices(values, (3 * values.length) / positions.length, numbers, context);
  return {
    positions: await from(positions),
    normals: normals && (await from(normals)),
    uvs: uvs && (await from(uvs)),
    colors: colors && (await from(colors)),
  };
}

/** The number that `table` has at each of the places. */
async function lookUp(table: ArrayLike<number>, places: Int32Array, context: LoadContext): Promise<Int32Array> {
  const numbers = new Int32Array(places.length);
  await visitInSlices(context, places.length, (start, end) => {
    for (let at = start; at < end; at++) numbers[at] = table[places[at]];
  });
  return numbers;
}

/** Scans are open surfaces, so both sides show. Vertex colours beside a map are samples of it, so they are not applied twice. */
function materialFor({ positions, colors, uvs }: Vertices, map?: Texture): Material {
  if (map && uvs) return new Material({ side: "double", map, vertexColors: false });
  return new Material({ side: "double", blending: (colors?.length ?? 0) > positions.length ? "alpha" : "opaque" });
}

/** Builds the drawables of one file. Whatever uses a vertex that is not finite is left out. */
export class DrawableBuilder {
  /** Triangles and lines that were left out. */
  leftOut = 0;
  readonly #vertices: Vertices & { positions: Float64Array };
  readonly #isBroken: Uint8Array | undefined;
  readonly #colorsOf: ColorReader;
  readonly #context: LoadContext;

  constructor(
    vertices: Vertices & { positions: Float64Array },
    isBroken: Uint8Array | undefined,
    colorsOf: ColorReader,
    context: LoadContext,
  ) {
    this.#vertices = vertices;
    this.#isBroken = isBroken;
    this.#colorsOf = colorsOf;
    this.#context = context;
  }

  async points(): Promise<Drawable> {
    const isBroken = this.#isBroken;
    const sound = isBroken && Int32Array.from(isBroken.keys()).filter((vertex) => !isBroken[vertex]);
    const points = sound ? await pick(this.#vertices, sound, this.#context) : this.#vertices;
    return new Points(new Geometry(points), materialFor(points));
  }

  async lines(edges: Table | undefined): Promise<Drawable[]> {
    const indices = edges && interleave(edges, ["vertex1", "vertex2"], Float64Array);
    if (!edges || !indices) return [];
    const places = this.#soundCorners(Int32Array.from(indices.keys()), 2, indices);
    if (places.length === 0) return [];
    const ends = await pick(this.#vertices, await lookUp(indices, places, this.#context), this.#context);
    const colors = this.#colorsOf(edges);
    if (colors)
      ends.colors = gather(
        colors,
        colors.length / edges.count,
        places.map((place) => place >> 1),
      );
    return [new Lines(new Geometry(ends), materialFor(ends))];
  }

  async meshes(tables: Map<string, Table>, maps: Maps): Promise<Drawable[]> {
    return [...(await this.#meshesOf("face", tables, maps)), ...(await this.#meshesOf("tristrips", tables, maps))];
  }

  async #meshesOf(name: string, tables: Map<string, Table>, maps: Maps): Promise<Drawable[]> {
    const [vertices, context] = [this.#vertices, this.#context];
    const table = tables.get(name);
    const list = table?.columns.get("vertex_indices");
    if (!table || !list) return [];
    const all = name === "face" ? await triangulateFaces(list, vertices.positions, context) : triangulateStrips(list);
    const corners = this.#soundCorners(all, 3, list.values.data);
    if (corners.length === 0) return [];
    const colors = this.#faceColors(table);
    if (colors || table.columns.has("texcoord"))
      return unweldedMeshes({ table, list, corners, colors }, vertices, maps, context);
    const indices = await lookUp(list.values.data, corners, context);
    return [new Mesh(new Geometry({ ...vertices, indices }), materialFor(vertices, maps[0]))];
  }

  /** MeshLab writes both kinds, with one left at a default. The vertices' win, unless only the faces' vary. */
  #faceColors(faces: Table): Float32Array | undefined {
    const { colors: vertexColors, positions } = this.#vertices;
    if (vertexColors && varies(vertexColors, positions.length / 3)) return undefined;
    const colors = this.#colorsOf(faces);
    return colors && (!vertexColors || varies(colors, faces.count)) ? colors : undefined;
  }

  /** `places` are in `indices`, and each `size` of them make a primitive. */
  #soundCorners(places: Int32Array, size: number, indices: ArrayLike<number>): Int32Array {
    const isBroken = this.#isBroken;
    if (!isBroken) return places;
    const isSound = (first: number) => !places.subarray(first, first + size).some((place) => isBroken[indices[place]]);
    const sound = places.filter((_, at) => isSound(at - (at % size)));
    this.leftOut += (places.length - sound.length) / size;
    return sound;
  }
}

function varies(colors: Float32Array, count: number): boolean {
  const width = colors.length / count;
  return colors.some((value, at) => value !== colors[at % width]);
}

interface Faces {
  table: Table;
  list: Column;
  /** Of each triangle, as places in the list's values. */
  corners: Int32Array;
  colors: Float32Array | undefined;
}

/** Faces with colours or UVs of their own share no vertices. There is a mesh for each texture. */
async function unweldedMeshes(
  { table, list, corners, colors }: Faces,
  vertices: Vertices,
  maps: Maps,
  context: LoadContext,
): Promise<Drawable[]> {
  const faceOf = rowsOfItems(list);
  await context.checkpoint(0);
  const uvs = cornerUvs(table.columns.get("texcoord"), list);
  const mapNumbers = table.columns.get("texnumber")?.values.data;
  const byMap = new Map<Texture | undefined, NumberList<Int32Array>>();
  await visitInSlices(context, corners.length, (start, end) => {
    for (let at = start; at < end; at++) {
      const map = maps[mapNumbers?.[faceOf[corners[at]]] ?? 0];
      if (!byMap.has(map)) byMap.set(map, new NumberList(Int32Array));
      byMap.get(map)?.push(corners[at]);
    }
  });
  const meshes: Drawable[] = [];
  for (const [map, listed] of byMap) {
    const places = listed.view();
    const own = await pick(vertices, await lookUp(list.values.data, places, context), context);
    if (colors)
      own.colors = await gatherInSlices(
        colors,
        colors.length / table.count,
        await lookUp(faceOf, places, context),
        context,
      );
    if (uvs) own.uvs = withoutNaN(await gatherInSlices(uvs, 2, places, context));
    meshes.push(new Mesh(new Geometry(own), materialFor(own, map)));
  }
  return meshes;
}

/** Two for each of the list's values. A face that is not textured may have an empty list, and gets zeros. */
function cornerUvs(texcoord: Column | undefined, { values, lengths }: Column): Float32Array | undefined {
  if (!texcoord?.values.length) return undefined;
  const uvs = new Float32Array(2 * values.length);
  for (let face = 0, from = 0, to = 0; face < lengths.length; face++) {
    const [given, needed] = [texcoord.lengths.data[face], 2 * lengths.data[face]];
    for (let at = 0; at < Math.min(given, needed); at++) uvs[to + at] = texcoord.values.data[from + at];
    from += given;
    to += needed;
  }
  return uvs;
}
