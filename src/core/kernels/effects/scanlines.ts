// Darkens the lower half of every few rows, as the gaps between the lines of a picture tube do.

import { mixPixels } from "../support/pixels";
import { splatInt } from "../support/simd";
import { ALPHA, fourAt, setFour, sourceRow, targetRow } from "./image";
import { EffectPass, ScanlineSettings } from "./records";

export function scanlineRow(pass: EffectPass, y: i32): void {
  const settings = changetype<ScanlineSettings>(pass.settings);
  const source = sourceRow(pass, y);
  const target = targetRow(pass, y);
  const width = pass.width;
  if (2 * (y % settings.spacing) < settings.spacing) {
    memory.copy(target, source, 4 * width);
    return;
  }
  const steps = splatInt(i32(nearest<f32>(settings.intensity * 256)));
  for (let x = 0; x < width; x += 4) {
    const pixels = fourAt(source, x);
    setFour(target, x, width, mixPixels(pixels, v128.and(pixels, splatInt(ALPHA)), steps));
  }
}
