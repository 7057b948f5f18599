// What multisampling should give where each surface has one colour: the mean of four point samples.
import { byteFromLinear, linearFromByte } from "./color.js";

/** The standard pattern, in pixels from the centre, with y down. */
export const SAMPLES = [
  [-1 / 8, 3 / 8],
  [1 / 8, -3 / 8],
  [3 / 8, 1 / 8],
  [-3 / 8, -1 / 8],
];

/** Of pixels' bytes, in linear light. Each counts by its alpha. */
export function meanOf(pixels) {
  const sumOf = (termOf) => pixels.reduce((sum, pixel) => sum + termOf(pixel), 0);
  const alpha = sumOf((pixel) => pixel[3]);
  const channelAt = (channel) => byteFromLinear(sumOf((pixel) => linearFromByte(pixel[channel]) * pixel[3]) / alpha);
  return alpha === 0 ? [0, 0, 0, 0] : [...[0, 1, 2].map(channelAt), Math.round(alpha / pixels.length)];
}
