// From a table's columns to the interleaved arrays of a geometry.
import { LINEAR_FROM_BYTE, linearFromSrgb } from "../../math/srgb.ts";
import type { ColumnName, Table } from "./parse-ply.ts";

const ALPHA = 3;
const [BYTE_MAX, SHORT_MAX] = [0xff, 0xffff];

/** Nothing, unless the table has all of the columns. */
export function interleave<Values extends Float32Array | Float64Array>(
  { count, columns }: Table,
  names: ColumnName[],
  Kind: new (length: number) => Values,
): Values | undefined {
  if (!names.every((name) => columns.has(name))) return undefined;
  const values = new Kind(count * names.length);
  for (const [part, name] of names.entries()) {
    const column = columns.get(name)?.values.data as Float32Array;
    for (let row = 0; row < count; row++) values[row * names.length + part] = column[row];
  }
  return values;
}

/** Linear RGB, or RGBA if some rows are see-through. A column of alphas that are all 0 was only left blank. */
export function colorsOf(table: Table): Float32Array | undefined {
  const alphas = table.columns.get("alpha")?.values.view();
  const opaque = alphas ? fullValueOf(table, "alpha", alphas) : 1;
  const hasAlpha = alphas?.some((alpha) => alpha < opaque) && alphas.some((alpha) => alpha > 0);
  const names: ColumnName[] = hasAlpha ? ["red", "green", "blue", "alpha"] : ["red", "green", "blue"];
  const colors = interleave(table, names, Float32Array);
  if (!colors) return undefined;
  const full = fullValueOf(table, "red", colors);
  for (let place = 0; place < colors.length; place++) {
    const isAlpha = place % names.length === ALPHA;
    const share = Math.min(Math.max(colors[place] / (isAlpha ? opaque : full), 0), 1) || 0;
    colors[place] = isAlpha
      ? share
      : full === BYTE_MAX
        ? LINEAR_FROM_BYTE[Math.round(share * BYTE_MAX)]
        : linearFromSrgb(share);
  }
  return colors;
}

/** Writers put bytes in any type, so the values say more about their range than the type does. */
function fullValueOf({ columns }: Table, name: ColumnName, values: ArrayLike<number>): number {
  let largest = 0;
  for (let place = 0; place < values.length; place++) if (values[place] > largest) largest = values[place];
  const isFraction = columns.get(name)?.property.scalar.one === 1 && largest < 2;
  return isFraction ? 1 : largest <= BYTE_MAX ? BYTE_MAX : SHORT_MAX;
}
