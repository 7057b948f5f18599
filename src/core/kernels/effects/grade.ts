// Colour grading: a curve for each channel, and then saturation.

import { channelOf } from "../support/pixels";
import { dot3, mix, splat } from "../support/simd";
import { ALPHA, fourAt, packFour, pixelAt, setFour, setPixel, sourceRow, targetRow } from "./image";
import { EffectPass, GradeSettings } from "./records";

export function gradeRow(pass: EffectPass, y: i32): void {
  const settings = changetype<GradeSettings>(pass.settings);
  const curves = settings.curves;
  const source = sourceRow(pass, y);
  const target = targetRow(pass, y);
  const width = pass.width;
  for (let x = 0; x < width; x++) {
    const pixel = pixelAt(source, x);
    const red: u32 = load<u8>(curves + (pixel & 0xff));
    const green: u32 = load<u8>(curves + ((pixel >> 8) & 0xff), 256);
    const blue: u32 = load<u8>(curves + ((pixel >> 16) & 0xff), 2 * 256);
    setPixel(target, x, red | (green << 8) | (blue << 16) | (pixel & ALPHA));
  }
  if (settings.saturation === 1) return;
  const saturation = splat(settings.saturation);
  for (let x = 0; x < width; x += 4) {
    const pixels = fourAt(target, x);
    const red = channelOf(pixels, 0);
    const green = channelOf(pixels, 8);
    const blue = channelOf(pixels, 16);
    // The luma of Rec. 709.
    const grey = dot3(red, green, blue, splat(0.2126), splat(0.7152), splat(0.0722));
    const graded = packFour(
      mix(grey, red, saturation),
      mix(grey, green, saturation),
      mix(grey, blue, saturation),
      pixels,
    );
    setFour(target, x, width, graded);
  }
}
