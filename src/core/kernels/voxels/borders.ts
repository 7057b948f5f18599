// A face may have blocks of several colours, and multisampling knows nothing of the borders between them. So a pixel
// that lies across one takes a share of the colour beyond it, by how much of its width lies there.
import { derivativeOverW } from "../scene/shading/plane";
import { Span } from "../scene/shading/span";
import { vectorAt } from "../support/arrays";
import { allOfLane, choose, greater, lesser, minus, mix, over, plus, splat, splatInt, times } from "../support/simd";
import { EXTENT, FacePoint, laneOfEach, PER_COLUMN, PER_ROW, SQUARES } from "./face-point";
import { SQUARE_BYTES } from "./faces";

/** Of four pixels, along their faces' u or v. */
@unmanaged
export class Border {
  /** The kind of block beyond the nearer side of each pixel's square. */
  blocks: v128;
  share: v128;
}

// @inline
function blocksAt(squares: v128): v128 {
  let blocks = v128.load32_zero(i32x4.extract_lane(squares, 0));
  blocks = v128.load32_lane(i32x4.extract_lane(squares, 1), blocks, 1);
  blocks = v128.load32_lane(i32x4.extract_lane(squares, 2), blocks, 2);
  return v128.and(v128.load32_lane(i32x4.extract_lane(squares, 3), blocks, 3), splatInt(0xffff));
}

/** Along u if `axis` is 0, and otherwise along v. `own` are the pixels' own blocks. Returns whether any differs. */
// @inline
export function findBorder(border: Border, span: Span, point: FacePoint, own: v128, axis: i32): bool {
  const within = axis === 0 ? span.u : span.v;
  const along = axis === 0 ? point.alongU : point.alongV;
  const isLow = f32x4.lt(within, splat(0.5));
  const size = laneOfEach(span, EXTENT, 2 + axis, false);
  const fromStart = minus(along, laneOfEach(span, EXTENT, axis, false));
  // The middle of the next square.
  const beyond = plus(f32x4.floor(lesser(size, greater(splat(0), fromStart))), choose(isLow, splat(-0.5), splat(1.5)));
  const isOnFace = v128.and(f32x4.gt(beyond, splat(0)), f32x4.lt(beyond, size));
  const stride = axis === 0 ? splatInt(i32(SQUARE_BYTES)) : laneOfEach(span, SQUARES, 1, false);
  const step = v128.and(choose(isLow, i32x4.neg(stride), stride), isOnFace);
  border.blocks = blocksAt(i32x4.add(point.square, step));
  if (i32x4.all_true(i32x4.eq(border.blocks, own))) return false;
  const across = derivativeOverW(
    along,
    laneOfEach(span, PER_COLUMN, axis, false),
    laneOfEach(span, PER_COLUMN, 2, false),
  );
  const down = derivativeOverW(along, laneOfEach(span, PER_ROW, axis, false), laneOfEach(span, PER_ROW, 2, false));
  const width = lesser(splat(1), times(greater(f32x4.abs(across), f32x4.abs(down)), span.w));
  border.share = greater(splat(0), minus(splat(0.5), over(lesser(within, minus(splat(1), within)), width)));
  return true;
}

/** The colour of one pixel of the four. `colors` are those of the kinds of block. */
// @inline
export function acrossBorder(color: v128, border: Border, colors: usize, pixel: i32): v128 {
  const block = load<i32>(changetype<usize>(border) + 4 * pixel, offsetof<Border>("blocks"));
  return mix(color, vectorAt(colors, block), allOfLane(border.share, pixel));
}
