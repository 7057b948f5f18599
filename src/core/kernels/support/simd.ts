// Operations on four floats at a time. All of them give the same bits on every machine.

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

export function splatInt(value: i32): v128 {
  return i32x4.splat(value);
}

export function plus(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function minus(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function times(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function over(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

/** a * b + c, rounded twice. */
// @inline
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** Gives `bound` if `value` is NaN, as does `greater`. */
export function lesser(bound: v128, value: v128): v128 {
  return f32x4.pmin(bound, value);
}

export function greater(bound: v128, value: v128): v128 {
  return f32x4.pmax(bound, value);
}

/** Clamps to 0..1, and turns NaN into 0. */
// @inline
export function saturated(value: v128): v128 {
  return lesser(splat(1), greater(splat(0), value));
}

/** Adding this to a float within 2^22 of zero leaves the nearest integer in its low bits. */
export const ROUNDER: f32 = 12582912;

/** The nearest integers, of floats within 2^22 of zero. It is several times faster than a conversion. */
// @inline
export function rounded(value: v128): v128 {
  return i32x4.sub(plus(value, splat(ROUNDER)), splat(ROUNDER));
}

export function toFloats(integers: v128): v128 {
  return f32x4.convert_i32x4_s(integers);
}

// @inline
export function choose(mask: v128, ifSet: v128, ifClear: v128): v128 {
  return v128.bitselect(ifSet, ifClear, mask);
}

// Lanes. On a field of a record, each of these three compiles to one narrow load.

// @inline
export function first(vector: v128): i32 {
  return i32x4.extract_lane(vector, 0);
}

// @inline
export function firstFloat(vector: v128): f32 {
  return f32x4.extract_lane(vector, 0);
}

// @inline
export function spread(vector: v128): v128 {
  return i32x4.splat(i32x4.extract_lane(vector, 0));
}

export function allX(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 0, 0, 0, 0);
}

export function allY(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 1, 1, 1);
}

export function allZ(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 2, 2, 2, 2);
}

export function allW(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 3, 3, 3, 3);
}

/** `lane` must be a constant. */
// @inline
export function allOfLane(vector: v128, lane: i32): v128 {
  return lane === 0 ? allX(vector) : lane === 1 ? allY(vector) : lane === 2 ? allZ(vector) : allW(vector);
}

/** Each lane takes the value of the one after it, and the last that of the first. */
export function nextLanes(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 3, 0);
}

// A transposition is two steps: the pairs of (a, b) and of (c, d), and then the halves of those.

export function lowPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

export function highPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

export function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 0, 2);
}

export function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 1, 3);
}

export function evenLanes(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 2, 4, 6);
}

export function oddLanes(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 1, 3, 5, 7);
}

// 3D vectors: one in a register, or four of them in three registers (x, y and z).

export function yzx(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 3);
}

export function zxy(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 2, 0, 1, 3);
}

// @inline
export function cross(a: v128, b: v128): v128 {
  return yzx(minus(times(a, yzx(b)), times(yzx(a), b)));
}

/** x + y + z, in every lane. */
// @inline
export function sum3(vector: v128): v128 {
  return plus(plus(allX(vector), allY(vector)), allZ(vector));
}

// @inline
export function dot(a: v128, b: v128): f32 {
  return firstFloat(sum3(times(a, b)));
}

// @inline
export function dot3(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return plus(plus(times(ax, bx), times(ay, by)), times(az, bz));
}

/** The columns `a`, `b` and `c`, weighted by the lanes of `weights`. */
// @inline
export function combined(a: v128, b: v128, c: v128, weights: v128): v128 {
  return dot3(a, b, c, allX(weights), allY(weights), allZ(weights));
}

export function withW(vector: v128, w: f32): v128 {
  return f32x4.replace_lane(vector, 3, w);
}

// Transposition: one lane of each of four vectors. V8 shares the shuffles that several of these have in common.

// @inline
export function eachX(a: v128, b: v128, c: v128, d: v128): v128 {
  return lowHalves(lowPairs(a, b), lowPairs(c, d));
}

// @inline
export function eachY(a: v128, b: v128, c: v128, d: v128): v128 {
  return highHalves(lowPairs(a, b), lowPairs(c, d));
}

// @inline
export function eachZ(a: v128, b: v128, c: v128, d: v128): v128 {
  return lowHalves(highPairs(a, b), highPairs(c, d));
}

// @inline
export function eachW(a: v128, b: v128, c: v128, d: v128): v128 {
  return highHalves(highPairs(a, b), highPairs(c, d));
}

/** Keeps a zero vector from turning into NaN when it is normalized. */
export const SHORTEST_SQUARE: f32 = 1e-36;

/** Of each of four vectors. It is never quite 0. */
// @inline
export function lengthOf(x: v128, y: v128, z: v128): v128 {
  return f32x4.sqrt(greater(splat(SHORTEST_SQUARE), dot3(x, y, z, x, y, z)));
}

/** One over the length of each of four vectors. */
// @inline
export function inverseLength(x: v128, y: v128, z: v128): v128 {
  return over(splat(1), f32x4.sqrt(plus(dot3(x, y, z, x, y, z), splat(SHORTEST_SQUARE))));
}

/** The dot product of each of four vectors with the one `vector`. */
// @inline
export function along(x: v128, y: v128, z: v128, vector: v128): v128 {
  return dot3(x, y, z, allX(vector), allY(vector), allZ(vector));
}

// @inline
export function mix(a: v128, b: v128, amount: v128): v128 {
  return mulAdd(minus(b, a), amount, a);
}

/** From 0 to 1, easing in and out. */
// @inline
export function smoothed(value: v128): v128 {
  const t = saturated(value);
  return times(times(t, t), mulAdd(t, splat(-2), splat(3)));
}

/** The least of the four lanes, in every lane. */
// @inline
export function leastLane(vector: v128): v128 {
  const ofPairs = lesser(vector, v128.shuffle<f32>(vector, vector, 2, 3, 0, 1));
  return lesser(allX(ofPairs), allY(ofPairs));
}

// @inline
export function greatestLane(vector: v128): v128 {
  const ofPairs = greater(vector, v128.shuffle<f32>(vector, vector, 2, 3, 0, 1));
  return greater(allX(ofPairs), allY(ofPairs));
}
