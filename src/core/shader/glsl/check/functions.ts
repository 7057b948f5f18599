// Prototypes and definitions of functions, and the graph of their calls.
import { findBuiltIn, isBuiltInFunction, signatureOf } from "../builtins/overloads.ts";
import { findTextureFunction, textureName } from "../builtins/textures.ts";
import { fail, type Location } from "../language/log.ts";
import { type Parameter, reference, type UserFunction } from "../language/tree.ts";
import { isSameType, type Type, VOID } from "../language/types.ts";
import type { Declaration, FunctionSyntax } from "../parse/syntax.ts";
import type { Context } from "./context.ts";
import { withDimension } from "./expressions.ts";
import { allowOnly, checkNotVoid, checkType } from "./specifiers.ts";
import { checkStatements } from "./statements.ts";

function checkParameter(
  context: Context,
  { token, qualifiers, type: syntax, declarators: [declarator] }: Declaration,
): Parameter {
  allowOnly(qualifiers, "const", "storage", "precision");
  const direction = qualifiers.storage?.text ?? "in";
  if (direction !== "in" && direction !== "out" && direction !== "inout") {
    fail(token, `a parameter cannot be '${direction}'`);
  }
  if (syntax.members) fail(token, "a parameter cannot define a struct");
  const type = withDimension(context, checkType(context, syntax), declarator.dimension);
  checkNotVoid(token, type);
  context.checkName(declarator.token);
  if (direction !== "in" && (qualifiers.const || type.isOpaque)) {
    fail(token, `a const or a sampler cannot be '${direction}'`);
  }
  context.precisionOf(token, type, qualifiers.precision);
  return {
    variable: context.variable(declarator.token.text, type, "local", {
      isReadOnly: !!qualifiers.const,
      isComputed: true,
    }),
    direction,
  };
}

/** GLSL ES 1.00 lets a shader overload a built-in function, and 3.00 does not. */
function checkNotBuiltIn(context: Context, name: Location, types: Type[], signature: string): void {
  const { text } = name;
  const isTaken =
    context.version === 300
      ? isBuiltInFunction(context, text) || textureName(context, text)
      : findBuiltIn(context, text, signature) || findTextureFunction(context, text, types);
  if (isTaken) fail(name, "a built-in function cannot be redefined");
}

function declareFunction(
  context: Context,
  { token, body }: FunctionSyntax,
  returns: Type,
  parameters: Parameter[],
): UserFunction {
  const variables = parameters.map(({ variable }) => variable);
  const [types, signature] = [variables.map(({ type }) => type), signatureOf(variables)];
  checkNotBuiltIn(context, token, types, signature);
  let meaning = context.lookUp(token.text);
  if (meaning?.kind !== "functions") {
    meaning = { kind: "functions", overloads: new Map() };
    context.declare(token, meaning);
  }
  const earlier = meaning.overloads.get(signature);
  if (!earlier) {
    const declared: UserFunction = { name: token, returns, parameters, body: undefined, callees: new Set() };
    meaning.overloads.set(signature, declared);
    context.functions.set(declared, undefined);
    return declared;
  }
  if (!isSameType(earlier.returns, returns)) fail(token, "an earlier declaration has another return type");
  const isAlike = ({ direction, variable }: Parameter, index: number): boolean =>
    direction === parameters[index].direction && variable.isReadOnly === variables[index].isReadOnly;
  if (!earlier.parameters.every(isAlike)) fail(token, "an earlier declaration has other qualifiers on its parameters");
  if (body && earlier.body) fail(token, "the function already has a body");
  if (!body && !earlier.body) context.needs300(token, "a second prototype");
  return earlier;
}

export function checkFunction(context: Context, syntax: FunctionSyntax): void {
  const { token, qualifiers, body } = syntax;
  allowOnly(qualifiers, "precision");
  const returns = checkType(context, syntax.type);
  context.precisionOf(token, returns, qualifiers.precision);
  if (returns.hasArray) context.needs300(token, "returning an array");
  if (returns.isOpaque) fail(token, "a function cannot return a sampler");
  const parameters = syntax.parameters.map((parameter) => checkParameter(context, parameter));
  if (token.text === "main" && (returns !== VOID || parameters.length > 0)) fail(token, "it must be 'void main()'");
  const declared = declareFunction(context, syntax, returns, parameters);
  if (!body) return;
  [context.function, context.hasReturn, declared.parameters] = [declared, false, parameters];
  const errorsBefore = context.errors.count;
  declared.body = context.scoped(() => {
    for (const [index, { variable }] of parameters.entries()) {
      if (variable.name) context.declare(syntax.parameters[index].declarators[0].token, reference(variable));
    }
    return checkStatements(context, body);
  });
  const isChecked = context.errors.count === errorsBefore;
  if (returns !== VOID && isChecked && !context.hasReturn) fail(token, "the function does not return a value");
  context.function = undefined;
}

/** Takes away functions that nothing calls, again and again. Any that are left lie on a cycle, or below one. */
export function checkCalls({ functions }: Context): void {
  const callers = new Map<UserFunction, number>();
  for (const [caller, firstCall] of functions) {
    if (firstCall && !caller.body) fail(firstCall, "the function is called but never defined");
    for (const callee of caller.callees) callers.set(callee, (callers.get(callee) ?? 0) + 1);
  }
  const uncalled = [...functions.keys()].filter((candidate) => !callers.has(candidate));
  for (const { callees } of uncalled) {
    for (const callee of callees) {
      const count = (callers.get(callee) as number) - 1;
      callers.set(callee, count);
      if (count === 0) uncalled.push(callee);
    }
  }
  const last = [...functions.keys()].findLast((candidate) => callers.get(candidate));
  if (last) fail(last.name, "recursion is not allowed");
}
