// Statements within functions.
import { fail, type Location } from "../language/log.ts";
import {
  assignment,
  type Clause,
  type Expression,
  type Jump,
  reference,
  type Statement,
  type UserFunction,
  type Variable,
} from "../language/tree.ts";
import { BOOL, FLOAT, INT, isInteger, isSameType, VOID } from "../language/types.ts";
import type { Declaration, ExpressionSyntax, LoopSyntax, StatementSyntax, SwitchSyntax } from "../parse/syntax.ts";
import type { Context } from "./context.ts";
import { checkDeclaration, checkPrecision } from "./declarations.ts";
import { checkExpression } from "./expressions.ts";

function checkBoolean(at: Location, value: Expression): Expression {
  return value.type === BOOL ? value : fail(at, "boolean expression expected");
}

/** Moves a declaration into `ahead`, and gives the assignment of its initializer in its place. */
function hoist(statement: Statement, ahead: Statement[]): Statement[] {
  if (statement.kind !== "declare") return [statement];
  const { variable, value } = statement;
  variable.isWritten = true;
  ahead.push({ kind: "declare", variable, value: undefined });
  return value ? [{ kind: "expression", value: assignment(reference(variable), value) }] : [];
}

function checkTest(context: Context, syntax: ExpressionSyntax | Declaration, output: Statement[]): Expression {
  if (syntax.kind !== "declaration") return checkBoolean(syntax.token, checkExpression(context, syntax));
  const [initialization] = checkDeclaration(context, syntax).flatMap((statement) => hoist(statement, output));
  const meaning =
    initialization?.kind === "expression" ? initialization.value : context.lookUp(syntax.declarators[0].token.text);
  return checkBoolean(syntax.token, meaning as Expression);
}

/** WebGL holds GLSL ES 1.00 to its Appendix A: one index runs from a constant to a constant, by a constant. */
function loopIndexOf(syntax: LoopSyntax, start: Statement[], test?: Expression, step?: Expression): Variable {
  const { token } = syntax;
  if (token.text !== "for") fail(token, "this kind of loop needs GLSL ES 3.00");
  const [first] = start;
  const isSingle = syntax.start?.kind === "declaration" && syntax.start.declarators.length === 1;
  if (
    !isSingle ||
    first?.kind !== "declare" ||
    first.value?.kind !== "constant" ||
    ![INT, FLOAT].includes(first.variable.type)
  ) {
    fail(token, "the loop must declare one int or float index, with a constant value");
  }
  const isOfIndex = ({ operands: [left, right] }: Expression): boolean =>
    left.kind === "variable" && left.variable === first.variable && right.kind === "constant";
  const isComparison = syntax.test?.kind === "binary" && /^([<>]=?|[=!]=)$/.test(syntax.test.token.text);
  if (test?.kind !== "operation" || !isComparison || !isOfIndex(test)) {
    fail(token, "the loop must compare its index with a constant");
  }
  if (step?.kind !== "assign" || !step.adds || !isOfIndex(step)) {
    fail(token, "the loop must add a constant to its index");
  }
  return first.variable;
}

function checkLoop(context: Context, syntax: LoopSyntax, output: Statement[]): void {
  const testsFirst = syntax.token.text !== "do";
  const start: Statement[] = [];
  if (syntax.start) checkStatement(context, syntax.start, start);
  for (const statement of start) output.push(statement);
  const test = syntax.test && checkTest(context, syntax.test, output);
  const step = syntax.step && checkExpression(context, syntax.step);
  const index = context.version === 100 && loopIndexOf(syntax, start, test, step);
  const firstVariable = context.variableCount;
  if (index) context.loopIndices.add(index);
  context.loopDepth++;
  // The body shares the scope of the loop's head.
  const body = checkStatements(context, syntax.body.kind === "compound" ? syntax.body.body : [syntax.body]);
  context.loopDepth--;
  if (index) context.loopIndices.delete(index);
  output.push({ kind: "loop", test, step, body, testsFirst, firstVariable });
}

function labelOf(
  context: Context,
  at: Location,
  syntax: ExpressionSyntax | undefined,
  selector: Expression,
): number | "default" {
  if (!syntax) return "default";
  const label = checkExpression(context, syntax);
  if (label.kind !== "constant" || label.type !== selector.type) {
    fail(at, `the label must be a constant '${selector.type.name}'`);
  }
  return label.words[0];
}

function checkSwitch(context: Context, syntax: SwitchSyntax, output: Statement[]): void {
  const value = checkExpression(context, syntax.value);
  if (value.type.kind !== "scalar" || !isInteger(value.type)) fail(syntax.token, "a switch needs an integer");
  const clauses: Clause[] = [];
  const seen = new Set<number | "default">();
  let followsLabel = false;
  context.switchDepth++;
  for (const statement of syntax.body) {
    if (statement.kind === "label") {
      const label = labelOf(context, statement.token, statement.value, value);
      if (seen.has(label)) fail(statement.token, "duplicate label");
      seen.add(label);
      if (!followsLabel) clauses.push({ labels: [], body: [] });
      clauses.at(-1)?.labels.push(label);
    } else {
      checkStatements(
        context,
        [statement],
        clauses.at(-1)?.body ?? fail(statement.token, "a switch must start with a label"),
      );
    }
    followsLabel = statement.kind === "label";
  }
  context.switchDepth--;
  if (followsLabel) fail(syntax.token, "the last label of a switch needs a statement");
  // A later clause can name what an earlier one declares, without running it.
  for (const clause of clauses.slice(0, -1)) clause.body = clause.body.flatMap((statement) => hoist(statement, output));
  output.push({ kind: "switch", value, clauses });
}

function checkJump(context: Context, token: Location, syntax: ExpressionSyntax | undefined): Statement {
  const kind = token.text as Jump;
  const value = syntax && checkExpression(context, syntax);
  if (kind === "discard" && context.stage === "vertex") fail(token, "only a fragment shader can discard");
  if (kind === "continue" && context.loopDepth === 0) fail(token, "it is allowed only in a loop");
  if (kind === "break" && context.loopDepth + context.switchDepth === 0) {
    fail(token, "it is allowed only in a loop or a switch");
  }
  if (kind === "return") {
    const { returns } = context.function as UserFunction;
    if (value && returns === VOID) fail(token, "a void function cannot return a value");
    if (!isSameType(value?.type ?? VOID, returns)) fail(token, `the function must return '${returns.name}'`);
    context.hasReturn = true;
  }
  return { kind, value };
}

function checkStatement(context: Context, syntax: StatementSyntax, output: Statement[]): void {
  switch (syntax.kind) {
    case "expression":
      if (syntax.value) output.push({ kind: "expression", value: checkExpression(context, syntax.value) });
      break;
    case "declaration":
      for (const statement of checkDeclaration(context, syntax)) output.push(statement);
      break;
    case "precision":
      checkPrecision(context, syntax);
      break;
    case "compound":
      context.scoped(() => checkStatements(context, syntax.body, output));
      break;
    case "if": {
      const value = checkBoolean(syntax.token, checkExpression(context, syntax.value));
      const [consequent, alternate = []] = syntax.arms.map((arm) =>
        context.scoped(() => checkStatements(context, [arm])),
      );
      output.push({ kind: "if", value, consequent, alternate });
      break;
    }
    case "loop":
      context.scoped(() => checkLoop(context, syntax, output));
      break;
    case "switch":
      context.scoped(() => checkSwitch(context, syntax, output));
      break;
    case "jump":
      output.push(checkJump(context, syntax.token, syntax.value));
      break;
    default:
      fail(
        syntax.token,
        syntax.kind === "label" ? "a label must stand directly in a switch" : "it is allowed only at global scope",
      );
  }
}

export function checkStatements(
  context: Context,
  list: readonly StatementSyntax[],
  output: Statement[] = [],
): Statement[] {
  for (const syntax of list) {
    context.attempt(syntax, () => {
      context.enter(syntax.token);
      checkStatement(context, syntax, output);
      context.leave();
    });
  }
  return output;
}
