// How large points and lines are on the screen. Binning and shading must agree on it.
import { greater, lesser, over, plus, splat, splatInt, times } from "../support/simd";
import { MAX_STROKE, PACKED_SIZE_BIAS, PACKED_SIZE_SHIFT } from "./constants";
import { frame, view } from "./context";
import { materialOf } from "./draws";
import { VisibleObject } from "./object";
import { MaterialRecord } from "./records/materials";

// @inline
export function largestStroke(): f32 {
  return f32(MAX_STROKE) * frame.strokeScale;
}

/** The sides in pixels of four points' squares, from their own sizes and the homogeneous `w` of their centres. */
// @inline
export function scaledPointSizes(material: MaterialRecord, scales: v128, w: v128): v128 {
  const own = times(splat(material.pointSize), scales);
  const sizes = material.attenuatesSize
    ? greater(splat(frame.strokeScale), over(times(own, splat(view.pixelsPerUnit)), w))
    : times(own, splat(frame.strokeScale));
  return v128.and(lesser(splat(largestStroke()), sizes), f32x4.gt(scales, splat(0)));
}

/** All ones for each of four consecutive points of a cloud with levels that stands for the others of its cell. */
// @inline
export function areStandIns(object: VisibleObject, firstVertex: i32): v128 {
  const bytes = v128.load32_zero(object.shape.mergeLevels + firstVertex);
  return i32x4.gt_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes)), splatInt(object.pointLevel));
}

/** A stand-in is drawn at its cell's centre. The cells' size is a power of two, so this rounds nothing. */
// @inline
export function cellCenters(object: VisibleObject, coordinates: v128): v128 {
  const size = splat(object.cellSize);
  const inverse = i32x4.sub(splatInt(254 << 23), size);
  return times(plus(f32x4.floor(times(coordinates, inverse)), splat(0.5)), size);
}

/** Of four `vertices`, which in a cloud with levels must be consecutive. */
// @inline
export function pointSizesAt(object: VisibleObject, vertices: v128, w: v128): v128 {
  const shape = object.shape;
  let scales = splat(1);
  if (shape.sizes && shape.mergeLevels) {
    const packed = v128.load16x4_u(shape.sizes + 2 * usize(i32x4.extract_lane(vertices, 0)));
    const bits = i32x4.add(i32x4.shl(packed, PACKED_SIZE_SHIFT), splatInt(PACKED_SIZE_BIAS));
    scales = v128.andnot(bits, i32x4.eq(packed, splatInt(0)));
  } else if (shape.sizes) {
    // @unroll
    for (let lane = 0; lane < 4; lane++) {
      scales = v128.load32_lane(shape.sizes + 4 * usize(i32x4.extract_lane(vertices, u8(lane))), scales, u8(lane));
    }
  }
  const sizes = scaledPointSizes(materialOf(object.draw), scales, w);
  if (!shape.mergeLevels) return sizes;
  // A stand-in grows, to cover what the points that it stands for would have.
  const grows = v128.and(areStandIns(object, i32x4.extract_lane(vertices, 0)), f32x4.gt(sizes, splat(0)));
  return lesser(splat(largestStroke()), plus(sizes, v128.and(grows, over(splat(object.growth), w))));
}

/** A thin line is measured along its minor axis, so that it has one pixel in each column or row, without gaps. */
export function isThin(material: MaterialRecord): bool {
  return !MULTISAMPLED && material.lineWidth * frame.strokeScale <= 1;
}
