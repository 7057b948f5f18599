// The routine around a fragment shader: it interpolates for one quad, and leaves its colours in the quad's record.
import { Interpolant, InterpolantOffsets, Quad, QuadOffsets } from "../../generated/gl-records.ts";
import { QUAD_COLOR_BYTES, SAMPLE_XS, SAMPLE_YS } from "../../kernels/gl/constants.ts";
import { SUBPIXELS } from "../../kernels/raster/constants.ts";
import { Builder } from "../../shader/ir/builder.ts";
import { removeDeadCode } from "../../shader/ir/dead-code.ts";
import type { Executable } from "../../shader/ir/environment.ts";
import { constantBits, costOf, type Routine, type Value } from "../../shader/ir/nodes.ts";
import type { SamplerKey } from "../../shader/library/sampler-state.ts";
import { LANES } from "../../shader/library/swizzles.ts";
import { environmentOf } from "./parameter.ts";
import { VARYINGS_OFFSET } from "./vertex.ts";

export interface FragmentKey {
  samplers: readonly (SamplerKey | undefined)[];
  /** The locations whose colours are kept, in the order in which the quad holds them. */
  outputs: readonly number[];
  isMultisampled: boolean;
  usesAlphaToCoverage: boolean;
}

export interface FragmentRoutine {
  /** None if it has no effect. */
  routine: Routine | undefined;
  quadBytes: number;
  /** Whether it reads each varying. */
  varyings: boolean[];
  discards: boolean;
  setsDepth: boolean;
  readsCoverage: boolean;
  readsDepth: boolean;
  /** Roughly, in instructions for a quad. */
  cost: number;
}

/** All ones in the pixels that have their bit in the four of one sample. */
export function lanesOfBits(b: Builder, bits: Value, sample = 0): Value {
  const wanted = b.lanes(LANES.map((lane) => 1 << (4 * sample + lane)));
  return b.ieq(b.and(bits, wanted), wanted);
}

/** One of an interpolant's four planes. */
function planeAt(b: Builder, interpolant: Value, plane: number, [x, y]: Value[]): Value {
  const word = (field: number): Value => b.loadWord(interpolant, field + 4 * plane);
  return b.fmad(
    word(InterpolantOffsets.perY),
    y,
    b.fmad(word(InterpolantOffsets.perX), x, word(InterpolantOffsets.origin)),
  );
}

/** The weights of a primitive's second and third corners. */
function weightsAt(b: Builder, interpolant: Value, place: Value[]): Value[] {
  const inverse = b.fdiv(1, planeAt(b, interpolant, 0, place));
  return [1, 2].map((corner) => b.fmul(planeAt(b, interpolant, corner, place), inverse));
}

/** The centre of a pixel that is covered whole or not at all, and else its first covered sample. */
function centroid(b: Builder, center: Value[], coverage: Value): Value[] {
  const covered = LANES.map((sample) => lanesOfBits(b, coverage, sample));
  const isWhole = covered.reduce((all, mask) => b.and(all, mask));
  return [SAMPLE_XS, SAMPLE_YS].map((pattern, axis) => {
    const offsetOf = (sample: number): Value => b.float(((pattern << (24 - 8 * sample)) >> 24) / SUBPIXELS);
    const offset = covered.reduceRight((later, mask, sample) => b.select(mask, offsetOf(sample), later), b.float(0));
    return b.fadd(center[axis], b.andNot(offset, isWhole));
  });
}

/** Four bits for each sample. With `alpha`, a pixel keeps that share of its samples. */
function keptSamples(b: Builder, isKept: Value, alpha: Value | undefined): Value {
  if (!alpha) return b.pointerMultiply(b.bitmask(isKept), b.pointer(0x1111));
  return LANES.map((sample) => {
    const bits = b.bitmask(b.and(isKept, b.flt((sample + 0.5) / 4, alpha)));
    return b.pointerMultiply(bits, b.pointer(1 << (4 * sample)));
  }).reduce((all, bits) => b.pointerAdd(all, bits));
}

export function buildFragmentRoutine(executable: Executable, key: FragmentKey): FragmentRoutine {
  const b = new Builder();
  const { record } = b;
  const interpolant = b.loadPointer(record, QuadOffsets.interpolant);
  /** The word at `offset` in the first corner's vertex, or for another corner, how much greater it is there. */
  const cornerWord = (offset: number, corner: number): Value =>
    b.loadWord(interpolant, Interpolant.BYTES + 48 * (offset >> 4) + 16 * corner + (offset & 15));
  const floatLanes = (values: number[]): Value => b.lanes(values.map((value) => b.float(value).immediate));
  const place = [
    b.fadd(b.loadWord(record, QuadOffsets.x), floatLanes([0, 1, 0, 1])),
    b.fadd(b.loadWord(record, QuadOffsets.y), floatLanes([0, 0, 1, 1])),
  ];
  const coverage = b.loadWord(record, QuadOffsets.coverage);
  const smooth = weightsAt(b, interpolant, place);
  const weights = {
    smooth,
    centroid: key.isMultisampled ? weightsAt(b, interpolant, centroid(b, place, coverage)) : smooth,
  };
  // By differences, so that a value which all corners share comes out exactly.
  const interpolate = (offset: number, [second, third]: Value[]): Value =>
    b.fmad(cornerWord(offset, 2), third, b.fmad(cornerWord(offset, 1), second, cornerWord(offset, 0)));

  const windowDepth = b.fsub(1, b.fclamp(planeAt(b, interpolant, 3, place), 0, 1));
  const reads = executable.varyings.map((): Value[] => []);
  const { colors, depth, isKept } = executable.lowerFragment({
    ...environmentOf(b, executable, key.samplers, true),
    varying(index) {
      const { interpolation } = executable.varyings[index];
      const offset = VARYINGS_OFFSET + 4 * index;
      const value = interpolation === "flat" ? cornerWord(offset, 0) : interpolate(offset, weights[interpolation]);
      reads[index].push(value);
      return value;
    },
    fragCoord(component) {
      if (component < 2) return b.fadd(place[component], b.loadWord(interpolant, InterpolantOffsets.x + 4 * component));
      return component === 2 ? windowDepth : b.fdiv(1, interpolate(12, smooth));
    },
    pointCoord: (component) => smooth[component],
    frontFacing: () => b.loadWord(interpolant, InterpolantOffsets.isFront),
  });

  for (const [slot, location] of key.outputs.entries()) {
    const start = Quad.BYTES + QUAD_COLOR_BYTES * slot;
    for (const channel of LANES)
      b.store("v128.store", record, start + 16 * channel, colors[location]?.[channel] ?? b.int(0));
  }
  if (depth) b.store("v128.store", record, QuadOffsets.depth, b.fsub(1, b.fclamp(depth, 0, 1)));
  const alpha = key.usesAlphaToCoverage && executable.outputTypes[0] === "float" ? colors[0]?.[3] : undefined;
  const discards = constantBits(isKept) !== -1 || alpha !== undefined;
  if (discards || depth) b.store("i32.store", record, QuadOffsets.kept, keptSamples(b, isKept, alpha));

  const routine = b.finish();
  const live = removeDeadCode(routine);
  return {
    routine: routine.body.length > 0 ? routine : undefined,
    quadBytes: Quad.BYTES + QUAD_COLOR_BYTES * key.outputs.length,
    varyings: reads.map((values) => values.some((value) => live.has(value))),
    discards,
    setsDepth: depth !== undefined,
    readsCoverage: live.has(coverage),
    readsDepth: live.has(windowDepth),
    cost: costOf(routine.body),
  };
}
