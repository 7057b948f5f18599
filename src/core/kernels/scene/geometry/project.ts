// The vertices of one meshlet on the screen. Each is projected once, however many primitives share it.

import { polygonCorner, transformExactly } from "../../raster/clip";
import { NEEDS_CLIPPING, SUBPIXELS } from "../../raster/constants";
import { isWithinGuard, outcodeIn, project } from "../../raster/project";
import { target } from "../../raster/target";
import { pixelBox } from "../../raster/triangle";
import { setVector, tripleAt, vectorAt, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { combined, minus, plus, splatInt } from "../../support/simd";
import { toScreen, vertexOf } from "../object";
import { cornerOf, Meshlet, verticesOf } from "../upload/meshlets";
import { keepExactMatrix, object, screenFromObject } from "./current-object";

const projected = reserve(256 * 16);
/** The pixels that they span, if none needs clipping. */
export let projectedBox: v128 = splatInt(0);

// @inline
export function projectedCorner(meshlet: Meshlet, primitive: i32, corner: i32): v128 {
  return vectorAt(projected, cornerOf(meshlet, primitive, corner));
}

/** Projects the vertices of one of `object`'s meshlets. Returns false if any of them needs clipping. */
export function projectMeshlet(meshlet: Meshlet): bool {
  const positions = object.shape.positions;
  const x = object.screenPerX;
  const y = object.screenPerY;
  const z = object.screenPerZ;
  const pivot = object.pivot;
  const screenAtPivot = object.screenAtPivot;
  const output = projected;
  let within = splatInt(-1);
  let low = splatInt(i32.MAX_VALUE);
  let high = splatInt(i32.MIN_VALUE);
  for (let place = 0, count = meshlet.vertexCount; place < count; place++) {
    // This is `toScreen`, with the matrix held in registers.
    const position = minus(tripleAt(positions, wordAt(verticesOf(meshlet), place)), pivot);
    const screen = plus(combined(x, y, z, position), screenAtPivot);
    within = v128.and(within, isWithinGuard(screen));
    const vertex = project(screen);
    setVector(output, place, vertex);
    low = i32x4.min_s(low, vertex);
    high = i32x4.max_s(high, vertex);
  }
  projectedBox = pixelBox(low, high);
  return i32x4.all_true(within);
}

/** Gives each projected vertex its outcode, with the view widened by `margin` subpixels. Returns the bits all share. */
export function addOutcodes(meshlet: Meshlet, margin: f32): i32 {
  const low = f32x4(-margin - f32(SUBPIXELS), -margin - f32(SUBPIXELS), 0, 0);
  const high = f32x4(f32(target.width * SUBPIXELS) + margin, f32(target.height * SUBPIXELS) + margin, 1, 1);
  let shared = ~NEEDS_CLIPPING;
  for (let place = 0; place < meshlet.vertexCount; place++) {
    const screen = toScreen(object, tripleAt(object.shape.positions, wordAt(verticesOf(meshlet), place)));
    const outcode = outcodeIn(screen, low, high);
    setVector(projected, place, i32x4.replace_lane(vectorAt(projected, place), 3, outcode));
    shared &= outcode;
  }
  return shared;
}

/** Makes a primitive of `object` the polygon to clip. Its vertices must have their outcodes. */
export function loadPolygon(meshlet: Meshlet, primitive: i32, id: i32): void {
  keepExactMatrix();
  for (let corner = 0; corner < object.topology.primitive; corner++) {
    const vertex = polygonCorner(corner);
    transformExactly(vertex, screenFromObject, tripleAt(object.shape.positions, vertexOf(object, id, corner)));
    vertex.projected = projectedCorner(meshlet, primitive, corner);
  }
}
