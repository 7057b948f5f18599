// The constructors of scalars, vectors, matrices, structs and arrays.
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/nodes.ts";
import { convert } from "../builtins/formulas.ts";
import { fail, type Location } from "../language/log.ts";
import type { Expression, Formula, Operation } from "../language/tree.ts";
import { baseOf, isSameType, range, type Scalar, type Type } from "../language/types.ts";

function matrixFrom({ size, rows }: Type, element: (column: number, row: number) => Value): Value[] {
  return range(size).map((index) => element(Math.floor(index / rows), index % rows));
}

function resize(b: Builder, values: Value[], from: Type, to: Type): Value[] {
  return matrixFrom(to, (column, row) =>
    column < from.columns && row < from.rows ? values[column * from.rows + row] : b.float(Number(column === row)),
  );
}

function aggregate(at: Location, type: Type, given: readonly Type[]): Formula {
  const isArray = type.kind === "array";
  const count = isArray ? type.length : type.fields.size;
  if (given.length !== count) fail(at, `the constructor takes ${count} arguments, not ${given.length}`);
  const expected = isArray ? given.map(() => baseOf(type)) : [...type.fields.values()].map((field) => field.type);
  for (const [index, { name }] of given.entries()) {
    if (!isSameType(given[index], expected[index])) {
      fail(at, `argument ${index + 1} is '${name}', not '${expected[index].name}'`);
    }
  }
  return (_, operands) => operands.flat();
}

function basic(at: Location, type: Type, given: readonly Type[]): Formula {
  const [first] = given;
  let size = 0;
  for (const argument of given) {
    if (!argument.scalar) fail(at, `cannot convert '${argument.name}'`);
    if (size >= type.size) fail(at, "the constructor has too many arguments");
    size += argument.size;
  }
  if (type.kind === "matrix" && given.some(({ kind }) => kind === "matrix")) {
    if (given.length > 1) fail(at, "a matrix that is made from a matrix takes no other argument");
    return (b, [values]) => resize(b, values, first, type);
  }
  if (size !== 1 && size < type.size) fail(at, "the constructor has too few components");
  return (b, operands) => {
    const values: Value[] = [];
    for (const [index, operand] of operands.entries()) {
      for (const value of operand) values.push(convert(b, value, given[index].scalar as Scalar, type.scalar as Scalar));
    }
    if (size > 1) return values.slice(0, type.size);
    return matrixFrom(type, (column, row) => (type.kind !== "matrix" || column === row ? values[0] : b.float(0)));
  };
}

export function construction(at: Location, type: Type, operands: readonly Expression[]): Operation {
  if (type.isOpaque || type.kind === "void") fail(at, `'${type.name}' has no constructor`);
  const given = operands.map((operand) => operand.type);
  return { type, formula: (type.scalar ? basic : aggregate)(at, type, given), cost: type.size };
}
