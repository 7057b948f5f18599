// Plain arithmetic on pictures, for the kernels to be held to.

export const lightOf = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
export const byteOf = (light) => 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);

/** A picture whose channels are not rounded. */
export function mapPixels({ width, height }, colorAt) {
  const data = new Float64Array(4 * width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data.set(colorAt(x, y), 4 * (y * width + x));
  return { width, height, data };
}

export function largestDifference(actual, expected) {
  if (actual.data.length !== expected.data.length) return Infinity;
  const clamped = (value) => Math.min(Math.max(value, 0), 255);
  return actual.data.reduce((most, value, index) => Math.max(most, Math.abs(value - clamped(expected.data[index]))), 0);
}
