// Copies between images of one kind of storage, in bands of rows, and resolves multisampled ones on the way.
import { MAX_TARGET_SIZE } from "../raster/constants";
import { divideUp } from "../support/arrays";
import { reserve } from "../support/context";
import { plus, splat, times } from "../support/simd";
import { Average } from "./constants";
import { splitFlagAt } from "./masks";
import { Copy, Surface } from "./records";

export const ROWS_PER_JOB = 32;

const resolved = reserve(16 * MAX_TARGET_SIZE);

export function copyJobCount(copy: Copy): i32 {
  return divideUp(copy.bottom - copy.top + 1, ROWS_PER_JOB);
}

// @inline
function meanOfBytes(a: v128, b: v128, c: v128, d: v128): v128 {
  // Each average rounds up. The complement of the complements' average rounds down, which evens that out.
  return i8x16.avgr_u(i8x16.avgr_u(a, b), v128.not(i8x16.avgr_u(v128.not(c), v128.not(d))));
}

// @inline
function meanOfPlanes(address: usize, planeBytes: usize, average: i32): v128 {
  const a = v128.load(address);
  const b = v128.load(address + planeBytes);
  const c = v128.load(address + 2 * planeBytes);
  const d = v128.load(address + 3 * planeBytes);
  if (average === Average.Bytes) return meanOfBytes(a, b, c, d);
  if (average === Average.Shorts) return i16x8.avgr_u(i16x8.avgr_u(a, b), i16x8.avgr_u(c, d));
  const mean = times(plus(plus(a, b), plus(c, d)), splat(0.25));
  return v128.bitselect(mean, splat(f32.NaN), f32x4.eq(mean, mean));
}

/** Averages the samples of a row's stamps from `left` to `right`, into the same columns of `resolved`. */
function resolveRow(source: Surface, y: i32, left: i32, right: i32, average: i32): void {
  const row = source.origin + y * source.rowBytes;
  const shift = source.texelShift;
  const flags = splitFlagAt(source, 0, y);
  const out = resolved;
  for (let offset = (left & ~3) << shift; offset < ((right | 3) + 1) << shift; offset += 16) {
    const isSplit = load<u8>(flags + (offset >> (shift + 2)));
    v128.store(
      out + offset,
      isSplit ? meanOfPlanes(row + offset, source.layerBytes, average) : v128.load(row + offset),
    );
  }
}

/** The address of a row with one sample for each pixel, which is right from column `left` to `right`. */
export function rowOf(source: Surface, y: i32, left: i32, right: i32, average: i32): usize {
  if (!average) return source.origin + y * source.rowBytes;
  resolveRow(source, y, left, right, average);
  return resolved;
}

function stencilByteAt(surface: Surface, x: i32, y: i32): usize {
  const inStamp = (x & 1) + 2 * (y & 1) + 2 * (x & 2) + 4 * (y & 2);
  return surface.origin + (y & ~3) * surface.rowBytes + 4 * (x & ~3) + inStamp;
}

// @inline
function nearestTo(start: f64, step: f64, index: i32, size: i32): i32 {
  return min(max(i32(floor(start + step * index)), 0), size - 1);
}

function copyRow(copy: Copy, y: i32): void {
  const source = copy.source;
  const destination = copy.destination;
  const shift = source.texelShift;
  const sourceY = nearestTo(copy.y, copy.stepY, y, source.height);
  const first = nearestTo(copy.x, copy.stepX, copy.left, source.width);
  const last = nearestTo(copy.x, copy.stepX, copy.right, source.width);
  const from = rowOf(source, sourceY, min(first, last), max(first, last), copy.average);
  const to = destination.origin + y * destination.rowBytes;
  if (shift > 0 && copy.stepX === 1) {
    memory.copy(to + (copy.left << shift), from + (first << shift), (last - first + 1) << shift);
    return;
  }
  for (let x = copy.left; x <= copy.right; x++) {
    const sourceX = nearestTo(copy.x, copy.stepX, x, source.width);
    if (shift === 0) store<u8>(stencilByteAt(destination, x, y), load<u8>(stencilByteAt(source, sourceX, sourceY)));
    else copyTexel(to + (x << shift), from + (sourceX << shift), shift);
  }
}

// @inline
export function copyTexel(to: usize, from: usize, shift: i32): void {
  if (shift === 2) store<u32>(to, load<u32>(from));
  else if (shift === 3) store<u64>(to, load<u64>(from));
  else v128.store(to, v128.load(from));
}

export function copyRows(copy: Copy, job: i32): void {
  const top = copy.top + job * ROWS_PER_JOB;
  for (let y = top; y <= min(top + ROWS_PER_JOB - 1, copy.bottom); y++) copyRow(copy, y);
}
