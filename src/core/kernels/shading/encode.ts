// Linear light to sRGB bytes, through a table.
import { ENCODING_STEPS, ENCODING_TABLE } from "../constants";
import { materialOf } from "../geometry/draws";
import { addressOf, after } from "../support/arrays";
import { allX, allY, allZ, mulAdd, plus, ROUNDER, saturated, splat, splatInt } from "../support/simd";
import { Feature } from "./program";
import { Batch, Quad } from "./quad";

export const OPAQUE: i32 = 0xff << 24;

/** The low 16 bits of each lane are a place in the table. */
// @inline
function stepsOf(linear: v128): v128 {
  return mulAdd(saturated(linear), splat(f32(ENCODING_STEPS - 1)), splat(ROUNDER));
}

// @inline
function lookUp(step: usize): u32 {
  return load<u8>(step, ENCODING_TABLE);
}

export function encodeColor(color: v128): u32 {
  const steps = stepsOf(color);
  const red = lookUp(i16x8.extract_lane_u(steps, 0));
  return red | (lookUp(i16x8.extract_lane_u(steps, 2)) << 8) | (lookUp(i16x8.extract_lane_u(steps, 4)) << 16) | OPAQUE;
}

export function encode(batch: Batch): void {
  const emissive = batch.program & Feature.Emissive ? materialOf(batch.draw).emissive : splat(0);
  const end = batch.end;
  for (let quad = batch.start; quad !== end; quad = after(quad)) {
    quad.red = stepsOf(plus(quad.red, allX(emissive)));
    quad.green = stepsOf(plus(quad.green, allY(emissive)));
    quad.blue = stepsOf(plus(quad.blue, allZ(emissive)));
    quad.encoded = splatInt(OPAQUE);
  }
  // Going through memory is faster than moving twelve lanes out of the vector registers and back.
  for (let quad = batch.start; quad !== end; quad = after(quad)) {
    // @unroll
    for (let pixel = 0; pixel < 4; pixel++) {
      const lane = addressOf(quad) + 4 * pixel;
      store<u8>(lane, lookUp(load<u16>(lane, offsetof<Quad>("red"))), offsetof<Quad>("encoded"));
      store<u8>(lane + 1, lookUp(load<u16>(lane, offsetof<Quad>("green"))), offsetof<Quad>("encoded"));
      store<u8>(lane + 2, lookUp(load<u16>(lane, offsetof<Quad>("blue"))), offsetof<Quad>("encoded"));
    }
  }
}
