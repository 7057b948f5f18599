// The types of GLSL. A value of any type is a flat list of scalars: fields and elements in order, matrices by column.
import type { SamplerType, ScalarType } from "../../ir/environment.ts";

export type Scalar = ScalarType | "bool";
export type Version = 100 | 300;

export interface Field {
  readonly name: string;
  readonly type: Type;
  /** In scalars. */
  readonly offset: number;
  readonly precision: string | undefined;
  /** Only the members of a uniform block say so. It holds for every matrix within. */
  readonly isRowMajor: boolean;
}

export interface Type {
  readonly kind: "void" | "scalar" | "vector" | "matrix" | "sampler" | "struct" | "block" | "array";
  readonly name: string;
  /** Only scalars, vectors and matrices have one. */
  readonly scalar: Scalar | undefined;
  readonly columns: number;
  readonly rows: number;
  /** In scalars. A sampler is one: its index in the program. */
  readonly size: number;
  /** What an index selects from an array, a matrix or a vector, and how many there are. */
  readonly element: Type | undefined;
  readonly length: number;
  readonly fields: ReadonlyMap<string, Field>;
  readonly sampler: SamplerType | undefined;
  readonly glType: number;
  /** It is or has a sampler or a block, so it cannot be assigned or compared. */
  readonly isOpaque: boolean;
  readonly hasArray: boolean;
  /** How many structs lie within each other. */
  readonly depth: number;
}

export const VOID: Type = {
  kind: "void",
  name: "void",
  scalar: undefined,
  columns: 1,
  rows: 1,
  size: 0,
  element: undefined,
  length: 0,
  fields: new Map(),
  sampler: undefined,
  glType: 0,
  isOpaque: false,
  hasArray: false,
  depth: 0,
};

/** The built-in types of GLSL ES 3.00, by name. */
export const TYPES = new Map([["void", VOID]]);

function define(details: Partial<Type>): Type {
  const type = { ...VOID, size: 1, ...details };
  TYPES.set(type.name, type);
  return type;
}

function defineVectors(scalar: Scalar, prefix: string, scalarEnum: number, firstVectorEnum: number): Type[] {
  const element = define({ kind: "scalar", name: scalar, scalar, glType: scalarEnum });
  const vectors = [2, 3, 4].map((rows) => {
    const [name, glType] = [`${prefix}vec${rows}`, firstVectorEnum + rows - 2];
    return define({ kind: "vector", name, scalar, rows, size: rows, element, length: rows, glType });
  });
  return [VOID, element, ...vectors];
}

const VECTORS = {
  float: defineVectors("float", "", 0x1406, 0x8b50),
  int: defineVectors("int", "i", 0x1404, 0x8b53),
  uint: defineVectors("uint", "u", 0x1405, 0x8dc6),
  bool: defineVectors("bool", "b", 0x8b56, 0x8b57),
};

/** With one row, the scalar itself. */
export function vectorOf(scalar: Scalar, rows: number): Type {
  return VECTORS[scalar][rows];
}

export const [FLOAT, INT, UINT, BOOL] = Object.values(VECTORS).map((types) => types[1]);

const MATRIX_ENUMS = [0x8b5a, 0x8b65, 0x8b66, 0x8b67, 0x8b5b, 0x8b68, 0x8b69, 0x8b6a, 0x8b5c];
for (const [index, glType] of MATRIX_ENUMS.entries()) {
  const [columns, rows] = [2 + Math.floor(index / 3), 2 + (index % 3)];
  const name = columns === rows ? `mat${rows}` : `mat${columns}x${rows}`;
  const shape = { columns, rows, size: columns * rows, element: vectorOf("float", rows), length: columns };
  TYPES.set(`mat${columns}x${rows}`, define({ kind: "matrix", name, scalar: "float", glType, ...shape }));
}

/** None unless both are at least 2. */
export function matrixOf(columns: number, rows: number): Type | undefined {
  return TYPES.get(`mat${columns}x${rows}`);
}

/** The enums of the float, int, uint and shadow samplers of each dimension. */
const SAMPLER_ENUMS: [SamplerType["dimension"], number[]][] = [
  ["2D", [0x8b5e, 0x8dca, 0x8dd2, 0x8b62]],
  ["3D", [0x8b5f, 0x8dcb, 0x8dd3]],
  ["Cube", [0x8b60, 0x8dcc, 0x8dd4, 0x8dc5]],
  ["2DArray", [0x8dc1, 0x8dcf, 0x8dd7, 0x8dc4]],
];
for (const [dimension, enums] of SAMPLER_ENUMS) {
  for (const [index, glType] of enums.entries()) {
    const returns = (["float", "int", "uint"] as const)[index % 3];
    const isShadow = index === 3;
    const name = `${returns === "float" ? "" : returns[0]}sampler${dimension}${isShadow ? "Shadow" : ""}`;
    define({ kind: "sampler", name, sampler: { dimension, returns, isShadow }, glType, isOpaque: true });
  }
}

export function arrayOf(element: Type, length: number): Type {
  const { isOpaque, depth } = element;
  const [name, size] = [`${element.name}[${length}]`, element.size * length];
  return { ...VOID, kind: "array", name, size, element, length, isOpaque, hasArray: true, depth };
}

export function structOf(kind: "struct" | "block", name: string, members: readonly Omit<Field, "offset">[]): Type {
  const fields = new Map<string, Field>();
  let [size, depth] = [0, 0];
  for (const member of members) {
    fields.set(member.name, { ...member, offset: size });
    size += member.type.size;
    depth = Math.max(depth, member.type.depth + 1);
  }
  const isOpaque = kind === "block" || members.some(({ type }) => type.isOpaque);
  return { ...VOID, kind, name, size, fields, isOpaque, hasArray: members.some(({ type }) => type.hasArray), depth };
}

/** An array's element, or else the type itself. GLSL ES has no arrays of arrays. */
export function baseOf(type: Type): Type {
  return type.kind === "array" ? (type.element as Type) : type;
}

/** An array's length, or else 1. */
export function countOf(type: Type): number {
  return type.kind === "array" ? type.length : 1;
}

export function isSameType(a: Type, b: Type): boolean {
  return a === b || (a.kind === "array" && b.kind === "array" && a.length === b.length && a.element === b.element);
}

export function isInteger({ scalar }: Type): boolean {
  return scalar === "int" || scalar === "uint";
}

export function range(length: number): number[] {
  const numbers: number[] = [];
  for (let number = 0; number < length; number++) numbers.push(number);
  return numbers;
}

/** The kind of each scalar of a type that is not opaque. */
export function scalarsOf(type: Type): Scalar[] {
  if (type.scalar) return new Array(type.size).fill(type.scalar);
  if (type.kind !== "array") return [...type.fields.values()].flatMap((field) => scalarsOf(field.type));
  return new Array(type.length).fill(scalarsOf(baseOf(type))).flat();
}
