// The third pass: from the syntax tree to a checked shader.
import { builtInConstants, builtInVariables, DEPTH_RANGE } from "../builtins/variables.ts";
import { fail } from "../language/log.ts";
import type { CompileOptions } from "../language/program.ts";
import { type CheckedShader, constant, type Dialect, reference, type Statement } from "../language/tree.ts";
import { INT } from "../language/types.ts";
import type { Declarative } from "../parse/syntax.ts";
import { Context } from "./context.ts";
import { checkDeclaration, checkPrecision } from "./declarations.ts";
import { checkCalls, checkFunction } from "./functions.ts";
import { checkBlock, checkRequalification } from "./interface.ts";

function declareBuiltIns(context: Context, options: CompileOptions): void {
  const { names } = context.scope;
  names.set(DEPTH_RANGE.name, { kind: "struct", type: DEPTH_RANGE });
  for (const [name, value] of Object.entries(builtInConstants(context, options))) {
    names.set(name, constant(INT, [value]));
  }
  for (const [name, type, storage] of builtInVariables(context, options)) {
    names.set(name, reference(context.variable(name, type, storage)));
  }
}

export function check(
  declarations: readonly Declarative[],
  dialect: Dialect & { isAllInvariant: boolean },
  options: CompileOptions,
): CheckedShader {
  const context = new Context(dialect, options.intrinsics);
  declareBuiltIns(context, options);
  const globals: Statement[][] = [];
  for (const syntax of declarations) {
    context.attempt(syntax, () => {
      if (syntax.kind === "declaration") globals.push(checkDeclaration(context, syntax));
      else if (syntax.kind === "function") checkFunction(context, syntax);
      else if (syntax.kind === "precision") checkPrecision(context, syntax);
      else if (syntax.kind === "block") checkBlock(context, syntax);
      else checkRequalification(context, syntax);
    });
  }
  context.errors.throwAny();
  checkCalls(context);
  const main = [...context.functions.keys()].find(({ name }) => name.text === "main");
  if (!main?.body) fail({ line: declarations.at(-1)?.token.line ?? 1, text: "" }, "main() is missing");
  if (["gl_FragColor", "gl_FragData"].every((name) => context.interface.get(name)?.isUsed)) {
    fail(main.name, "a shader cannot use both gl_FragColor and gl_FragData");
  }
  const outputs = [...context.interface.values()].filter(({ storage }) => storage === "out");
  for (const output of outputs) output.isInvariant ||= dialect.isAllInvariant;
  const declared = outputs.map((variable): Statement => ({ kind: "declare", variable, value: undefined }));
  const prologue = declared.concat(globals.flat()).filter((each) => each.kind === "declare" && each.variable.isUsed);
  const { stage, version, extensions } = dialect;
  return { stage, version, extensions, interface: context.interface, prologue, main };
}
