// Calls of the shader's own functions and of built-in ones.
import { each } from "../builtins/formulas.ts";
import { findBuiltIn, signatureOf } from "../builtins/overloads.ts";
import { findTextureFunction } from "../builtins/textures.ts";
import { LIMITS } from "../language/limits.ts";
import { fail, type Location } from "../language/log.ts";
import { assignment, type Expression, type Operation, reference, type UserFunction } from "../language/tree.ts";
import { isSameType, TYPES, type Type } from "../language/types.ts";
import { markWritten } from "./access.ts";
import type { Context } from "./context.ts";

function callOf(context: Context, name: Location, callee: UserFunction, operands: Expression[]): Expression {
  for (const [index, { direction }] of callee.parameters.entries()) {
    if (direction !== "in") markWritten(context, name, operands[index]);
  }
  return { kind: "call", type: callee.returns, operands, callee };
}

/** `modf` is the one built-in function with an out parameter, so it becomes a function like the shader's own. */
function modf(context: Context, name: Location, fraction: Operation): UserFunction {
  const { type } = fraction;
  const [x, whole] = [false, true].map((isWritten) => context.variable("", type, "local", { isWritten }));
  const apply = (operation: Operation): Expression => context.operate(name, operation, [reference(x)]);
  return {
    name,
    returns: type,
    parameters: [
      { variable: x, direction: "in" },
      { variable: whole, direction: "out" },
    ],
    body: [
      { kind: "expression", value: assignment(reference(whole), apply({ ...fraction, formula: each("trunc") })) },
      { kind: "return", value: apply(fraction) },
    ],
    callees: new Set(),
  };
}

function checkOffset(name: Location, offset: Expression): void {
  const { minTexelOffset: low, maxTexelOffset: high } = LIMITS;
  if (offset.kind !== "constant" || offset.words.some((word) => word < low || word > high)) {
    fail(name, `a texel offset must be a constant from ${low} to ${high}`);
  }
}

export function callFunction(context: Context, name: Location, operands: Expression[]): Expression {
  const meaning = context.lookUp(name.text);
  if (meaning && meaning.kind !== "functions") fail(name, "it is not a function");
  const signature = signatureOf(operands);
  const callee = meaning?.overloads.get(signature);
  if (callee?.parameters.every(({ variable }, index) => isSameType(variable.type, operands[index].type))) {
    context.function?.callees.add(callee);
    context.functions.set(callee, context.functions.get(callee) ?? name);
    return callOf(context, name, callee, operands);
  }
  const intrinsic = context.intrinsics[`${name.text}(${signature})`];
  if (intrinsic) {
    // It may read or write memory, so it is never folded.
    const [type, formula] = [TYPES.get(intrinsic[0]) as Type, intrinsic[1]];
    return { kind: "operation", type, operands, operation: { type, formula, cost: 1 } };
  }
  const operation = findBuiltIn(context, name.text, signature);
  if (operation && name.text === "modf") return callOf(context, name, modf(context, name, operation), operands);
  if (operation) return context.operate(name, operation, operands);
  const types = operands.map(({ type }) => type);
  const lookup = findTextureFunction(context, name.text, types);
  if (!lookup) fail(name, `no matching overloaded function found for (${signature.slice(0, 200)})`);
  const { type, formula, needsQuad, offsetAt } = lookup;
  if (offsetAt >= 0) checkOffset(name, operands[offsetAt]);
  return { kind: "texture", type, operands, formula, needsQuad };
}
