// Writes a level of a prefiltered map, in the format that `MAP_VERTEX_BYTES` describes.
import { bytesOf } from "../support/arrays";
import { reserve } from "../support/context";
import { choose, greater, lesser, minus, plus, splat, splatInt, times, toFloats } from "../support/simd";
import { MAP_VERTEX_BYTES, Projection, ZENITH_FACTOR } from "./constants";
import { BRIGHTEST, Footprint, filtered, findFootprint, texelOf } from "./panorama";
import { FilterPass, Panorama } from "./records";

/** A radiance stays a normal float, also when it is multiplied by a small weight. */
const DIMMEST: f32 = 1e-20;

const footprint = changetype<Footprint>(reserve(bytesOf<Footprint>()));

/**
 * Counted from the zenith. Each edge of the square folds onto itself, and both of its halves read one of them, so that
 * no seam shows.
 */
function vertexOf(level: Panorama, column: i32, row: i32): v128 {
  const steps = level.width >> 1;
  const x = abs(row) === steps ? abs(column) : column;
  return texelOf(level, steps + x, steps + (abs(column) === steps ? abs(row) : row));
}

/** What a lookup in the next level gives at a vertex of this one, which is on one of its vertices or halfway along an edge. */
function rougherAt(rougher: Panorama, column: i32, row: i32, steps: i32): v128 {
  if (rougher.width >> 1 === steps) return vertexOf(rougher, column, row);
  const outerColumn = column - column / 2;
  const outerRow = row - row / 2;
  return times(plus(vertexOf(rougher, outerColumn, row / 2), vertexOf(rougher, column / 2, outerRow)), splat(0.5));
}

/** For four vertices from `column` on. */
function findMirrorFootprint(picture: Panorama, column: i32, row: i32, steps: i32): void {
  const u = toFloats(i32x4.add(splatInt(column), i32x4(0, 1, 2, 3)));
  const v = splat(f32(row));
  const foldedX = minus(splat(f32(steps)), f32x4.abs(v));
  const foldedZ = minus(splat(f32(steps)), f32x4.abs(u));
  const height = minus(foldedX, f32x4.abs(u));
  const x = choose(splat(-0.0), u, lesser(f32x4.abs(u), foldedX));
  const z = choose(splat(-0.0), v, lesser(f32x4.abs(v), foldedZ));
  findFootprint(picture, x, height, z, footprint);
}

/** The upper half is rounded with the lower one in place, so the whole word is within 0.4% of `sharper`. */
// @inline
function packed(sharper: v128, rougher: v128): v128 {
  const lower = i32x4.shr_u(i32x4.add(greater(splat(DIMMEST), rougher), splatInt(0x8000)), 16);
  const bounded = lesser(splat(BRIGHTEST), greater(splat(DIMMEST), sharper));
  return choose(splatInt(0xffff), lower, i32x4.add(i32x4.sub(bounded, lower), splatInt(0x8000)));
}

/** The source is this level, or for a mirror's level the picture itself. */
export function packRow(pass: FilterPass, y: i32): void {
  const source = pass.source;
  const steps = pass.steps;
  const row = y - steps;
  const isMirror = source.projection === Projection.Equirectangular;
  for (let x = 0; x <= 2 * steps; x++) {
    const column = x - steps;
    if (isMirror && (x & 3) === 0) findMirrorFootprint(source, column, row, steps);
    const sharper = isMirror ? filtered(source.decodingTable, footprint, x & 3) : vertexOf(source, column, row);
    const words = packed(sharper, rougherAt(pass.rougher, column, row, steps));
    const vertex =
      pass.map + usize(MAP_VERTEX_BYTES * (ZENITH_FACTOR * steps * steps + row * (2 * steps + 1) + column));
    v128.store64_lane(vertex, words, 0);
    v128.store32_lane(vertex, words, 2, 8);
  }
}
