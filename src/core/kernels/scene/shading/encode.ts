// Linear light to sRGB bytes, through a table.

import { addressOf, after } from "../../support/arrays";
import { ENCODING_STEPS, ENCODING_TABLE } from "../../support/constants";
import { first, mulAdd, ROUNDER, rounded, saturated, splat, splatInt, times } from "../../support/simd";
import { display } from "../context";
import { materialOf } from "../draws";
import { Shading } from "../material-constants";
import { Feature } from "./shader-key";
import { Batch, colorOf, Rgba } from "./span";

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
export function byteOf(linear: v128): v128 {
  return rounded(times(saturated(linear), splat(255)));
}

export function encodeColor(color: v128): u32 {
  if (display.isLinear) {
    const shorts = i16x8.narrow_i32x4_s(byteOf(color), byteOf(color));
    return first(i8x16.narrow_i16x8_u(shorts, shorts)) | OPAQUE;
  }
  const steps = stepsOf(color);
  const red = lookUp(i16x8.extract_lane_u(steps, 0));
  return red | (lookUp(i16x8.extract_lane_u(steps, 2)) << 8) | (lookUp(i16x8.extract_lane_u(steps, 4)) << 16) | OPAQUE;
}

/** Four opaque pixels. */
export function linearBytes(color: Rgba): v128 {
  const lower = v128.or(byteOf(color.red), i32x4.shl(byteOf(color.green), 8));
  return v128.or(v128.or(lower, i32x4.shl(byteOf(color.blue), 16)), splatInt(OPAQUE));
}

/** The indices replace the colours and come back through memory, which is faster than moving twelve lanes out of registers. */
// @inline
function turnIntoSteps(color: Rgba): void {
  color.red = stepsOf(color.red);
  color.green = stepsOf(color.green);
  color.blue = stepsOf(color.blue);
}

// @inline
function bytesAtSteps(steps: Rgba): v128 {
  let bytes = splatInt(OPAQUE);
  // @unroll
  for (let index = 0; index < 12; index++) {
    const step = load<u16>(addressOf(steps), 4 * index);
    bytes = v128.load8_lane(step, bytes, u8(4 * (index & 3) + (index >> 2)), ENCODING_TABLE);
  }
  return bytes;
}

/** Four opaque pixels. It overwrites the colour's red, green and blue. */
export function srgbBytes(color: Rgba): v128 {
  turnIntoSteps(color);
  return bytesAtSteps(color);
}

/** For spans whose colours are steps of the table already. */
export function encodeSteps(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span))
    span.encoded = bytesAtSteps(colorOf(span));
}

export function encode(batch: Batch): void {
  const end = batch.end;
  if (display.isLinear || (batch.shaderKey & Feature.Detailed && materialOf(batch.draw).shading === Shading.Normal)) {
    for (let span = batch.start; span !== end; span = after(span)) span.encoded = linearBytes(colorOf(span));
    return;
  }
  for (let span = batch.start; span !== end; span = after(span)) turnIntoSteps(colorOf(span));
  encodeSteps(batch);
}
