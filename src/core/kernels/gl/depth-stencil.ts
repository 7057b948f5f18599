// The depth and stencil tests of one stamp, in all their forms. Depth is reversed, so GL's "less" is greater here.
import { STAMP_SHIFT } from "../raster/buffers";
import { hiZ, stampDepths } from "../raster/hi-z";
import { Setup } from "../raster/setup";
import { Triangle, tagOf } from "../raster/triangle";
import { at, setVector, vectorAt } from "../support/arrays";
import { reserve } from "../support/context";
import { highHalves, minus, splat, splatInt } from "../support/simd";
import { Passes, StencilOp } from "./constants";
import { bytesOfMask, maskOfRows, rowOfMask, stencilAt, texelAt } from "./masks";
import { pass } from "./pass";
import { IS_BACK } from "./primitives";
import { DrawCommand, StencilTest } from "./records";
import { depthsOfRow } from "./samples";

/** The four rows of depths to test. */
export const incoming: usize = reserve(4 * 16);

/** Hi-Z is tested with depths before they are rounded, so it stays this far behind. */
// @inline
export function behindRounding(depth: v128): v128 {
  return minus(depth, splat(1.0 / f32(1 << 24)));
}

/** Hi-Z is set with every write, so it holds after any depth function. */
// @inline
export function setHiZ(x: i32, y: i32, farthest: v128): void {
  const half = i32x4.min_s(farthest, highHalves(farthest, farthest));
  const all = i32x4.min_s(half, v128.shuffle<f32>(half, half, 1, 1, 1, 1));
  v128.store32_lane(stampDepths(hiZ, x >> STAMP_SHIFT, y >> STAMP_SHIFT), behindRounding(all), 0);
}

// @inline
function passing(func: i32, less: i32, greater: i32): i32 {
  const equal = ~(less | greater);
  return (
    (func & Passes.IfLess ? less : 0) | (func & Passes.IfEqual ? equal : 0) | (func & Passes.IfGreater ? greater : 0)
  );
}

function testDepth(func: i32, address: usize, rowBytes: usize): i32 {
  const a = i32x4.sub(vectorAt(incoming, 0), v128.load(address));
  const b = i32x4.sub(vectorAt(incoming, 1), v128.load(address + rowBytes));
  const c = i32x4.sub(vectorAt(incoming, 2), v128.load(address + 2 * rowBytes));
  const d = i32x4.sub(vectorAt(incoming, 3), v128.load(address + 3 * rowBytes));
  return passing(func, maskOfRows(i32x4.neg(a), i32x4.neg(b), i32x4.neg(c), i32x4.neg(d)), maskOfRows(a, b, c, d));
}

function stencilAfter(op: i32, old: v128, reference: v128): v128 {
  const one = i8x16.splat(1);
  switch (op) {
    case StencilOp.Zero:
      return i8x16.splat(0);
    case StencilOp.Replace:
      return reference;
    case StencilOp.Increment:
      return i8x16.add_sat_u(old, one);
    case StencilOp.Decrement:
      return i8x16.sub_sat_u(old, one);
    case StencilOp.Invert:
      return v128.not(old);
    case StencilOp.IncrementWrap:
      return i8x16.add(old, one);
    default:
      return i8x16.sub(old, one);
  }
}

// @inline
function applyStencilOp(test: StencilTest, op: i32, mask: i32, address: usize): void {
  if (op === StencilOp.Keep || !mask) return;
  const old = v128.load(address);
  const written = v128.and(bytesOfMask(mask), i8x16.splat(test.writeMask));
  v128.store(address, v128.bitselect(stencilAfter(op, old, i8x16.splat(test.reference)), old, written));
}

/** Returns the pixels that pass both tests. */
function testStencil(test: StencilTest, address: usize, covered: i32, passesDepth: i32): i32 {
  const reference = i8x16.splat(test.reference & test.valueMask);
  const held = v128.and(v128.load(address), i8x16.splat(test.valueMask));
  const passes =
    covered &
    passing(test.func, i8x16.bitmask(i8x16.lt_u(reference, held)), i8x16.bitmask(i8x16.gt_u(reference, held)));
  applyStencilOp(test, test.fail, covered & ~passes, address);
  applyStencilOp(test, test.depthFail, passes & ~passesDepth, address);
  applyStencilOp(test, test.pass, passes & passesDepth, address);
  return passes & passesDepth;
}

function fillIncoming(setup: Setup, sample: i32, x: i32, y: i32): void {
  const columns = i32x4.add(splatInt(x), i32x4(0, 1, 2, 3));
  // @unroll
  for (let row = 0; row < 4; row++) {
    setVector(incoming, row, depthsOfRow(setup, sample, columns, splat(f32(y + row))));
  }
}

/** Tests and writes the samples in `covered`, and returns those that pass. If the shader sets depth, it is `incoming`. */
export function testStamp(draw: DrawCommand, setup: Setup, x: i32, y: i32, covered: u64): u64 {
  const triangle = changetype<Triangle>(i32x4.extract_lane(setup.id, 0));
  const usesDepth = draw.writesDepth || draw.depthFunc !== u8(Passes.Always);
  let passed: u64 = 0;
  let farthest = splatInt(i32.MAX_VALUE);
  for (let sample = 0; sample < pass.samples; sample++) {
    let mask = (draw.sampleMask >> u8(sample)) & 1 ? i32(covered >> (16 * sample)) & 0xffff : 0;
    const depths = usesDepth ? texelAt(pass.depth, x, y) + sample * pass.depth.layerBytes : 0;
    if (usesDepth && !draw.shaderSetsDepth) fillIncoming(setup, sample, x, y);
    const passesDepth = usesDepth ? testDepth(draw.depthFunc, depths, pass.depth.rowBytes) : -1;
    if (draw.stencilTests) {
      const test = at<StencilTest>(draw.stencilTests, tagOf(triangle.c) & IS_BACK ? 1 : 0);
      mask = testStencil(test, stencilAt(pass.stencil, x, y) + sample * pass.stencil.layerBytes, mask, passesDepth);
    }
    mask &= passesDepth;
    passed |= u64(mask) << (16 * sample);
    if (!draw.writesDepth) continue;
    // @unroll
    for (let row = 0; row < 4; row++) {
      const address = depths + row * pass.depth.rowBytes;
      const depth = v128.bitselect(vectorAt(incoming, row), v128.load(address), rowOfMask(mask, row));
      v128.store(address, depth);
      farthest = i32x4.min_s(farthest, depth);
    }
  }
  if (draw.writesDepth) setHiZ(x, y, farthest);
  if (passed && draw.query) store<u8>(draw.query, 1);
  return passed;
}
