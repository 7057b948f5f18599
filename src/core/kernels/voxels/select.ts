// Finds the faces of a brick that may cover a pixel of a rectangle. Sides that face away are culled whole, and then
// faces four at a time. Micro faces are set up in the same loop, while their corners are in registers.
import { STAMP_SHIFT } from "../raster/buffers";
import { SAMPLE_REACH, SUBPIXELS } from "../raster/constants";
import { countDrawnStamps } from "../raster/hi-z";
import { VisibleObject } from "../scene/object";
import { addressOf, setWord, vectorAt, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import {
  allW,
  allX,
  allY,
  allZ,
  first,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  splat,
  splatInt,
  times,
  toFloats,
} from "../support/simd";
import { BRICK_SIZE } from "./constants";
import { Brick, faceAt, firstFaceOf, isUpright, SIDE_COUNT, uAxisOf, vAxisOf } from "./faces";
import {
  coversPixel,
  DEPTH,
  drawMicroFace,
  equationOf,
  MICRO_FACE_BYTES,
  MicroFace,
  PlaneEquation,
  SLACK,
  setBox,
  setEdge,
} from "./micro-faces";
import { VisibleChunk, WorldView } from "./view";

/** The numbers of the faces that were selected. */
export const selected: usize = reserve(4 * (SIDE_COUNT * BRICK_SIZE * BRICK_SIZE * BRICK_SIZE + 4));
let selectedCount = 0;

/** A face is a micro face if the width and the height of its box add up to fewer pixels than this. */
const MICRO_FACE_SIZE: f32 = 48;
const MICRO_FACE_BATCH = 64;
const microFaceRecords = reserve((MICRO_FACE_BATCH / 4) * MICRO_FACE_BYTES);
/** For each micro face, the address of its record as `laneOf` would give it. */
const microFaces = reserve(4 * (MICRO_FACE_BATCH + 1));

/** A bit for each side of which the brick may have a face that is turned to the eye. */
export function sidesFacing(chunk: VisibleChunk, brick: Brick): i32 {
  const eye = chunk.eye;
  const downs = i32x4.bitmask(f32x4.lt(eye, times(minus(brick.high, chunk.pivot), allW(eye))));
  const ups = i32x4.bitmask(f32x4.gt(eye, times(minus(brick.low, chunk.pivot), allW(eye))));
  return (downs & 1) | ((ups & 1) << 1) | ((downs & 2) << 1) | ((ups & 2) << 2) | ((downs & 4) << 2) | ((ups & 4) << 3);
}

// @inline
function inPixels(screen: v128): v128 {
  return times(screen, f32x4(1.0 / f32(SUBPIXELS), 1.0 / f32(SUBPIXELS), 1, 1));
}

// @inline
function columnOf(chunk: VisibleChunk, axis: i32): v128 {
  return inPixels(vectorAt(addressOf(chunk) + offsetof<VisibleObject>("screenPerX"), axis));
}

// @inline
function laneAt(address: usize, lane: i32): v128 {
  return v128.load32_splat(address + 4 * lane);
}

/** One coordinate of four faces, from the pivot. It is the lowest byte of `words`. */
// @inline
function coordinates(words: v128, pivot: v128): v128 {
  return minus(toFloats(v128.and(words, splatInt(0xff))), pivot);
}

// @inline
function atCorner(base: v128, perU: v128, u: v128, perV: v128, v: v128): v128 {
  return mulAdd(perV, v, mulAdd(perU, u, base));
}

/** A pixel is in a face's box if any of its samples is. */
const BOX_SLACK: f32 = SLACK + (MULTISAMPLED ? f32(SAMPLE_REACH) / f32(SUBPIXELS) : 0);

// @inline
function least(a: v128, b: v128, c: v128, d: v128): v128 {
  return minus(lesser(lesser(a, b), lesser(c, d)), splat(BOX_SLACK));
}

// @inline
function most(a: v128, b: v128, c: v128, d: v128): v128 {
  return plus(greater(greater(a, b), greater(c, d)), splat(BOX_SLACK));
}

/** Appends the four values for which `lanes` has a bit to a list of words, with no branch. Returns its new length. */
// @inline
function appendLanes(list: usize, count: i32, lanes: i32, value: i32, step: i32): i32 {
  // @unroll
  for (let lane = 0; lane < 4; lane++) {
    setWord(list, count, value + lane * step);
    count += (lanes >> lane) & 1;
  }
  return count;
}

/** A pixel's ray meets the plane `level` at the depth (level * w - along) / (eye's along - level * eye's w). */
// @inline
function depthTerm(column: usize, axis: i32, level: v128, scale: v128): v128 {
  return times(minus(times(level, laneAt(column, 3)), laneAt(column, axis)), scale);
}

// @inline
function setDepth(depth: PlaneEquation, view: usize, axis: i32, level: v128, left: v128, top: v128): void {
  const scale = over(splat(-1), depthTerm(view + offsetof<WorldView>("perDepth"), axis, level, splat(1)));
  const perX = depthTerm(view + offsetof<WorldView>("perColumn"), axis, level, scale);
  const perY = depthTerm(view + offsetof<WorldView>("perRow"), axis, level, scale);
  const atOrigin = depthTerm(view + offsetof<WorldView>("origin"), axis, level, scale);
  depth.atFirst = mulAdd(perX, left, mulAdd(perY, top, atOrigin));
  depth.perX = perX;
  depth.perY = perY;
}

/**
 * Sorts the faces from `face` up to `end`, all of one side, into `selected` and `microFaces`. Returns how many micro
 * faces.
 */
function classifyFaces(chunk: VisibleChunk, side: i32, face: i32, end: i32, limits: v128): i32 {
  const perU = columnOf(chunk, uAxisOf(side));
  const perV = columnOf(chunk, vAxisOf(side));
  const perLevel = columnOf(chunk, side >> 1);
  const origin = inPixels(chunk.screenAtPivot);
  const pivot = addressOf(chunk) + offsetof<VisibleObject>("pivot");
  const pivotU = laneAt(pivot, uAxisOf(side));
  const pivotV = laneAt(pivot, vAxisOf(side));
  const pivotLevel = laneAt(pivot, side >> 1);
  const outward = splat(side & 1 ? 1 : -1);
  const eyeLevel = times(laneAt(addressOf(chunk) + offsetof<VisibleChunk>("eye"), side >> 1), outward);
  const eyeW = times(allW(chunk.eye), outward);
  // Starting from the other end of u turns the corners a, b, c and d clockwise.
  const startShift = isUpright(side) === chunk.isMirrored ? 0 : 16;
  const faces = chunk.faces;
  let microFace = changetype<MicroFace>(microFaceRecords);
  let microFaceCount = 0;
  for (; face < end; face += 4) {
    const firstTwo = v128.load(addressOf(faceAt(faces, face)));
    const lastTwo = v128.load(addressOf(faceAt(faces, face + 2)));
    const edges = v128.shuffle<f32>(firstTwo, lastTwo, 0, 2, 4, 6);
    const level = coordinates(v128.shuffle<f32>(firstTwo, lastTwo, 1, 3, 5, 7), pivotLevel);
    const startU = coordinates(i32x4.shr_u(edges, startShift), pivotU);
    const startV = coordinates(i32x4.shr_u(edges, 8), pivotV);
    const endU = coordinates(i32x4.shr_u(edges, 16 - startShift), pivotU);
    const endV = coordinates(i32x4.shr_u(edges, 24), pivotV);

    let base = mulAdd(allW(perLevel), level, allW(origin));
    const a = over(splat(1), atCorner(base, allW(perU), startU, allW(perV), startV));
    const b = over(splat(1), atCorner(base, allW(perU), endU, allW(perV), startV));
    const c = over(splat(1), atCorner(base, allW(perU), endU, allW(perV), endV));
    const d = over(splat(1), atCorner(base, allW(perU), startU, allW(perV), endV));
    const someBehind = i32x4.bitmask(v128.or(v128.or(a, b), v128.or(c, d)));
    const allBehind = i32x4.bitmask(v128.and(v128.and(a, b), v128.and(c, d)));
    const facing = i32x4.bitmask(f32x4.gt(eyeLevel, times(level, eyeW))) & ~allBehind & ((1 << min(end - face, 4)) - 1);

    base = mulAdd(allX(perLevel), level, allX(origin));
    let ax = times(atCorner(base, allX(perU), startU, allX(perV), startV), a);
    let bx = times(atCorner(base, allX(perU), endU, allX(perV), startV), b);
    let cx = times(atCorner(base, allX(perU), endU, allX(perV), endV), c);
    let dx = times(atCorner(base, allX(perU), startU, allX(perV), endV), d);
    const width = minus(most(ax, bx, cx, dx), least(ax, bx, cx, dx));
    const left = f32x4.ceil(greater(allX(limits), least(ax, bx, cx, dx)));
    const right = f32x4.floor(lesser(allZ(limits), most(ax, bx, cx, dx)));

    // A face that reaches behind the eye has no box on the screen. It is left to clipping.
    const inColumns = facing & (someBehind | i32x4.bitmask(f32x4.le(left, right)));
    if (inColumns === 0) continue;

    base = mulAdd(allY(perLevel), level, allY(origin));
    let ay = times(atCorner(base, allY(perU), startU, allY(perV), startV), a);
    let by = times(atCorner(base, allY(perU), endU, allY(perV), startV), b);
    let cy = times(atCorner(base, allY(perU), endU, allY(perV), endV), c);
    let dy = times(atCorner(base, allY(perU), startU, allY(perV), endV), d);
    const height = minus(most(ay, by, cy, dy), least(ay, by, cy, dy));
    const top = f32x4.ceil(greater(allY(limits), least(ay, by, cy, dy)));
    const bottom = f32x4.floor(lesser(allW(limits), most(ay, by, cy, dy)));

    const wanted = inColumns & (someBehind | i32x4.bitmask(f32x4.le(top, bottom)));
    if (wanted === 0) continue;
    const small = wanted & ~someBehind & i32x4.bitmask(f32x4.lt(plus(width, height), splat(MICRO_FACE_SIZE)));
    if (wanted !== small) selectedCount = appendLanes(selected, selectedCount, wanted ^ small, face, 1);
    microFaceCount = appendLanes(microFaces, microFaceCount, small, i32(addressOf(microFace)), 4);
    microFace.number = i32x4.add(splatInt(face), i32x4(0, 1, 2, 3));
    setBox(microFace, left, top, right, bottom);
    ax = minus(ax, left);
    bx = minus(bx, left);
    cx = minus(cx, left);
    dx = minus(dx, left);
    ay = minus(ay, top);
    by = minus(by, top);
    cy = minus(cy, top);
    dy = minus(dy, top);
    setEdge(equationOf(microFace, 0), ax, ay, bx, by);
    setEdge(equationOf(microFace, 1), bx, by, cx, cy);
    setEdge(equationOf(microFace, 2), cx, cy, dx, dy);
    setEdge(equationOf(microFace, 3), dx, dy, ax, ay);
    setDepth(equationOf(microFace, DEPTH), addressOf(chunk.view), side >> 1, level, left, top);
    microFace = changetype<MicroFace>(addressOf(microFace) + MICRO_FACE_BYTES);
  }
  return microFaceCount;
}

function selectCovering(count: i32): void {
  for (let index = 0; index < count; index++) {
    const microFace = changetype<MicroFace>(wordAt(microFaces, index));
    setWord(selected, selectedCount, first(microFace.number));
    selectedCount += i32(coversPixel(microFace));
  }
}

function drawMicroFaces(count: i32, firstId: i32, nearest: i32): void {
  let stampCount = 0;
  for (let index = 0; index < count; index++) {
    const microFace = changetype<MicroFace>(wordAt(microFaces, index));
    drawMicroFace(microFace, firstId, splatInt(nearest));
    stampCount += ((first(microFace.moreAcross) >> STAMP_SHIFT) + 1) * ((first(microFace.moreDown) >> STAMP_SHIFT) + 1);
  }
  countDrawnStamps(stampCount);
}

/**
 * Fills `selected`, and returns how many faces it has. `limits` are the left, top, right and bottom pixel, as floats.
 * If it `drawsMicro`, micro faces are not selected but drawn into the tile at once, no nearer than `nearest`.
 */
export function selectFaces(chunk: VisibleChunk, brick: Brick, limits: v128, drawsMicro: bool, nearest: i32): i32 {
  selectedCount = 0;
  for (let sides = sidesFacing(chunk, brick); sides; sides &= sides - 1) {
    const side = ctz(sides);
    for (
      let face = firstFaceOf(brick, side), end = firstFaceOf(brick, side + 1);
      face < end;
      face += MICRO_FACE_BATCH
    ) {
      const count = classifyFaces(chunk, side, face, min(face + MICRO_FACE_BATCH, end), limits);
      if (drawsMicro) drawMicroFaces(count, chunk.firstId, nearest);
      else selectCovering(count);
    }
  }
  return selectedCount;
}
