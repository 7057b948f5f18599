// The object that this thread is binning. Its matrices are multiplied in doubles, so that the camera's position has
// cancelled out before anything is rounded to single precision.
import { allocate } from "../../raster/arena";
import { Winding } from "../../raster/constants";
import { element, multiply, ROW_BYTES, rowAsFloats, rowTimesPoint } from "../../support/affine";
import { addressOf, bytesOf, setVector, setWord, tripleAt, vectorAt } from "../../support/arrays";
import { AFFINE_BYTES } from "../../support/constants";
import { reserve } from "../../support/context";
import { eachW, eachX, eachY, eachZ, plus, splat, times, withW } from "../../support/simd";
import { FLATTEST, MESHLET_SHIFT } from "../constants";
import { frame, pass, view } from "../context";
import {
  blendingOf,
  drawAt,
  instancesOf,
  isGlass,
  levelOf,
  materialOf,
  queueOf,
  shapeOf,
  storedMatrixOf,
  tintOf,
} from "../draws";
import { Side } from "../material-constants";
import { VisibleObject } from "../object";
import { Draw } from "../records/geometry";
import { Candidate } from "../records/pass";
import { shaderKeyOf } from "../shading/shader-key";
import { worldMatrixOf } from "./place";
import { columnLengthOf, faceCamera, placeSprite } from "./sprites";

/** The object being binned. It is copied to the arena only if something of it reaches a tile. */
export const object: VisibleObject = changetype<VisibleObject>(reserve(bytesOf<VisibleObject>()));
export const screenFromObject: usize = reserve(4 * ROW_BYTES);
export const viewFromObject: usize = reserve(AFFINE_BYTES);

const screenFromMesh = reserve(4 * ROW_BYTES);
const viewFromMesh = reserve(AFFINE_BYTES);
const facingMesh = reserve(AFFINE_BYTES);
let meshNode = -1;
let kept: VisibleObject = changetype<VisibleObject>(0);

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

/** The determinant with column `other` in place of `column`, as in Cramer's rule. */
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
  object.screenPerX = eachX(x, y, depth, w);
  object.screenPerY = eachY(x, y, depth, w);
  object.screenPerZ = eachZ(x, y, depth, w);
  object.screenAtPivot = eachW(x, y, depth, w);
  object.pivot = splat(0);
  if (!object.shape.isRemote) return;

  // The pivot is the camera, and not the shape's centre, so that meshes which share an edge stay watertight.
  const scale = -1 / determinant;
  const pivot = f32x4(f32(expansion(0, 3) * scale), f32(expansion(1, 3) * scale), f32(expansion(2, 3) * scale), 0);
  object.pivot = pivot;
  object.screenAtPivot = f32x4(
    f32(rowTimesPoint(screenFromObject, 0, pivot)),
    f32(rowTimesPoint(screenFromObject, 1, pivot)),
    f32(rowTimesPoint(screenFromObject, 2, pivot)),
    f32(rowTimesPoint(screenFromObject, 3, pivot)),
  );
}

/** Call before a job's first object: the matrices of the last mesh may be another frame's. */
export function forgetMesh(): void {
  meshNode = -1;
}

function setMatrices(draw: Draw, instance: i32): void {
  if (instance >= 0 && meshNode !== draw.node) {
    meshNode = draw.node;
    multiply(screenFromMesh, view.screenFromWorld, 4, worldMatrixOf(draw.node));
    multiply(viewFromMesh, view.viewFromWorld, 3, worldMatrixOf(draw.node));
    memory.copy(facingMesh, viewFromMesh, AFFINE_BYTES);
    faceCamera(facingMesh);
  }
  if (instance < 0) {
    multiply(screenFromObject, view.screenFromWorld, 4, worldMatrixOf(draw.node));
    multiply(viewFromObject, view.viewFromWorld, 3, worldMatrixOf(draw.node));
    if (draw.facesCamera) faceCamera(viewFromObject);
  } else if (draw.facesCamera) {
    placeSprite(viewFromObject, viewFromMesh, facingMesh, instancesOf(draw), instance);
  } else {
    multiply(screenFromObject, screenFromMesh, 4, storedMatrixOf(draw, instance));
    multiply(viewFromObject, viewFromMesh, 3, storedMatrixOf(draw, instance));
  }
  if (draw.facesCamera) multiply(screenFromObject, view.screenFromView, 4, viewFromObject);
}

export function columnLength(column: i32): f64 {
  return columnLengthOf(viewFromObject, column);
}

/** Sets what binning needs of `object`. Returns false if its transform is flat or not finite, which hides it. */
export function beginObject(candidate: Candidate, firstSlot: i32): bool {
  const draw = drawAt(candidate.draw);
  object.draw = draw;
  object.shape = shapeOf(draw);
  object.topology = levelOf(object.shape, candidate.level);
  object.firstId = firstSlot << MESHLET_SHIFT;
  object.exactMatrix = 0;
  object.blending = u8(blendingOf(draw, candidate.instance));
  object.queue = u8(queueOf(draw, object.blending));
  kept = changetype<VisibleObject>(0);
  setMatrices(draw, candidate.instance);

  const determinant = expansion(0, 0);
  if (!(abs(determinant) > FLATTEST * columnSize(0) * columnSize(1) * columnSize(2))) return false;
  object.isMirrored = determinant < 0;
  setScreenColumns(determinant);
  const all = plus(plus(object.screenPerX, object.screenPerY), plus(object.screenPerZ, object.screenAtPivot));
  return i32x4.all_true(f32x4.lt(f32x4.abs(all), splat(Infinity)));
}

/** Front faces wind counter-clockwise, unless the object is mirrored. */
export function windingsShown(): Winding {
  const material = materialOf(object.draw);
  let side = pass.isShadowPass ? material.shadowSide : material.side;
  if (pass.isBackdrop && isGlass(material)) side = Side.Back;
  if (side === Side.Double) return Winding.Both;
  return (side === Side.Front) !== object.isMirrored ? Winding.CounterClockwise : Winding.Clockwise;
}

/** Keeps the object's matrix in doubles too, for shading. */
export function keepExactMatrix(): void {
  if (object.exactMatrix) return;
  const copy = allocate(4 * ROW_BYTES);
  for (let half = 0; half < 8; half++) setVector(copy, half, vectorAt(screenFromObject, half));
  object.exactMatrix = copy;
  if (addressOf(kept)) kept.exactMatrix = copy;
}

/** The view only turns and moves, so its transpose takes `viewFromObject` back to the world. */
// @optional shaders
function keepWorldMatrix(): void {
  const matrix = allocate(64);
  for (let index = 0; index < 16; index++) {
    const column = index >> 2;
    const row = index & 3;
    let sum = f64(index === 15);
    for (let axis = 0; axis < 3 && row < 3; axis++) {
      const shift = column === 3 ? element(view.viewFromWorld, axis, 3) : 0;
      sum += element(view.viewFromWorld, axis, row) * (element(viewFromObject, axis, column) - shift);
    }
    store<f32>(matrix + 4 * index, f32(sum));
  }
  object.worldMatrix = matrix;
}

export function setShadingInputs(instance: i32): void {
  const draw = object.draw;
  const x = columnSize(0);
  const y = columnSize(1);
  const z = columnSize(2);
  const scale = (object.isMirrored ? -1.0 : 1.0) / (x * y + y * z + z * x);
  object.normalX = cofactorColumn(0, scale);
  object.normalY = cofactorColumn(1, scale);
  object.normalZ = cofactorColumn(2, scale);
  if (isGlass(materialOf(draw))) object.normalDivisor = f32(expansion(0, 0) * scale);
  object.color = times(materialOf(draw).color, tintOf(draw, instance));
  object.emissive = withW(plus(materialOf(draw).emissive, tripleAt(frame.nodes.flashes, draw.row)), 0);
  object.instance = instance;
  object.shaderKey = shaderKeyOf(object);
  if (materialOf(draw).hasSurfaceShader) keepWorldMatrix();
}

/** Call when the slots that follow need another copy of `object` than those before. */
export function forgetKeptObject(): void {
  kept = changetype<VisibleObject>(0);
}

/** Lets the tiles find the object from the ids of this slot. */
export function keepObject(slot: i32, instance: i32): void {
  if (!addressOf(kept)) {
    setShadingInputs(instance);
    const copy = allocate(bytesOf<VisibleObject>());
    for (let part = 0; part < i32(bytesOf<VisibleObject>() / 16); part++)
      setVector(copy, part, vectorAt(addressOf(object), part));
    kept = changetype<VisibleObject>(copy);
  }
  setWord(pass.slotObjects, slot, i32(addressOf(kept)));
}
