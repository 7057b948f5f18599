import type { Display } from "../generated/records.ts";
import { Fog } from "../kernels/scene/material-constants.ts";
import { packColor } from "../math/color.ts";
import { LINEAR_FROM_BYTE } from "../math/srgb.ts";
import { checkFog, type Scene, TONE_MAPPINGS } from "../scene/scene.ts";

function linearPixel(pixel: number): number {
  const [red, green, blue] = [0, 8, 16].map(
    (shift) => Math.round(255 * LINEAR_FROM_BYTE[(pixel >> shift) & 0xff]) << shift,
  );
  return ((pixel & 0xff000000) | red | green | blue) >>> 0;
}

/** Writes what happens to light on its way to the picture. */
export function writeDisplay(display: Display, scene: Scene): void {
  const isLinear = scene.colorSpace === "linear";
  const encoded = isLinear ? linearPixel : (pixel: number): number => pixel;
  display.isLinear = isLinear;
  display.averagesBytes = isLinear || scene.followsThree;
  display.followsThree = scene.followsThree;
  display.toneMapping = TONE_MAPPINGS.indexOf(scene.toneMapping);
  display.exposure = scene.exposure;
  display.unitLength = scene.unitLength;
  display.backgroundPixel = encoded(scene.backgroundPixel);
  if (!scene.fog) return;
  const fog = checkFog(scene.fog) as { near: number; far: number; density?: number };
  display.fogPixel = encoded(packColor("fog.color", scene.fog.color));
  display.fog = fog.density === undefined ? Fog.Linear : Fog.Exponential;
  display.fogNear = fog.density === undefined ? fog.near : 0;
  display.fogScale = fog.density ?? 1 / (fog.far - fog.near);
}
