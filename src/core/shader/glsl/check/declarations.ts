// Declarations of variables, constants, structs and default precisions.
import { fail, type Location } from "../language/log.ts";
import { type Expression, reference, type Statement } from "../language/tree.ts";
import { FLOAT, INT, type Type } from "../language/types.ts";
import type { Declaration, Declarator, PrecisionSyntax, Qualifiers } from "../parse/syntax.ts";
import type { Context } from "./context.ts";
import { checkAssignable, checkExpression, withDimension } from "./expressions.ts";
import { interfaceVariable, storageOf } from "./interface.ts";
import { allowOnly, checkBaseType, checkNotVoid, checkType } from "./specifiers.ts";

export function checkPrecision(context: Context, { token, type: syntax }: PrecisionSyntax): void {
  const type = checkType(context, syntax);
  if (type !== FLOAT && type !== INT && !type.sampler) fail(syntax.token, "the type has no default precision");
  context.setPrecision(type, token.text);
}

/** GLSL ES 1.00 wants a constant, but so many shaders use uniforms and other globals that browsers allow those. */
function isKnownAtStart(value: Expression): boolean {
  if (value.kind === "variable") return value.variable.storage === "uniform" || value.variable.storage === "global";
  return (
    value.kind !== "call" && value.kind !== "texture" && value.kind !== "assign" && value.operands.every(isKnownAtStart)
  );
}

function declareOrdinary(
  context: Context,
  qualifiers: Qualifiers,
  name: Location,
  type: Type,
  value: Expression | undefined,
): Statement[] {
  if (type.isOpaque) fail(name, "a sampler must be a uniform or a parameter");
  context.precisionOf(name, type, qualifiers.precision);
  if (value) checkAssignable(context, name, type, value.type);
  if (qualifiers.const) {
    context.declare(name, value?.kind === "constant" ? value : fail(name, "a const needs a constant initializer"));
    return [];
  }
  const isComputed = value !== undefined && value.kind !== "constant";
  if (context.isGlobal && isComputed && !(context.version === 100 && isKnownAtStart(value))) {
    fail(name, "the initializer of a global variable must be constant");
  }
  const variable = context.variable(name.text, type, context.isGlobal ? "global" : "local", { isComputed });
  context.declare(name, reference(variable));
  return [{ kind: "declare", variable, value }];
}

export function checkDeclaration(
  context: Context,
  { token, qualifiers, type: syntax, declarators }: Declaration,
): Statement[] {
  const storage = qualifiers.storage && storageOf(context, qualifiers, qualifiers.storage);
  if (!storage) allowOnly(qualifiers, "const", "precision");
  const base = checkBaseType(context, syntax);
  if (declarators.length === 0) {
    if (qualifiers.layout) fail(token, "a layout needs a variable");
    context.precisionOf(token, withDimension(context, base, syntax.dimension), qualifiers.precision);
  }
  // The brackets after a type are read once, before any name of the declaration can hide one in them.
  const sized = syntax.dimension?.length && withDimension(context, base, syntax.dimension);
  return declarators.flatMap(({ token: name, dimension, value: initializer }: Declarator) => {
    checkNotVoid(name, base);
    const value = initializer && checkExpression(context, initializer);
    const implied = value?.type.kind === "array" ? value.type.length : undefined;
    const type = withDimension(
      context,
      sized ?? withDimension(context, base, syntax.dimension, implied),
      dimension,
      implied,
    );
    if (!storage) return declareOrdinary(context, qualifiers, name, type, value);
    if (value) fail(name, `a variable that is '${qualifiers.storage?.text}' cannot be initialized`);
    if (context.scope.names.has(name.text)) fail(name, "redefinition");
    context.declare(name, reference(interfaceVariable(context, qualifiers, name, type, storage)));
    return [];
  });
}
