// The user's clipping planes. A plane in the world is one in screen space too, so they cut primitives that are already
// projected, of whatever kind. The pieces keep their primitive's id, and no later stage knows that they were cut.
// Boxes are tested first, and only what a plane crosses comes here at all.
import { STAGING_CAPACITY, stage, stagedCount } from "../../raster/staging";
import { areaOf, coversNoPixel, gridBox, highest, lowest, tagged, xOf, yOf } from "../../raster/triangle";
import { element, findCofactors, ROW_BYTES, rowTimesPoint } from "../../support/affine";
import { at, setVector, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { MAX_CLIPPING_PLANES } from "../constants";
import { frame, pass, view } from "../context";
import { ClipSet } from "../records/frame";
import { object, screenFromObject } from "./current-object";
import { binStagedOfObject } from "./queues";
import { ROUNDING_SLACK } from "./spheres";

/** A vertex this many subpixels from a plane lies in it, so that a face in the plane stays whole. Voxels' are widened. */
const VERTEX_SLACK: f64 = 2;
const PROCEDURAL_SLACK: f64 = 8;
/** A few steps of a float. */
const DEPTH_SLACK: f64 = 2.4e-7;

/** Whether a plane crosses the box of `object`, and the box within it that was last tested. */
let isClipped: bool = false;
export let isCrossed: bool = false;

/** Of the pass's `screenFromWorld`. */
const cofactors = reserve(4 * ROW_BYTES);
let inverseDeterminant: f64 = 0;

// The planes of `object`: in screen space, and in its own.
const screenPlanes = reserve(2 * MAX_CLIPPING_PLANES * ROW_BYTES);
const objectPlanes = reserve(2 * MAX_CLIPPING_PLANES * ROW_BYTES);
let planeCount = 0;
let firstIntersected = 0;

// @optional clipping
function invertView(): void {
  inverseDeterminant = 1 / findCofactors(cofactors, view.screenFromWorld);
}

/** Call before a job's first object. */
export function beginClipping(): void {
  isClipped = isCrossed = false;
  if (frame.clipSets) invertView();
}

// @optional clipping
function testBox(center: v128, extent: v128): bool {
  let isBehindIntersected = firstIntersected < planeCount;
  isCrossed = false;
  for (let plane = 0; plane < planeCount; plane++) {
    const x = abs(element(objectPlanes, plane, 0));
    const y = abs(element(objectPlanes, plane, 1));
    const z = abs(element(objectPlanes, plane, 2));
    const reach =
      x * f32x4.extract_lane(extent, 0) + y * f32x4.extract_lane(extent, 1) + z * f32x4.extract_lane(extent, 2);
    const distance = rowTimesPoint(objectPlanes, plane, center);
    const slack = (reach + abs(distance) + abs(element(objectPlanes, plane, 3))) * ROUNDING_SLACK;
    const isBehind = distance + reach < -slack;
    if (isBehind && plane < firstIntersected) return false;
    if (!isBehind && plane >= firstIntersected) isBehindIntersected = false;
    if (!isBehind && distance - reach < -slack) isCrossed = true;
  }
  return !isBehindIntersected;
}

// @optional clipping
function takePlanes(): bool {
  const set = at<ClipSet>(frame.clipSets, 2 * object.draw.clipSet + i32(pass.isShadowPass));
  planeCount = set.count;
  firstIntersected = set.firstIntersected;
  for (let index = 0; index < 4 * planeCount; index++) {
    let sum: f64 = 0;
    for (let axis = 0; axis < 4; axis++)
      sum += element(set.planes, index >> 2, axis) * element(cofactors, index & 3, axis);
    store<f64>(screenPlanes + 8 * index, sum * inverseDeterminant);
  }
  for (let index = 0; index < 4 * planeCount; index++) {
    let sum: f64 = 0;
    for (let row = 0; row < 4; row++)
      sum += element(screenPlanes, index >> 2, row) * element(screenFromObject, row, index & 3);
    store<f64>(objectPlanes + 8 * index, sum);
  }
  const isLeft = testBox(object.shape.center, object.shape.extent);
  isClipped = isCrossed;
  return isLeft;
}

/** Follows `beginObject`. Returns false if the planes leave nothing of it. */
// @inline
export function objectSurvives(): bool {
  return !frame.clipSets || takePlanes();
}

/** The same for a box of it, whose primitives are staged next. */
// @inline
export function boxSurvives(center: v128, extent: v128): bool {
  return !isClipped || testBox(center, extent);
}

/** Over its w, which keeps the sign, and makes it linear on the screen. */
function distanceOf(vertex: v128, plane: i32): f64 {
  const perX = element(screenPlanes, plane, 0);
  const perY = element(screenPlanes, plane, 1);
  const ofDepth = element(screenPlanes, plane, 2) * f32x4.extract_lane(vertex, 2);
  const distance = perX * xOf(vertex) + perY * yOf(vertex) + ofDepth + element(screenPlanes, plane, 3);
  const slack = (abs(perX) + abs(perY)) * (object.draw.procedural ? PROCEDURAL_SLACK : VERTEX_SLACK);
  return abs(distance) < slack + abs(ofDepth) * DEPTH_SLACK ? 0 : distance;
}

function pointAlong(from: v128, to: v128, share: f64): v128 {
  const depth = f64(f32x4.extract_lane(from, 2));
  return i32x4(
    xOf(from) + i32(nearest(share * (xOf(to) - xOf(from)))),
    yOf(from) + i32(nearest(share * (yOf(to) - yOf(from)))),
    reinterpret<i32>(f32(depth + share * (f32x4.extract_lane(to, 2) - depth))),
    0,
  );
}

/** It is measured from the end in front, so that both triangles of an edge get the same point. */
function crossing(a: v128, b: v128, ofA: f64, ofB: f64): v128 {
  return ofA >= 0 ? pointAlong(a, b, ofA / (ofA - ofB)) : pointAlong(b, a, ofB / (ofB - ofA));
}

/** For a triangle that lies on one side of `plane`. */
function stageSide(a: v128, b: v128, c: v128, id: i32, plane: i32, isKept: bool, isInFront: bool): i32 {
  if (plane >= firstIntersected) return stagePieces(a, b, c, id, plane + 1, isKept || isInFront);
  return isInFront ? stagePieces(a, b, c, id, plane + 1, isKept) : 0;
}

/**
 * Cuts by the planes from `plane` on, and returns how many pieces it staged. One that an intersected plane `isKept` by
 * is cut by the others all the same, so that it meets its neighbours corner to corner.
 */
function stagePieces(a: v128, b: v128, c: v128, id: i32, plane: i32, isKept: bool): i32 {
  if (areaOf(a, b, c) <= 0 || coversNoPixel(gridBox(lowest(a, b, c), highest(a, b, c)))) return 0;
  if (plane === planeCount) {
    if (!isKept) return 0;
    if (stagedCount === STAGING_CAPACITY) binStagedOfObject();
    stage(a, b, tagged(c, 0), id);
    return 1;
  }
  const ofA = distanceOf(a, plane);
  const ofB = distanceOf(b, plane);
  const ofC = distanceOf(c, plane);
  const isInFront = ofA >= 0;
  // The corners are turned until `a` is alone on its side.
  if (ofB >= 0 !== ofC >= 0) return stagePieces(b, c, a, id, plane, isKept);
  if (ofB >= 0 === isInFront) return stageSide(a, b, c, id, plane, isKept, isInFront);
  const towardB = crossing(a, b, ofA, ofB);
  const towardC = crossing(a, c, ofA, ofC);
  return (
    stageSide(a, towardB, towardC, id, plane, isKept, isInFront) +
    stageSide(towardB, b, c, id, plane, isKept, !isInFront) +
    stageSide(towardB, c, towardC, id, plane, isKept, !isInFront)
  );
}

/** Stages what the planes leave of a clockwise triangle. Returns whether that is anything. */
// @optional clipping
export function stageKeptPart(a: v128, b: v128, c: v128, id: i32): bool {
  return stagePieces(a, b, c, id, 0, firstIntersected === planeCount) > 0;
}

/** A point stays or goes whole, by its centre. */
// @optional clipping
export function isCutAway(center: v128): bool {
  for (let plane = 0; plane < planeCount; plane++) {
    const isInFront = distanceOf(center, plane) >= 0;
    if (isInFront === plane >= firstIntersected) return !isInFront;
  }
  return firstIntersected < planeCount;
}

const pieceEnds = reserve(4 * 16);

/** Each piece that `cutLine` left has two. */
// @inline
export function pieceEnd(index: i32): v128 {
  return vectorAt(pieceEnds, index);
}

function addPiece(count: i32, from: v128, to: v128, start: f64, end: f64): i32 {
  if (start >= end) return count;
  setVector(pieceEnds, 2 * count, pointAlong(from, to, start));
  setVector(pieceEnds, 2 * count + 1, pointAlong(from, to, end));
  return count + 1;
}

/** Returns how many pieces the planes leave of a line's axis: a stretch of it, less a gap behind the intersected ones. */
// @optional clipping
export function cutLine(from: v128, to: v128): i32 {
  let start: f64 = 0;
  let end: f64 = 1;
  let gapStart: f64 = 0;
  let gapEnd = f64(firstIntersected < planeCount);
  for (let plane = 0; plane < planeCount; plane++) {
    const ofFrom = distanceOf(from, plane);
    const ofTo = distanceOf(to, plane);
    const share = ofFrom / (ofFrom - ofTo);
    if (plane < firstIntersected) {
      if (ofFrom < 0 && ofTo < 0) return 0;
      if (ofFrom < 0) start = max(start, share);
      if (ofTo < 0) end = min(end, share);
    } else if (ofFrom >= 0 && ofTo >= 0) gapEnd = 0;
    else if (ofFrom >= 0) gapStart = max(gapStart, share);
    else if (ofTo >= 0) gapEnd = min(gapEnd, share);
  }
  if (gapStart >= gapEnd) return addPiece(0, from, to, start, end);
  return addPiece(addPiece(0, from, to, start, min(end, gapStart)), from, to, max(start, gapEnd), end);
}
