import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { encode } from "fast-png";

/** Of 255. Rasterizers differ in rounding and in the choice of mip, and so a little everywhere and much on a few edges. */
const MAX_MEAN_ERROR = 2;
const LARGE_ERROR = 32;
const MAX_SHARE_OFF = 0.004;

/** Whether two pictures of one size show the same thing, by their mean error and their share of pixels far off. */
export function comparePictures({ data: a }, { data: b }) {
  let total = 0;
  let pixelsOff = 0;
  for (let start = 0; start < a.length; start += 4) {
    let largest = 0;
    for (let index = start; index < start + 3; index++) {
      const error = Math.abs(a[index] - b[index]);
      total += error;
      largest = Math.max(largest, error);
    }
    if (largest > LARGE_ERROR) pixelsOff++;
  }
  const pixelCount = a.length / 4;
  const meanError = total / (3 * pixelCount);
  const shareOff = pixelsOff / pixelCount;
  return { meanError, shareOff, agrees: meanError <= MAX_MEAN_ERROR && shareOff <= MAX_SHARE_OFF };
}

export async function writePicture(folder, name, pixels) {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, `${name}.png`), encode(pixels));
}
