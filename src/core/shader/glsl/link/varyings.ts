// Matches the vertex shader's outputs with the fragment shader's inputs, and with what transform feedback captures.
import type { Varying } from "../../ir/environment.ts";
import { isBuiltIn } from "../builtins/variables.ts";
import { LIMITS } from "../language/limits.ts";
import { failLink } from "../language/log.ts";
import type { ActiveVariable, LinkOptions } from "../language/program.ts";
import type { Variable } from "../language/tree.ts";
import { baseOf } from "../language/types.ts";
import type { Slice } from "../lower/stages.ts";
import type { Shader } from "../lower/usage.ts";
import { declared, describe, fitsVectors, isAlike } from "./variables.ts";

export interface Varyings {
  readonly scalars: Varying[];
  readonly outputs: Variable[];
  /** The first scalar of each input. */
  readonly positions: Map<Variable, number>;
}

function checkMatch(version: number, output: Variable, input: Variable): void {
  const differs = (what: string): never =>
    failLink(`The ${what} of the varying '${input.name}' differs between the shaders`);
  if (!isAlike(output.type, input.type, false)) differs("type");
  if ((output.interpolation === "flat") !== (input.interpolation === "flat")) differs("interpolation");
  if (version === 100 && output.isInvariant !== input.isInvariant) differs("invariance");
}

export function linkVaryings(vertex: Shader, fragment: Shader, captured: readonly Slice[]): Varyings {
  for (const [input, output] of Object.entries({ gl_FragCoord: "gl_Position", gl_PointCoord: "gl_PointSize" })) {
    if (fragment.interface.get(input)?.isInvariant && !vertex.interface.get(output)?.isInvariant) {
      failLink(`${input} can be invariant only if ${output} is`);
    }
  }
  const pairs: [output: Variable, input: Variable][] = [];
  for (const input of declared(fragment, "in")) {
    const output = vertex.interface.get(input.name);
    if (output?.storage === "out") checkMatch(vertex.version, output, input);
    else if (input.isUsed) failLink(`The vertex shader does not declare the varying '${input.name}'`);
    if (output && fragment.whole.names.has(input)) pairs.push([output, input]);
  }
  const outputs = pairs.map(([output]) => output);
  const packed = new Set([
    ...outputs,
    ...captured.map(({ variable }) => variable).filter((variable) => !isBuiltIn(variable)),
  ]);
  const types = [...packed].map(({ type }) => type);
  const size = types.reduce((sum, type) => sum + type.size, 0);
  if (size > 4 * LIMITS.varyingVectors || !fitsVectors(types, LIMITS.varyingVectors)) {
    failLink(`The varyings do not fit ${LIMITS.varyingVectors} vectors`);
  }
  const varyings: Varyings = { scalars: [], outputs, positions: new Map() };
  for (const [, input] of pairs) {
    varyings.positions.set(input, varyings.scalars.length);
    varyings.scalars.push(...new Array(input.type.size).fill({ interpolation: input.interpolation }));
  }
  return varyings;
}

export interface Capture extends Slice {
  readonly active: ActiveVariable;
}

function captureOf(vertex: Shader, name: string): Capture {
  const [, base, subscript] = /^(\w+)(?:\[(\d+)\])?$/.exec(name) ?? [];
  const variable = vertex.interface.get(base);
  const index = Number(subscript ?? 0);
  const isElement = variable?.type.kind === "array" && index < variable.type.length;
  if (variable?.storage !== "out" || variable.type.depth > 0 || (subscript && !isElement)) {
    failLink(`The vertex shader has no output '${name}' that transform feedback can capture`);
  }
  const type = subscript ? baseOf(variable.type) : variable.type;
  return { variable, start: index * type.size, size: type.size, active: describe(name, type) };
}

export function linkFeedback(vertex: Shader, { feedbackVaryings, separatesFeedback }: LinkOptions): Capture[] {
  const captures: Capture[] = [];
  let total = 0;
  for (const name of feedbackVaryings) {
    const capture = captureOf(vertex, name);
    const { variable, start, size } = capture;
    if (
      captures.some(
        (other) => other.variable === variable && other.start < start + size && start < other.start + other.size,
      )
    ) {
      failLink(`Transform feedback captures '${name}' twice`);
    }
    captures.push(capture);
    total += size;
    const fits = separatesFeedback
      ? size <= LIMITS.feedbackSeparateComponents && captures.length <= LIMITS.feedbackSeparateAttribs
      : total <= LIMITS.feedbackInterleavedComponents;
    if (!fits) failLink(`Transform feedback has no room for '${name}'`);
  }
  return captures;
}
