// The routine around an effect's GLSL. Its parameter is a `ShaderEffectSettings`, and its records are the numbers of the
// quads in two rows. Every address is clamped, whatever the shader asks for.
import { ShaderEffectSettingsOffsets as FIELDS } from "../generated/pass-records.ts";
import { ENCODING_STEPS, TEXEL_ONE } from "../kernels/support/constants.ts";
import type { Intrinsics, Program } from "../shader/glsl/index.ts";
import { Builder } from "../shader/ir/builder.ts";
import { removeDeadCode } from "../shader/ir/dead-code.ts";
import type { Environment, FragmentEnvironment } from "../shader/ir/environment.ts";
import type { Value } from "../shader/ir/nodes.ts";
import { AFTER_EFFECT, BEFORE_EFFECT } from "./effect-source.ts";
import { Lookups } from "./lookups.ts";
import { sharedProgram, type UserModule, userModuleOf } from "./module.ts";
import { compileWrapped, linkWrapped, type Wrapper } from "./source.ts";

type Field = keyof typeof FIELDS;

const CHANNELS = [0, 1, 2];

const wordOf = (b: Builder, field: Field): Value => b.loadWord(b.parameter, FIELDS[field]);
const pointerOf = (b: Builder, field: Field): Value => b.loadPointer(b.parameter, FIELDS[field]);

function wordsFrom(b: Builder, field: Field, length: number): Value[] {
  return Array.from({ length }, (_, index) => b.loadWord(b.parameter, FIELDS[field] + 4 * index));
}

/** A quad's lower row comes first, so that `dFdy` goes up. */
function coordOf(b: Builder): Value[] {
  const left = b.shl(b.vector("i32x4.splat", b.record), 1);
  return [b.iadd(left, b.lanes([0, 1, 0, 1])), b.iadd(wordOf(b, "top"), b.lanes([1, 1, 0, 0]))];
}

/** The number of the nearest element of an array with `scale` of them each way for a pixel, and whether it is that one. */
function locate(b: Builder, place: Value[], scale: Value): { index: Value; isInside: Value } {
  const size = wordsFrom(b, "width", 2).map((pixels) => b.imul(pixels, scale));
  const [x, y] = size.map((side, axis) => b.imax(b.imin(place[axis], b.isub(side, 1)), 0));
  return { index: b.iadd(b.imul(y, size[0]), x), isInside: b.and(b.ieq(x, place[0]), b.ieq(y, place[1])) };
}

function sourceAt(b: Builder, place: Value[]): Value {
  return b.gather(pointerOf(b, "source"), b.shl(locate(b, place, b.int(1)).index, 2));
}

function decode(b: Builder, pixel: Value): Value[] {
  const color = CHANNELS.map((channel) => {
    const light = b.gather(pointerOf(b, "decodingTable"), b.shl(b.and(b.ushr(pixel, 8 * channel), 0xff), 1));
    return b.fmul(b.intToFloat(b.and(light, 0xffff)), 1 / TEXEL_ONE);
  });
  return [...color, b.fdiv(b.intToFloat(b.ushr(pixel, 24)), 255)];
}

function encode(b: Builder, color: Value[]): Value {
  const stepOf = (share: Value, last: number): Value => b.floatToInt(b.fmad(b.fclamp(share, 0, 1), last, 0.5));
  return CHANNELS.reduce(
    (pixel, channel) => {
      const byte = b.and(b.gather(pointerOf(b, "encodingTable"), stepOf(color[channel], ENCODING_STEPS - 1)), 0xff);
      return b.or(pixel, b.shl(byte, 8 * channel));
    },
    b.shl(stepOf(color[3], 255), 24),
  );
}

const INTRINSICS: Intrinsics = {
  "rastile_coord()": ["ivec2", coordOf],
  "rastile_size()": ["ivec2", (b) => wordsFrom(b, "width", 2)],
  "rastile_samples()": ["int", (b) => [wordOf(b, "samples")]],
  "rastile_offsetFromSample()": ["mat4", (b) => wordsFrom(b, "offsetPerColumn", 16)],
  "rastile_eye()": ["vec3", (b) => wordsFrom(b, "eye", 3)],
  "rastile_forward()": ["vec3", (b) => wordsFrom(b, "forward", 3)],
  "rastile_color(ivec2)": ["vec4", (b, [place]) => decode(b, sourceAt(b, place))],
  // These two take a sample. Beyond the picture there is no depth.
  "rastile_depth(ivec2)": [
    "float",
    (b, [place]) => {
      const { index, isInside } = locate(b, place, wordOf(b, "samples"));
      return [b.and(b.gather(pointerOf(b, "depths"), b.shl(index, 2)), isInside)];
    },
  ],
  "rastile_object(ivec2)": [
    "ivec2",
    (b, [place]) => {
      const bytes = b.shl(locate(b, place, wordOf(b, "samples")).index, 3);
      return [0, 4].map((offset) => b.gather(pointerOf(b, "objects"), bytes, offset));
    },
  ],
};

const WRAPPER: Wrapper = {
  stage: "fragment",
  before: BEFORE_EFFECT,
  signature: "void fragment(inout Pixel p)",
  after: AFTER_EFFECT,
  intrinsics: INTRINSICS,
};

/** A program links only with one. */
const NO_VERTICES: Wrapper = { stage: "vertex", before: "", signature: "", after: "void main() {}" };

export interface EffectProgram extends UserModule {
  readonly linked: Program;
  readonly readsDepth: boolean;
  readonly readsObjects: boolean;
}

function compile(name: string, source: string): EffectProgram {
  const linked = linkWrapped(name, compileWrapped(name, NO_VERTICES, ""), compileWrapped(name, WRAPPER, source));
  const b = new Builder();
  const textures = new Lookups(b, pointerOf(b, "samplers"), true);
  // `compileWrapped` has refused all that would ask for more.
  const environment = { builder: b, textures, uniforms: pointerOf(b, "uniforms") } as Partial<Environment>;
  const { colors, isKept } = linked.lowerFragment(environment as FragmentEnvironment);
  const quad = b.pointerAdd(pointerOf(b, "quads"), b.pointerMultiply(b.record, b.pointer(16)));
  b.store("v128.store", quad, 0, b.select(isKept, encode(b, colors[0] as Value[]), sourceAt(b, coordOf(b))));
  const [depths, objects] = [pointerOf(b, "depths"), pointerOf(b, "objects")];
  const routine = b.finish();
  const live = removeDeadCode(routine);
  return { ...userModuleOf(routine), linked, readsDepth: live.has(depths), readsObjects: live.has(objects) };
}

/** `name` is how messages call the source. */
export function effectProgramOf(name: string, source: string): EffectProgram {
  return sharedProgram(name, [source], () => compile(name, source));
}
