// Vectors as plain arrays of any length, so that the oracle shares no arithmetic with what it checks.
// They run many times for each pixel, and plain loops are several times faster there than `map`.

export function add(a, b) {
  const sum = a.slice();
  for (let index = 0; index < a.length; index++) sum[index] += b[index];
  return sum;
}

export function subtract(a, b) {
  const difference = a.slice();
  for (let index = 0; index < a.length; index++) difference[index] -= b[index];
  return difference;
}

export function multiply(a, b) {
  const product = a.slice();
  for (let index = 0; index < a.length; index++) product[index] *= b[index];
  return product;
}

export function scale(a, factor) {
  const product = a.slice();
  for (let index = 0; index < a.length; index++) product[index] *= factor;
  return product;
}

export function mix(a, b, share) {
  const between = a.slice();
  for (let index = 0; index < a.length; index++) between[index] += (b[index] - a[index]) * share;
  return between;
}

export function dot(a, b) {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

export const length = (a) => Math.sqrt(dot(a, a));
export const normalize = (a) => scale(a, 1 / (length(a) || 1));
export const cross = ([ax, ay, az], [bx, by, bz]) => [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];

/** A matrix, given as its three columns, times a vector. */
export const combine = ([a, b, c], [x, y, z]) => add(add(scale(a, x), scale(b, y)), scale(c, z));
