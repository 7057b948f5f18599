// Blends a quad's colours into an image, compiled for the blend state and the image's format.
import { Storage, type TexelFormat, UNORM15_ONE } from "../../texture/image.ts";
import type { Instructions } from "../ir/instructions.ts";
import type { Value } from "../ir/nodes.ts";
import { LANES, ROUNDER, transpose, zip } from "./swizzles.ts";
import { unpackWords } from "./texels.ts";

/** GL's numbers. */
export interface BlendFunction {
  equation: number;
  source: number;
  destination: number;
}

export interface BlendKey {
  format: TexelFormat;
  /** A bit for each channel that is written. */
  channels: number;
  /** For red, green and blue, and then for alpha. None replaces the colour. */
  functions: BlendFunction[] | undefined;
}

/** A quad in an image: pointers to its two rows, and the pixels to write. */
export interface QuadPlace {
  rows: Value[];
  mask: Value;
}

enum Equation {
  Min = 0x8007,
  Max = 0x8008,
  Subtract = 0x800a,
  ReverseSubtract = 0x800b,
}

enum Factor {
  SourceColor = 0x300,
  SourceAlphaSaturate = 0x308,
  ConstantColor = 0x8001,
}

/** Colours have four channels from 0 to 1, or any floats. */
interface Operands {
  source: Value[];
  destination: Value[];
  constant: Value[];
}

function factorOf(
  b: Instructions,
  factor: number,
  channel: number,
  { source, destination, constant }: Operands,
): Value {
  if (factor <= 1) return b.float(factor);
  if (factor === Factor.SourceAlphaSaturate)
    return channel === 3 ? b.float(1) : b.fmin(source[3], b.fsub(1, destination[3]));
  // GL numbers them in pairs: a value, and then one minus it.
  const [first, values] =
    factor < Factor.ConstantColor
      ? [Factor.SourceColor, [source[channel], source[3], destination[3], destination[channel]]]
      : [Factor.ConstantColor, [constant[channel], constant[3]]];
  const value = values[(factor - first) >> 1];
  return (factor - first) & 1 ? b.fsub(1, value) : value;
}

/** `held` and the result are in the image's units, of which `one` is 1. */
function blendChannel(
  b: Instructions,
  blend: BlendFunction,
  channel: number,
  operands: Operands,
  held: Value,
  one: number,
): Value {
  const source = b.fmul(operands.source[channel], one);
  if (blend.equation === Equation.Min) return b.fmin(held, source);
  if (blend.equation === Equation.Max) return b.fmax(held, source);
  const added = b.fmul(source, factorOf(b, blend.source, channel, operands));
  const kept = b.fmul(held, factorOf(b, blend.destination, channel, operands));
  if (blend.equation === Equation.Subtract) return b.fsub(added, kept);
  return blend.equation === Equation.ReverseSubtract ? b.fsub(kept, added) : b.fadd(added, kept);
}

/** A vector for each word of the quad's texels. */
function loadWords(b: Instructions, wordCount: number, rows: Value[]): Value[] {
  if (wordCount === 1) return [b.loadLane("v128.load64_lane", rows[1], 0, b.load("v128.load64_zero", rows[0], 0), 1)];
  if (wordCount === 4)
    return transpose(
      b,
      LANES.map((lane) => b.load("v128.load", rows[lane >> 1], 16 * (lane & 1))),
    );
  const [upper, lower] = rows.map((row) => b.load("v128.load", row, 0));
  return [b.shuffle(upper, lower, [0, 2, 4, 6]), b.shuffle(upper, lower, [1, 3, 5, 7])];
}

function storeWords(b: Instructions, words: Value[], rows: Value[]): void {
  const texels = words.length === 4 ? transpose(b, words) : [];
  for (const half of [0, 1] as const) {
    if (words.length === 1) b.store("v128.store64_lane", rows[half], 0, words[0], half);
    else if (words.length === 2) b.store("v128.store", rows[half], 0, zip(b, words[0], words[1], 4, half));
    else for (const column of [0, 1]) b.store("v128.store", rows[half], 16 * column, texels[2 * half + column]);
  }
}

const WORD_COUNTS: Partial<Record<Storage, number>> = {
  [Storage.Unorm8]: 1,
  [Storage.RedFloat]: 1,
  [Storage.Unorm15]: 2,
};

/** Keeps the ten bits of a half float's fraction, and its range. NaN gets the same bits on every machine. */
function storedFloat(b: Instructions, { precision }: TexelFormat, value: Value): Value {
  if (precision === "unsigned-half") value = b.fmax(0, value);
  const exact = b.select(b.feq(value, value), value, b.float(Number.NaN));
  if (!precision) return exact;
  const clamped = b.fmin(b.fmax(exact, -65504), 65504);
  return b.and(b.iadd(clamped, 0x1000), -0x2000);
}

function mergeNormalized(b: Instructions, key: BlendKey, words: Value[], source: Value[], constant: Value[]): Value[] {
  const [bits, one] = key.format.storage === Storage.Unorm8 ? [8, 255] : [16, UNORM15_ONE];
  const held = unpackWords(b, words, bits);
  const saturated = (color: Value[]): Value[] => color.map((channel) => b.fclamp(channel, 0, 1));
  const operands = {
    source: saturated(source),
    constant: saturated(constant),
    destination: held.map((it) => b.fmul(it, 1 / one)),
  };
  const merged = words.map(() => b.int(0));
  for (const channel of LANES) {
    const [index, shift] = [(channel * bits) >> 5, (channel * bits) & 31];
    const field = (2 ** bits - 1) << shift;
    let part = b.and(words[index], field);
    if (key.channels & (1 << channel)) {
      const blend = key.functions?.[channel === 3 ? 1 : 0];
      let value = b.fmul(operands.source[channel], one);
      if (blend) value = blendChannel(b, blend, channel, operands, held[channel], one);
      // Every operand lies in 0..1, so a sum can only be too large, and a difference only too small.
      if (blend) value = blend.equation >= Equation.Subtract ? b.fmax(0, value) : b.fmin(value, one);
      const integer = b.fadd(value, ROUNDER);
      part = shift >= 16 ? b.shl(integer, shift) : b.and(b.shl(integer, shift), field);
    }
    merged[index] = b.or(merged[index], part);
  }
  return merged;
}

function mergeWhole(b: Instructions, key: BlendKey, words: Value[], source: Value[], constant: Value[]): Value[] {
  const destination = words.length === 4 ? words : [words[0], b.float(0), b.float(0), b.float(1)];
  return words.map((held, channel) => {
    if (!(key.channels & (1 << channel))) return held;
    if (key.format.storage === Storage.Integer) return source[channel];
    const blend = key.functions?.[channel === 3 ? 1 : 0];
    return storedFloat(
      b,
      key.format,
      blend ? blendChannel(b, blend, channel, { source, destination, constant }, held, 1) : source[channel],
    );
  });
}

export function blendQuad(
  b: Instructions,
  key: BlendKey,
  { rows, mask }: QuadPlace,
  source: Value[],
  constant: Value[],
): void {
  const { storage } = key.format;
  const words = loadWords(b, WORD_COUNTS[storage] ?? 4, rows);
  const isNormalized = storage === Storage.Unorm8 || storage === Storage.Unorm15;
  const merged = (isNormalized ? mergeNormalized : mergeWhole)(b, key, words, source, constant);
  storeWords(
    b,
    merged.map((word, index) => b.select(mask, word, words[index])),
    rows,
  );
}
