// Linear light to sRGB bytes, through a table.

import { addressOf, after } from "../../support/arrays";
import { ENCODING_STEPS, ENCODING_TABLE } from "../../support/constants";
import { first, mulAdd, ROUNDER, rounded, saturated, splat, splatInt, times } from "../../support/simd";
import { display } from "../context";
import { materialOf } from "../draws";
import { Shading } from "../material-constants";
import { Feature } from "./shader-key";
import { Batch, Span } from "./span";

export const OPAQUE: i32 = 0xff << 24;

/** The low 16 bits of each lane are an index into the table. */
// @inline
function stepsOf(linear: v128): v128 {
  return mulAdd(saturated(linear), splat(f32(ENCODING_STEPS - 1)), splat(ROUNDER));
}

// @inline
function lookUp(step: usize): u32 {
  return load<u8>(step, ENCODING_TABLE);
}

// @inline
function linearBytes(linear: v128): v128 {
  return rounded(times(saturated(linear), splat(255)));
}

export function encodeColor(color: v128): u32 {
  if (display.isLinear) {
    const shorts = i16x8.narrow_i32x4_s(linearBytes(color), linearBytes(color));
    return first(i8x16.narrow_i16x8_u(shorts, shorts)) | OPAQUE;
  }
  const steps = stepsOf(color);
  const red = lookUp(i16x8.extract_lane_u(steps, 0));
  return red | (lookUp(i16x8.extract_lane_u(steps, 2)) << 8) | (lookUp(i16x8.extract_lane_u(steps, 4)) << 16) | OPAQUE;
}

function encodeLinear(batch: Batch): void {
  for (let span = batch.start; span !== batch.end; span = after(span)) {
    const lower = v128.or(linearBytes(span.red), i32x4.shl(linearBytes(span.green), 8));
    span.encoded = v128.or(v128.or(lower, i32x4.shl(linearBytes(span.blue), 16)), splatInt(OPAQUE));
  }
}

export function encode(batch: Batch): void {
  if (display.isLinear || (batch.shaderKey & Feature.Detailed && materialOf(batch.draw).shading === Shading.Normal)) {
    encodeLinear(batch);
    return;
  }
  const end = batch.end;
  for (let span = batch.start; span !== end; span = after(span)) {
    span.red = stepsOf(span.red);
    span.green = stepsOf(span.green);
    span.blue = stepsOf(span.blue);
  }
  // The indices replace the colours and come back through memory, which is faster than moving twelve lanes out of the
  // vector registers.
  for (let span = batch.start; span !== end; span = after(span)) {
    let bytes = splatInt(OPAQUE);
    // @unroll
    for (let pixel = 0; pixel < 4; pixel++) {
      bytes = v128.load8_lane(
        load<u16>(addressOf(span), offsetof<Span>("red") + 4 * pixel),
        bytes,
        u8(4 * pixel),
        ENCODING_TABLE,
      );
      bytes = v128.load8_lane(
        load<u16>(addressOf(span), offsetof<Span>("green") + 4 * pixel),
        bytes,
        u8(4 * pixel + 1),
        ENCODING_TABLE,
      );
      bytes = v128.load8_lane(
        load<u16>(addressOf(span), offsetof<Span>("blue") + 4 * pixel),
        bytes,
        u8(4 * pixel + 2),
        ENCODING_TABLE,
      );
    }
    span.encoded = bytes;
  }
}
