import { Box3 } from "../../math/box3.ts";
import { LINEAR_FROM_BYTE, linearFromSrgb } from "../../math/srgb.ts";
import { ByteReader } from "../byte-reader.ts";
import { countWarning, LEAST_FRACTION_PRESENT, type LoadContext, readInSlices, type SourceFile } from "../format.ts";
import { Facet, FIRST_FACET, HEADER_BYTES } from "./layout.ts";
import { type Solid, TRIANGLE_LENGTH } from "./solid.ts";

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
  const claimed = reader.uint32();
  const count = countTriangles(claimed, file.bytes.subarray(FIRST_FACET));
  // A program that streams its triangles out may never come back to count them, and leaves a zero.
  if (count !== claimed && claimed > 0) context.warn(countWarning(file.name, "triangles", claimed, count));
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
  const [min, max] = [LOW, HIGH].map((end) => ranges.map((range) => range[end]));
  const bounds = [...min, ...max].every(Number.isFinite) ? new Box3(min, max) : undefined;
  return { name: "", positions, bounds, colors: readColors(facets, header, usedBits) };
}

/** If the data is a whole number of records, that counts for more than the header does. */
function countTriangles(claimed: number, records: Uint8Array): number {
  let count = records.length / Facet.size;
  if (!Number.isInteger(count) || count < LEAST_FRACTION_PRESENT * claimed) return claimed;
  // Bytes that are all alike are padding after the end, and no triangle.
  const isPadding = (record: Uint8Array) => record.every((byte) => byte === record[0]);
  while (count > claimed && isPadding(records.subarray((count - 1) * Facet.size, count * Facet.size))) count--;
  return count;
}

/** Also finds the bounds, which saves the geometry a pass. A NaN makes `range` NaN for good. */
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
