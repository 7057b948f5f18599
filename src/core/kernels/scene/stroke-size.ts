// How large points and lines are on the screen. Binning and shading must agree on it.
import { MAX_STROKE } from "./constants";
import { frame, view } from "./context";
import { MaterialRecord } from "./records/materials";

/** The side of a point's square in pixels, at the homogeneous `w` of its centre. */
// @inline
export function pointSizeAt(material: MaterialRecord, w: f32): f32 {
  if (!material.attenuatesSize) return material.pointSize * frame.strokeScale;
  const size = (material.pointSize * view.pixelsPerUnit) / w;
  return min(max(size, frame.strokeScale), f32(MAX_STROKE) * frame.strokeScale);
}

/** A thin line is measured along its minor axis, so that it has one pixel in each column or row, without gaps. */
export function isThin(material: MaterialRecord): bool {
  return !MULTISAMPLED && material.lineWidth * frame.strokeScale <= 1;
}
