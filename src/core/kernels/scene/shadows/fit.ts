// Each light that casts shadows gets a render pass, which sees the casters from the light and keeps their depth. Its
// view is fitted around their boxes, with a border for the filter.
import { tryAllocate } from "../../raster/arena";
import { SUBPIXELS, TARGET_THREAD_BYTES } from "../../raster/constants";
import { target } from "../../raster/target";
import { multiply, ROW_BYTES, rowAsFloats, rowTimesPoint, setRow } from "../../support/affine";
import { addressOf, at, bytesOf, wordAt } from "../../support/arrays";
import { AFFINE_BYTES } from "../../support/constants";
import { reserve } from "../../support/context";
import { choose, firstFloat, greater, lesser, minus, plus, splat, sum3, times, withW } from "../../support/simd";
import { frame, lighting, pass, scene, view } from "../context";
import { castsShadow, drawAt, instanceMatrixOf, shapeOf } from "../draws";
import { worldMatrixOf } from "../geometry/place";
import { Segment } from "../records/geometry";
import { LightRecord, ShadowRecord } from "../records/lights";
import { Framebuffer, RenderPass, VolumeRecord } from "../records/pass";

/** In a light's space, whose z points at the light. */
@unmanaged
class Bounds {
  low: v128;
  high: v128;
}

const lightFromObject = reserve(AFFINE_BYTES);

// @inline
export function shadowAt(index: i32): ShadowRecord {
  return at<LightRecord>(lighting.distantLights, index).shadow;
}

// @inline
function boundsOf(shadow: i32, job: i32): Bounds {
  return at<Bounds>(frame.casterBounds, shadow * scene.cullJobCount + job);
}

export function beginFitting(): void {
  frame.casterBounds = tryAllocate(lighting.shadowCount * scene.cullJobCount * bytesOf<Bounds>());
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
// @optional shadows
export function boundCasters(job: i32): void {
  for (let shadow = 0; shadow < lighting.shadowCount; shadow++) {
    const bounds = boundsOf(shadow, job);
    bounds.low = splat(Infinity);
    bounds.high = splat(-Infinity);
    for (let index = wordAt(scene.cullJobStarts, job); index < wordAt(scene.cullJobStarts, job + 1); index++) {
      includeSegment(bounds, at<Segment>(scene.segments, index), shadowAt(shadow).lightFromWorld);
    }
  }
}

/** A record in the arena that starts as a copy of another. It is 0 if the arena is full. */
function copyOf<Record>(record: Record): Record {
  const copy = tryAllocate(bytesOf<Record>());
  if (copy) memory.copy(copy, addressOf(record), bytesOf<Record>());
  return changetype<Record>(copy);
}

/** A pass like the camera's, with a square target of depth alone. Its matrices are not filled in yet. */
function newShadowPass(shadow: ShadowRecord, side: i32): RenderPass {
  const shadowPass = copyOf(pass);
  const shadowTarget = copyOf(target);
  const lightView = copyOf(view);
  const map = changetype<Framebuffer>(tryAllocate(bytesOf<Framebuffer>()));
  const threadBytes = target.threadCount * TARGET_THREAD_BYTES;
  const threads = tryAllocate(threadBytes);
  const matrices = tryAllocate(8 * ROW_BYTES);
  const depths = tryAllocate(4 * u64(side) * side);
  if (target.arena.isFull) return changetype<RenderPass>(0);

  memory.fill(threads, 0, threadBytes);
  shadowTarget.threads = threads;
  shadowTarget.width = shadowTarget.height = side;
  lightView.isPerspective = false;
  lightView.viewFromWorld = shadow.lightFromWorld;
  lightView.screenFromView = matrices;
  lightView.screenFromWorld = matrices + 4 * ROW_BYTES;
  lightView.volume = changetype<VolumeRecord>(0);
  memory.fill(addressOf(map), 0, bytesOf<Framebuffer>());
  map.depths = depths;
  shadowPass.target = shadowTarget;
  shadowPass.view = lightView;
  shadowPass.framebuffer = map;
  shadowPass.isShadowPass = true;
  shadowPass.isBackdrop = false;
  shadowPass.slotsToOcclude = i32.MAX_VALUE;
  return shadowPass;
}

/** One map could not tell the shadow of glass from that of something solid behind it. */
function addClearPass(shadow: ShadowRecord): void {
  const clearPass = newShadowPass(shadow, shadow.pass.target.width);
  if (!addressOf(clearPass)) return;
  clearPass.view = shadow.pass.view;
  clearPass.takesClearCasters = true;
  shadow.clearPass = clearPass;
  shadow.clearDepths = clearPass.framebuffer.depths + (shadow.depths - shadow.pass.framebuffer.depths);
}

/** Depths keep this far from 0 and 1, where they would be clipped. */
const DEPTH_MARGIN: f64 = 0.01;

function aimPass(shadow: ShadowRecord, low: v128, high: v128): void {
  const border = ((i32(ceil(shadow.softness * 2)) + 3) & ~3) + 4;
  const shadowPass = newShadowPass(shadow, shadow.size + 2 * border);
  if (!addressOf(shadowPass)) return;
  const lightView = shadowPass.view;
  const size = minus(high, low);
  const texelWidth = f64(f32x4.extract_lane(size, 0)) / shadow.size;
  const texelHeight = f64(f32x4.extract_lane(size, 1)) / shadow.size;
  const texelSize = max(texelWidth, texelHeight);
  const perZ = (1 - 2 * DEPTH_MARGIN) / max<f64>(f32x4.extract_lane(size, 2), texelSize * 64);
  const firstColumn = -f32x4.extract_lane(low, 0) / texelWidth - 0.5;
  const firstRow = f32x4.extract_lane(high, 1) / texelHeight - 0.5;
  const firstDepth = DEPTH_MARGIN - f32x4.extract_lane(low, 2) * perZ;
  setRow(lightView.screenFromView, 0, SUBPIXELS / texelWidth, 0, 0, (firstColumn + border) * SUBPIXELS);
  setRow(lightView.screenFromView, 1, 0, -SUBPIXELS / texelHeight, 0, (firstRow + border) * SUBPIXELS);
  setRow(lightView.screenFromView, 2, 0, 0, perZ, firstDepth);
  setRow(lightView.screenFromView, 3, 0, 0, 0, 1);
  multiply(lightView.screenFromWorld, lightView.screenFromView, 4, shadow.lightFromWorld);
  lightView.pixelsPerUnit = f32(1 / texelSize);

  shadow.pass = shadowPass;
  shadow.rowBytes = 4 * shadowPass.target.width;
  shadow.depths = shadowPass.framebuffer.depths + border * (shadow.rowBytes + 4);
  if (addressOf(frame.backdrop)) addClearPass(shadow);
  shadow.texelSize = f32(texelSize);
  shadow.columnFromView = withW(times(shadow.right, splat(f32(1 / texelWidth))), f32(firstColumn));
  shadow.rowFromView = withW(times(shadow.up, splat(f32(-1 / texelHeight))), f32(firstRow));
  shadow.depthFromView = withW(times(shadow.toward, splat(f32(perZ))), f32(firstDepth));
  shadow.slopeAcross = times(shadow.right, splat(f32(-texelWidth * perZ)));
  shadow.slopeDown = times(shadow.up, splat(f32(texelHeight * perZ)));
}

/** Makes the pass of a light, unless nothing casts its shadows. */
// @optional shadows
export function fitPass(index: i32): void {
  const shadow = shadowAt(index);
  shadow.pass = shadow.clearPass = changetype<RenderPass>(0);
  shadow.depths = shadow.clearDepths = 0;
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let job = 0; job < scene.cullJobCount; job++) {
    low = lesser(low, boundsOf(index, job).low);
    high = greater(high, boundsOf(index, job).high);
  }
  const size = minus(high, low);
  const side = max(f32x4.extract_lane(size, 0), f32x4.extract_lane(size, 1));
  if (!(side > 0)) return;
  const across = i32x4(-1, -1, 0, 0);
  if (shadow.isBounded) aimPass(shadow, choose(across, shadow.low, low), choose(across, shadow.high, high));
  else aimPass(shadow, low, choose(across, plus(low, splat(side)), high));
}
