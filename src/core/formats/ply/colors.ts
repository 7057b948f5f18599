// The colours of a table's rows, wherever the file keeps them.
import { LINEAR_FROM_BYTE, linearFromSrgb } from "../../math/srgb.ts";
import { type ColumnName, interleave, type Table } from "./table.ts";

const ALPHA = 3;
const [BYTE_MAX, SHORT_MAX] = [0xff, 0xffff];
/** The spherical harmonic of degree 0, which is 1 / (2 sqrt(pi)). */
const HARMONIC_0 = 0.28209479177387814;
/** Segmentation data sets keep class numbers in `alpha`. No model is meant to be fainter than this all over. */
const FAINTEST_ALPHA = 0.2;

/** Linear RGB, or RGBA if some rows are see-through. */
export type ColorReader = (table: Table) => Float32Array | undefined;

/** `materials` is the element that a `material_index` counts in. */
export function colorReader(materials: Table | undefined, warn: (message: string) => void): ColorReader {
  const palette = materials && channelColors(materials, warn);
  const width = palette ? palette.length / materials.count : 0;
  return (table) =>
    channelColors(table, warn) ??
    packedColors(table) ??
    splatColors(table, warn) ??
    (palette && materialColors(table, palette, width));
}

function channelColors(table: Table, warn: (message: string) => void): Float32Array | undefined {
  if (!table.columns.has("red") || table.count === 0) return undefined;
  const alphas = table.columns.get("alpha")?.values.view() ?? new Float32Array();
  const [opaque, strongest] = [fullValueOf(table, "alpha", alphas), largestOf(alphas)];
  const isTooFaint = strongest < FAINTEST_ALPHA * opaque;
  // A column of zeros was only left blank.
  if (isTooFaint && strongest > 0) warn(`its alpha is at most ${strongest}, so it is taken as labels and ignored`);
  const hasAlpha = !isTooFaint && alphas.some((alpha) => alpha < opaque);
  const names: ColumnName[] = hasAlpha ? ["red", "green", "blue", "alpha"] : ["red", "green", "blue"];
  const colors = interleave(table, names, Float32Array);
  if (!colors) return undefined;
  const rgb = hasAlpha ? colors.filter((_, at) => at % 4 !== ALPHA) : colors;
  const full = fullValueOf(table, "red", rgb);
  for (let at = 0; at < colors.length; at++) {
    if (at % names.length === ALPHA) colors[at] = toFraction(colors[at] / opaque);
    else if (full === BYTE_MAX) colors[at] = LINEAR_FROM_BYTE[Math.round(toFraction(colors[at] / full) * BYTE_MAX)];
    else colors[at] = linearFromSrgb(toFraction(colors[at] / full));
  }
  return colors;
}

/** Blue is the lowest byte. A text file has the number itself, or a tiny float with the same bits. */
function packedColors({ count, columns }: Table): Float32Array | undefined {
  const packed = columns.get("rgb")?.values.data;
  if (!packed) return undefined;
  const float = new Float32Array(1);
  const bits = new Uint32Array(float.buffer);
  const colors = new Float32Array(3 * count);
  for (let row = 0; row < count; row++) {
    float[0] = packed[row];
    const color = packed[row] === packed[row] >>> 0 ? packed[row] : bits[0];
    for (let lane = 0; lane < 3; lane++) colors[3 * row + lane] = LINEAR_FROM_BYTE[(color >>> (16 - 8 * lane)) & 0xff];
  }
  return colors;
}

function splatColors(table: Table, warn: (message: string) => void): Float32Array | undefined {
  const terms = interleave(table, ["f_dc_0", "f_dc_1", "f_dc_2"], Float32Array);
  if (terms) warn("its Gaussian splats are drawn as opaque points");
  return terms?.map((term) => linearFromSrgb(toFraction(0.5 + HARMONIC_0 * term)));
}

/** A row with no such material is white. */
function materialColors({ count, columns }: Table, palette: Float32Array, width: number): Float32Array | undefined {
  const indices = columns.get("material_index")?.values.data;
  if (!indices) return undefined;
  return new Float32Array(count * width).map(
    (_, at) => palette[indices[Math.floor(at / width)] * width + (at % width)] ?? 1,
  );
}

/** NaN counts as no colour, which is white and opaque. */
function toFraction(value: number): number {
  return Number.isNaN(value) ? 1 : Math.min(Math.max(value, 0), 1);
}

function largestOf(values: ArrayLike<number>): number {
  let largest = 0;
  for (let at = 0; at < values.length; at++) if (values[at] > largest && values[at] < Infinity) largest = values[at];
  return largest;
}

/** Writers put bytes in any type, so the values say more about their range than the type does. */
function fullValueOf({ columns }: Table, name: ColumnName, values: ArrayLike<number>): number {
  const largest = largestOf(values);
  const isFraction = columns.get(name)?.property.scalar.one === 1 && largest < 2;
  return isFraction ? 1 : largest <= BYTE_MAX ? BYTE_MAX : SHORT_MAX;
}
