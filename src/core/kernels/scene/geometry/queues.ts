// Sends an object's staged triangles to their queue. Ordered ones get the keys that they are drawn by: rank, then
// depth, then id.
import { binStaged, stagedAt, stagedCount } from "../../raster/staging";
import { IGNORES_DEPTH, Triangle, tagged, tagOf } from "../../raster/triangle";
import { element, rowTimesPoint } from "../../support/affine";
import { tripleAt } from "../../support/arrays";
import { lighting } from "../context";
import { materialOf, Queue, skipsDepth } from "../draws";
import { Blending } from "../material-constants";
import { vertexOf } from "../object";
import { object, viewFromObject } from "./current-object";

const BLENDS = 1 << 30;

function rankOfObject(): i32 {
  const material = materialOf(object.draw);
  const rank = (object.draw.layer << 2) | (material.testsDepth ? 0 : IGNORES_DEPTH);
  return object.blending === Blending.Opaque ? rank | (i32(skipsDepth(material)) << 1) : rank | BLENDS;
}

/** The z in view space of a primitive's centroid, or of the object's origin. It is lowest for the farthest. */
function viewZ(id: i32): f64 {
  const material = materialOf(object.draw);
  if (object.blending === Blending.Opaque) return 0;
  if (!material.sortsTriangles) return element(viewFromObject, 2, 3);
  if (object.draw.procedural) return proceduralViewZ(id);
  const corners = object.topology.primitive;
  let sum: f64 = 0;
  for (let corner = 0; corner < corners; corner++) {
    sum += rowTimesPoint(viewFromObject, 2, tripleAt(object.shape.positions, vertexOf(object, id, corner)));
  }
  return sum / corners;
}

/** For a triangle of `object`. The depth key is a float's bits, turned so that they sort as an unsigned integer. */
function addOrderKeys(triangle: Triangle): void {
  const bits = reinterpret<i32>(f32(viewZ(tagOf(triangle.a))) + 0);
  triangle.b = tagged(triangle.b, bits ^ ((bits >> 31) | i32.MIN_VALUE));
  triangle.c = tagged(triangle.c, rankOfObject());
}

/** Rough nanoseconds to draw a triangle, and a pixel of a run's box. Only opaque ones are shaded once at most. */
export const OPAQUE_TRIANGLE_COST = 30;
export const OPAQUE_PIXEL_COST = 1;
const SHADED_TRIANGLE_COST = 100;
const SHADED_PIXEL_COST = 4;

/** Lights make a pixel dearer. Counting them keeps jobs short, and a frame can be stopped only between jobs. */
function shadedPixelCost(): i32 {
  return SHADED_PIXEL_COST + (min(lighting.distantLightCount + lighting.localLightCount, 0xffff) >> 1);
}

/** The staged triangles must all be of `object`. */
export function binStagedOfObject(): void {
  if (stagedCount === 0) return;
  const queue = object.queue;
  if (queue === Queue.Ordered) for (let index = 0; index < stagedCount; index++) addOrderKeys(stagedAt(index));
  const isOpaque = queue === Queue.Opaque;
  const triangleCost = isOpaque ? OPAQUE_TRIANGLE_COST : SHADED_TRIANGLE_COST;
  binStaged(queue, triangleCost, isOpaque ? OPAQUE_PIXEL_COST : shadedPixelCost());
}
