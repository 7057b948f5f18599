// Reads the columns that a picture needs, and passes over the rest.
import { type LoadContext, readInSlices, type SourceFile } from "../format.ts";
import type { Budget } from "../limits.ts";
import { NumberList } from "../number-list.ts";
import { MAX_POLYGON_CORNERS } from "../polygon.ts";
import type { Element, Header, Property } from "./header.ts";
import { openRows, type Rows } from "./rows.ts";

/** Each name that is read, and the others that writers use for it. */
const SPELLINGS = {
  x: [],
  y: [],
  z: [],
  nx: ["normal_x"],
  ny: ["normal_y"],
  nz: ["normal_z"],
  red: ["r", "diffuse_red"],
  green: ["g", "diffuse_green"],
  blue: ["b", "diffuse_blue"],
  alpha: ["a", "diffuse_alpha"],
  u: ["s", "texture_u", "texture_s"],
  v: ["t", "texture_v", "texture_t"],
  vertex_indices: ["vertex_index"],
  texcoord: [],
  texnumber: [],
  vertex1: [],
  vertex2: [],
} satisfies Record<string, string[]>;

export type ColumnName = keyof typeof SPELLINGS;

const COLUMN_NAMES = new Map(
  Object.entries(SPELLINGS).flatMap(([name, others]) =>
    [name, ...others].map((spelling) => [spelling, name as ColumnName]),
  ),
);
const LISTS = ["vertex_indices", "texcoord"];
const VERTEX_NUMBERS = ["vertex_indices", "vertex1", "vertex2"];
const POSITION = ["x", "y", "z"];
const TABLE_NAMES = ["vertex", "face", "tristrips", "edge"];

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

/** By the names of their elements. */
export async function parseTables(file: SourceFile, header: Header, context: LoadContext): Promise<Map<string, Table>> {
  const rows = openRows(file, header);
  const readers = header.elements.map((element) => new TableReader(element, header, rows, context.budget));
  // What follows the last table in use cannot change the picture.
  const pending = readers.slice(0, readers.findLastIndex(({ table }) => table.columns.size > 0) + 1).reverse();
  await readInSlices(context, (end) => {
    while (pending.at(-1)?.readUpTo(end) === false) pending.pop();
    return pending.length > 0;
  });
  return new Map(readers.map(({ table }, index) => [header.elements[index].name, table]));
}

/** How a property is read: into which column, if any, and what its values must be. */
interface Field {
  property: Property;
  column: Column | undefined;
  rule: "any" | "finite" | "vertex";
}

class TableReader {
  readonly table: Table;
  readonly #element: Element;
  readonly #rows: Rows;
  readonly #budget: Budget;
  readonly #fields: Field[];
  readonly #vertexCount: number;
  #row = 0;

  constructor(element: Element, { elements }: Header, rows: Rows, budget: Budget) {
    this.table = { count: element.count, columns: new Map() };
    this.#element = element;
    this.#rows = rows;
    this.#budget = budget;
    this.#vertexCount = elements.findLast(({ name }) => name === "vertex")?.count ?? 0;
    // A depth camera's cloud has NaN for each point that it missed. Nothing can be joined to one.
    const isCloud = elements.every(
      ({ name, count }) => name === "vertex" || !TABLE_NAMES.includes(name) || count === 0,
    );
    this.#fields = element.properties.map((property) => this.#plan(property, isCloud));
  }

  /** Reads the rows that start before `end`, and says whether there are more. */
  readUpTo(end: number): boolean {
    const rows = this.#rows;
    const { name, count } = this.#element;
    if (this.#fields.length === 0) return false;
    if (this.#row === 0 && rows.offset < end) {
      rows.expect(this.#element);
      if (name === "vertex") this.#budget.vertices.spend(count, this.#rows.fileName);
      if (name === "face") this.#budget.triangles.check(count, this.#rows.fileName);
      if (name === "edge") this.#budget.triangles.spend(count, this.#rows.fileName);
    }
    for (; this.#row < count; this.#row++) {
      if (rows.offset >= end) return true;
      rows.startRow();
      for (const field of this.#fields) {
        if (field.property.lengthScalar) this.#readList(field, rows.read(field.property.lengthScalar));
        else this.#readValue(field);
      }
      rows.endRow();
    }
    return false;
  }

  #plan(property: Property, isCloud: boolean): Field {
    const name = TABLE_NAMES.includes(this.#element.name) ? COLUMN_NAMES.get(property.name) : undefined;
    if (!name || LISTS.includes(name) !== (property.lengthScalar !== undefined))
      return { property, column: undefined, rule: "any" };
    const rule = VERTEX_NUMBERS.includes(name) ? "vertex" : POSITION.includes(name) && !isCloud ? "finite" : "any";
    const needsDoubles = rule === "vertex" || POSITION.includes(name);
    const values = new NumberList<Float64Array | Float32Array>(needsDoubles ? Float64Array : Float32Array);
    const column = { property, values, lengths: new NumberList<Int32Array>(Int32Array) };
    this.table.columns.set(name, column);
    return { property, column, rule };
  }

  #readList(field: Field, length: number): void {
    const longest = this.#element.name === "face" && field.rule === "vertex" ? MAX_POLYGON_CORNERS : 2 ** 31 - 1;
    if (!Number.isInteger(length) || length < 0 || length > longest) this.#fail(`has a list of ${length} items`);
    if (field.rule === "vertex") this.#budget.triangles.spend(Math.max(length - 2, 1), this.#rows.fileName);
    field.column?.lengths.push(length);
    for (let item = 0; item < length; item++) this.#readValue(field);
  }

  #readValue({ property, column, rule }: Field): void {
    const value = this.#rows.read(property.scalar);
    if (rule === "vertex") {
      const isVertex = Number.isInteger(value) && value >= 0 && value < this.#vertexCount;
      if (!isVertex && !(value === RESTART && this.#element.name === "tristrips")) {
        this.#fail(`refers to vertex ${value}, and there are ${this.#vertexCount}, counted from 0`);
      }
    } else if (rule === "finite" && !Number.isFinite(Math.fround(value))) {
      this.#fail(`has ${value} for ${property.name}`);
    }
    column?.values.push(value);
  }

  #fail(reason: string): never {
    return this.#rows.fail(`${this.#element.name} ${this.#row} ${reason}`);
  }
}
