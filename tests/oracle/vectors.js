// Vectors as plain arrays of any length, so that the oracle shares no arithmetic with what it checks.

export const add = (a, b) => a.map((value, index) => value + b[index]);
export const subtract = (a, b) => a.map((value, index) => value - b[index]);
export const multiply = (a, b) => a.map((value, index) => value * b[index]);
export const scale = (a, factor) => a.map((value) => value * factor);
export const mix = (a, b, share) => a.map((value, index) => value + (b[index] - value) * share);
export const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
export const length = (a) => Math.sqrt(dot(a, a));
export const normalize = (a) => scale(a, 1 / (length(a) || 1));
export const cross = ([ax, ay, az], [bx, by, bz]) => [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];

/** A matrix, given as its three columns, times a vector. */
export const combine = ([a, b, c], [x, y, z]) => add(add(scale(a, x), scale(b, y)), scale(c, z));
