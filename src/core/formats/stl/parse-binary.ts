import { Box3 } from "../../math/box3.ts";
import { LINEAR_FROM_BYTE, linearFromSrgb } from "../../math/srgb.ts";
import { ByteReader } from "../byte-reader.ts";
import { type LoadContext, readInSlices, type SourceFile } from "../format.ts";
import { Facet, FIRST_FACET, HEADER_BYTES } from "./layout.ts";
import type { Solid } from "./read-stl.ts";

/** Three corners of three numbers. */
const TRIANGLE_LENGTH = 9;
const FLOAT_BYTES = 4;
const LOW = 0;
const HIGH = 1;
const COLOR_FLAG = 0x8000;
const CHANNEL_BITS = 5;
const CHANNEL_MAX = (1 << CHANNEL_BITS) - 1;
const COLOR_LABEL = "COLOR=";

export async function parseBinaryStl(file: SourceFile, context: LoadContext): Promise<Solid> {
  const reader = new ByteReader(file);
  const header = reader.take(HEADER_BYTES, "the header");
  // A program that streams its triangles out may never come back to count them.
  const count = reader.uint32() || (reader.remaining % Facet.size === 0 ? reader.remaining / Facet.size : 0);
  const bytes = reader.take(count * Facet.size, `its ${count} triangles`);
  context.budget.triangles.spend(count, file.name);
  context.budget.vertices.spend(count * 3, file.name);

  const facets = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const positions = new Float32Array(count * TRIANGLE_LENGTH);
  const ranges = [0, 1, 2].map(() => Float64Array.of(Infinity, -Infinity));
  let [done, usedBits] = [0, 0];
  await readInSlices(context, (end) => {
    const goal = Math.min(Math.floor(end / Facet.size), count);
    const slice = new DataView(bytes.buffer, bytes.byteOffset + done * Facet.size, (goal - done) * Facet.size);
    for (const [axis, range] of ranges.entries())
      copyAxis(slice, axis, positions.subarray(done * TRIANGLE_LENGTH), range);
    usedBits |= colorBitsOf(slice);
    done = goal;
    return done < count;
  });
  if (count > 0 && !ranges.every((range) => range.every(Number.isFinite))) {
    const triangle = Math.floor(positions.findIndex((value) => !Number.isFinite(value)) / TRIANGLE_LENGTH);
    reader.offset = FIRST_FACET + triangle * Facet.size;
    reader.fail(`a corner of triangle ${triangle + 1} is not a finite number`);
  }
  const [min, max] = [LOW, HIGH].map((end) => ranges.map((range) => range[end]));
  return { name: "", positions, bounds: new Box3(min, max), colors: readColors(facets, header, usedBits) };
}

/** It measures while it copies, which spares the geometry its own passes. A NaN gets into `range`, and stays. */
function copyAxis(facets: DataView, axis: number, positions: Float32Array, range: Float64Array): void {
  const { size, corners } = Facet;
  const end = facets.byteLength;
  for (let from = corners + axis * FLOAT_BYTES, to = axis; from < end; from += size, to += TRIANGLE_LENGTH) {
    const a = facets.getFloat32(from, true);
    const b = facets.getFloat32(from + 3 * FLOAT_BYTES, true);
    const c = facets.getFloat32(from + 6 * FLOAT_BYTES, true);
    positions[to] = a;
    positions[to + 3] = b;
    positions[to + 6] = c;
    const low = range[LOW];
    const high = range[HIGH];
    if (!(a >= low && b >= low && c >= low)) range[LOW] = Math.min(low, a, b, c);
    if (!(a <= high && b <= high && c <= high)) range[HIGH] = Math.max(high, a, b, c);
  }
}

/** The bits that are set in any facet's word of colour. */
function colorBitsOf(facets: DataView): number {
  let bits = 0;
  for (let at = Facet.color, end = facets.byteLength; at < end; at += Facet.size) bits |= facets.getUint16(at, true);
  return bits;
}

/**
 * There are two conventions. Materialise's has a default colour in the header, red in the low bits, and the flag set
 * where a triangle has no colour of its own. VisCAM's has blue in the low bits, and the flag set where it has one.
 */
function readColors(facets: DataView, header: Uint8Array, usedBits: number): Float32Array | undefined {
  const count = facets.byteLength / Facet.size;
  const wordOf = (triangle: number) => facets.getUint16(triangle * Facet.size + Facet.color, true);
  const label = String.fromCharCode(...header.subarray(0, -3)).indexOf(COLOR_LABEL);
  const isMaterialise = label >= 0;
  if (!isMaterialise && !(usedBits & COLOR_FLAG)) return undefined;

  const levels = Array.from({ length: CHANNEL_MAX + 1 }, (_, level) => linearFromSrgb(level / CHANNEL_MAX));
  const fallback = [0, 1, 2].map((channel) =>
    isMaterialise ? LINEAR_FROM_BYTE[header[label + COLOR_LABEL.length + channel]] : 1,
  );
  const colors = new Float32Array(count * TRIANGLE_LENGTH);
  for (let triangle = 0, to = 0; triangle < count; triangle++) {
    const word = wordOf(triangle);
    // Words that are all zero were left blank, and do not mean a black model.
    const hasOwn = usedBits !== 0 && word >= COLOR_FLAG !== isMaterialise;
    for (let part = 0; part < TRIANGLE_LENGTH; part++) {
      const channel = part % 3;
      const shift = CHANNEL_BITS * (isMaterialise ? channel : 2 - channel);
      colors[to++] = hasOwn ? levels[(word >> shift) & CHANNEL_MAX] : fallback[channel];
    }
  }
  return colors;
}
