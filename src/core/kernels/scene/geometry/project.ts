// From homogeneous screen space to a projected vertex: x and y as whole subpixels, and depth as a float.
import { SUBPIXELS } from "../../raster/constants";
import { setVector, tripleAt, vectorAt, wordAt } from "../../support/arrays";
import { frame, reserve } from "../../support/context";
import { allW, combined, minus, over, plus, ROUNDER, splatInt, times } from "../../support/simd";
import { cornerOf, Meshlet, verticesOf } from "../upload/meshlets";
import { GUARD_BAND, item, toScreen } from "./item";

/** In a vertex's outcode. The other bits each stand for a side of the view that it lies beyond. */
export const NEEDS_CLIPPING = 1 << 8;

const projected = reserve(256 * 16);

/** All ones if the vertex can be projected as it is. The far plane is left to the depth test. */
// @inline
export function isWithinGuard(screen: v128): v128 {
  return f32x4.lt(f32x4.abs(screen), times(allW(screen), f32x4(GUARD_BAND, GUARD_BAND, 1, 2)));
}

// @inline
export function project(screen: v128): v128 {
  const rounder = f32x4(ROUNDER, ROUNDER, 0, 0);
  return i32x4.sub(plus(over(screen, allW(screen)), rounder), rounder);
}

// @inline
export function projectedCorner(meshlet: Meshlet, primitive: i32, corner: i32): v128 {
  return vectorAt(projected, cornerOf(meshlet, primitive, corner));
}

/** Projects the vertices of one of `item`'s meshlets. Returns false if any of them needs clipping. */
export function projectMeshlet(meshlet: Meshlet): bool {
  const positions = item.shape.positions;
  const x = item.screenX;
  const y = item.screenY;
  const z = item.screenZ;
  const pivot = item.pivot;
  const screenPivot = item.screenPivot;
  const output = projected;
  let within = splatInt(-1);
  for (let place = 0, count = meshlet.vertexCount; place < count; place++) {
    // This is `toScreen`, with the matrix held in registers.
    const position = minus(tripleAt(positions, wordAt(verticesOf(meshlet), place)), pivot);
    const screen = plus(combined(x, y, z, position), screenPivot);
    within = v128.and(within, isWithinGuard(screen));
    setVector(output, place, project(screen));
  }
  return i32x4.all_true(within);
}

// @inline
export function outcodeOf(vertex: v128): i32 {
  return i32x4.extract_lane(vertex, 3);
}

/** Gives each projected vertex its outcode, with the view widened by `margin` subpixels. Returns the bits all share. */
export function addOutcodes(meshlet: Meshlet, margin: f32): i32 {
  const low = f32x4(-margin - f32(SUBPIXELS), -margin - f32(SUBPIXELS), 0, 0);
  const high = f32x4(f32(frame.width * SUBPIXELS) + margin, f32(frame.height * SUBPIXELS) + margin, 1, 1);
  let shared = ~NEEDS_CLIPPING;
  for (let place = 0; place < meshlet.vertexCount; place++) {
    const screen = toScreen(item, tripleAt(item.shape.positions, wordAt(verticesOf(meshlet), place)));
    const below = i32x4.bitmask(f32x4.lt(screen, times(low, allW(screen))));
    const above = i32x4.bitmask(f32x4.gt(screen, times(high, allW(screen))));
    const outcode = below | (above << 4) | (i32x4.all_true(isWithinGuard(screen)) ? 0 : NEEDS_CLIPPING);
    setVector(projected, place, i32x4.replace_lane(vectorAt(projected, place), 3, outcode));
    shared &= outcode;
  }
  return shared;
}
