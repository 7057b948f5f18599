// Gives each expression its type, and folds those that the language calls constant.
import { bitsOfFloat } from "../../ir/ops.ts";
import { MAX_TYPE_SIZE } from "../language/limits.ts";
import { fail, type Location } from "../language/log.ts";
import { assignment, constant, type Expression, rootOf } from "../language/tree.ts";
import { arrayOf, BOOL, FLOAT, INT, isInteger, isSameType, TYPES, type Type, UINT } from "../language/types.ts";
import { KEYWORDS } from "../parse/keywords.ts";
import type { Dimension, ExpressionSyntax } from "../parse/syntax.ts";
import { integerOf } from "../preprocess/tokens.ts";
import { markWritten, selectElement, selectField } from "./access.ts";
import { callFunction } from "./calls.ts";
import { construction } from "./constructors.ts";
import type { Context } from "./context.ts";
import { binaryOperation, failOperands, isWhole, unaryOperation } from "./operators.ts";

const FLOAT_LITERAL = /^(?:(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)f?$/i;
const [FALSE, TRUE] = [constant(BOOL, [0]), constant(BOOL, [-1])];

function literal(context: Context, token: Location): Expression {
  const { text } = token;
  if (text === "true" || text === "false") return text === "true" ? TRUE : FALSE;
  if (FLOAT_LITERAL.test(text)) {
    if (/f/i.test(text)) context.needs300(token, "the suffix");
    return constant(FLOAT, [bitsOfFloat(Number.parseFloat(text))]);
  }
  const value = integerOf(token) ?? fail(token, "invalid number");
  const isUnsigned = /u/i.test(text);
  if (isUnsigned) context.needs300(token, "the suffix");
  if (value >= 2 ** 32) fail(token, "integer overflow");
  return constant(isUnsigned ? UINT : INT, [value | 0]);
}

function read(context: Context, name: Location): Expression {
  const meaning = context.lookUp(name.text) ?? fail(name, "undeclared identifier");
  if (!("operands" in meaning)) fail(name, "it is not a variable");
  const root = rootOf(meaning);
  if (root) root.isUsed = true;
  return meaning;
}

export function typeNamed(context: Context, { text }: Location): Type | undefined {
  if (KEYWORDS[context.version].has(text)) return TYPES.get(text);
  const meaning = context.lookUp(text);
  return meaning?.kind === "struct" ? meaning.type : undefined;
}

export function checkSize(at: Location, type: Type): Type {
  return type.size > MAX_TYPE_SIZE ? fail(at, `'${type.name}' has over ${MAX_TYPE_SIZE} components`) : type;
}

/** Empty brackets take the `implied` length. */
export function withDimension(context: Context, type: Type, dimension: Dimension | undefined, implied?: number): Type {
  if (!dimension) return type;
  const { token } = dimension;
  if (type.kind === "array" || type.kind === "void") fail(token, `there are no arrays of '${type.name}'`);
  let length = implied;
  if (dimension.length) {
    const size = checkExpression(context, dimension.length);
    if (size.kind !== "constant" || size.type.kind !== "scalar" || !isInteger(size.type)) {
      fail(token, "the size of an array must be a constant integer");
    }
    [length] = size.words;
  }
  if (length === undefined || length < 1) fail(token, "an array needs a size above 0");
  return checkSize(token, arrayOf(type, length));
}

function call(context: Context, { token, dimension }: ExpressionSyntax, operands: Expression[]): Expression {
  const named = typeNamed(context, token);
  if (!named) return dimension ? fail(token, "it is not a type") : callFunction(context, token, operands);
  if (dimension) context.needs300(token, "the constructor of an array");
  const type = withDimension(context, named, dimension, operands.length);
  return context.operate(token, construction(token, type, operands), operands);
}

function hasEffects({ kind, operands }: Expression): boolean {
  return kind === "call" || kind === "assign" || operands.some(hasEffects);
}

function method(context: Context, name: Location, array: Expression): Expression {
  context.needs300(name, "a method");
  if (name.text !== "length" || array.type.kind !== "array") fail(name, "the only method is length(), of an array");
  const length = constant(INT, [array.type.length]);
  return hasEffects(array) ? { kind: "sequence", type: INT, operands: [array, length] } : length;
}

export function checkAssignable(context: Context, at: Location, target: Type, value: Type): void {
  if (!isSameType(target, value)) fail(at, `cannot convert from '${value.name}' to '${target.name}'`);
  if (!isWhole(context, target)) fail(at, `'${target.name}' cannot be assigned`);
}

function update(
  context: Context,
  at: Location,
  operator: string,
  operands: Expression[],
  isPostfix = false,
): Expression {
  const [target, { type: right }] = operands;
  const { type } = target;
  markWritten(context, at, target);
  const operation = binaryOperation(context, at, operator, type, right);
  if (operation.type !== type) failOperands(at, type, right);
  return { kind: "assign", type, operands, operation, adds: operator === "+" || operator === "-", isPostfix };
}

function unary(context: Context, { kind, token }: ExpressionSyntax, operand: Expression): Expression {
  const { type } = operand;
  if (token.text.length === 1) return context.operate(token, unaryOperation(context, token, type), [operand]);
  const one = isInteger(type) ? constant(type.element ?? type, [1]) : constant(FLOAT, [bitsOfFloat(1)]);
  return update(context, token, token.text[0], [operand, one], kind === "postfix");
}

function conditional(operands: Expression[]): Expression {
  const [condition, consequent, alternate] = operands;
  if (condition.kind === "constant" && consequent.kind === "constant" && alternate.kind === "constant") {
    return condition.words[0] ? consequent : alternate;
  }
  return { kind: "conditional", type: consequent.type, operands };
}

function ternary(at: Location, operands: Expression[]): Expression {
  const [condition, consequent, alternate] = operands.map(({ type }) => type);
  if (condition !== BOOL) fail(at, "boolean expression expected");
  // WebGL takes no struct, array or void here.
  if (consequent !== alternate || !consequent.scalar) failOperands(at, consequent, alternate);
  return conditional(operands);
}

function sequence(context: Context, at: Location, operands: Expression[]): Expression {
  const [left, right] = operands;
  if (context.version === 100 && left.kind === "constant" && right.kind === "constant") return right;
  const isRefused = ({ type }: Expression): boolean => type.hasArray || type.kind === "void";
  if (context.version === 300 && operands.some(isRefused)) failOperands(at, left.type, right.type);
  return { kind: "sequence", type: right.type, operands };
}

function binary(context: Context, token: Location, operands: Expression[]): Expression {
  const { text } = token;
  const [left, right] = operands;
  if (text === ",") return sequence(context, token, operands);
  if (text === "&&" || text === "||") {
    if (left.type !== BOOL || right.type !== BOOL) failOperands(token, left.type, right.type);
    return conditional(text === "&&" ? [left, right, FALSE] : [left, TRUE, right]);
  }
  if (text === "=") {
    markWritten(context, token, left, right.kind !== "constant");
    checkAssignable(context, token, left.type, right.type);
    return assignment(left, right);
  }
  if (text.endsWith("=") && !/^[<>=!]=$/.test(text)) return update(context, token, text.slice(0, -1), operands);
  return context.operate(token, binaryOperation(context, token, text, left.type, right.type), operands);
}

export function checkExpression(context: Context, syntax: ExpressionSyntax): Expression {
  const { kind, token } = syntax;
  if (kind === "name") return read(context, token);
  if (kind === "literal") return literal(context, token);
  context.enter(token);
  const operands: Expression[] = [];
  for (const operand of syntax.operands) operands.push(checkExpression(context, operand));
  const [first, second] = operands;
  // A constructor's brackets hold an expression too, so they count as nesting.
  const called = kind === "call" && call(context, syntax, operands);
  context.leave();
  if (called) return called;
  if (kind === "binary") return binary(context, token, operands);
  if (kind === "field") return selectField(context, token, first);
  if (kind === "index") return selectElement(context, token, first, second);
  if (kind === "conditional") return ternary(token, operands);
  return kind === "method" ? method(context, token, first) : unary(context, syntax, first);
}
