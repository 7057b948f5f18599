// Each light that casts shadows gets a pass: a frame of its own, which sees the casters from the light and keeps their
// depth. Its picture is fitted around their boxes, with a border for the filter.
import { LANE_BYTES, SUBPIXELS } from "../../raster/constants";
import { Frame, LightRecord, Segment, ShadowRecord, VolumeRecord } from "../../records";
import { multiply, ROW_BYTES, rowAsFloats, rowTimesPoint, setRow } from "../../support/affine";
import { tryAllocate } from "../../support/arena";
import { addressOf, at, bytesOf, wordAt } from "../../support/arrays";
import { AFFINE_BYTES } from "../../support/constants";
import { frame, reserve } from "../../support/context";
import { choose, firstFloat, greater, lesser, minus, plus, splat, sum3, times, withW } from "../../support/simd";
import { castsShadow, drawAt, instanceMatrixOf, shapeOf } from "../draws";
import { worldMatrixOf } from "../geometry/place";

/** In a light's space, whose z points at the light. */
@unmanaged
class Bounds {
  low: v128;
  high: v128;
}

const lightFromObject = reserve(AFFINE_BYTES);

// @inline
export function shadowAt(index: i32): ShadowRecord {
  return at<LightRecord>(frame.distantLights, index).shadow;
}

// @inline
function boundsOf(shadow: i32, job: i32): Bounds {
  return at<Bounds>(frame.casterBounds, shadow * frame.scene.cullJobCount + job);
}

export function beginFitting(): void {
  frame.casterBounds = tryAllocate(frame.shadowCount * frame.scene.cullJobCount * bytesOf<Bounds>());
}

function reachAlong(row: i32, extent: v128): f32 {
  return firstFloat(sum3(times(f32x4.abs(rowAsFloats(lightFromObject, row)), extent)));
}

function includeSegment(bounds: Bounds, segment: Segment, lightFromWorld: usize): void {
  const isInstanced = segment.firstInstance >= 0;
  for (let index = 0; index < segment.count; index++) {
    const draw = drawAt(segment.firstDraw + (isInstanced ? 0 : index));
    if (!castsShadow(draw)) continue;
    multiply(lightFromObject, lightFromWorld, 3, worldMatrixOf(draw.node));
    if (isInstanced)
      multiply(lightFromObject, lightFromObject, 3, instanceMatrixOf(draw, segment.firstInstance + index));
    const shape = shapeOf(draw);
    const x = f32(rowTimesPoint(lightFromObject, 0, shape.center));
    const y = f32(rowTimesPoint(lightFromObject, 1, shape.center));
    const center = f32x4(x, y, f32(rowTimesPoint(lightFromObject, 2, shape.center)), 0);
    const reach = f32x4(reachAlong(0, shape.extent), reachAlong(1, shape.extent), reachAlong(2, shape.extent), 0);
    // What a zero scale or a number that is not finite hides must not stretch the map.
    const isSound = i32x4.all_true(f32x4.lt(plus(f32x4.abs(center), reach), splat(Infinity)));
    if (!isSound || !v128.any_true(reach)) continue;
    bounds.low = lesser(bounds.low, minus(center, reach));
    bounds.high = greater(bounds.high, plus(center, reach));
  }
}

/** Takes the objects of one culling job. */
export function boundCasters(job: i32): void {
  const scene = frame.scene;
  for (let shadow = 0; shadow < frame.shadowCount; shadow++) {
    const bounds = boundsOf(shadow, job);
    bounds.low = splat(Infinity);
    bounds.high = splat(-Infinity);
    for (let index = wordAt(scene.cullJobStarts, job); index < wordAt(scene.cullJobStarts, job + 1); index++) {
      includeSegment(bounds, at<Segment>(scene.segments, index), shadowAt(shadow).lightFromWorld);
    }
  }
}

/** A copy of the frame, with lanes and matrices of its own and a picture that is depth alone. */
function newPass(shadow: ShadowRecord, side: i32): Frame {
  const laneBytes = frame.threadCount * LANE_BYTES;
  const pass = changetype<Frame>(tryAllocate(bytesOf<Frame>()));
  const lanes = tryAllocate(laneBytes);
  const matrices = tryAllocate(8 * ROW_BYTES);
  const depths = tryAllocate(4 * u64(side) * side);
  if (frame.failure) return changetype<Frame>(0);
  memory.copy(addressOf(pass), addressOf(frame), bytesOf<Frame>());
  memory.fill(lanes, 0, laneBytes);
  pass.isShadowPass = true;
  pass.isPerspective = false;
  pass.lanes = lanes;
  pass.viewFromWorld = shadow.lightFromWorld;
  pass.screenFromView = matrices;
  pass.screenFromWorld = matrices + 4 * ROW_BYTES;
  pass.width = pass.height = side;
  pass.depths = depths;
  pass.slotsToOcclude = i32.MAX_VALUE;
  pass.volume = changetype<VolumeRecord>(0);
  return pass;
}

/** Depths keep this far from 0 and 1, where they would be clipped. */
const DEPTH_MARGIN: f64 = 0.01;

function aim(shadow: ShadowRecord, low: v128, high: v128): void {
  const border = ((i32(ceil(shadow.softness * 2)) + 3) & ~3) + 4;
  const pass = newPass(shadow, shadow.size + 2 * border);
  if (!addressOf(pass)) return;
  const size = minus(high, low);
  const texelWidth = f64(f32x4.extract_lane(size, 0)) / shadow.size;
  const texelHeight = f64(f32x4.extract_lane(size, 1)) / shadow.size;
  const texelSize = max(texelWidth, texelHeight);
  const perZ = (1 - 2 * DEPTH_MARGIN) / max<f64>(f32x4.extract_lane(size, 2), texelSize * 64);
  const firstColumn = -f32x4.extract_lane(low, 0) / texelWidth - 0.5;
  const firstRow = f32x4.extract_lane(high, 1) / texelHeight - 0.5;
  const firstDepth = DEPTH_MARGIN - f32x4.extract_lane(low, 2) * perZ;
  setRow(pass.screenFromView, 0, SUBPIXELS / texelWidth, 0, 0, (firstColumn + border) * SUBPIXELS);
  setRow(pass.screenFromView, 1, 0, -SUBPIXELS / texelHeight, 0, (firstRow + border) * SUBPIXELS);
  setRow(pass.screenFromView, 2, 0, 0, perZ, firstDepth);
  setRow(pass.screenFromView, 3, 0, 0, 0, 1);
  multiply(pass.screenFromWorld, pass.screenFromView, 4, shadow.lightFromWorld);
  pass.pixelsPerUnit = f32(1 / texelSize);

  shadow.pass = pass;
  shadow.rowBytes = 4 * pass.width;
  shadow.depths = pass.depths + border * (shadow.rowBytes + 4);
  shadow.texelSize = f32(texelSize);
  shadow.columnFromView = withW(times(shadow.right, splat(f32(1 / texelWidth))), f32(firstColumn));
  shadow.rowFromView = withW(times(shadow.up, splat(f32(-1 / texelHeight))), f32(firstRow));
  shadow.depthFromView = withW(times(shadow.toward, splat(f32(perZ))), f32(firstDepth));
  shadow.slopeAcross = times(shadow.right, splat(f32(-texelWidth * perZ)));
  shadow.slopeDown = times(shadow.up, splat(f32(texelHeight * perZ)));
}

/** Makes the pass of a light, unless nothing casts its shadows. */
export function fitPass(index: i32): void {
  const shadow = shadowAt(index);
  shadow.pass = changetype<Frame>(0);
  shadow.depths = 0;
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let job = 0; job < frame.scene.cullJobCount; job++) {
    low = lesser(low, boundsOf(index, job).low);
    high = greater(high, boundsOf(index, job).high);
  }
  const size = minus(high, low);
  const side = max(f32x4.extract_lane(size, 0), f32x4.extract_lane(size, 1));
  if (!(side > 0)) return;
  const across = i32x4(-1, -1, 0, 0);
  if (shadow.isBounded) aim(shadow, choose(across, shadow.low, low), choose(across, shadow.high, high));
  else aim(shadow, low, choose(across, plus(low, splat(side)), high));
}
