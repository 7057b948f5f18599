// Darkens the lower half of every few rows, as the gaps between the lines of a picture tube do.
import { splatInt } from "../support/simd";
import { ALPHA, mixQuads, quadAt, setQuad, sourceRow, targetRow } from "./image";
import { Pass, ScanlineSettings } from "./records";

export function scanlineRow(pass: Pass, y: i32): void {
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
    const quad = quadAt(source, x);
    setQuad(target, x, width, mixQuads(quad, v128.and(quad, splatInt(ALPHA)), steps));
  }
}
