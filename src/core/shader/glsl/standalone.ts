// Compiles GLSL that stands in no WebGL pipeline. It has no inputs, uniforms or outputs: it reads and writes the
// kernels' records through the intrinsics below, and an address is an `int`.
import { Builder } from "../ir/builder.ts";
import type { Environment } from "../ir/environment.ts";
import { constantBits, type Value } from "../ir/nodes.ts";
import { LANES, transpose } from "../library/swizzles.ts";
import { type CompiledRoutine, type CompileOptions, compileRoutine } from "../wasm/compile.ts";
import { check } from "./check/check.ts";
import type { Intrinsics } from "./language/program.ts";
import { Lowering } from "./lower/statements.ts";
import { analyze } from "./lower/usage.ts";
import { parse } from "./parse/parse.ts";
import { preprocess } from "./preprocess/preprocess.ts";

function constantOf(value: Value): number {
  const bits = constantBits(value);
  if (bits === undefined) throw new Error("An intrinsic's offset or stride is not a constant");
  return bits;
}

function wordAt(b: Builder, [[address], [offset]]: Value[][]): Value[] {
  return [b.gather(b.pointer(0), address, constantOf(offset))];
}

/** The routine's records are the numbers of spans, so that arrays of any stride can go side by side. */
function recordOfSpan(b: Builder, array: Value, stride: Value): Value {
  return b.pointerAdd(b.pointerInLane(array, 0), b.pointerMultiply(b.record, b.pointer(constantOf(stride))));
}

/** A load may run where its branch is not taken, so every address must lie in memory whatever a lane holds. */
const INTRINSICS: Intrinsics = {
  "parameter()": ["int", (b) => [b.vector("i32x4.splat", b.parameter)]],
  // (address, constant offset). Each pixel may have its own address.
  "intAt(int, int)": ["int", wordAt],
  "floatAt(int, int)": ["float", wordAt],
  // (address). Four words in a row, with one load for each pixel.
  "ivec4At(int)": [
    "ivec4",
    (b, [[address]]) =>
      transpose(
        b,
        LANES.map((lane) => b.load("v128.load", b.pointerInLane(address, lane), 0)),
      ),
  ],
  // (array, constant stride, constant offset): this pixel's lane, in an array with a record for each span.
  "pixelFloat(int, int, int)": [
    "float",
    (b, [[array], [stride], [offset]]) => [b.load("v128.load", recordOfSpan(b, array, stride), constantOf(offset))],
  ],
  "setPixelFloat(int, int, int, float)": [
    "void",
    (b, [[array], [stride], [offset], [value]]) => {
      b.store("v128.store", recordOfSpan(b, array, stride), constantOf(offset), value);
      return [];
    },
  ],
  // Whether it holds in any pixel in flight. It may only skip code that would change nothing.
  "anyInvocation(bool)": ["bool", (b, [[condition]]) => [b.any(condition)]],
};

/** The source is GLSL ES 3.00. The module runs `main` for the spans from `Call.Records` up to `Call.RecordsEnd`. */
export function compileStandalone(source: string, vectors: CompileOptions["vectors"]): CompiledRoutine {
  const options = { webgl: 2, extensions: new Set<string>(), intrinsics: INTRINSICS } as const;
  const { tokens, warnings: _, ...settings } = preprocess("vertex", source, options);
  const shader = analyze(check(parse(tokens, settings.version), { stage: "vertex", ...settings }, options));
  const builder = new Builder();
  new Lowering(shader, { builder } as Environment, []).run();
  return compileRoutine(builder.finish(), { recordBytes: 1, vectors, isShared: true });
}
