// Fields, swizzles and indices, and the rules for what may be written.
import { fail, type Location } from "../language/log.ts";
import { constant, type Expression, isAccess, rootOf } from "../language/tree.ts";
import { isInteger, type Scalar, type Type, vectorOf } from "../language/types.ts";
import type { Context } from "./context.ts";

const SWIZZLE = /^(?:[xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4})$/;

function member(context: Context, at: Location, base: Expression, type: Type, offset: number): Expression {
  if (base.kind !== "constant") return { kind: "member", type, operands: [base], offset };
  context.charge(at, type.size);
  return constant(type, base.words.slice(offset, offset + type.size));
}

function swizzle(base: Expression, components: number[]): Expression {
  const type = vectorOf(base.type.scalar as Scalar, components.length);
  if (base.kind !== "constant") return { kind: "swizzle", type, operands: [base], components };
  const words = components.map((component) => base.words[component]);
  return constant(type, words);
}

export function selectField(context: Context, name: Location, base: Expression): Expression {
  const { type } = base;
  if (type.kind !== "vector") {
    const field = type.fields.get(name.text) ?? fail(name, `'${type.name}' has no such field`);
    return member(context, name, base, field.type, field.offset);
  }
  const components = [...name.text.slice(0, 4)].map((letter) => "xyzwrgbastpq".indexOf(letter) % 4);
  if (!SWIZZLE.test(name.text) || Math.max(...components) >= type.rows) fail(name, `illegal swizzle of '${type.name}'`);
  return swizzle(base, components);
}

/** Appendix A of GLSL ES 1.00 calls this a constant-index-expression. */
function followsLoops(context: Context, expression: Expression): boolean {
  if (expression.kind === "variable") return context.loopIndices.has(expression.variable);
  if (expression.kind === "call" || expression.kind === "texture" || expression.kind === "assign") return false;
  return expression.operands.every((operand) => followsLoops(context, operand));
}

function checkDynamicIndex(context: Context, at: Location, base: Expression, index: Expression): void {
  const root = rootOf(base);
  const { kind, element } = base.type;
  if (context.version === 100) {
    const isFree = context.stage === "vertex" && root?.storage === "uniform" && !element?.sampler;
    if (!isFree && !followsLoops(context, index)) fail(at, "an index may have only constants and loop indices");
  } else if (element?.sampler || element?.kind === "block") {
    fail(at, "the index of an array of samplers or blocks must be constant");
  } else if (kind === "array" && root?.storage === "out" && context.stage === "fragment") {
    fail(at, "the index of an array of fragment outputs must be constant");
  }
  if (root && kind === "array") root.isIndexed = true;
}

export function selectElement(context: Context, at: Location, base: Expression, index: Expression): Expression {
  const { element, length, kind, name } = base.type;
  if (!element) fail(at, `'${name}' is not an array, a matrix or a vector`);
  if (index.type.kind !== "scalar" || !isInteger(index.type)) fail(at, "an index must be an integer");
  const isFragData = base.kind === "variable" && base.variable.name === "gl_FragData";
  if (isFragData && !context.extensions.has("GL_EXT_draw_buffers") && (index.kind !== "constant" || index.words[0])) {
    fail(at, "without GL_EXT_draw_buffers, the index of gl_FragData must be a constant 0");
  }
  if (index.kind !== "constant") {
    checkDynamicIndex(context, at, base, index);
    return { kind: "index", type: element, operands: [base, index] };
  }
  const [position] = index.words;
  if (position >>> 0 >= length) fail(at, `index ${position} is out of the range of '${name}'`);
  return kind === "vector" ? swizzle(base, [position]) : member(context, at, base, element, position * element.size);
}

export function markWritten(context: Context, at: Location, target: Expression, isComputed = true): void {
  for (let part = target; isAccess(part); part = part.operands[0]) {
    isComputed ||= part.kind === "index";
    if (part.kind === "swizzle" && new Set(part.components).size < part.components.length) {
      fail(at, "l-value required: the swizzle repeats a component");
    }
  }
  const root = rootOf(target) ?? fail(at, "l-value required");
  if (root.isReadOnly) fail(at, `l-value required: '${root.name}' is read-only`);
  if (context.loopIndices.has(root)) fail(at, `the loop index '${root.name}' cannot be assigned within its loop`);
  root.isWritten = true;
  root.isComputed ||= isComputed;
}
