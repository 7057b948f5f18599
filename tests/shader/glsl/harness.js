// Compiles, links and runs shaders on a pipeline that only loads their inputs and stores their outputs.
import { compileShader, linkProgram } from "../../../src/core/shader/glsl/index.ts";
import { Builder } from "../../../src/core/shader/ir/builder.ts";
import { runRoutine } from "../run.js";

export const range = (length) => Array.from({ length }, (_, index) => index);

/** The start of a GLSL ES 3.00 shader. */
export const ES3 = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

export function compile(stage, source, { webgl = 2, extensions = [] } = {}) {
  return compileShader(stage, source, { webgl, extensions: new Set(extensions) });
}

/** Throws if a shader does not compile. One that is left out does nothing. */
export function tryLink({ vertex, fragment, bindings = {}, feedback = [], separates = false, ...options }) {
  const empty = `${(vertex ?? fragment).startsWith("#version 300") ? ES3 : ""}void main() {}`;
  const shaders = Object.entries({ vertex, fragment }).map(([stage, source = empty]) => {
    const { log, shader } = compile(stage, source, options);
    if (!shader) throw new Error(log);
    return shader;
  });
  const attributeBindings = new Map(Object.entries(bindings));
  return linkProgram(...shaders, { attributeBindings, feedbackVaryings: feedback, separatesFeedback: separates });
}

export function link(sources) {
  const { log, program } = tryLink(sources);
  if (!program) throw new Error(log);
  return program;
}

/** Each uniform block starts this many words after the one before, and the first after the default block. */
export const BLOCK_WORDS = 4096;

/**
 * An invocation's inputs are the four words of each attribute, or else its varyings. Its outputs are the position, the
 * varyings and the feedback, or else the colours and whether it is kept. A lookup gives its sampler's index and its
 * coordinates, and is listed in `lookups`.
 */
export function lower(program, stage) {
  const b = new Builder();
  const inputCount = stage === "vertex" ? 4 * program.attributeTypes.length : program.varyings.length;
  const input = (index = 0) => b.load("v128.load", b.record, 16 * index);
  const lookups = [];
  const lookUp = (sampler, lookup) => {
    lookups.push({ sampler, ...lookup });
    return [b.float(sampler), ...lookup.coordinates, b.float(0), b.float(0)].slice(0, 4);
  };
  const environment = {
    builder: b,
    textures: {
      sample: lookUp,
      fetch: (sampler, coordinates, lod) => lookUp(sampler, { coordinates, lod }),
      size: () => [1, 2, 3].map((size) => b.int(size)),
    },
    uniforms: b.parameter,
    uniformBlock: (index) => b.pointerAdd(b.parameter, b.pointer(4 * BLOCK_WORDS * (index + 1))),
    depthRange: () => [b.float(0.25), b.float(1)],
    attribute: (location) => range(4).map((component) => input(4 * location + component)),
    varying: input,
    ...Object.fromEntries(["vertexId", "instanceId", "drawId"].map((name, index) => [name, () => b.int(index + 1)])),
    fragCoord: (component) => b.float(10 + component),
    pointCoord: (component) => b.float(20 + component),
    frontFacing: () => b.bool(true),
  };
  const result = stage === "vertex" ? program.lowerVertex(environment) : program.lowerFragment(environment);
  const { position, varyings, feedback, colors, isKept } = result;
  const outputs = (position ? [position, varyings, ...feedback] : [...colors, isKept]).flat().filter(Boolean);
  for (const [index, value] of outputs.entries()) b.store("v128.store", b.record, 16 * (inputCount + index), value);
  return { routine: b.finish(), inputCount, outputCount: outputs.length, lookups, result };
}

/** From the words of each invocation's inputs to those of its outputs. */
export function run(program, stage, invocations, uniforms = new Int32Array()) {
  const { routine, inputCount, outputCount } = lower(program, stage);
  const slots = inputCount + outputCount;
  const records = new Int32Array(Math.ceil(invocations.length / 8) * 8 * slots);
  const at = (invocation, slot) => 4 * ((invocation >> 2) * slots + slot) + (invocation & 3);
  for (const invocation of range(records.length / slots)) {
    const words = invocations[invocation] ?? invocations[0];
    for (const slot of range(inputCount)) records[at(invocation, slot)] = words[slot] ?? 0;
  }
  if (runRoutine(routine, { parameter: uniforms, records, recordBytes: 16 * slots })) {
    throw new Error("A loop never ended");
  }
  return invocations.map((_, invocation) =>
    range(outputCount).map((slot) => records[at(invocation, inputCount + slot)]),
  );
}

export const wordsOf = (floats) => [...new Int32Array(Float32Array.from(floats).buffer)];
export const floatsOf = (words) => [...new Float32Array(Int32Array.from(words).buffer)];
