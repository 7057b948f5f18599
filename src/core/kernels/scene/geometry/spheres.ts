// The bounding spheres of a segment, kept from frame to frame, so that an object that has not moved
// costs only its test against the view.

import { rowAsFloats, rowTimesPoint } from "../../support/affine";
import { addressOf, at, doubleAt, floatAt, hashed, laneOf, tripleAt } from "../../support/arrays";
import {
  allW,
  dot,
  dot3,
  firstFloat,
  greater,
  lesser,
  minus,
  plus,
  splat,
  sum3,
  times,
  withW,
  yzx,
} from "../../support/simd";
import { PAGE_SHIFT, Primitive, SEGMENT_SIZE } from "../constants";
import { scene } from "../context";
import { drawAt, instancesOf, levelOf, shapeOf, storedMatrixOf } from "../draws";
import { Draw, Segment } from "../records/geometry";
import { placementSignature, worldMatrixOf } from "./place";

@unmanaged
export class SphereGroup {
  x: v128;
  y: v128;
  z: v128;
  radius: v128;
}

/** Single precision is trusted to this share of the numbers that go into a sum. */
export const ROUNDING_SLACK: f32 = 1e-6;

// @inline
export function sphereAt(segment: Segment, index: i32): SphereGroup {
  return laneOf(at<SphereGroup>(segment.spheres, index >> 2), index & 3);
}

/**
 * The distance from a transformed box's centre to its farthest corner. With the half edges a, b and c, its square is
 * at most a.a + b.b + c.c + 2 (|a.b| + |b.c| + |c.a|).
 */
export function boundingRadius(matrix: usize, extent: v128): f32 {
  const x = times(rowAsFloats(matrix, 0), extent);
  const y = times(rowAsFloats(matrix, 1), extent);
  const z = times(rowAsFloats(matrix, 2), extent);
  const shear = f32x4.abs(dot3(x, y, z, yzx(x), yzx(y), yzx(z)));
  return sqrt(firstFloat(sum3(plus(dot3(x, y, z, x, y, z), plus(shear, shear)))));
}

// @inline
function padded(center: v128, radius: f32): v128 {
  return withW(center, radius * 1.0001 + firstFloat(sum3(f32x4.abs(center))) * ROUNDING_SLACK);
}

function sphereAround(draw: Draw, matrix: usize): v128 {
  const shape = shapeOf(draw);
  // What faces the camera may be turned any way about its origin.
  const center = draw.facesCamera ? splat(0) : shape.center;
  const extent = draw.facesCamera ? plus(shape.extent, f32x4.abs(shape.center)) : shape.extent;
  const x = f32(rowTimesPoint(matrix, 0, center));
  const y = f32(rowTimesPoint(matrix, 1, center));
  const z = f32(rowTimesPoint(matrix, 2, center));
  // Lines and points have a width in pixels, which no sphere in the world can hold.
  const isSurface = levelOf(shape, 0).primitive === Primitive.Triangle;
  return padded(f32x4(x, y, z, 0), isSurface ? boundingRadius(matrix, extent) : Infinity);
}

/** A sprite keeps its shape however its node is stretched, so no sphere in the node's space would hold it. */
// @inline
export function hasWorldSpheres(segment: Segment): bool {
  return segment.firstInstance < 0 || drawAt(segment.firstDraw).facesCamera;
}

/** `unitRadius` is that of a sprite of size 1. */
// @inline
function sphereAroundSprite(draw: Draw, instance: i32, unitRadius: f32): v128 {
  const matrix = worldMatrixOf(draw.node);
  const position = tripleAt(instancesOf(draw).positions, instance);
  const x = f32(rowTimesPoint(matrix, 0, position));
  const y = f32(rowTimesPoint(matrix, 1, position));
  const z = f32(rowTimesPoint(matrix, 2, position));
  return padded(f32x4(x, y, z, 0), unitRadius * abs(floatAt(instancesOf(draw).sizes, instance)));
}

function signatureOf(segment: Segment): u64 {
  let signature = hashed(1, reinterpret<u64>(scene.boundsVersion));
  if (hasWorldSpheres(segment)) {
    if (segment.firstInstance >= 0)
      signature = hashed(signature, reinterpret<u64>(instancesOf(drawAt(segment.firstDraw)).spriteVersion));
    for (let job = segment.firstNode / SEGMENT_SIZE; job <= segment.lastNode / SEGMENT_SIZE; job++) {
      signature = hashed(signature, placementSignature(job));
    }
  } else {
    const versions = instancesOf(drawAt(segment.firstDraw)).matrixVersions;
    const lastPage = (segment.firstInstance + segment.count - 1) >> PAGE_SHIFT;
    for (let page = segment.firstInstance >> PAGE_SHIFT; page <= lastPage; page++) {
      signature = hashed(signature, reinterpret<u64>(doubleAt(versions, page)));
    }
  }
  return signature;
}

export function refreshSpheres(segment: Segment): void {
  const signature = signatureOf(segment);
  if (signature === segment.signature) return;
  segment.signature = signature;

  const isInstanced = segment.firstInstance >= 0;
  const first = drawAt(segment.firstDraw);
  const unitRadius = f32x4.extract_lane(sphereAround(first, worldMatrixOf(first.node)), 3);
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let index = 0; index < segment.count; index++) {
    const draw = drawAt(segment.firstDraw + (isInstanced ? 0 : index));
    const instance = segment.firstInstance + index;
    const sphere =
      isInstanced && draw.facesCamera
        ? sphereAroundSprite(draw, instance, unitRadius)
        : sphereAround(draw, isInstanced ? storedMatrixOf(draw, instance) : worldMatrixOf(draw.node));
    const address = addressOf(sphereAt(segment, index));
    v128.store32_lane(address, sphere, 0, offsetof<SphereGroup>("x"));
    v128.store32_lane(address, sphere, 1, offsetof<SphereGroup>("y"));
    v128.store32_lane(address, sphere, 2, offsetof<SphereGroup>("z"));
    v128.store32_lane(address, sphere, 3, offsetof<SphereGroup>("radius"));
    low = lesser(low, minus(sphere, allW(sphere)));
    high = greater(high, plus(sphere, allW(sphere)));
  }
  const half = times(minus(high, low), splat(0.5));
  segment.bounds = padded(plus(low, half), sqrt(dot(half, half)));
}
