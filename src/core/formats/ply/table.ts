// The columns that a picture needs, of each of a PLY file's elements.
import type { NumberList } from "../number-list.ts";
import type { Property } from "./header.ts";

/** Each name that is read, and the others that writers use for it. */
const SPELLINGS = {
  x: [],
  y: [],
  z: [],
  nx: ["normal_x"],
  ny: ["normal_y"],
  nz: ["normal_z"],
  red: ["r", "diffuse_red", "scalar_red"],
  green: ["g", "diffuse_green", "scalar_green"],
  blue: ["b", "diffuse_blue", "scalar_blue"],
  alpha: ["a", "diffuse_alpha"],
  /** The Point Cloud Library's three bytes in one number. */
  rgb: ["rgba"],
  /** A Gaussian splat's colour, as the constant term of its spherical harmonics. */
  f_dc_0: [],
  f_dc_1: [],
  f_dc_2: [],
  material_index: [],
  u: ["s", "texture_u", "texture_s"],
  v: ["t", "texture_v", "texture_t"],
  vertex_indices: ["vertex_index"],
  texcoord: [],
  texnumber: [],
  vertex1: [],
  vertex2: [],
} satisfies Record<string, string[]>;

export type ColumnName = keyof typeof SPELLINGS;

export const COLUMN_NAMES: ReadonlyMap<string, ColumnName> = new Map(
  Object.entries(SPELLINGS).flatMap(([name, others]) =>
    [name, ...others].map((spelling) => [spelling, name as ColumnName]),
  ),
);

/** In a strip's list, it starts the next strip. */
export const RESTART = -1;

export interface Column {
  property: Property;
  /** One for each row or, if it is a list, all rows' items in turn. */
  values: NumberList<Float64Array | Float32Array>;
  /** Of each row's list. */
  lengths: NumberList<Int32Array>;
}

export interface Table {
  count: number;
  columns: Map<ColumnName, Column>;
}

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
