import { Vec3 } from "rastile";
import { hashNoise } from "../content/noise.ts";

export const TURN = 2 * Math.PI;

export const lerp = (from: number, to: number, share: number): number => from + (to - from) * share;

export const clamp = (value: number, least = -1, most = 1): number => Math.min(Math.max(value, least), most);

/** As in GLSL. It falls if `from` is the greater. */
export function smoothstep(from: number, to: number, value: number): number {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}

/** The share of the way that something covers in `dt`, if it closes in on its goal at `rate` a second. */
export const easing = (rate: number, dt: number): number => 1 - Math.exp(-rate * dt);

/** The same direction, between -π and π. */
export const wrapAngle = (angle: number): number => angle - TURN * Math.round(angle / TURN);

/** The same seed gives the same numbers, and so the same game. */
export class Random {
  readonly #seed: number;
  #count = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  between(least: number, most: number): number {
    return lerp(least, most, hashNoise(this.#count++, this.#seed));
  }

  /** A point in a ball about the origin. */
  offset(radius: number): Vec3 {
    const direction = new Vec3(this.between(-1, 1), this.between(-1, 1), this.between(-1, 1)).normalize();
    return direction.scale(radius * Math.sqrt(this.between(0, 1)));
  }
}
