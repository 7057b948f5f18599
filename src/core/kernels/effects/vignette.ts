// Fades the picture to a colour, along ellipses that have its own shape.

import { mixPixels } from "../support/pixels";
import { choose, minus, mulAdd, rounded, saturated, splat, splatInt, times } from "../support/simd";
import { ALPHA, centersFrom, fourAt, setFour, sourceRow, targetRow } from "./image";
import { EffectPass, VignetteSettings } from "./records";

export function vignetteRow(pass: EffectPass, y: i32): void {
  const settings = changetype<VignetteSettings>(pass.settings);
  const source = sourceRow(pass, y);
  const target = targetRow(pass, y);
  const width = pass.width;
  // The corners are at a distance of 1.
  const down = (f32(y * 2 + 1 - pass.height) / f32(pass.height)) * f32(Math.SQRT1_2);
  const scale = splat(f32(Math.SQRT2) / f32(width));
  const center = splat(f32(width) / 2);
  const radius = splat(settings.radius);
  const slope = splat(1 / max<f32>(1 - settings.radius, 1e-6));
  const fullSteps = splat(256 * settings.intensity);
  const color = splatInt(settings.pixel);
  for (let x = 0; x < width; x += 4) {
    const across = times(minus(centersFrom(x), center), scale);
    const depth = saturated(times(minus(f32x4.sqrt(mulAdd(across, across, splat(down * down))), radius), slope));
    const eased = times(times(depth, depth), mulAdd(depth, splat(-2), splat(3)));
    const pixels = fourAt(source, x);
    setFour(
      target,
      x,
      width,
      choose(splatInt(ALPHA), pixels, mixPixels(pixels, color, rounded(times(eased, fullSteps)))),
    );
  }
}
