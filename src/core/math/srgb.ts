// The sRGB transfer function, without `Math.pow`, whose last bit differs between engines.

/** Newton's method, which comes down from 1 in well under 20 steps for the values that sRGB needs. */
function fifthRoot(value: number): number {
  let root = 1;
  for (let step = 0; step < 20; step++) root = (4 * root + value / (root * root * root * root)) / 5;
  return root;
}

/** Both from 0 to 1. */
export function linearFromSrgb(encoded: number): number {
  if (encoded <= 0.04045) return encoded / 12.92;
  const base = (encoded + 0.055) / 1.055;
  const square = base * base;
  return square * fifthRoot(square);
}

/** The linear light of each sRGB byte. */
export const LINEAR_FROM_BYTE: Float64Array = Float64Array.from({ length: 256 }, (_, byte) =>
  linearFromSrgb(byte / 255),
);

/** Fills `table` with the nearest sRGB byte to each of its evenly spaced steps of linear light. */
export function fillEncodingTable(table: Uint8Array): void {
  let start = 0;
  for (let byte = 0; byte < 255; byte++) {
    const end = Math.ceil(linearFromSrgb((byte + 0.5) / 255) * (table.length - 1));
    table.fill(byte, start, end);
    start = end;
  }
  table.fill(255, start);
}

/** The sRGB byte that is nearest to some linear light. */
export function byteFromLinear(linear: number): number {
  let byte = 0;
  for (let step = 128; step > 0; step >>= 1) if (linearFromSrgb((byte + step - 0.5) / 255) <= linear) byte += step;
  return byte;
}
