// Finds a built-in function by the types of its arguments. The signatures of a name are spelled out at its first call.
import type { Dialect, Operation } from "../language/tree.ts";
import { TYPES, type Type } from "../language/types.ts";
import { DERIVATIVES, ES_100, ES_300, type Table } from "./functions.ts";

interface Overload extends Operation {
  readonly table: Table;
}

const TABLES = [ES_100, ES_300, DERIVATIVES];
const ROWS = new Map<string, [Table, Table[number]][]>();
for (const table of TABLES) {
  for (const row of table) {
    const name = row[0].split(/[ (]/)[1];
    ROWS.set(name, [...(ROWS.get(name) ?? []), [table, row]]);
  }
}

const OVERLOADS = new Map<string, Map<string, Overload>>();

/** What each placeholder of a signature stands for, at one size. A name such as "vec1" is no type. */
function placeholders(columns: number, rows: number): Record<string, string> {
  const generic = (scalar: string, prefix: string): string => (rows === 1 ? scalar : `${prefix}vec${rows}`);
  return {
    genType: generic("float", ""),
    genIType: generic("int", "i"),
    genUType: generic("uint", "u"),
    genBType: generic("bool", "b"),
    ...Object.fromEntries(["vec", "ivec", "uvec", "bvec"].map((name) => [name, name + rows])),
    mat: `mat${columns}x${rows}`,
    transposed: `mat${rows}x${columns}`,
    square: `mat${rows}`,
    column: `vec${rows}`,
    row: `vec${columns}`,
  };
}

const SHAPES = [2, 3, 4].map((columns) => [1, 2, 3, 4].map((rows) => placeholders(columns, rows)));

export function signatureOf(operands: readonly { type: Type }[]): string {
  return operands.map(({ type }) => type.name).join(", ");
}

function spellOut(name: string): Map<string, Overload> {
  const overloads = new Map<string, Overload>();
  for (const [table, [signature, formula, cost = 4]] of ROWS.get(name) ?? []) {
    const [returns, , ...parameters] = signature.match(/[\w|]+/g) as string[];
    for (const shape of /\bmat\b/.test(signature) ? SHAPES.flat() : SHAPES[0]) {
      for (const choice of [0, -1]) {
        const words = [returns, ...parameters].map((word) => word.split("|").at(choice) as string);
        const [type, ...types] = words.map((word) => TYPES.get(shape[word] ?? word) as Type);
        if (!type || !types.every(Boolean)) continue;
        const overload = { table, type, formula, cost: cost * Math.max(type.size, types[0].size) };
        overloads.set(signatureOf(types.map((type) => ({ type }))), { ...overload, needsQuad: table === DERIVATIVES });
      }
    }
  }
  OVERLOADS.set(name, overloads);
  return overloads;
}

function offers({ stage, version, extensions }: Dialect, table: Table): boolean {
  if (table !== DERIVATIVES) return table === ES_100 || version === 300;
  return stage === "fragment" && (version === 300 || extensions.has("GL_OES_standard_derivatives"));
}

export function isBuiltInFunction(dialect: Dialect, name: string): boolean {
  return ROWS.get(name)?.some(([table]) => offers(dialect, table)) ?? false;
}

export function findBuiltIn(dialect: Dialect, name: string, signature: string): Operation | undefined {
  if (!ROWS.has(name)) return undefined;
  const overload = (OVERLOADS.get(name) ?? spellOut(name)).get(signature);
  return overload && offers(dialect, overload.table) ? overload : undefined;
}
