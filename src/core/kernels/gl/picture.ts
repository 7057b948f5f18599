// Turns rows of an 8-bit drawing buffer into what a canvas takes: resolved, top row first, and with straight alpha.
import { divideUp } from "../support/arrays";
import { choose, lesser, over, plus, splat, splatInt, times, toFloats } from "../support/simd";
import { Average } from "./constants";
import { ROWS_PER_JOB, rowOf } from "./copy";
import { Picture } from "./records";

export function pictureJobCount(picture: Picture): i32 {
  return divideUp(picture.rowCount, ROWS_PER_JOB);
}

/** Four pixels, of which not all are opaque or all zeros. Those with no alpha stay as they are. */
function unpremultiply(picture: Picture, pixels: v128): v128 {
  const alpha = i32x4.shr_u(pixels, 24);
  let straight = i32x4.shl(alpha, 24);
  let brightest = alpha;
  // @unroll
  for (let channel = 0; channel < 3; channel++) {
    const color = v128.and(i32x4.shr_u(pixels, 8 * channel), splatInt(255));
    const scaled = lesser(splat(255), over(times(toFloats(color), splat(255)), toFloats(alpha)));
    straight = v128.or(straight, i32x4.shl(i32x4.trunc_sat_f32x4_s(plus(scaled, splat(0.5))), 8 * channel));
    brightest = i32x4.max_s(brightest, color);
  }
  if (picture.stopsAtGlow && v128.any_true(v128.xor(brightest, alpha))) picture.isStopped = true;
  return choose(i32x4.eq(alpha, splatInt(0)), pixels, straight);
}

// @inline
function finished(picture: Picture, pixels: v128, unpremultiplies: bool): v128 {
  const areOpaque = (i8x16.bitmask(i8x16.eq(pixels, splatInt(-1))) & 0x8888) === 0x8888;
  return areOpaque || !unpremultiplies || !v128.any_true(pixels) ? pixels : unpremultiply(picture, pixels);
}

export function finishPictureRows(picture: Picture, job: i32): void {
  const source = picture.source;
  const unpremultiplies = picture.unpremultiplies;
  const average = source.splitFlags ? Average.Bytes : Average.None;
  const rowBytes = 4 * source.width;
  const end = min((job + 1) * ROWS_PER_JOB, picture.rowCount);
  for (let row = job * ROWS_PER_JOB; row < end && !picture.isStopped; row++) {
    const from = rowOf(source, source.height - 1 - picture.firstRow - row, 0, source.width - 1, average);
    const to = picture.rows + row * rowBytes;
    let offset = 0;
    for (; offset + 16 <= rowBytes; offset += 16) {
      v128.store(to + offset, finished(picture, v128.load(from + offset), unpremultiplies));
    }
    for (; offset < rowBytes; offset += 4) {
      v128.store32_lane(to + offset, finished(picture, v128.load32_splat(from + offset), unpremultiplies), 0);
    }
  }
}
