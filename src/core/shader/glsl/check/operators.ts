// The types that operators take, and their formulas. GLSL ES converts nothing implicitly.
import type { LaneOp } from "../../ir/ops.ts";
import { multiply } from "../../library/math-vectors.ts";
import { type Choice, combine, comparison, each, instructionFor } from "../builtins/formulas.ts";
import { fail, type Location } from "../language/log.ts";
import type { Formula, Operation } from "../language/tree.ts";
import { BOOL, isInteger, isSameType, matrixOf, scalarsOf, type Type, vectorOf } from "../language/types.ts";
import type { Context } from "./context.ts";

const ARITHMETIC: Record<string, Choice> = {
  "+": ["fadd", "iadd", "iadd"],
  "-": ["fsub", "isub", "isub"],
  "*": ["fmul", "imul", "imul"],
  "/": ["fdiv", "idiv", "udiv"],
};

/** For ints and for uints. */
const INTEGRAL: Record<string, [LaneOp, LaneOp]> = {
  "%": ["irem", "urem"],
  "&": ["and", "and"],
  "|": ["or", "or"],
  "^": ["xor", "xor"],
  "<<": ["shl", "shl"],
  ">>": ["shr", "ushr"],
};

function componentwise(type: Type, op: Parameters<typeof each>[0]): Operation {
  return { type, formula: each(op), cost: type.size };
}

/** Operands of one shape, or a scalar and any shape. */
function broadcast(left: Type, right: Type, op: LaneOp): Operation | undefined {
  if (left.scalar !== right.scalar || (left !== right && left.size > 1 && right.size > 1)) return undefined;
  return componentwise(left.size > 1 ? left : right, op);
}

function product(left: Type, right: Type): Operation | undefined {
  const [inner, rows] = left.kind === "vector" ? [left.rows, 1] : [left.columns, left.rows];
  if (left.scalar !== right.scalar || inner !== right.rows) return undefined;
  const type = matrixOf(right.columns, rows) ?? vectorOf("float", right.columns * rows);
  return { type, formula: (b, [x, y]) => multiply(b, x, y, inner), cost: 2 * inner * type.size };
}

function equality(operator: string, type: Type): Operation {
  const formula: Formula = (b, [x, y]) => {
    const tests = scalarsOf(type).map((scalar, index) => comparison(operator, scalar)(b, x[index], y[index]));
    return [combine(b, operator === "==" ? "and" : "or", tests)];
  };
  return { type: BOOL, formula, cost: 2 * type.size };
}

/** Whether values of the type can be assigned and compared as a whole. */
export function isWhole({ version }: Context, type: Type): boolean {
  return type.kind !== "void" && !type.isOpaque && (version === 300 || !type.hasArray);
}

function findBinary(context: Context, operator: string, left: Type, right: Type): Operation | undefined {
  if (operator === "==" || operator === "!=") {
    return isSameType(left, right) && isWhole(context, left) ? equality(operator, left) : undefined;
  }
  if (operator === "^^") return left === BOOL && right === BOOL ? componentwise(BOOL, "xor") : undefined;
  const { scalar } = left;
  if (!scalar || scalar === "bool") return undefined;
  if (operator in ARITHMETIC) {
    const hasMatrix = left.kind === "matrix" || right.kind === "matrix";
    if (operator === "*" && hasMatrix && left.size > 1 && right.size > 1) return product(left, right);
    return broadcast(left, right, instructionFor(ARITHMETIC[operator], scalar));
  }
  if (operator in INTEGRAL) {
    if (!isInteger(left) || !isInteger(right)) return undefined;
    const op = INTEGRAL[operator][scalar === "int" ? 0 : 1];
    if (operator.length === 1) return broadcast(left, right, op);
    return right.size === 1 || right.size === left.size ? componentwise(left, op) : undefined;
  }
  return left === right && left.size === 1 ? componentwise(BOOL, comparison(operator, scalar)) : undefined;
}

export function failOperands(at: Location, ...types: Type[]): never {
  fail(at, `wrong operand types: the operator does not take ${types.map(({ name }) => `'${name}'`).join(" and ")}`);
}

export function binaryOperation(context: Context, at: Location, operator: string, left: Type, right: Type): Operation {
  if (operator in INTEGRAL) context.needs300(at, "the operator");
  return findBinary(context, operator, left, right) ?? failOperands(at, left, right);
}

export function unaryOperation(context: Context, operator: Location, type: Type): Operation {
  const { text } = operator;
  if (text === "~") context.needs300(operator, "the operator");
  const isNumeric = type.scalar !== undefined && type.scalar !== "bool";
  if (!(text === "!" ? type === BOOL : text === "~" ? isInteger(type) : isNumeric)) failOperands(operator, type);
  if (text === "+") return componentwise(type, (_, value) => value);
  return componentwise(type, text !== "-" ? "not" : isInteger(type) ? "ineg" : "fneg");
}
