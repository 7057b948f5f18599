// A world as a pass sees it. Positions are counted from a pivot, a whole block near the eye. So they are small where
// precision shows, and a corner that two chunks share is the same three floats in both.
import { allocate } from "../raster/arena";
import { SUBPIXELS } from "../raster/constants";
import { frame } from "../scene/context";
import { object, screenFromObject, setShadingInputs, viewFromObject } from "../scene/geometry/current-object";
import { VisibleObject } from "../scene/object";
import { Draw } from "../scene/records/geometry";
import { distantLightOn } from "../scene/shading/lambert";
import { FEATURES, Feature, needsPositions } from "../scene/shading/shader-key";
import { element, findCofactors, ROW_BYTES } from "../support/affine";
import { addressOf, at, bytesOf, setVector, vectorAt } from "../support/arrays";
import { reserve } from "../support/context";
import { splat, times, withW } from "../support/simd";
import { facesOf, SIDE_COUNT, squaresOf } from "./faces";
import { ChunkMesh, VoxelDraw } from "./records";

/** It is followed by each side's normal, and then by each side's light, for pixels that are not lit one by one. */
@unmanaged
export class WorldView {
  /** The columns of the matrix from a pixel and its depth back to x, y, z and 1, all over w. */
  perColumn: v128;
  perRow: v128;
  perDepth: v128;
  origin: v128;
  draw: VoxelDraw;
}

/** Its `pivot` is the world's, in the chunk's coordinates. */
@unmanaged
export class VisibleChunk extends VisibleObject {
  /** From the pivot: a point with a positive w, or a direction if the view is orthographic. */
  eye: v128;
  view: WorldView;
  faces: usize;
  squares: usize;
}

const pivot = reserve(3 * 8);
const cofactors = reserve(4 * ROW_BYTES);

/** The chunk being binned. */
export const chunk: VisibleChunk = changetype<VisibleChunk>(reserve(bytesOf<VisibleChunk>()));

// @inline
export function voxelsOf(draw: Draw): VoxelDraw {
  return at<VoxelDraw>(frame.proceduralDraws, draw.procedural - 1);
}

// @inline
export function shadeOf(seen: WorldView, side: i32, key: i32): v128 {
  return vectorAt(addressOf(seen) + bytesOf<WorldView>(), key & Feature.Lit ? side : SIDE_COUNT + side);
}

function scaledRow(matrix: usize, step: i32, scale: f64): v128 {
  const x = f32(element(matrix, 0, 0) * scale);
  const y = f32(element(matrix, 0, step) * scale);
  return f32x4(x, y, f32(element(matrix, 0, 2 * step) * scale), f32(element(matrix, 0, 3 * step) * scale));
}

function moveToPivot(matrix: usize, rowCount: i32): void {
  for (let row = 0; row < rowCount; row++) {
    let shift = element(matrix, row, 3);
    for (let axis = 0; axis < 3; axis++) shift += element(matrix, row, axis) * element(pivot, 0, axis);
    store<f64>(matrix + row * ROW_BYTES, shift, 3 * 8);
  }
}

/** Follows `beginObject`. Afterwards the object's matrices take positions from the pivot. */
export function enterWorld(): void {
  // The pivot is where the picture's corner lies on the near plane.
  findCofactors(cofactors, screenFromObject);
  const inverseW = element(cofactors, 2, 3) + element(cofactors, 3, 3);
  for (let axis = 0; axis < 3; axis++) {
    store<f64>(pivot + 8 * axis, nearest((element(cofactors, 2, axis) + element(cofactors, 3, axis)) / inverseW));
  }
  moveToPivot(screenFromObject, 4);
  moveToPivot(viewFromObject, 3);
  object.screenAtPivot = scaledRow(screenFromObject + 3 * 8, 4, 1);
  setShadingInputs(-1);

  const scale = 1 / findCofactors(cofactors, screenFromObject);
  const world = changetype<WorldView>(allocate(bytesOf<WorldView>() + 32 * SIDE_COUNT));
  world.perColumn = scaledRow(cofactors, 1, scale * SUBPIXELS);
  world.perRow = scaledRow(cofactors + ROW_BYTES, 1, scale * SUBPIXELS);
  world.perDepth = chunk.eye = scaledRow(cofactors + 2 * ROW_BYTES, 1, scale);
  world.origin = scaledRow(cofactors + 3 * ROW_BYTES, 1, scale);
  world.draw = voxelsOf(object.draw);

  const isLitOnce = !needsPositions(object.shaderKey);
  for (let side = 0; side < SIDE_COUNT; side++) {
    const axis = vectorAt(addressOf(object) + offsetof<VisibleObject>("normalX"), side >> 1);
    const normal = times(axis, splat(side & 1 ? 1 : -1));
    setVector(addressOf(world) + bytesOf<WorldView>(), side, normal);
    const light = isLitOnce ? withW(distantLightOn(normal), 1) : splat(1);
    setVector(addressOf(world) + bytesOf<WorldView>(), SIDE_COUNT + side, light);
  }
  memory.copy(addressOf(chunk), addressOf(object), offsetof<VisibleObject>());
  chunk.shaderKey = (object.shaderKey & (isLitOnce ? FEATURES & ~Feature.Lit : FEATURES)) | Feature.Procedural;
  chunk.view = world;
}

export function enterChunk(mesh: ChunkMesh): void {
  const x = f32(element(pivot, 0, 0) - mesh.x);
  chunk.pivot = f32x4(x, f32(element(pivot, 0, 1) - mesh.y), f32(element(pivot, 0, 2) - mesh.z), 0);
  chunk.faces = facesOf(mesh);
  chunk.squares = squaresOf(mesh);
}

/** A copy of `chunk` for the tiles. */
export function keepChunk(): VisibleChunk {
  const kept = allocate(bytesOf<VisibleChunk>());
  memory.copy(kept, addressOf(chunk), bytesOf<VisibleChunk>());
  return changetype<VisibleChunk>(kept);
}
