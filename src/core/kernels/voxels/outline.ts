// From a face to the pipeline's triangles. Its four corners go through it side by side, one to a lane.
//
// Where a small face meets the middle of a large one's edge, rounding its corner to a subpixel would open a crack. So
// each outline is first moved outward by more than rounding can take back, a 200th of a pixel, and then covers all that
// the exact face does. Near faces that blend are single squares instead, which meet corner to corner.
import { clipPolygon, polygonCorner, transformExactly } from "../raster/clip";
import { NEEDS_CLIPPING, SUBPIXEL_SHIFT, SUBPIXELS, Winding } from "../raster/constants";
import { GUARD_BAND } from "../raster/project";
import { bottomOf, highest, lowest, pixelBox, Triangle, tagged, topOf } from "../raster/triangle";
import { screenFromObject, viewFromObject } from "../scene/geometry/current-object";
import { stageIfShown } from "../scene/geometry/triangles";
import { rowTimesPoint } from "../support/affine";
import { addressOf, after, at, bytesOf, laneOf, setVector, vectorAt, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import {
  allW,
  allX,
  allY,
  allZ,
  dot3,
  eachW,
  eachX,
  eachY,
  eachZ,
  first,
  greater,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  times,
  toFloats,
} from "../support/simd";
import { chunkFromSide, Face, faceAt, isUpright, levelOfFace, SIDE_COUNT, sideOf, uAxisOf } from "./faces";
import { chunk as binned, VisibleChunk } from "./view";

/** How far an edge moves out, in subpixels. */
const OVERLAP: f32 = 1.25;
/** The tip of a sliver would move without limit. It moves no farther than this along each of its two edges. */
const LONGEST_TIP: f32 = f32(SUBPIXELS);
/** How far an outline may reach beyond its face, in subpixels. */
export const OUTLINE_MARGIN: f32 = 2 * LONGEST_TIP + 4;

/** A face's four corners on the screen, where z is the depth. */
@unmanaged
class Outline {
  x: v128;
  y: v128;
  z: v128;
  w: v128;
}

export const FACE_BATCH = 32;
const outlines = reserve(FACE_BATCH * bytesOf<Outline>());

/** For each side and axis, the swizzle that picks the corners' coordinates from a face, clockwise from outside. */
const swizzles = reserve(16 * 3 * SIDE_COUNT);
for (let index = 0; index < 3 * SIDE_COUNT; index++) {
  const side = index / 3;
  const isU = index % 3 === uAxisOf(side);
  const isFar = isU === isUpright(side) ? i32x4(0, 0, 2, 2) : i32x4(0, 2, 2, 0);
  const bytes = index % 3 === side >> 1 ? splatInt(offsetof<Face>("place")) : i32x4.add(isFar, splatInt(i32(!isU)));
  setVector(swizzles, index, v128.or(bytes, splatInt(-256)));
}

/** Counted from the pivot. */
// @inline
function cornersAlong(face: Face, axis: i32, pivot: v128): v128 {
  const bytes = i8x16.swizzle(v128.load64_zero(addressOf(face)), vectorAt(swizzles, 3 * sideOf(face) + axis));
  return minus(toFloats(bytes), pivot);
}

/** Projects the faces with the `count` numbers at `numbers`. */
function projectFaces(chunk: VisibleChunk, numbers: usize, count: i32): void {
  const perX = chunk.screenPerX;
  const perY = chunk.screenPerY;
  const perZ = chunk.screenPerZ;
  const origin = chunk.screenAtPivot;
  const pivot = chunk.pivot;
  for (let index = 0, outline = at<Outline>(outlines, 0); index < count; index++, outline = after(outline)) {
    const face = faceAt(chunk.faces, wordAt(numbers, index));
    const x = cornersAlong(face, 0, allX(pivot));
    const y = cornersAlong(face, 1, allY(pivot));
    const z = cornersAlong(face, 2, allZ(pivot));
    const w = plus(dot3(x, y, z, allW(perX), allW(perY), allW(perZ)), allW(origin));
    const inverseW = over(splat(1), w);
    outline.x = times(plus(dot3(x, y, z, allX(perX), allX(perY), allX(perZ)), allX(origin)), inverseW);
    outline.y = times(plus(dot3(x, y, z, allY(perX), allY(perY), allY(perZ)), allY(origin)), inverseW);
    outline.z = times(plus(dot3(x, y, z, allZ(perX), allZ(perY), allZ(perZ)), allZ(origin)), inverseW);
    outline.w = w;
  }
}

/** Moves corners so that both their edges move out by `OVERLAP`. The vectors go to the next corner and to the last. */
// @inline
function widen(outline: Outline, nextX: v128, nextY: v128, lastX: v128, lastY: v128): void {
  const nextLength = plus(f32x4.abs(nextX), f32x4.abs(nextY));
  const lastLength = plus(f32x4.abs(lastX), f32x4.abs(lastY));
  const area = f32x4.abs(minus(times(nextX, lastY), times(nextY, lastX)));
  const leastArea = mulAdd(times(nextLength, lastLength), splat(OVERLAP / LONGEST_TIP), splat(1e-6));
  const scale = over(splat(OVERLAP), greater(leastArea, area));
  outline.x = minus(outline.x, times(mulAdd(nextX, lastLength, times(lastX, nextLength)), scale));
  outline.y = minus(outline.y, times(mulAdd(nextY, lastLength, times(lastY, nextLength)), scale));
}

// @inline
function toNext(corners: v128): v128 {
  return minus(v128.shuffle<f32>(corners, corners, 1, 2, 3, 0), corners);
}

// @inline
function toLast(corners: v128): v128 {
  return minus(v128.shuffle<f32>(corners, corners, 3, 0, 1, 2), corners);
}

// @inline
function widenAll(outline: Outline): void {
  widen(outline, toNext(outline.x), toNext(outline.y), toLast(outline.x), toLast(outline.y));
}

/**
 * Writes two triangles for each of up to `FACE_BATCH` faces that need no clipping. One that rounding turns over
 * covers no pixel, so areas are not looked at.
 */
export function writeTriangles(chunk: VisibleChunk, numbers: usize, count: i32, triangle: Triangle): void {
  projectFaces(chunk, numbers, count);
  const isMirrored = chunk.isMirrored;
  for (let index = 0, outline = at<Outline>(outlines, 0); index < count; index++, outline = after(outline)) {
    widenAll(outline);
    const x = rounded(outline.x);
    const y = rounded(outline.y);
    const z = outline.z;
    const tags = i32x4(chunk.firstId + wordAt(numbers, index), 0, 0, 0);
    const other = after(triangle);
    triangle.a = other.a = eachX(x, y, z, tags);
    triangle.c = other.b = eachZ(x, y, z, tags);
    triangle.b = isMirrored ? eachW(x, y, z, tags) : eachY(x, y, z, tags);
    other.c = isMirrored ? eachY(x, y, z, tags) : eachW(x, y, z, tags);
    triangle = after(other);
  }
}

// @inline
function cornerOf(outline: Outline, corner: i32): v128 {
  const own = laneOf(outline, corner);
  return i32x4(first(rounded(own.x)), first(rounded(own.y)), first(own.z), 0);
}

/** A bit for each corner that needs no clipping. */
// @inline
function cornersWithin(outline: Outline): i32 {
  const fitsGuard = f32x4.lt(greater(f32x4.abs(outline.x), f32x4.abs(outline.y)), splat(GUARD_BAND));
  const isInFront = v128.and(f32x4.gt(outline.w, splat(0)), f32x4.lt(f32x4.abs(outline.z), splat(1)));
  return i32x4.bitmask(v128.and(fitsGuard, isInFront));
}

/** The x, y and z of the corners of the face being clipped, from the pivot. */
const worldCorners = reserve(3 * 16);

/**
 * Loads the face as the polygon, and clips it to the near plane and the guard band. Returns how many corners are left.
 */
function clipFace(chunk: VisibleChunk, face: Face, outline: Outline): i32 {
  const within = cornersWithin(outline);
  for (let corner = 0; corner < 4; corner++) {
    polygonCorner(corner).projected = tagged(cornerOf(outline, corner), (within >> corner) & 1 ? 0 : NEEDS_CLIPPING);
  }
  setVector(worldCorners, 0, cornersAlong(face, 0, allX(chunk.pivot)));
  setVector(worldCorners, 1, cornersAlong(face, 1, allY(chunk.pivot)));
  setVector(worldCorners, 2, cornersAlong(face, 2, allZ(chunk.pivot)));
  for (let corner = 0; corner < 4; corner++) {
    const position = i32x4(
      wordAt(worldCorners, corner),
      wordAt(worldCorners, 4 + corner),
      wordAt(worldCorners, 8 + corner),
      0,
    );
    transformExactly(polygonCorner(corner), screenFromObject, position);
  }
  return clipPolygon(4, false);
}

function widenedCorner(corner: i32, count: i32, outline: Outline): v128 {
  const own = polygonCorner(corner).projected;
  const next = toFloats(i32x4.sub(polygonCorner((corner + 1) % count).projected, own));
  const last = toFloats(i32x4.sub(polygonCorner((corner + count - 1) % count).projected, own));
  outline.x = allX(toFloats(own));
  outline.y = allY(toFloats(own));
  outline.z = allZ(own);
  widen(outline, allX(next), allY(next), allX(last), allY(last));
  return cornerOf(outline, 0);
}

/** An edge's value at the first four pixels of a row. Its ends are counted from the row's first pixel. */
// @inline
function edgeAlongRow(from: v128, to: v128): v128 {
  const across = i32x4.sub(allX(from), i32x4(0, SUBPIXELS, 2 * SUBPIXELS, 3 * SUBPIXELS));
  const step = i32x4.sub(to, from);
  return i32x4.sub(i32x4.mul(across, allY(step)), i32x4.mul(allY(from), allX(step)));
}

/**
 * Whether a triangle is small, and passes between the pixels of its box. Sorting and drawing it would cost far more.
 */
function missesAllPixels(a: v128, b: v128, c: v128): bool {
  const low = lowest(a, b, c);
  const high = highest(a, b, c);
  if (i32x4.bitmask(i32x4.ge_s(i32x4.sub(high, low), splatInt(4 * SUBPIXELS))) & 3) return false;
  const box = pixelBox(low, high);
  for (let row = topOf(box); row <= bottomOf(box); row++) {
    const pixel = i32x4.shl(i32x4.replace_lane(box, 1, row), SUBPIXEL_SHIFT);
    const ab = edgeAlongRow(i32x4.sub(a, pixel), i32x4.sub(b, pixel));
    const bc = edgeAlongRow(i32x4.sub(b, pixel), i32x4.sub(c, pixel));
    const ca = edgeAlongRow(i32x4.sub(c, pixel), i32x4.sub(a, pixel));
    // Whichever way it winds, a pixel outside has values of both signs.
    const isOutside = v128.and(lowest(ab, bc, ca), i32x4.neg(highest(ab, bc, ca)));
    if (i32x4.bitmask(isOutside) !== 15) return false;
  }
  return true;
}

// @inline
function stageIfCovering(a: v128, b: v128, c: v128, id: i32, shown: Winding): i32 {
  return i32((MULTISAMPLED || !missesAllPixels(a, b, c)) && stageIfShown(a, b, c, id, shown));
}

/** Stages up to `FACE_BATCH` faces of any size and place. Returns how many triangles that makes. */
export function stageFaces(chunk: VisibleChunk, numbers: usize, count: i32, overlaps: bool): i32 {
  projectFaces(chunk, numbers, count);
  // An outline's corners go clockwise, seen from outside.
  const shown = chunk.isMirrored ? Winding.CounterClockwise : Winding.Clockwise;
  let staged = 0;
  for (let index = 0, outline = at<Outline>(outlines, 0); index < count; index++, outline = after(outline)) {
    const number = wordAt(numbers, index);
    const id = chunk.firstId + number;
    if (cornersWithin(outline) === 15) {
      if (overlaps) widenAll(outline);
      const x = rounded(outline.x);
      const y = rounded(outline.y);
      const a = eachX(x, y, outline.z, splatInt(0));
      const c = eachZ(x, y, outline.z, splatInt(0));
      staged += stageIfCovering(a, eachY(x, y, outline.z, splatInt(0)), c, id, shown);
      staged += stageIfCovering(a, c, eachW(x, y, outline.z, splatInt(0)), id, shown);
      continue;
    }
    const cornerCount = clipFace(chunk, faceAt(chunk.faces, number), outline);
    let fanCenter = splatInt(0);
    let last = fanCenter;
    for (let corner = 0; corner < cornerCount; corner++) {
      const next = overlaps ? widenedCorner(corner, cornerCount, outline) : polygonCorner(corner).projected;
      if (corner === 0) fanCenter = next;
      if (corner > 1) staged += i32(stageIfShown(fanCenter, last, next, id, shown));
      last = next;
    }
  }
  return staged;
}

/** The z in view space of the middle of a face that is being staged. */
export function viewZOfFace(id: i32): f64 {
  const face = faceAt(binned.faces, id - binned.firstId);
  const twice = chunkFromSide(sideOf(face), face.left + face.right, face.bottom + face.top, 2 * levelOfFace(face));
  return rowTimesPoint(viewFromObject, 2, minus(times(toFloats(twice), splat(0.5)), binned.pivot));
}
