// The routines around a vertex shader. Each takes four vertices of a list, as kernels/gl/constants.ts lays it out.
import { PositionOffsets } from "../../generated/gl-records.ts";
import { MAX_POINT_SIZE, VertexArray } from "../../kernels/gl/constants.ts";
import { GUARD_BAND_PIXELS, NEEDS_CLIPPING, SUBPIXELS } from "../../kernels/raster/constants.ts";
import { Builder } from "../../shader/ir/builder.ts";
import { costOfValues } from "../../shader/ir/dead-code.ts";
import type { Executable, VertexOutputs } from "../../shader/ir/environment.ts";
import type { Routine, Value } from "../../shader/ir/nodes.ts";
import type { SamplerKey } from "../../shader/library/sampler-state.ts";
import { LANES, rounded, transpose } from "../../shader/library/swizzles.ts";
import { type AttributeKey, fetchAttribute } from "./fetch.ts";
import { ATTRIBUTE_BYTES, environmentOf, Parameter } from "./parameter.ts";

/** A vertex in the arena has its position in screen space, and then its varyings. */
export const VARYINGS_OFFSET = 16;

export interface VertexKey {
  attributes: readonly (AttributeKey | undefined)[];
  samplers: readonly (SamplerKey | undefined)[];
  /** Whether the fragment shader reads each varying. There are none at all if it does not run. */
  varyings: readonly boolean[] | undefined;
  drawsPoints: boolean;
  feedbackBuffers: number;
}

export interface VertexRoutines {
  position: Routine;
  varying: Routine | undefined;
  storesVaryingsFirst: boolean;
}

/** About this share of vertices belongs to a primitive that is drawn. */
const SURVIVING_SHARE = 0.6;

const listed = (b: Builder, array: VertexArray): Value => b.load("v128.load", b.record, array);

function lower(executable: Executable, key: VertexKey): [Builder, VertexOutputs] {
  const b = new Builder();
  const [vertex, instance] = [listed(b, VertexArray.Index), listed(b, VertexArray.Instance)];
  const outputs = executable.lowerVertex({
    ...environmentOf(b, executable, key.samplers, false),
    attribute: (location) =>
      fetchAttribute(b, key.attributes[location], Parameter.Attributes + ATTRIBUTE_BYTES * location, vertex, instance),
    vertexId: () => vertex,
    instanceId: () => instance,
    drawId: () => b.loadWord(b.parameter, Parameter.DrawId),
  });
  return [b, outputs];
}

/** Stores four words for each vertex, through the pointers in one of the list's arrays. */
function storeEach(b: Builder, array: VertexArray, offset: number, words: Value[]): void {
  const vectors = transpose(b, words);
  for (const lane of LANES) b.store("v128.store", b.loadPointer(b.record, array + 4 * lane), offset, vectors[lane]);
}

/** Returns the position in screen space. */
function storePosition(b: Builder, { position, pointSize }: VertexOutputs, { drawsPoints }: VertexKey): Value[] {
  const [x, y, z, w] = position;
  const viewport = (index: number): Value => b.loadWord(b.parameter, Parameter.Viewport + 4 * index);
  const exact = [x, y].map((value, axis) => b.fmad(value, viewport(2 * axis), b.fmul(w, viewport(2 * axis + 1))));
  const depth = b.fmul(b.fsub(w, z), 0.5);
  const guard = b.fmul(w, GUARD_BAND_PIXELS * SUBPIXELS);
  const isWithin = b.and(b.and(b.flt(b.fabs(exact[0]), guard), b.flt(b.fabs(exact[1]), guard)), b.fle(b.fabs(z), w));
  // A wide point may show although its centre is beside the view.
  const beyond = (drawsPoints ? [z] : [x, y, z]).flatMap((value) => [b.flt(value, b.fneg(w)), b.flt(w, value)]);
  const outcode = beyond.reduce(
    (code, isOut, bit) => b.or(code, b.and(isOut, 1 << bit)),
    b.andNot(NEEDS_CLIPPING, isWithin),
  );
  const inverse = b.fdiv(1, w);
  // Dividing first, as GL's formula does, rounds less than dividing `exact` would.
  const subpixels = [x, y].map((value, axis) =>
    rounded(b, b.fmad(b.fmul(value, inverse), viewport(2 * axis), viewport(2 * axis + 1))),
  );
  storeEach(b, VertexArray.Position, PositionOffsets.projected, [...subpixels, b.fdiv(depth, w), outcode]);
  // Varyings are interpolated between the snapped corners, so that no covered pixel lies outside them.
  const screen = [
    ...exact.map((value, axis) => b.select(isWithin, b.fmul(b.intToFloat(subpixels[axis]), w), value)),
    depth,
    w,
  ];
  storeEach(b, VertexArray.Position, PositionOffsets.screen, screen);
  if (drawsPoints) b.store("v128.store", b.record, VertexArray.PointSize, b.fclamp(pointSize ?? 1, 1, MAX_POINT_SIZE));
  return screen;
}

function storeVaryings(b: Builder, { varyings }: VertexOutputs, isRead: readonly boolean[]): void {
  for (let first = 0; first < varyings.length; first += 4) {
    const filler = varyings.find((_, index) => index >> 2 === first >> 2 && isRead[index]);
    if (!filler) continue;
    const words = LANES.map((place) => (isRead[first + place] ? varyings[first + place] : filler));
    storeEach(b, VertexArray.Vertex, VARYINGS_OFFSET + 4 * first, words);
  }
}

function storeFeedback(b: Builder, { feedback }: VertexOutputs, bufferCount: number): void {
  const word = (offset: number): Value => b.loadWord(b.parameter, offset);
  const inInstance = b.isub(listed(b, VertexArray.Index), word(Parameter.FirstVertex));
  const number = b.iadd(b.imul(listed(b, VertexArray.Instance), word(Parameter.VerticesPerInstance)), inInstance);
  for (const [buffer, words] of (bufferCount === 1 ? [feedback.flat()] : feedback).entries()) {
    const address = b.iadd(word(Parameter.FeedbackBuffers + 4 * buffer), b.imul(number, 4 * words.length));
    for (const [index, value] of words.entries()) {
      for (const lane of LANES) b.store("v128.store32_lane", b.pointerInLane(address, lane), 4 * index, value, lane);
    }
  }
}

/** Whether culling between two routines saves more than the work that they would both do. */
function isWorthSplitting(b: Builder, { position, varyings }: VertexOutputs, isRead: readonly boolean[]): boolean {
  const read = varyings.filter((_, index) => isRead[index]);
  const costOf = (values: Value[]): number => costOfValues(b.finish(), values);
  // Storing a varying is about three instructions.
  const [stores, whole] = [3 * read.length, costOf([...position, ...read])];
  return costOf(position) + SURVIVING_SHARE * (costOf(read) + stores) < whole + stores;
}

export function buildVertexRoutines(executable: Executable, key: VertexKey): VertexRoutines {
  const [b, outputs] = lower(executable, key);
  const { varyings } = key;
  const hasVaryings = varyings?.includes(true) ?? false;
  const storesVaryingsFirst = hasVaryings && (key.drawsPoints || !isWorthSplitting(b, outputs, varyings ?? []));
  const screen = storePosition(b, outputs, key);
  if (key.feedbackBuffers > 0) storeFeedback(b, outputs, key.feedbackBuffers);
  let varying: Routine | undefined;
  if (varyings && storesVaryingsFirst) {
    storeEach(b, VertexArray.Vertex, 0, screen);
    storeVaryings(b, outputs, varyings);
  } else if (varyings && hasVaryings) {
    const [second, again] = lower(executable, key);
    storeVaryings(second, again, varyings);
    varying = second.finish();
  }
  return { position: b.finish(), varying, storesVaryingsFirst };
}
