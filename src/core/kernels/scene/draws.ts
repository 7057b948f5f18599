// What a draw refers to, and how its triangles reach the picture.

import { at, vectorAt } from "../support/arrays";
import { AFFINE_BYTES } from "../support/constants";
import { times } from "../support/simd";
import { frame, pass, scene } from "./context";
import { Blending, Layer, Shading } from "./material-constants";
import { Draw, Instances, Shape, TopologyRecord } from "./records/geometry";
import { MaterialRecord } from "./records/materials";

/** The rasterizer's queues, in the order in which a tile draws them. */
export enum Queue {
  /** Depth and id first, in any order; the pixels that remain are shaded once. */
  Opaque,
  /** The same, but each pixel must pass an alpha test first. */
  Cutout,
  /** Sorted, and then shaded and blended triangle by triangle. */
  Ordered,
}

// @inline
export function drawAt(index: i32): Draw {
  return at<Draw>(scene.draws, index);
}

// @inline
export function shapeOf(draw: Draw): Shape {
  return at<Shape>(scene.shapes, draw.shape);
}

// @inline
export function levelOf(shape: Shape, level: i32): TopologyRecord {
  return at<TopologyRecord>(shape.levels, level);
}

// @inline
export function materialOf(draw: Draw): MaterialRecord {
  return at<MaterialRecord>(frame.materials, draw.material);
}

// @inline
export function instancesOf(draw: Draw): Instances {
  return at<Instances>(scene.instances, draw.instances);
}

// @inline
export function instanceMatrixOf(draw: Draw, instance: i32): usize {
  return instancesOf(draw).matrices + usize(instance) * AFFINE_BYTES;
}

export function skipsDepth(material: MaterialRecord): bool {
  return !material.testsDepth || !material.writesDepth;
}

// @inline
export function isGlass(material: MaterialRecord): bool {
  return (material.layers & Layer.Transmission) !== 0;
}

export function castsShadow(draw: Draw): bool {
  const material = materialOf(draw);
  return draw.castsShadows && material.blending !== Blending.Additive && material.shading !== Shading.Shadow;
}

/** The node's tint times the instance's colour, with alpha. `instance` is -1 for a draw without instances. */
// @inline
export function tintOf(draw: Draw, instance: i32): v128 {
  const tint = vectorAt(frame.nodes.tints, draw.row);
  return instance >= 0 && instancesOf(draw).colors ? times(tint, vectorAt(instancesOf(draw).colors, instance)) : tint;
}

export function blendingOf(draw: Draw, instance: i32): Blending {
  const blending = materialOf(draw).blending;
  return blending === Blending.Opaque && f32x4.extract_lane(tintOf(draw, instance), 3) < 1 ? Blending.Alpha : blending;
}

export function queueOf(draw: Draw, blending: Blending): Queue {
  if (draw.isDepthOnly) return Queue.Opaque;
  const material = materialOf(draw);
  const waitsItsTurn = skipsDepth(material) || draw.layer > frame.firstOrderedLayer;
  if ((blending !== Blending.Opaque || waitsItsTurn) && !pass.isShadowPass) return Queue.Ordered;
  return material.alphaTest > 0 ? Queue.Cutout : Queue.Opaque;
}
