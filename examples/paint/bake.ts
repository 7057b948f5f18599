// Paint goes on vertices, so a colour map is baked into those of a finer mesh.
import { Geometry, type Material, type Texture } from "rastile";
import { toLinear } from "../content/colors.ts";

/** Textured triangles are cut up until there are this many, or until each is as small as a texel. */
const MOST_TRIANGLES = 100_000;
/** A corner reads the map this far toward its triangle's centre, and so never from across a seam. */
const INSET = 0.3;

const BYTES = Array.from({ length: 256 }, (_, byte) => byte);
const DECODINGS = { srgb: toLinear(BYTES), linear: BYTES.map((byte) => byte / 255) };
const WRAPS = {
  repeat: (place: number): number => place - Math.floor(place),
  clamp: (place: number): number => Math.min(Math.max(place, 0), 1),
  mirror: (place: number): number => Math.abs(place - 2 * Math.round(place / 2)),
};

/** The weights of a triangle's three corners. */
type Barycentric = number[];

/** Where each vertex reads the material's map. */
function mapUvs({ uvs, uvs2, vertexCount }: Geometry, { uvTransforms }: Material): Float32Array {
  const { uvSet, offset = [0, 0], rotation = 0, scale = [1, 1], matrix } = uvTransforms.map ?? {};
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  const [a, b, c, d, x, y] = Array.from(
    matrix ?? [cos * scale[0], -sin * scale[0], sin * scale[1], cos * scale[1], offset[0], offset[1]],
  );
  const given = (uvSet === 1 ? uvs2 : uvs) ?? new Float32Array(2 * vertexCount);
  return given.map((own, at) => (at % 2 === 0 ? a * own + c * given[at + 1] + x : b * given[at - 1] + d * own + y));
}

/** Gives the linear colour of the nearest texel. */
function samplerOf({ width, height, data, wrap, colorSpace }: Texture): (uv: number[]) => number[] {
  const [wrapU, wrapV] = typeof wrap === "string" ? [WRAPS[wrap], WRAPS[wrap]] : wrap.map((mode) => WRAPS[mode]);
  const texelOf = (place: number, size: number): number => Math.min(Math.floor(place * size), size - 1);
  return ([u, v]) => {
    const at = 4 * (texelOf(wrapV(v), height) * width + texelOf(wrapU(u), width));
    return [0, 1, 2].map((channel) => DECODINGS[colorSpace][data[at + channel]]);
  };
}

function* trianglesOf({ indices, vertexCount }: Geometry): Generator<number[]> {
  for (let at = 0; at < (indices?.length ?? vertexCount); at += 3) {
    yield [at, at + 1, at + 2].map((corner) => indices?.[corner] ?? corner);
  }
}

/** The triangles that one becomes if each of its edges is cut into that many parts. */
function subdivision(parts: number): Barycentric[][] {
  const point = (i: number, j: number): Barycentric => [(parts - i - j) / parts, i / parts, j / parts];
  const triangles: Barycentric[][] = [];
  for (let i = 0; i < parts; i++) {
    for (let j = 0; i + j < parts; j++) {
      triangles.push([point(i, j), point(i + 1, j), point(i, j + 1)]);
      if (i + j + 1 < parts) triangles.push([point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)]);
    }
  }
  return triangles;
}

/** Into how many parts to cut each textured edge. It is one number for a whole model, so that its triangles still meet. */
export function partsPerEdge(meshes: { geometry: Geometry; material: Material; copies: number }[]): number {
  let [triangleCount, mostTexels] = [0, 0];
  for (const { geometry, material, copies } of meshes) {
    if (!material.map) continue;
    const [uvs, { width, height }] = [mapUvs(geometry, material), material.map];
    const texels = (from: number, to: number): number =>
      Math.hypot((uvs[2 * to] - uvs[2 * from]) * width, (uvs[2 * to + 1] - uvs[2 * from + 1]) * height);
    for (const [a, b, c] of trianglesOf(geometry)) {
      mostTexels = Math.max(mostTexels, texels(a, b), texels(b, c), texels(c, a));
      triangleCount += copies;
    }
  }
  return Math.max(Math.min(Math.ceil(mostTexels), Math.floor(Math.sqrt(MOST_TRIANGLES / triangleCount))), 1);
}

/** A finer copy, whose vertex colours are the map's times any that the material reads. */
export function bakeMap(geometry: Geometry, material: Material, map: Texture, parts: number): Geometry {
  const { positions, normals, vertexCount } = geometry;
  const colors = material.vertexColors ? geometry.colors : undefined;
  const [uvs, sample, pieces] = [mapUvs(geometry, material), samplerOf(map), subdivision(parts)];
  const corners = pieces.flatMap(([first, second, third]) =>
    [first, second, third].map((weights) => ({
      weights,
      inset: weights.map((weight, at) => (1 - INSET) * weight + (INSET * (first[at] + second[at] + third[at])) / 3),
    })),
  );
  const baked: Record<"positions" | "normals" | "colors", number[]> = { positions: [], normals: [], colors: [] };
  for (const [a, b, c] of trianglesOf(geometry)) {
    const blend = (values: Readonly<Float32Array>, [ofA, ofB, ofC]: Barycentric): number[] => {
      const stride = values.length / vertexCount;
      return [0, 1, 2]
        .slice(0, stride)
        .map((at) => ofA * values[a * stride + at] + ofB * values[b * stride + at] + ofC * values[c * stride + at]);
    };
    for (const { weights, inset } of corners) {
      const tint = colors && blend(colors, weights);
      baked.positions.push(...blend(positions, weights));
      if (normals) baked.normals.push(...blend(normals, weights));
      baked.colors.push(...sample(blend(uvs, inset)).map((channel, at) => channel * (tint?.[at] ?? 1)));
    }
  }
  return new Geometry({ ...baked, normals: normals && baked.normals });
}
