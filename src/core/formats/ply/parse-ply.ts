// Reads the columns that a picture needs, and skips the rest.
import {
  countWarning,
  LEAST_FRACTION_PRESENT,
  type LoadContext,
  readInSlices,
  type SourceFile,
  unavailable,
} from "../format.ts";
import { NumberList } from "../number-list.ts";
import { MAX_POLYGON_CORNERS } from "../polygon.ts";
import { SCALARS, type Scalar } from "../scalars.ts";
import type { Element, Header, Property } from "./header.ts";
import { openRows, type Rows } from "./rows.ts";
import { COLUMN_NAMES, type Column, RESTART, type Table } from "./table.ts";

const LISTS = ["vertex_indices", "texcoord"];
const VERTEX_INDICES = ["vertex_indices", "vertex1", "vertex2"];
const NEED_DOUBLES = ["x", "y", "z", "rgb", ...VERTEX_INDICES];
const TABLE_NAMES = ["vertex", "face", "tristrips", "edge", "material"];

/** By the names of their elements. */
export async function parseTables(file: SourceFile, header: Header, context: LoadContext): Promise<Map<string, Table>> {
  const rows = openRows(file, header);
  const readers = header.elements.map((element) => new TableReader(element, header, rows, context));
  // What follows the last table in use cannot change the picture.
  const pending = readers.slice(0, readers.findLastIndex(({ table }) => table.columns.size > 0) + 1).reverse();
  await readInSlices(context, (end) => {
    while (pending.at(-1)?.readUpTo(end) === false) pending.pop();
    return pending.length > 0;
  });
  return new Map(readers.map(({ table }, index) => [header.elements[index].name, table]));
}

/** How a property is read, and into which column, if any. */
interface Field {
  scalar: Scalar;
  lengthScalar: Scalar | undefined;
  column?: Column;
  holdsVertexIndices?: boolean;
}

/** Only the end of the file can correct a header's count, so only the last element may have more or fewer rows. */
class TableReader {
  readonly table: Table = { count: 0, columns: new Map() };
  readonly #element: Element;
  readonly #rows: Rows;
  readonly #context: LoadContext;
  readonly #fields: Field[];
  readonly #vertexCount: number;
  readonly #isLast: boolean;
  #hasStarted = false;
  /** Whether a text file's first row has more numbers than the header declares. */
  #hasSpareNumbers = false;

  constructor(element: Element, { elements }: Header, rows: Rows, context: LoadContext) {
    this.#element = element;
    this.#rows = rows;
    this.#context = context;
    this.#vertexCount = elements.findLast(({ name }) => name === "vertex")?.count ?? 0;
    this.#isLast = element === (elements.findLast(({ count }) => count > 0) ?? elements[0]);
    this.#fields = element.properties.map((property) => this.#planField(property));
  }

  /** Reads the rows that start before `end`, and says whether there are more. */
  readUpTo(end: number): boolean {
    const [rows, table] = [this.#rows, this.table];
    const { name, count } = this.#element;
    if (this.#fields.length === 0) return false;
    if (!this.#hasStarted) this.#start();
    while (table.count < count) {
      if (rows.offset >= end) return true;
      if (!rows.startRow() && this.#isLast && table.count >= LEAST_FRACTION_PRESENT * count && rows.endsCleanly) break;
      this.#readRow();
    }
    while (this.#isLast && rows.startRow()) {
      if (rows.offset >= end) return true;
      if (!this.#readUncountedRow()) break;
    }
    if (table.count !== count) this.#context.warn(countWarning(rows.fileName, `of ${name}`, count, table.count));
    return false;
  }

  #start(): void {
    const { name, count } = this.#element;
    this.#hasStarted = true;
    this.#rows.expect(this.#element, this.#isLast ? LEAST_FRACTION_PRESENT : 1);
    if (name === "face") this.#context.budget.triangles.check(count, this.#rows.fileName);
    this.#spendRows(count);
  }

  /** Faces and strips are counted by their lists. */
  #spendRows(count: number): void {
    const { vertices, triangles } = this.#context.budget;
    if (this.#element.name === "vertex") vertices.spend(count, this.#rows.fileName);
    if (this.#element.name === "edge") triangles.spend(count, this.#rows.fileName);
  }

  #planField(property: Property): Field {
    const { scalar, lengthScalar } = property;
    const name = TABLE_NAMES.includes(this.#element.name) ? COLUMN_NAMES.get(property.name) : undefined;
    if (!name || LISTS.includes(name) !== (lengthScalar !== undefined)) return { scalar, lengthScalar };
    const values = new NumberList<Float64Array | Float32Array>(
      NEED_DOUBLES.includes(name) ? Float64Array : Float32Array,
    );
    const column = { property, values, lengths: new NumberList<Int32Array>(Int32Array) };
    this.table.columns.set(name, column);
    // Packed bytes may spell NaN as a float, which would lose them.
    const stored = name === "rgb" && scalar.size === 4 ? SCALARS.uint32 : scalar;
    return { scalar: stored, lengthScalar, column, holdsVertexIndices: VERTEX_INDICES.includes(name) };
  }

  #readRow(): void {
    const rows = this.#rows;
    for (const field of this.#fields) {
      if (field.lengthScalar) this.#readList(field, rows.read(field.lengthScalar));
      else this.#readValue(field);
    }
    const hasSpareNumbers = rows.endRow();
    if (this.table.count === 0) this.#hasSpareNumbers = hasSpareNumbers;
    // If the count of vertices is too high, the first faces would pass for vertices.
    if (hasSpareNumbers && !this.#hasSpareNumbers && this.#element.name === "vertex") {
      this.#fail(`has more numbers than the others, so the header's count of ${this.#element.count} may be wrong`);
    }
    this.table.count++;
  }

  /** Says whether the data past the header's count is one more row, and not padding or some program's trailer. */
  #readUncountedRow(): boolean {
    if (this.#rows.isAtPadding) return false;
    const lists = [...this.table.columns.values()].flatMap(({ values, lengths }) => [values, lengths]);
    const lengths = lists.map(({ length }) => length);
    try {
      this.#readRow();
      this.#spendRows(1);
      return true;
    } catch (error) {
      this.#context.warn(`The data after the last element is left out. ${unavailable(error).message}`);
      for (const [index, list] of lists.entries()) list.length = lengths[index];
      return false;
    }
  }

  #readList(field: Field, length: number): void {
    const longest = this.#element.name === "face" && field.holdsVertexIndices ? MAX_POLYGON_CORNERS : 2 ** 31 - 1;
    if (!Number.isInteger(length) || length < 0 || length > longest) this.#fail(`has a list of ${length} items`);
    if (field.holdsVertexIndices) this.#context.budget.triangles.spend(Math.max(length - 2, 1), this.#rows.fileName);
    field.column?.lengths.push(length);
    for (let item = 0; item < length; item++) this.#readValue(field);
  }

  #readValue({ scalar, column, holdsVertexIndices }: Field): void {
    const value = this.#rows.read(scalar);
    if (holdsVertexIndices) {
      const isVertex = Number.isInteger(value) && value >= 0 && value < this.#vertexCount;
      if (!isVertex && !(value === RESTART && this.#element.name === "tristrips")) {
        this.#fail(`refers to vertex ${value}, and there are ${this.#vertexCount}, counted from 0`);
      }
    }
    column?.values.push(value);
  }

  #fail(reason: string): never {
    return this.#rows.fail(`${this.#element.name} ${this.table.count} ${reason}`);
  }
}
