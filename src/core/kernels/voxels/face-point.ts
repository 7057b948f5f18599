// What the stages that paint voxel faces know of a span's pixels.
import { Span } from "../scene/shading/span";
import { surfaceOf } from "../scene/shading/surface";
import { addressOf } from "../support/arrays";
import { eachW, eachX, eachY, eachZ } from "../support/simd";
import { FaceSurface, faceOf } from "./face-surface";

/** Where a span's pixels lie. There is one for each span. */
@unmanaged
export class FacePoint {
  /** In the world, from the pivot. */
  x: v128;
  y: v128;
  z: v128;
  /** The same along the face's own axes. */
  alongU: v128;
  alongV: v128;
  /** The address of each pixel's square. */
  square: v128;
}

// One field of the four pixels' faces.

// @inline
export function fieldOf(span: Span, pixel: i32, field: usize): v128 {
  return v128.load(addressOf(faceOf(surfaceOf(span, pixel))) + field);
}

// @inline
export function laneOfEach(span: Span, field: usize, lane: i32, isUniform: bool): v128 {
  if (isUniform) return v128.load32_splat(addressOf(faceOf(surfaceOf(span, 0))) + field + 4 * lane);
  const a = fieldOf(span, 0, field);
  const b = fieldOf(span, 1, field);
  const c = fieldOf(span, 2, field);
  const d = fieldOf(span, 3, field);
  return lane === 0
    ? eachX(a, b, c, d)
    : lane === 1
      ? eachY(a, b, c, d)
      : lane === 2
        ? eachZ(a, b, c, d)
        : eachW(a, b, c, d);
}

export const EXTENT = offsetof<FaceSurface>("extent");
export const SQUARES = offsetof<FaceSurface>("squares");
export const SHADE = offsetof<FaceSurface>("shade");
export const TEXTURING = offsetof<FaceSurface>("texturing");
export const PER_COLUMN = offsetof<FaceSurface>("perColumn");
export const PER_ROW = offsetof<FaceSurface>("perRow");
