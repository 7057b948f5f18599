// Trigonometry from +, -, *, / and sqrt alone. Those are exact in every engine, while `Math.sin` and its kin
// differ in the last bit, and one bit is enough to move a vertex to another subpixel.

// Pi / 2 in two parts. The first has 33 significant bits, so a million quarter turns of it are still exact.
const QUARTER_TURN_HIGH = 1.5707963267341256;
const QUARTER_TURN_LOW = 6.077100506506192e-11;

/** The sine of `angle` plus some quarter turns, by a Taylor series around the nearest quarter turn. */
function shiftedSine(angle: number, quarterTurns: number): number {
  const nearest = Math.round(angle / (Math.PI / 2));
  const x = angle - nearest * QUARTER_TURN_HIGH - nearest * QUARTER_TURN_LOW;
  const quadrant = (nearest + quarterTurns) & 3;
  const isCosine = (quadrant & 1) === 1;
  let series = 1;
  for (let power = isCosine ? 16 : 17; power > 1; power -= 2) series = 1 - (series * x * x) / (power * (power - 1));
  const magnitude = isCosine ? series : series * x;
  return quadrant < 2 ? magnitude : -magnitude;
}

export const sin = (angle: number): number => shiftedSine(angle, 0);
export const cos = (angle: number): number => shiftedSine(angle, 1);
export const tan = (angle: number): number => sin(angle) / cos(angle);

/** For ratios from -1 to 1. Two halvings of the angle bring the series within reach of a dozen terms. */
function atan(ratio: number): number {
  let x = ratio;
  for (let halving = 0; halving < 2; halving++) x /= 1 + Math.sqrt(1 + x * x);
  let series = 0;
  for (let power = 25; power > 0; power -= 2) series = 1 / power - series * x * x;
  return 4 * x * series;
}

export function atan2(y: number, x: number): number {
  if (Math.abs(y) > Math.abs(x)) return (Math.sign(y) * Math.PI) / 2 - atan(x / y);
  if (x === 0 && y === 0) return 0;
  return atan(y / x) + (x > 0 ? 0 : y < 0 ? -Math.PI : Math.PI);
}
