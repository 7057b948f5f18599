// Under an orthographic camera depth is linear, so a float has the same few steps for each unit from `near` to `far`. If
// those lie far apart, this finds the part of the range that holds anything in view, and the caller narrows it to that.
//
// Each object is a box, and what is in view of it lies in a prism. For any weights a and b,
//   z = (z - a x - b y) + a x + b y,
// where the box bounds the first term and the prism the other two. Weights of 0 give the box's own range. Those that
// cancel two of its axes give the range in which the view crosses the third, which is tight for a huge floor or wall.
import { SUBPIXELS } from "../../raster/constants";
import { target } from "../../raster/target";
import { element, multiply, ROW_BYTES, setRow } from "../../support/affine";
import { at, wordAt } from "../../support/arrays";
import { AFFINE_BYTES } from "../../support/constants";
import { reserve } from "../../support/context";
import { plus } from "../../support/simd";
import { MAX_STROKE, Primitive } from "../constants";
import { frame, scene, view } from "../context";
import { drawAt, instanceMatrixOf, isHidden, isOnLayers, levelOf, shapeOf } from "../draws";
import { DepthRange } from "../records/frame";
import { Draw, Segment } from "../records/geometry";
import { worldMatrixOf } from "./place";
import { boundingRadius } from "./spheres";

/** To the prism's space: x and y in subpixels from the middle of the target, and z as in view space. */
const prismFromView = reserve(AFFINE_BYTES);
/** From the cube that spans -1 to 1 on each axis. */
const prismFromBox = reserve(AFFINE_BYTES);
const objectFromBox = reserve(AFFINE_BYTES);

/** The range of the present box. */
let low: f64 = 0;
let high: f64 = 0;

// @inline
function entry(row: i32, column: i32): f64 {
  return element(prismFromBox, row, column);
}

function reachOfRow(row: i32): f64 {
  return abs(entry(row, 0)) + abs(entry(row, 1)) + abs(entry(row, 2));
}

function placeBox(draw: Draw, instance: i32): void {
  const shape = shapeOf(draw);
  const center = shape.center;
  const extent = shape.extent;
  multiply(prismFromBox, view.viewFromWorld, 3, worldMatrixOf(draw.node));
  if (instance >= 0) multiply(prismFromBox, prismFromBox, 3, instanceMatrixOf(draw, instance));
  if (draw.facesCamera) {
    // It may be turned any way about its origin.
    const radius = boundingRadius(prismFromBox, plus(extent, f32x4.abs(center)));
    setRow(prismFromBox, 0, radius, 0, 0, entry(0, 3));
    setRow(prismFromBox, 1, 0, radius, 0, entry(1, 3));
    setRow(prismFromBox, 2, 0, 0, radius, entry(2, 3));
  } else {
    setRow(objectFromBox, 0, f32x4.extract_lane(extent, 0), 0, 0, f32x4.extract_lane(center, 0));
    setRow(objectFromBox, 1, 0, f32x4.extract_lane(extent, 1), 0, f32x4.extract_lane(center, 1));
    setRow(objectFromBox, 2, 0, 0, f32x4.extract_lane(extent, 2), f32x4.extract_lane(center, 2));
    multiply(prismFromBox, prismFromBox, 3, objectFromBox);
  }
  multiply(prismFromBox, prismFromView, 3, prismFromBox);
}

/** Narrows the range by the weights that cancel the two axes after `axis`. */
function narrowAlong(axis: i32, halfWidth: f64, halfHeight: f64): void {
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  const determinant = entry(0, u) * entry(1, v) - entry(0, v) * entry(1, u);
  if (determinant === 0) return;
  const a = (entry(2, u) * entry(1, v) - entry(2, v) * entry(1, u)) / determinant;
  const b = (entry(0, u) * entry(2, v) - entry(0, v) * entry(2, u)) / determinant;
  // The cancelled axes are summed too, which keeps the bound true however the weights were rounded.
  let reach = abs(a) * halfWidth + abs(b) * halfHeight;
  for (let each = 0; each < 3; each++) reach += abs(entry(2, each) - a * entry(0, each) - b * entry(1, each));
  const middle = entry(2, 3) - a * entry(0, 3) - b * entry(1, 3);
  if (middle - reach > low) low = middle - reach;
  if (middle + reach < high) high = middle + reach;
}

function includeObject(range: DepthRange, draw: Draw, instance: i32): void {
  if (instance >= 0 && isHidden(draw, instance)) return;
  if (!isOnLayers(draw)) return;
  placeBox(draw, instance);
  const isSurface = levelOf(shapeOf(draw), 0).primitive === Primitive.Triangle;
  const margin: f64 = isSurface ? 4 : 2 * MAX_STROKE;
  const halfWidth = (f64(target.width) / 2 + margin) * SUBPIXELS;
  const halfHeight = (f64(target.height) / 2 + margin) * SUBPIXELS;
  // A NaN fails these tests, and its object is not drawn either.
  if (!(abs(entry(0, 3)) - reachOfRow(0) <= halfWidth && abs(entry(1, 3)) - reachOfRow(1) <= halfHeight)) return;
  low = max(entry(2, 3) - reachOfRow(2), -frame.far);
  high = min(entry(2, 3) + reachOfRow(2), -frame.near);
  for (let axis = 0; axis < 3; axis++) narrowAlong(axis, halfWidth, halfHeight);
  if (!(low <= high)) return;
  range.near = min(range.near, -high);
  range.far = max(range.far, -low);
}

/** Takes the objects of one culling job. */
// @optional depthFit
export function fitDepthRange(job: i32): void {
  memory.copy(prismFromView, view.screenFromView, 2 * ROW_BYTES);
  store<f64>(prismFromView + ROW_BYTES - 8, element(prismFromView, 0, 3) - (f64(target.width) / 2) * SUBPIXELS);
  store<f64>(prismFromView + 2 * ROW_BYTES - 8, element(prismFromView, 1, 3) - (f64(target.height) / 2) * SUBPIXELS);
  setRow(prismFromView, 2, 0, 0, 1, 0);
  const range = at<DepthRange>(frame.depthRanges, job);
  range.near = Infinity;
  range.far = -Infinity;
  for (let index = wordAt(scene.cullJobStarts, job); index < wordAt(scene.cullJobStarts, job + 1); index++) {
    const segment = at<Segment>(scene.segments, index);
    for (let place = 0; place < segment.count; place++) {
      if (segment.firstInstance < 0) includeObject(range, drawAt(segment.firstDraw + place), -1);
      else includeObject(range, drawAt(segment.firstDraw), segment.firstInstance + place);
    }
  }
}
