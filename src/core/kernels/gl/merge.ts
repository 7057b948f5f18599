// Sends shaded quads to an output's routine, which blends them in. With multisampling, a stamp keeps one colour for
// each pixel until an edge crosses it, and only then is split into four planes.
import { tileX, tileY } from "../raster/buffers";
import { addressOf, after, bytesOf } from "../support/arrays";
import { reserve } from "../support/context";
import { Covered, EACH_SAMPLE, splitFlagAt, texelAt } from "./masks";
import { runShader } from "./pass";
import { Fragment, Output, Surface } from "./records";

/** A batch ends with the stamp that brings it to this many quads. */
export const BATCH_QUADS = 128;

const fragments = reserve(4 * (BATCH_QUADS + 8) * bytesOf<Fragment>());

/** For each stamp of the batch, the pixels that had any sample covered when it was shaded. They say which quads it has. */
export const shadedPixels: usize = reserve(2 * (BATCH_QUADS + 4));

function split(surface: Surface, stamp: Covered): void {
  const flag = splitFlagAt(surface, tileX + stamp.x, tileY + stamp.y);
  if (load<u8>(flag)) return;
  store<u8>(flag, 1);
  const planeBytes = surface.layerBytes;
  for (let row = 0; row < 4; row++) {
    const start = texelAt(surface, stamp.x, stamp.y + row);
    for (let address = start; address < start + (4 << surface.texelShift); address += 16) {
      const texels = v128.load(address);
      v128.store(address + planeBytes, texels);
      v128.store(address + 2 * planeBytes, texels);
      v128.store(address + 3 * planeBytes, texels);
    }
  }
}

/** Appends the fragments of one plane of a stamp, each written either way, and returns the new end. */
// @inline
function listFragments(
  out: usize,
  quad: usize,
  quadBytes: i32,
  pixels: i32,
  mask: i32,
  texel: usize,
  surface: Surface,
): usize {
  const across = 2 << surface.texelShift;
  const down = 2 * surface.rowBytes;
  // @unroll
  for (let index = 0; index < 4; index++) {
    const fragment = changetype<Fragment>(out);
    const bits = (mask >> (4 * index)) & 15;
    store<usize>(out, quad, offsetof<Fragment>("quad"));
    fragment.texel = texel + (index & 1) * across + (index >> 1) * down;
    fragment.mask = bits;
    out += i32(bits !== 0) * bytesOf<Fragment>();
    quad += (pixels >> (4 * index)) & 15 ? quadBytes : 0;
  }
  return out;
}

/** How many of a stamp's quads have a pixel. */
// @inline
function quadCountOf(pixels: i32): i32 {
  const pairs = pixels | (pixels >> 2);
  return popcnt((pairs | (pairs >> 1)) & 0x1111);
}

/** `quads` are those of the stamps from `start` up to `end`, in order. */
export function merge(output: Output, start: Covered, end: Covered, quads: usize, quadBytes: i32): void {
  const surface = output.surface;
  const isMultisampled = surface.splitFlags !== 0;
  // Splitting copies what the image holds, so it must all be done before any of the batch is written.
  for (let stamp = start; isMultisampled && stamp !== end; stamp = after(stamp)) {
    if (stamp.mask !== (stamp.mask & 0xffff) * EACH_SAMPLE) split(surface, stamp);
  }
  let out = fragments;
  for (let stamp = start, next = shadedPixels; stamp !== end; stamp = after(stamp), next += 2) {
    const pixels = i32(load<u16>(next));
    const texel = texelAt(surface, stamp.x, stamp.y);
    out = listFragments(out, quads, quadBytes, pixels, i32(stamp.mask), texel, surface);
    if (isMultisampled && load<u8>(splitFlagAt(surface, tileX + stamp.x, tileY + stamp.y))) {
      for (let sample = 1; sample < 4; sample++) {
        const mask = i32(stamp.mask >> (16 * sample));
        out = listFragments(out, quads, quadBytes, pixels, mask, texel + sample * surface.layerBytes, surface);
      }
    }
    quads += quadCountOf(pixels) * quadBytes;
  }
  if (out > fragments) runShader(output.module, addressOf(output), output.invariants, fragments, out);
}
