// What `rastile/effects` exports. Each name here is kept for good.

export { Bloom, type BloomOptions } from "../../core/effects/bloom.ts";
export { ChromaticAberration, type ChromaticAberrationOptions } from "../../core/effects/chromatic-aberration.ts";
export { ColorGrading, type ColorGradingOptions } from "../../core/effects/color-grading.ts";
export type { Effect, EffectOptions } from "../../core/effects/effect.ts";
export { Outline, type OutlineOptions } from "../../core/effects/outline.ts";
export type { EffectPixel } from "../../core/effects/pixel.ts";
export { Retro, type RetroOptions } from "../../core/effects/retro.ts";
export { Scanlines, type ScanlinesOptions } from "../../core/effects/scanlines.ts";
export { defineEffect, type EffectFunction } from "../../core/effects/script.ts";
export { Vignette, type VignetteOptions } from "../../core/effects/vignette.ts";
export { CustomEffect, type CustomEffectOptions } from "./custom-effect.ts";
