import { atan2, sin } from "../math/trig.ts";

export interface Keyframes {
  /** In seconds, never decreasing, and at least one. */
  times: Float32Array;
  /** The numbers of each keyframe in turn. A cubic one has three sets: the slope into it, its value, the slope out. */
  values: Float32Array;
  interpolation: "step" | "linear" | "cubic";
  /** Whether the values are quaternions. */
  isRotation: boolean;
}

/** Moves `value` the fraction `t` of the way to the numbers at `start`. */
export function mix(value: number[], targets: ArrayLike<number>, start: number, t: number): void {
  for (let part = 0; part < value.length; part++) value[part] += (targets[start + part] - value[part]) * t;
}

/** As `mix` for a quaternion: along the shorter arc, at a steady rate. `Quat.slerp` would allocate for each joint. */
export function slerp(value: number[], targets: ArrayLike<number>, start: number, t: number): void {
  let cosine = 0;
  for (let part = 0; part < 4; part++) cosine += value[part] * targets[start + part];
  const sine = Math.sqrt(Math.max(1 - cosine * cosine, 0));
  const angle = atan2(sine, Math.abs(cosine));
  const kept = sine > 0 ? sin(angle * (1 - t)) / sine : 1 - t;
  const taken = (sine > 0 ? sin(angle * t) / sine : t) * (cosine < 0 ? -1 : 1);
  for (let part = 0; part < 4; part++) value[part] = value[part] * kept + targets[start + part] * taken;
}

function normalize(quaternion: number[]): void {
  const [x, y, z, w] = quaternion;
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  for (let part = 0; part < 4; part++) quaternion[part] = length > 0 ? quaternion[part] / length : Number(part === 3);
}

/** A few numbers over time. It holds still before its first keyframe and after its last. */
export class Curve {
  readonly #keyframes: Keyframes;

  constructor(keyframes: Keyframes) {
    this.#keyframes = keyframes;
  }

  get endTime(): number {
    return this.#keyframes.times.at(-1) as number;
  }

  /** Overwrites `value`, which is as long as a keyframe's. */
  sample(time: number, value: number[]): void {
    const { times, values, interpolation, isRotation } = this.#keyframes;
    const width = value.length;
    const key = this.#keyAt(time);
    const start = interpolation === "cubic" ? (3 * key + 1) * width : key * width;
    for (let part = 0; part < width; part++) value[part] = values[start + part];
    if (interpolation !== "step" && time > times[key] && key + 1 < times.length) {
      const span = times[key + 1] - times[key];
      const t = (time - times[key]) / span;
      if (interpolation === "cubic") this.#followSpline(value, start, t, span);
      else (isRotation ? slerp : mix)(value, values, start + width, t);
    }
    if (isRotation) normalize(value);
  }

  /** The last keyframe that is not after `time`, or else the first. */
  #keyAt(time: number): number {
    const { times } = this.#keyframes;
    let low = 0;
    for (let high = times.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (times[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Hermite's cubic. After the value at `start` come its slope out, the next keyframe's slope in, and that one's value. */
  #followSpline(value: number[], start: number, t: number, span: number): void {
    const { values } = this.#keyframes;
    const width = value.length;
    const leaving = span * t * (1 - t) * (1 - t);
    const arriving = span * t * t * (t - 1);
    mix(value, values, start + 3 * width, t * t * (3 - 2 * t));
    for (let part = 0; part < width; part++) {
      value[part] += leaving * values[start + width + part] + arriving * values[start + 2 * width + part];
    }
  }
}
