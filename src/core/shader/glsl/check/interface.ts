// The declarations through which a shader meets the pipeline: inputs, outputs, uniforms and uniform blocks.
import { LIMITS } from "../language/limits.ts";
import { fail, type Location } from "../language/log.ts";
import { reference, type Variable } from "../language/tree.ts";
import { baseOf, countOf, isInteger, structOf, type Type } from "../language/types.ts";
import type { BlockSyntax, Qualifiers, Requalification } from "../parse/syntax.ts";
import { integerOf } from "../preprocess/tokens.ts";
import type { Context } from "./context.ts";
import { checkSize, withDimension } from "./expressions.ts";
import { allowOnly, fieldsOf, rowMajorOf } from "./specifiers.ts";

/** What a storage qualifier makes of a global variable. It also refuses other qualifiers that do not go with it. */
export function storageOf(
  { stage, version, isGlobal }: Context,
  qualifiers: Qualifiers,
  token: Location,
): "in" | "out" | "uniform" {
  const { text } = token;
  if (!isGlobal) fail(token, "it is allowed only at global scope");
  if (text === "uniform") {
    allowOnly(qualifiers, "storage", "precision");
    return text;
  }
  const isKnown =
    version === 300 ? text !== "inout" : text === "varying" || (text === "attribute" && stage === "vertex");
  if (!isKnown) fail(token, `a ${stage} shader of this version has no such variables`);
  const storage = text === "out" || (text === "varying" && stage === "vertex") ? "out" : "in";
  const isVarying = (storage === "out") === (stage === "vertex");
  if (isVarying) allowOnly(qualifiers, "storage", "precision", "invariant", "interpolation", "centroid");
  else allowOnly(qualifiers, "storage", "precision", "invariant", "layout");
  return storage;
}

function locationOf({ layoutIds }: Qualifiers): number | undefined {
  let location: number | undefined;
  for (const [id, value] of layoutIds) {
    if (id.text !== "location" || !value) fail(id, "the layout is not allowed here");
    location = integerOf(value) ?? fail(value, "a location must be an integer");
  }
  return location;
}

function checkVarying({ version }: Context, name: Location, { type, interpolation }: Variable): void {
  const parts =
    version === 300 && type.kind === "struct" ? [...type.fields.values()].map((field) => field.type) : [baseOf(type)];
  for (const part of parts) {
    const isAllowed = part.scalar === "float" || (version === 300 && isInteger(part));
    if (!isAllowed) fail(name, `a varying cannot be '${type.name}'`);
    if (isInteger(part) && interpolation !== "flat") fail(name, "an integer varying must be flat");
  }
}

function checkAttribute({ version }: Context, name: Location, { type }: Variable): void {
  if (type.scalar !== "float" && !(version === 300 && isInteger(type))) {
    fail(name, `an attribute cannot be '${type.name}'`);
  }
}

function checkOutput(context: Context, name: Location, output: Variable): void {
  const { scalar, kind } = baseOf(output.type);
  if (!scalar || scalar === "bool" || kind === "matrix") {
    fail(name, `a fragment output cannot be '${output.type.name}'`);
  }
  const start = output.location ?? 0;
  const end = start + countOf(output.type);
  if (end > LIMITS.drawBuffers) fail(name, `there are only ${LIMITS.drawBuffers} draw buffers`);
  for (const other of context.interface.values()) {
    if (other === output || other.storage !== "out" || other.name === "gl_FragDepth") continue;
    if (other.location === undefined || output.location === undefined) {
      fail(name, "each of several outputs needs a location");
    }
    if (start < other.location + countOf(other.type) && other.location < end) {
      fail(name, `its location is that of '${other.name}'`);
    }
  }
}

function makeInvariant({ stage, version }: Context, at: Location, variable: Variable | undefined): void {
  const isOldInput = version === 100 && stage === "fragment" && variable?.storage === "in";
  if (!variable || !(variable.storage === "out" || isOldInput) || variable.name === "gl_FrontFacing") {
    fail(at, "it cannot be invariant");
  }
  variable.isInvariant = true;
}

export function interfaceVariable(
  context: Context,
  qualifiers: Qualifiers,
  name: Location,
  type: Type,
  storage: Variable["storage"],
): Variable {
  const variable = context.variable(name.text, type, storage, {
    precision: context.precisionOf(name, type, qualifiers.precision),
    interpolation: qualifiers.interpolation?.text === "flat" ? "flat" : qualifiers.centroid ? "centroid" : "smooth",
    location: locationOf(qualifiers),
  });
  if (qualifiers.invariant) makeInvariant(context, name, variable);
  context.charge(name, type.size);
  if (storage === "uniform") return variable;
  if ((storage === "out") === (context.stage === "vertex")) checkVarying(context, name, variable);
  else (storage === "in" ? checkAttribute : checkOutput)(context, name, variable);
  return variable;
}

function checkUniformLayout(context: Context, at: Location, qualifiers: Qualifiers): boolean {
  context.needs300(at, "a uniform block");
  allowOnly(qualifiers, "layout", "storage");
  if (qualifiers.storage?.text !== "uniform") fail(at, "only uniforms come in blocks");
  return rowMajorOf(qualifiers, context.isRowMajor);
}

export function checkBlock(context: Context, { token, qualifiers, members, instance }: BlockSyntax): void {
  const fields = fieldsOf(context, members, checkUniformLayout(context, token, qualifiers));
  if (fields.some(({ type }) => type.isOpaque)) fail(token, "a uniform block cannot have samplers");
  context.declare(token, { kind: "block" });
  const type = checkSize(token, structOf("block", token.text, fields));
  context.charge(token, type.size);
  const block = reference(
    context.variable(instance?.token.text ?? "", withDimension(context, type, instance?.dimension), "block"),
  );
  if (instance) {
    context.declare(instance.token, block);
    return;
  }
  for (const field of type.fields.values()) {
    context.declare(
      { ...token, text: field.name },
      { kind: "member", type: field.type, operands: [block], offset: field.offset },
    );
  }
}

export function checkRequalification(context: Context, { token, qualifiers, names }: Requalification): void {
  if (names.length === 0) {
    if (!qualifiers.layout) fail(token, "syntax error: expected a type");
    context.isRowMajor = checkUniformLayout(context, token, qualifiers);
    return;
  }
  allowOnly(qualifiers, "invariant");
  for (const name of names) {
    const variable = context.interface.get(name.text);
    makeInvariant(context, name, variable);
    if (variable?.isUsed) fail(name, "it must be declared invariant before it is used");
  }
}
