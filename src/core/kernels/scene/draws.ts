// What a draw refers to, and how its triangles reach the picture.

import { setRow } from "../support/affine";
import { at, floatAt, tripleAt, vectorAt } from "../support/arrays";
import { AFFINE_BYTES } from "../support/constants";
import { reserve } from "../support/context";
import { splat, times, withW } from "../support/simd";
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
export function isHidden(draw: Draw, instance: i32): bool {
  return instancesOf(draw).visibilities !== 0 && !load<u8>(instancesOf(draw).visibilities + instance);
}

/** Of an instance of a mesh, hidden or not. */
// @inline
export function storedMatrixOf(draw: Draw, instance: i32): usize {
  return instancesOf(draw).matrices + usize(instance) * AFFINE_BYTES;
}

const composedMatrix = reserve(AFFINE_BYTES);

/** For bounds. A sprite's lasts until the next call, and leaves its turn out. A hidden instance's has a scale of 0. */
export function instanceMatrixOf(draw: Draw, instance: i32): usize {
  const isShown = !isHidden(draw, instance);
  if (isShown && !draw.facesCamera) return storedMatrixOf(draw, instance);
  const size = isShown ? floatAt(instancesOf(draw).sizes, instance) : 0;
  const position = isShown ? tripleAt(instancesOf(draw).positions, instance) : splat(0);
  setRow(composedMatrix, 0, size, 0, 0, f32x4.extract_lane(position, 0));
  setRow(composedMatrix, 1, 0, size, 0, f32x4.extract_lane(position, 1));
  setRow(composedMatrix, 2, 0, 0, size, f32x4.extract_lane(position, 2));
  return composedMatrix;
}

export function skipsDepth(material: MaterialRecord): bool {
  return !material.testsDepth || !material.writesDepth;
}

// @inline
export function isGlass(material: MaterialRecord): bool {
  return (material.layers & Layer.Transmission) !== 0;
}

/** Such a draw is in both of a light's maps, as a cutout. */
// @inline
export function castsByMaps(draw: Draw): bool {
  return pass.isShadowPass && materialOf(draw).castsByMaps;
}

// @inline
export function isOnLayers(draw: Draw): bool {
  return (draw.layerMask & frame.layerMask) !== 0;
}

export function castsShadow(draw: Draw): bool {
  if (!isOnLayers(draw)) return false;
  const material = materialOf(draw);
  return draw.castsShadows && material.blending !== Blending.Additive && material.shading !== Shading.Shadow;
}

/** The node's tint times the instance's colour and opacity, with alpha. `instance` is -1 for a draw without instances. */
export function tintOf(draw: Draw, instance: i32): v128 {
  let tint = vectorAt(frame.nodes.tints, draw.row);
  if (instance < 0) return tint;
  const instances = instancesOf(draw);
  if (instances.colors) tint = times(tint, vectorAt(instances.colors, instance));
  return instances.opacities ? times(tint, withW(splat(1), floatAt(instances.opacities, instance))) : tint;
}

export function blendingOf(draw: Draw, instance: i32): Blending {
  const blending = materialOf(draw).blending;
  return blending === Blending.Opaque && f32x4.extract_lane(tintOf(draw, instance), 3) < 1 ? Blending.Alpha : blending;
}

export function queueOf(draw: Draw, blending: Blending): Queue {
  if (draw.isDepthOnly) return Queue.Opaque;
  const material = materialOf(draw);
  const waitsItsTurn = skipsDepth(material) || draw.layer > frame.firstOrderedLayer;
  if ((blending !== Blending.Opaque || waitsItsTurn) && !pass.isShadowPass && !pass.selection) return Queue.Ordered;
  if (pass.selection && blending !== Blending.Opaque && !draw.procedural) return Queue.Cutout;
  return material.alphaTest > 0 || castsByMaps(draw) ? Queue.Cutout : Queue.Opaque;
}
