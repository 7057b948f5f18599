// The evaluator's arithmetic: the operators, the constructors, and the built-in functions whose results are exact.

/** GLSL does not say what follows from an infinity or a NaN. */
export class NotFinite extends Error {}

const ROUNDINGS = { float: Math.fround, int: (x) => x | 0, uint: (x) => x >>> 0, bool: Boolean };

export function basic(scalar, numbers, columns = 1) {
  const items = numbers.map(ROUNDINGS[scalar]);
  if (scalar === "float" && !items.every(Number.isFinite)) throw new NotFinite();
  return { scalar, columns, items };
}

export function shapeOf(name) {
  if (name in ROUNDINGS) return { scalar: name, columns: 1, rows: 1 };
  const [, prefix, kind, first, second = first] = /^([iub]?)(vec|mat)(\d)(?:x(\d))?$/.exec(name) ?? [];
  const scalar = { i: "int", u: "uint", b: "bool" }[prefix] ?? "float";
  return kind && { scalar, columns: kind === "mat" ? Number(first) : 1, rows: Number(second) };
}

function grid(columns, rows, item) {
  return Array.from({ length: columns * rows }, (_, index) => item(Math.floor(index / rows), index % rows));
}

export function construct({ scalar, columns, rows }, values) {
  const saturates = (from) => from === "float" && scalar === "int";
  const numbers = values.flatMap((value) =>
    value.items.map((x) => (saturates(value.scalar) ? Math.min(Math.max(x, -(2 ** 31)), 2 ** 31 - 1) : Number(x))),
  );
  const spread = (column, row) => (columns === 1 || column === row ? numbers[0] : 0);
  return basic(scalar, numbers.length === 1 ? grid(columns, rows, spread) : numbers.slice(0, columns * rows), columns);
}

function each(formula, ...values) {
  const { scalar, columns, items } = values.reduce((widest, value) =>
    value.items.length > widest.items.length ? value : widest,
  );
  const at = (index) => values.map((value) => value.items[value.items.length === 1 ? 0 : index]);
  return basic(
    scalar,
    items.map((_, index) => formula(...at(index))),
    columns,
  );
}

function sumOfProducts(count, factors) {
  let sum = 0;
  for (let index = 0; index < count; index++) {
    const [x, y] = factors(index);
    sum = Math.fround(sum + Math.fround(x * y));
  }
  return sum;
}

function product(left, right) {
  const inner = right.items.length / right.columns;
  const rows = left.items.length / inner;
  const item = (column, row) =>
    sumOfProducts(inner, (k) => [left.items[k * rows + row], right.items[column * inner + k]]);
  return basic("float", grid(right.columns, rows, item), rows === 1 ? 1 : right.columns);
}

const isEqual = (a, b) => (a.items ? a.items.every((item, index) => isEqual(item, b.items[index])) : a === b);

const TESTS = { "<": (a, b) => a < b, ">": (a, b) => a > b, "<=": (a, b) => a <= b, ">=": (a, b) => a >= b };

export function binary(operator, left, right) {
  if (["==", "!=", "^^"].includes(operator)) return basic("bool", [isEqual(left, right) === (operator === "==")]);
  if (operator in TESTS) return basic("bool", [TESTS[operator](left.items[0], right.items[0])]);
  const hasScalar = left.items.length === 1 || right.items.length === 1;
  if (operator === "*" && left.columns + right.columns > 2 && !hasScalar) return product(left, right);
  const formulas = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": left.scalar === "float" ? (a, b) => a * b : Math.imul,
    "/": (a, b) => a / b,
    "%": (a, b) => a % b,
    "&": (a, b) => a & b,
    "|": (a, b) => a | b,
    "^": (a, b) => a ^ b,
    "<<": (a, b) => a << b,
    ">>": left.scalar === "int" ? (a, b) => a >> b : (a, b) => a >>> b,
  };
  return each(formulas[operator], left, right);
}

export function unary(operator, value) {
  return each({ "-": (x) => -x, "+": (x) => x, "!": (x) => !x, "~": (x) => ~x }[operator], value);
}

export const BUILT_INS = {
  abs: (x) => each(Math.abs, x),
  sign: (x) => each(Math.sign, x),
  floor: (x) => each(Math.floor, x),
  fract: (x) => each((a) => a - Math.floor(a), x),
  min: (x, y) => each(Math.min, x, y),
  max: (x, y) => each(Math.max, x, y),
  step: (edge, x) => each((a, b) => Number(b >= a), edge, x),
  dot: (x, y) => product(x, y),
  lessThan: (x, y) =>
    basic(
      "bool",
      x.items.map((item, index) => item < y.items[index]),
    ),
  any: ({ items }) => basic("bool", [items.some(Boolean)]),
  all: ({ items }) => basic("bool", [items.every(Boolean)]),
};
