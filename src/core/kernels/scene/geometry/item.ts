// An item is one object as the camera sees it. Its matrices are multiplied in doubles, so that the camera's position
// has cancelled out before anything is rounded to single precision.
import { SUBPIXELS } from "../../raster/constants";
import { Candidate, Draw, Shape, TopologyRecord } from "../../records";
import { element, multiply, ROW_BYTES, rowAsFloats, rowTimesPoint, setRow } from "../../support/affine";
import { allocate } from "../../support/arena";
import { addressOf, bytesOf, setVector, setWord, tripleAt, vectorAt, wordAt } from "../../support/arrays";
import { AFFINE_BYTES } from "../../support/constants";
import { frame, reserve } from "../../support/context";
import { combined, eachW, eachX, eachY, eachZ, minus, plus, splat, times, withW } from "../../support/simd";
import { FLATTEST, LEAST_SPRITE_DEPTH, MESHLET_SHIFT } from "../constants";
import { drawAt, instanceMatrixOf, instancesOf, levelOf, materialOf, shapeOf } from "../draws";
import { Side } from "../material-constants";
import { programOf } from "../shading/program";
import { worldMatrixOf } from "./place";

@unmanaged
export class Item {
  /** The columns of the matrix to homogeneous screen space, from positions counted from `pivot`. */
  screenX: v128;
  screenY: v128;
  screenZ: v128;
  screenPivot: v128;
  pivot: v128;
  /** The columns of the matrix that takes normals to view space, at no particular scale. */
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  /** Of the material, the node and the instance together. */
  color: v128;
  emissive: v128;
  draw: Draw;
  shape: Shape;
  topology: TopologyRecord;
  /** Of its first primitive. */
  firstId: i32;
  program: i32;
  /** The matrix to screen space in doubles, if any of its primitives is clipped or is not a triangle. */
  exactMatrix: usize;
  isMirrored: bool;
}

/** Triangles that reach no farther than this from the picture's corner, in subpixels, need no clipping. */
export const GUARD_BAND: f32 = f32(SUBPIXELS * 15000);

/** The item being binned. It is copied to the arena only if something of it reaches a tile. */
export const item: Item = changetype<Item>(reserve(bytesOf<Item>()));
export const screenFromObject: usize = reserve(4 * ROW_BYTES);
export const viewFromObject: usize = reserve(AFFINE_BYTES);

const screenFromMesh = reserve(4 * ROW_BYTES);
const viewFromMesh = reserve(AFFINE_BYTES);
let meshNode = -1;
let kept: Item = changetype<Item>(0);

/** Binning and shading both use this, and so get the same bits. */
// @inline
export function toScreen(seen: Item, position: v128): v128 {
  return plus(combined(seen.screenX, seen.screenY, seen.screenZ, minus(position, seen.pivot)), seen.screenPivot);
}

/** The number of a primitive's vertex in its geometry. */
// @inline
export function vertexOf(seen: Item, id: i32, corner: i32): i32 {
  return wordAt(seen.topology.indices, (id - seen.firstId) * seen.topology.primitive + corner);
}

// @inline
export function itemOf(id: i32): Item {
  return changetype<Item>(wordAt(frame.slotItems, id >> MESHLET_SHIFT));
}

// @inline
function cofactor(row: i32, column: i32): f64 {
  const along = element(viewFromObject, (row + 1) % 3, (column + 1) % 3);
  const against = element(viewFromObject, (row + 1) % 3, (column + 2) % 3);
  return (
    along * element(viewFromObject, (row + 2) % 3, (column + 2) % 3) -
    against * element(viewFromObject, (row + 2) % 3, (column + 1) % 3)
  );
}

// @inline
function columnSize(column: i32): f64 {
  const upper = abs(element(viewFromObject, 0, column)) + abs(element(viewFromObject, 1, column));
  return upper + abs(element(viewFromObject, 2, column));
}

/** A column of cofactors, times column `other` of the matrix itself. */
// @inline
function expansion(column: i32, other: i32): f64 {
  const upper = cofactor(0, column) * element(viewFromObject, 0, other);
  const middle = cofactor(1, column) * element(viewFromObject, 1, other);
  return upper + middle + cofactor(2, column) * element(viewFromObject, 2, other);
}

// @inline
function cofactorColumn(column: i32, scale: f64): v128 {
  return f32x4(f32(cofactor(0, column) * scale), f32(cofactor(1, column) * scale), f32(cofactor(2, column) * scale), 0);
}

function setScreenColumns(determinant: f64): void {
  const x = rowAsFloats(screenFromObject, 0);
  const y = rowAsFloats(screenFromObject, 1);
  const depth = rowAsFloats(screenFromObject, 2);
  const w = rowAsFloats(screenFromObject, 3);
  item.screenX = eachX(x, y, depth, w);
  item.screenY = eachY(x, y, depth, w);
  item.screenZ = eachZ(x, y, depth, w);
  item.screenPivot = eachW(x, y, depth, w);
  item.pivot = splat(0);
  if (!item.shape.isRemote) return;

  // The pivot is the camera, and not the shape's centre, so that meshes which share an edge stay watertight.
  const scale = -1 / determinant;
  const pivot = f32x4(f32(expansion(0, 3) * scale), f32(expansion(1, 3) * scale), f32(expansion(2, 3) * scale), 0);
  item.pivot = pivot;
  item.screenPivot = f32x4(
    f32(rowTimesPoint(screenFromObject, 0, pivot)),
    f32(rowTimesPoint(screenFromObject, 1, pivot)),
    f32(rowTimesPoint(screenFromObject, 2, pivot)),
    f32(rowTimesPoint(screenFromObject, 3, pivot)),
  );
}

/** Call before a job's first item: the matrices of the last mesh may be another frame's. */
export function forgetMesh(): void {
  meshNode = -1;
}

function setMatrices(draw: Draw, instance: i32): void {
  if (instance < 0) {
    multiply(screenFromObject, frame.screenFromWorld, 4, worldMatrixOf(draw.node));
    multiply(viewFromObject, frame.viewFromWorld, 3, worldMatrixOf(draw.node));
    return;
  }
  if (meshNode !== draw.node) {
    meshNode = draw.node;
    multiply(screenFromMesh, frame.screenFromWorld, 4, worldMatrixOf(draw.node));
    multiply(viewFromMesh, frame.viewFromWorld, 3, worldMatrixOf(draw.node));
  }
  multiply(screenFromObject, screenFromMesh, 4, instanceMatrixOf(draw, instance));
  multiply(viewFromObject, viewFromMesh, 3, instanceMatrixOf(draw, instance));
}

function columnLength(column: i32): f64 {
  const x = element(viewFromObject, 0, column);
  const y = element(viewFromObject, 1, column);
  const z = element(viewFromObject, 2, column);
  return sqrt(x * x + y * y + z * z);
}

/** Keeps the object's place and size, and gives it the camera's axes. Its depth does not matter, and may be 0. */
function faceCamera(): void {
  const width = columnLength(0);
  const height = columnLength(1);
  setRow(viewFromObject, 2, 0, 0, max(columnLength(2), width * LEAST_SPRITE_DEPTH), element(viewFromObject, 2, 3));
  setRow(viewFromObject, 0, width, 0, 0, element(viewFromObject, 0, 3));
  setRow(viewFromObject, 1, 0, height, 0, element(viewFromObject, 1, 3));
  multiply(screenFromObject, frame.screenFromView, 4, viewFromObject);
}

/** Sets what binning needs of `item`. Returns false if its transform is flat or not finite, which hides it. */
export function beginItem(candidate: Candidate, firstSlot: i32): bool {
  const draw = drawAt(candidate.draw);
  item.draw = draw;
  item.shape = shapeOf(draw);
  item.topology = levelOf(item.shape, candidate.level);
  item.firstId = firstSlot << MESHLET_SHIFT;
  item.exactMatrix = 0;
  kept = changetype<Item>(0);
  setMatrices(draw, candidate.instance);
  if (draw.facesCamera) faceCamera();

  const determinant = expansion(0, 0);
  if (!(abs(determinant) > FLATTEST * columnSize(0) * columnSize(1) * columnSize(2))) return false;
  item.isMirrored = determinant < 0;
  setScreenColumns(determinant);
  const all = plus(plus(item.screenX, item.screenY), plus(item.screenZ, item.screenPivot));
  return i32x4.all_true(f32x4.lt(f32x4.abs(all), splat(Infinity)));
}

/** The sides that show, as they wind on the screen: a mirror turns front into back. */
export function windingsShown(): Side {
  const side = frame.isShadowPass ? Side.Double : materialOf(item.draw).side;
  return item.isMirrored && side !== Side.Double ? side ^ Side.Double : side;
}

/** Has the item keep its matrix in doubles, for shading. */
export function keepExactMatrix(): void {
  if (item.exactMatrix) return;
  const copy = allocate(4 * ROW_BYTES);
  for (let half = 0; half < 8; half++) setVector(copy, half, vectorAt(screenFromObject, half));
  item.exactMatrix = copy;
  if (addressOf(kept)) kept.exactMatrix = copy;
}

export function setLook(instance: i32): void {
  const draw = item.draw;
  const x = columnSize(0);
  const y = columnSize(1);
  const z = columnSize(2);
  const scale = (item.isMirrored ? -1.0 : 1.0) / (x * y + y * z + z * x);
  item.normalX = cofactorColumn(0, scale);
  item.normalY = cofactorColumn(1, scale);
  item.normalZ = cofactorColumn(2, scale);
  let tint = tripleAt(frame.tints, draw.row);
  if (instance >= 0 && instancesOf(draw).colors) tint = times(tint, tripleAt(instancesOf(draw).colors, instance));
  item.color = times(materialOf(draw).color, withW(tint, 1));
  item.emissive = withW(plus(materialOf(draw).emissive, tripleAt(frame.flashes, draw.row)), 0);
  item.program = programOf(draw, item.shape, v128.any_true(item.emissive));
}

/** Lets the tiles find the item from the ids of this slot. */
export function keepItem(slot: i32, instance: i32): void {
  if (!addressOf(kept)) {
    setLook(instance);
    const copy = allocate(bytesOf<Item>());
    for (let part = 0; part < i32(bytesOf<Item>() / 16); part++) setVector(copy, part, vectorAt(addressOf(item), part));
    kept = changetype<Item>(copy);
  }
  setWord(frame.slotItems, slot, i32(addressOf(kept)));
}
