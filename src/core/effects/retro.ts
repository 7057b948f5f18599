import { checkInteger, refuse } from "../check.ts";
import { RetroSettings } from "../generated/pass-records.ts";
import { FilterRoutine } from "../kernels/effects/constants.ts";
import { type Color, packColor } from "../math/color.ts";
import { Effect, type EffectOptions, type OptionTable } from "./effect.ts";
import { between, checkColor, onePass } from "./filters.ts";
import type { EffectSnapshot } from "./pass-list.ts";

export interface RetroOptions extends EffectOptions {
  /** The side of a large pixel, in the picture's own; 4 by default. */
  pixelSize?: number | undefined;
  /** Up to 256 colours, which are then all that the picture has. With `null`, the default, `levels` applies. */
  palette?: readonly Color[] | null | undefined;
  /** How many values each channel can have; 6 by default. */
  levels?: number | undefined;
  /** From 0 to 1, the default. */
  dither?: number | undefined;
}

const MOST_COLORS = 256;
const LARGEST_PIXEL = 256;
/** A pixel takes about as long as a plain kernel's for each this many colours of the palette. */
const COLORS_PER_COST = 4;

function checkPalette(name: string, palette: readonly Color[] | null): readonly Color[] | null {
  if (palette === null) return null;
  if (!Array.isArray(palette) || palette.length < 1 || palette.length > MOST_COLORS) {
    refuse(name, `null or an array of 1 to ${MOST_COLORS} colours`, palette);
  }
  return Object.freeze(Array.from(palette, (color, index) => checkColor(`${name}[${index}]`, color)));
}

/** The most that two pixels differ by in a channel. */
function gapBetween(a: number, b: number): number {
  const along = (shift: number): number => Math.abs(((a >> shift) & 0xff) - ((b >> shift) & 0xff));
  return Math.max(along(0), along(8), along(16));
}

/**
 * The gap that a shade between the colours is likely to lie in, which is what the dither must bridge. The gaps are the
 * edges of the colours' shortest spanning tree, and a wide one holds more shades, so each is weighed by its width.
 */
function usualGap(colors: readonly number[]): number {
  const toTree = new Map(colors.slice(1).map((color) => [color, gapBetween(color, colors[0])]));
  let [sum, sumOfSquares] = [0, 0];
  while (toTree.size > 0) {
    const [joined, gap] = [...toTree].reduce((nearest, next) => (next[1] < nearest[1] ? next : nearest));
    toTree.delete(joined);
    for (const [color, former] of toTree) toTree.set(color, Math.min(former, gapBetween(color, joined)));
    sum += gap;
    sumOfSquares += gap * gap;
  }
  return sum && sumOfSquares / sum;
}

/** A palette as the kernel reads it. */
class PackedPalette {
  static readonly #known = new WeakMap<readonly Color[], PackedPalette>();
  readonly pixels: Uint32Array;
  readonly gap: number;

  static of(palette: readonly Color[]): PackedPalette {
    const packed = PackedPalette.#known.get(palette) ?? new PackedPalette(palette);
    PackedPalette.#known.set(palette, packed);
    return packed;
  }

  private constructor(palette: readonly Color[]) {
    const colors = [...new Set(palette.map((color) => (packColor("palette", color) | 0xff000000) >>> 0))];
    this.gap = usualGap(colors);
    this.pixels = new Uint32Array(4 * Math.ceil(colors.length / 4)).fill(colors[colors.length - 1]);
    this.pixels.set(colors);
  }
}

/** Gives the picture large pixels, few colours and an ordered dither. */
export class Retro extends Effect {
  declare pixelSize: number;
  declare palette: readonly Color[] | null;
  declare levels: number;
  declare dither: number;

  constructor(options: RetroOptions = {}) {
    super("Retro", options, {
      pixelSize: [4, (name, pixels) => checkInteger(name, pixels, 1, LARGEST_PIXEL)],
      palette: [null, checkPalette],
      levels: [6, (name, count) => checkInteger(name, count, 2, 256)],
      dither: [1, between(0, 1)],
    } satisfies OptionTable<RetroOptions>);
  }

  /** @internal */
  snapshot(): EffectSnapshot {
    const { pixelSize, levels } = this;
    const { pixels, gap } = this.palette
      ? PackedPalette.of(this.palette)
      : { pixels: undefined, gap: 255 / (levels - 1) };
    const fields = { pixelSize, levels, dither: this.dither * gap, paletteLength: pixels?.length ?? 0 };
    const cost = 1 + fields.paletteLength / (COLORS_PER_COST * pixelSize * pixelSize);
    return onePass(
      FilterRoutine.Retro,
      (list) => list.record(RetroSettings, { ...fields, palette: pixels ? list.upload(pixels) : 0 }),
      { rowsTogether: pixelSize, cost },
    );
  }
}
