// Shades covered stamps in batches of one draw: cuts them into quads, runs the fragment shader, makes any late tests,
// and merges the colours.
import { tileX, tileY } from "../raster/buffers";
import { Setup } from "../raster/setup";
import { Triangle, xOf, yOf } from "../raster/triangle";
import { addressOf, after, at, bytesOf } from "../support/arrays";
import { reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { QUAD_COLOR_BYTES, Tests } from "./constants";
import { incoming, testStamp } from "./depth-stencil";
import { originOf, primitiveOf, setUpInterpolant } from "./interpolants";
import { Covered, pixelsOf } from "./masks";
import { BATCH_QUADS, merge, shadedPixels } from "./merge";
import { runShader } from "./pass";
import { DrawCommand, Interpolant, Output, Quad } from "./records";
import { MOST_SETUPS, setUpInBox, setups } from "./samples";

const MOST_OUTPUTS = 8;
const quads = reserve((BATCH_QUADS + 8) * (bytesOf<Quad>() + MOST_OUTPUTS * QUAD_COLOR_BYTES));
/** A batch also ends once its interpolants pass this size. The room beyond it holds the largest that there can be. */
const INTERPOLANT_BYTES = 1 << 14;
const interpolants = reserve(2 * INTERPOLANT_BYTES);

/** Each sample's four bits of one quad of a stamp. */
// @inline
function coverageOf(mask: u64, quad: i32): i32 {
  const spread = (mask >> (4 * quad)) & ((u64.MAX_VALUE / 0xffff) * 15);
  const pairs = spread | (spread >> 12);
  return i32(pairs & 0xff) | (i32(pairs >> 24) & 0xff00);
}

/** The other way round. */
function maskOf(coverage: i32, quad: i32): u64 {
  let mask: u64 = 0;
  for (let sample = 0; sample < 4; sample++) mask |= u64((coverage >> (4 * sample)) & 15) << (16 * sample + 4 * quad);
  return mask;
}

const lateSetup = at<Setup>(setups, MOST_SETUPS / 4);
const lateTriangles = reserve(16);

/** Takes what the shader discarded out of each stamp's mask, and then what fails the tests. */
function testLate(draw: DrawCommand, start: Covered, end: Covered): void {
  let quad = quads;
  let triangle = changetype<Triangle>(0);
  for (let stamp = start; stamp !== end; stamp = after(stamp)) {
    if (stamp.triangle !== triangle) {
      triangle = stamp.triangle;
      v128.store(lateTriangles, splatInt(i32(addressOf(triangle))));
      setUpInBox(lateSetup, lateTriangles, splatInt(0));
    }
    const pixels = pixelsOf(stamp.mask);
    let kept: u64 = 0;
    for (let index = 0; index < 4; index++) {
      if (!((pixels >> (4 * index)) & 15)) continue;
      const shaded = changetype<Quad>(quad);
      const rows = incoming + 32 * (index >> 1) + 8 * (index & 1);
      kept |= maskOf(shaded.kept, index);
      v128.store64_lane(rows, shaded.depth, 0);
      v128.store64_lane(rows + 16, shaded.depth, 1);
      quad += draw.quadBytes;
    }
    stamp.mask = stamp.mask & kept ? testStamp(draw, lateSetup, stamp.x, stamp.y, stamp.mask & kept) : 0;
  }
}

/** Shades stamps from `start` on, until the batch is full or the draw changes. Returns where it stopped. */
function shadeBatch(start: Covered, end: Covered): Covered {
  const draw = primitiveOf(start.triangle).draw;
  const quadBytes = draw.quadBytes;
  const readsCoverage = draw.readsCoverage;
  const full = quads + BATCH_QUADS * quadBytes;
  let out = quads;
  let triangle = changetype<Triangle>(0);
  let interpolant = changetype<Interpolant>(0);
  let unused = interpolants;
  let originX = 0;
  let originY = 0;
  let stamp = start;
  for (let next = shadedPixels; stamp !== end && out < full; stamp = after(stamp), next += 2) {
    if (stamp.triangle !== triangle) {
      triangle = stamp.triangle;
      if (primitiveOf(triangle).draw !== draw || unused > interpolants + INTERPOLANT_BYTES) break;
      interpolant = changetype<Interpolant>(unused);
      unused = setUpInterpolant(interpolant, triangle);
      originX = originOf(xOf(triangle.a), tileX);
      originY = originOf(yOf(triangle.a), tileY);
    }
    const pixels = pixelsOf(stamp.mask);
    const x = f32(i32(stamp.x) - originX);
    const y = f32(i32(stamp.y) - originY);
    store<u16>(next, pixels);
    // @unroll
    for (let index = 0; index < 4; index++) {
      const quad = changetype<Quad>(out);
      quad.interpolant = interpolant;
      quad.x = index & 1 ? x + 2 : x;
      quad.y = index & 2 ? y + 2 : y;
      if (readsCoverage) quad.coverage = coverageOf(stamp.mask, index);
      out += (pixels >> (4 * index)) & 15 ? quadBytes : 0;
    }
  }
  // Up to four quads are in flight, so the last is repeated.
  // @unroll
  for (let spare = 0; spare < 3; spare++) {
    v128.store(out + spare * quadBytes, v128.load(out - quadBytes));
  }
  runShader(draw.fragmentModule, draw.parameter, draw.fragmentInvariants, quads, out);
  if (draw.tests === u8(Tests.Late)) testLate(draw, start, stamp);
  for (let index = 0; index < draw.outputCount; index++)
    merge(at<Output>(draw.outputs, index), start, stamp, quads, quadBytes);
  return stamp;
}

/** None of the stamps may have an empty mask. */
export function shadeStamps(stamp: Covered, end: Covered): void {
  while (stamp !== end) stamp = shadeBatch(stamp, end);
}
