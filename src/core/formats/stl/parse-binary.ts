import { LINEAR_FROM_BYTE, linearFromSrgb } from "../../math/srgb.ts";
import { ByteReader } from "../byte-reader.ts";
import { type LoadContext, readInSlices, type SourceFile } from "../format.ts";
import { Facet, FIRST_FACET, HEADER_BYTES } from "./layout.ts";
import type { Solid } from "./read-stl.ts";

/** Three corners of three numbers. */
const TRIANGLE_LENGTH = 9;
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
  let done = 0;
  await readInSlices(context, (end) => {
    const goal = Math.min(Math.floor(end / Facet.size), count);
    done = copyCorners(facets, positions, done, goal);
    if (done === goal) return done < count;
    reader.offset = FIRST_FACET + done * Facet.size;
    return reader.fail(`a corner of triangle ${done + 1} is not a finite number`);
  });
  return { name: "", positions, colors: readColors(facets, header) };
}

/** Gives the triangle that it stopped at, which is before `end` only if that one is not finite. */
function copyCorners(facets: DataView, positions: Float32Array, start: number, end: number): number {
  for (let triangle = start; triangle < end; triangle++) {
    const from = triangle * Facet.size + Facet.corners;
    let sum = 0;
    for (let part = 0; part < TRIANGLE_LENGTH; part++) {
      const value = facets.getFloat32(from + part * Float32Array.BYTES_PER_ELEMENT, true);
      positions[triangle * TRIANGLE_LENGTH + part] = value;
      sum += value;
    }
    if (!Number.isFinite(sum)) return triangle;
  }
  return end;
}

/**
 * There are two conventions. Materialise's has a default colour in the header, red in the low bits, and the flag set
 * where a triangle has no colour of its own. VisCAM's has blue in the low bits, and the flag set where it has one.
 */
function readColors(facets: DataView, header: Uint8Array): Float32Array | undefined {
  const count = facets.byteLength / Facet.size;
  const wordOf = (triangle: number) => facets.getUint16(triangle * Facet.size + Facet.color, true);
  const label = String.fromCharCode(...header.subarray(0, -3)).indexOf(COLOR_LABEL);
  const isMaterialise = label >= 0;
  let usedBits = 0;
  for (let triangle = 0; triangle < count; triangle++) usedBits |= wordOf(triangle);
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
