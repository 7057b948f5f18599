// The integer expressions of #if and #line.
import { MAX_NESTING } from "../language/limits.ts";
import { fail } from "../language/log.ts";
import { type Cursor, integerOf, PRECEDENCE } from "./tokens.ts";

const BINARY: Record<string, (a: number, b: number) => number | boolean> = {
  "||": (a, b) => a !== 0 || b !== 0,
  "&&": (a, b) => a !== 0 && b !== 0,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": Math.imul,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

function operand(cursor: Cursor, isLive: boolean, depth: number): number {
  const token = cursor.next();
  if (depth > MAX_NESTING) fail(token, `the expression is nested over ${MAX_NESTING} deep`);
  switch (token.text) {
    case "+":
      return operand(cursor, isLive, depth + 1);
    case "-":
      return -operand(cursor, isLive, depth + 1) | 0;
    case "~":
      return ~operand(cursor, isLive, depth + 1);
    case "!":
      return Number(!operand(cursor, isLive, depth + 1));
    case "(": {
      const value = evaluate(cursor, isLive, depth + 1);
      cursor.expect(")");
      return value;
    }
  }
  if (token.kind === "name" || token.kind === "final") {
    return isLive ? fail(token, "undefined macro in an expression") : 0;
  }
  const value = integerOf(token) ?? fail(token, "syntax error: expected an integer");
  return value < 2 ** 32 ? value | 0 : fail(token, "integer overflow");
}

/** An operand that `&&` or `||` skips is not live: it may name an undefined macro, or divide by zero. */
export function evaluate(cursor: Cursor, isLive = true, depth = 0, weakest = 1): number {
  let left = operand(cursor, isLive, depth);
  for (;;) {
    const token = cursor.peek();
    const { text } = token;
    const precedence = PRECEDENCE.get(text) ?? 0;
    if (precedence < weakest || text === "^^") return left;
    cursor.next();
    const isSkipped = text === (left ? "||" : "&&");
    const right = evaluate(cursor, isLive && !isSkipped, depth + 1, precedence + 1);
    if (isLive && right === 0 && (text === "/" || text === "%")) fail(token, "division by zero");
    if (isLive && right >>> 0 > 31 && (text === "<<" || text === ">>")) fail(token, "the shift is out of range");
    left = Number(BINARY[text](left, right)) | 0;
  }
}
