// Drops the primitives that surely draw nothing, four at a time, before their varyings are computed.
import { NEEDS_CLIPPING, SUBPIXEL_SHIFT, SUBPIXELS, Winding } from "../raster/constants";
import { sampleReach } from "../raster/target";
import { highest, lowest } from "../raster/triangle";
import { setWord } from "../support/arrays";
import { reserve } from "../support/context";
import { eachW, eachX, eachY, splatInt, times, toFloats } from "../support/simd";
import { cornerOf } from "./assemble";
import { BATCH_PRIMITIVES, Mode } from "./constants";
import { DrawCommand } from "./records";
import { positionAt } from "./vertices";

/** Numbers within the batch. */
export const survivors: usize = reserve(4 * (BATCH_PRIMITIVES + 4));

// @inline
export function projectedCorner(primitive: i32, corner: i32): v128 {
  return positionAt(cornerOf(primitive, corner)).projected;
}

/** All ones where no sample of the pixels from `first` to `last` lies between the three coordinates. */
// @inline
function missesSamples(a: v128, b: v128, c: v128, first: i32, last: i32): v128 {
  const low = i32x4.shr_s(i32x4.add(lowest(a, b, c), splatInt(SUBPIXELS - 1 - sampleReach)), SUBPIXEL_SHIFT);
  const high = i32x4.shr_s(i32x4.add(highest(a, b, c), splatInt(sampleReach)), SUBPIXEL_SHIFT);
  return i32x4.gt_s(i32x4.max_s(low, splatInt(first)), i32x4.min_s(high, splatInt(last)));
}

/** Fills `survivors`, and returns how many they are. */
export function cull(draw: DrawCommand, primitiveCount: i32): i32 {
  const areTriangles = splatInt(draw.mode >= Mode.Triangles ? -1 : 0);
  const hidesClockwise = splatInt(draw.shownWindings & Winding.Clockwise ? 0 : -1);
  const hidesCounterClockwise = splatInt(draw.shownWindings & Winding.CounterClockwise ? 0 : -1);
  let count = 0;
  for (let start = 0; start < primitiveCount; start += 4) {
    let v0 = projectedCorner(start, 0);
    let v1 = projectedCorner(start + 1, 0);
    let v2 = projectedCorner(start + 2, 0);
    let v3 = projectedCorner(start + 3, 0);
    const ax = eachX(v0, v1, v2, v3);
    const ay = eachY(v0, v1, v2, v3);
    const aCodes = eachW(v0, v1, v2, v3);
    v0 = projectedCorner(start, 1);
    v1 = projectedCorner(start + 1, 1);
    v2 = projectedCorner(start + 2, 1);
    v3 = projectedCorner(start + 3, 1);
    const bx = eachX(v0, v1, v2, v3);
    const by = eachY(v0, v1, v2, v3);
    const bCodes = eachW(v0, v1, v2, v3);
    v0 = projectedCorner(start, 2);
    v1 = projectedCorner(start + 1, 2);
    v2 = projectedCorner(start + 2, 2);
    v3 = projectedCorner(start + 3, 2);
    const cx = eachX(v0, v1, v2, v3);
    const cy = eachY(v0, v1, v2, v3);
    const cCodes = eachW(v0, v1, v2, v3);

    const shared = v128.andnot(v128.and(v128.and(aCodes, bCodes), cCodes), splatInt(NEEDS_CLIPPING));
    const isWhole = i32x4.eq(v128.and(v128.or(v128.or(aCodes, bCodes), cCodes), splatInt(NEEDS_CLIPPING)), splatInt(0));
    // Rounding keeps the order of the two products, so only a tie leaves the sign of the area in doubt.
    const along = times(toFloats(i32x4.sub(bx, ax)), toFloats(i32x4.sub(cy, ay)));
    const against = times(toFloats(i32x4.sub(cx, ax)), toFloats(i32x4.sub(by, ay)));
    const facesAway = v128.or(
      v128.and(f32x4.gt(along, against), hidesClockwise),
      v128.and(f32x4.lt(along, against), hidesCounterClockwise),
    );
    const misses = v128.or(
      missesSamples(ax, bx, cx, draw.left, draw.right),
      missesSamples(ay, by, cy, draw.top, draw.bottom),
    );
    const isDropped = v128.and(v128.and(isWhole, areTriangles), v128.or(facesAway, misses));
    const inBatch = i32x4.lt_s(i32x4(0, 1, 2, 3), splatInt(primitiveCount - start));
    const kept = i32x4.bitmask(v128.andnot(v128.and(inBatch, i32x4.eq(shared, splatInt(0))), isDropped));
    // @unroll
    for (let lane = 0; lane < 4; lane++) {
      setWord(survivors, count, start + lane);
      count += (kept >> lane) & 1;
    }
  }
  return count;
}
