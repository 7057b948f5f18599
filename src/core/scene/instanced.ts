import { checkBoolean, checkInteger, checkNumber, checkNumbers, orDefault, refuse } from "../check.ts";
import type { Geometry } from "../geometry/geometry.ts";
import { PAGE_SHIFT } from "../kernels/scene/constants.ts";
import { type Color, toRgba } from "../math/color.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { clock, sharedArray, TrackedArray } from "../memory/tracked-array.ts";
import { Mesh } from "./drawables.ts";
import type { Material } from "./material.ts";

const MAX_INSTANCES = 1 << 24;
const MAX_FLOAT = 3e38;

/** The arrays of an `Instances` record: the kind of each, and the row that an instance starts with. */
const COLUMNS = {
  /** The three upper rows of a matrix. */
  matrices: [Float64Array, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]],
  positions: [Float32Array, [0, 0, 0]],
  sizes: [Float32Array, [1]],
  rotations: [Float32Array, [0]],
  colors: [Float32Array, [1, 1, 1, 1]],
  opacities: [Float32Array, [1]],
  visibilities: [Uint8Array, [1]],
} as const;

export type ColumnName = keyof typeof COLUMNS;
export const COLUMN_NAMES = /* @__PURE__ */ Object.keys(COLUMNS) as ColumnName[];

function checkRange(name: string, values: ArrayLike<number>, max: number): void {
  for (let at = 0; at < values.length; at++) {
    if (!(values[at] >= 0 && values[at] <= max)) checkNumber(`${name}[${at}]`, values[at], 0, max);
  }
}

/**
 * Many copies of one geometry, each with its own colour, opacity and visibility. The setters of whole arrays copy them,
 * from instance `first` on, and change nothing if they refuse one.
 */
export abstract class Instanced extends Mesh {
  /** How many instances it has room for. */
  readonly capacity: number;
  /** @internal Each is made when it is first written. */
  readonly columns: { [Name in ColumnName]?: TrackedArray } = {};
  #count: number;

  /** @internal */
  constructor(geometry: Geometry, material: Material, count: number) {
    checkInteger("count", count, 0, MAX_INSTANCES);
    super(geometry, material);
    this.capacity = count;
    this.#count = count;
  }

  /** How many instances are drawn, from the first on. */
  get count(): number {
    return this.#count;
  }
  set count(value: number | undefined) {
    const count = orDefault(value, this.capacity);
    if (checkInteger("count", count, 0, this.capacity) === this.#count) return;
    this.#count = count;
    this.restructure();
  }

  /** The alpha of a CSS colour makes that instance translucent. */
  setColorAt(index: number, color: Color): this {
    return this.writeRow("colors", index, toRgba("color", color));
  }

  /** Linear red, green and blue, without the alpha. */
  getColorAt(index: number): [red: number, green: number, blue: number] {
    return [this.read("colors", index), this.read("colors", index, 1), this.read("colors", index, 2)];
  }

  /** Linear red, green and blue for each instance. */
  setColors(colors: ArrayLike<number>, first = 0): this {
    const count = this.countRows("colors", colors, 3, first);
    checkRange("colors", colors, MAX_FLOAT);
    const data = this.edit("colors", first, count);
    for (let from = 0, to = 4 * first; from < 3 * count; from += 3, to += 4) {
      data[to] = colors[from];
      data[to + 1] = colors[from + 1];
      data[to + 2] = colors[from + 2];
      data[to + 3] = 1;
    }
    return this;
  }

  /** From 0 to 1. Below 1 the instance blends, whatever its material. */
  setOpacityAt(index: number, opacity: number): this {
    return this.writeRow("opacities", index, [checkNumber("opacity", opacity, 0, 1)]);
  }

  getOpacityAt(index: number): number {
    return this.read("opacities", index);
  }

  setOpacities(opacities: ArrayLike<number>, first = 0): this {
    checkRange("opacities", checkNumbers("opacities", opacities), 1);
    return this.writeRows("opacities", opacities, first);
  }

  /** A hidden instance is left out of frames, shadows, bounds and queries. */
  setVisibleAt(index: number, visible: boolean): this {
    return this.writeRow("visibilities", index, [+checkBoolean("visible", visible)]);
  }

  getVisibleAt(index: number): boolean {
    return this.read("visibilities", index) !== 0;
  }

  /** 0 or false hides an instance. */
  setVisibilities(visibilities: ArrayLike<number | boolean>, first = 0): this {
    const count = this.countRows("visibilities", visibilities as ArrayLike<number>, 1, first);
    const data = this.edit("visibilities", first, count);
    for (let at = 0; at < count; at++) data[first + at] = visibilities[at] ? 1 : 0;
    return this;
  }

  /** @internal Marks those rows as changed, and gives the whole column. */
  protected edit(name: ColumnName, first: number, count: number): TrackedArray["data"] {
    this.columns[name] ??= this.#newColumn(name);
    this.columns[name].touchRange(first, count);
    clock.lastEdit = clock.now;
    return this.columns[name].data;
  }

  /** @internal */
  protected read(name: ColumnName, index: number, part = 0): number {
    const initial = COLUMNS[name][1];
    const at = this.checkIndex(index) * initial.length + part;
    return this.columns[name]?.data[at] ?? initial[part];
  }

  /** @internal */
  protected writeRow(name: ColumnName, index: number, row: readonly number[]): this {
    const data = this.edit(name, this.checkIndex(index), 1);
    for (let part = 0; part < row.length; part++) data[index * row.length + part] = row[part];
    return this;
  }

  /** @internal */
  protected writeRows(name: ColumnName, values: ArrayLike<number>, first: number): this {
    const stride = COLUMNS[name][1].length;
    this.edit(name, first, this.countRows(name, values, stride, first)).set(values, first * stride);
    return this;
  }

  /** @internal For how many instances `values` has numbers. Throws unless they fit from `first` on. */
  protected countRows(name: string, values: ArrayLike<number>, stride: number, first: number): number {
    const room = this.capacity - checkInteger("first", first, 0, this.capacity);
    const count = checkNumbers(name, values).length / stride;
    if (count % 1 !== 0) refuse(name, `${stride} numbers for each instance`, values);
    if (count <= room) return count;
    return refuse(
      name,
      `at most ${room * stride} numbers (${room} instances from ${first} on)`,
      values,
      "out-of-range",
    );
  }

  /** @internal */
  protected checkIndex(index: number): number {
    if (index >>> 0 === index && index < this.capacity) return index;
    if (this.capacity === 0) refuse("An instance's index", "in a mesh that has instances", index, "out-of-range");
    return checkInteger("An instance's index", index, 0, this.capacity - 1);
  }

  /** @internal */
  protected copyInstancesTo(copy: Instanced): Instanced {
    copy.count = this.#count;
    for (const [name, { data }] of Object.entries(this.columns)) copy.edit(name as ColumnName, 0, 0).set(data);
    return copy;
  }

  protected override releaseContent(): void {
    super.releaseContent();
    for (const { id } of Object.values(this.columns)) announceDisposal(id);
  }

  #newColumn(name: ColumnName): TrackedArray {
    const [Kind, row] = COLUMNS[name];
    const data = sharedArray<TrackedArray["data"]>(Kind, this.capacity * row.length);
    if (data.length > 0) data.set(row);
    for (let filled: number = row.length; filled < data.length; filled *= 2) data.copyWithin(filled, 0, filled);
    return new TrackedArray(data, row.length, PAGE_SHIFT);
  }
}
