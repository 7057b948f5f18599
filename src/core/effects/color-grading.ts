import { GradeSettings } from "../generated/pass-records.ts";
import { FilterRoutine } from "../kernels/effects/constants.ts";
import { ENCODING_STEPS, TEXEL_ONE } from "../kernels/support/constants.ts";
import { type Color, packColor, toLinear } from "../math/color.ts";
import { Effect, type EffectOptions, type OptionTable } from "./effect.ts";
import { between, checkColor, onePass } from "./filters.ts";
import type { EffectSnapshot, PassList } from "./pass-list.ts";

/** They apply in this order. The defaults change nothing. */
export interface ColorGradingOptions extends EffectOptions {
  /** Multiplies the light; 1 by default. */
  exposure?: number | undefined;
  /** From -1, which is cold, to 1, which is warm; 0 by default. */
  temperature?: number | undefined;
  /** Multiplies the light; white by default. */
  tint?: Color | undefined;
  /** Scales the distance from middle grey; 1 by default. */
  contrast?: number | undefined;
  /** The colour that black becomes, while white stays; black by default. */
  lift?: Color | undefined;
  /** 0 is grey, and 1 is the default. */
  saturation?: number | undefined;
}

/** How much more red, green and blue light there is at a temperature of 1. Luminance stays about the same. */
const WARMTH = [0.35, -0.05, -0.5];
const MIDDLE_GREY = 127.5;

/** For each channel in turn, what becomes of each byte. */
function curvesOf({ heap, tables }: PassList, gains: number[], contrast: number, lift: number): Uint8ClampedArray {
  return new Uint8ClampedArray(3 * 256).map((_, index) => {
    const channel = index >> 8;
    const light = (heap.view.getUint16(tables.decodingTable + 2 * (index & 0xff), true) / TEXEL_ONE) * gains[channel];
    const exposed = heap.bytes[tables.encodingTable + Math.round(Math.min(light, 1) * (ENCODING_STEPS - 1))];
    const contrasted = Math.max((exposed - MIDDLE_GREY) * contrast + MIDDLE_GREY, 0);
    const black = (lift >> (8 * channel)) & 0xff;
    return black + contrasted * (1 - black / 255);
  });
}

/** Changes the picture's colours. */
export class ColorGrading extends Effect {
  declare exposure: number;
  declare temperature: number;
  declare tint: Color;
  declare contrast: number;
  declare lift: Color;
  declare saturation: number;

  constructor(options: ColorGradingOptions = {}) {
    super("ColorGrading", options, {
      exposure: [1, between(0)],
      temperature: [0, between(-1, 1)],
      tint: [0xffffff, checkColor],
      contrast: [1, between(0)],
      lift: [0x000000, checkColor],
      saturation: [1, between(0)],
    } satisfies OptionTable<ColorGradingOptions>);
  }

  /** @internal */
  snapshot(): EffectSnapshot {
    const { exposure, temperature, contrast, saturation } = this;
    const tint = toLinear("ColorGrading's tint", this.tint);
    const gains = tint.map((share, channel) => share * exposure * (1 + temperature * WARMTH[channel]));
    const lift = packColor("ColorGrading's lift", this.lift);
    return onePass(FilterRoutine.Grade, (list) =>
      list.record(GradeSettings, { curves: list.upload(curvesOf(list, gains, contrast, lift)), saturation }),
    );
  }
}
