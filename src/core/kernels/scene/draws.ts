// What a draw refers to, and how its triangles reach the picture.

import { at } from "../support/arrays";
import { AFFINE_BYTES } from "../support/constants";
import { frame, pass, scene } from "./context";
import { Blending, Shading } from "./material-constants";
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

export function castsShadow(draw: Draw): bool {
  const material = materialOf(draw);
  return draw.castsShadows && material.blending !== Blending.Additive && material.shading !== Shading.Shadow;
}

export function queueOf(draw: Draw): Queue {
  if (draw.isMask) return Queue.Opaque;
  const material = materialOf(draw);
  const waitsItsTurn = skipsDepth(material) || draw.layer > frame.firstOrderedLayer;
  if ((material.blending !== Blending.Opaque || waitsItsTurn) && !pass.isShadowPass) return Queue.Ordered;
  return material.alphaTest > 0 ? Queue.Cutout : Queue.Opaque;
}
