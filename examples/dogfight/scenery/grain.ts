import type { Texture } from "rastile";
import { fractalNoise, hashNoise } from "../../content/noise.ts";
import { paint } from "../../content/textures.ts";
import { lerp, smoothstep } from "../numbers.ts";

/** Noise that repeats, as a blend of four copies. */
function tiledNoise(u: number, v: number, frequency: number, octaves: number): number {
  const copy = (x: number, y: number): number => fractalNoise(frequency * x, frequency * y, 31, octaves);
  const blend = lerp(lerp(copy(u, v), copy(u - 1, v), u), lerp(copy(u, v - 1), copy(u - 1, v - 1), u), v);
  return blend / (Math.hypot(u, 1 - u) * Math.hypot(v, 1 - v));
}

/** The light on slabs that each tilt their own way, with cracks between them. It repeats, and is 0 on average. */
function slabs(u: number, v: number, count: number): number {
  let [nearest, second, light] = [9, 9, 0];
  for (let cell = 0; cell < 9; cell++) {
    const [x, y] = [Math.floor(u * count) + (cell % 3) - 1, Math.floor(v * count) + Math.floor(cell / 3) - 1];
    const random = (seed: number): number => hashNoise((x + count) % count, (y + count) % count, seed);
    const across = x + random(1) - u * count;
    const distance = Math.sqrt(across ** 2 + (y + random(2) - v * count) ** 2);
    second = Math.min(second, Math.max(distance, nearest));
    if (distance < nearest) [nearest, light] = [distance, random(3) - 0.5 + 0.7 * across];
  }
  return light + 0.1 - 0.7 * smoothstep(0.12, 0, second - nearest);
}

/** Detail that is finer than the ground's map: rock in its red, and turf in its green. */
export function paintGrain(): Texture {
  const colorAt = (u: number, v: number): number[] => {
    const [turf, warp] = [tiledNoise(u, v, 14, 4), 0.012 * tiledNoise(u, v, 9, 1)];
    const rock = 0.6 * slabs(u + warp, v + warp, 7) + 0.4 * slabs(u - warp, v + warp, 19) + 0.35 * turf;
    return [128 + 110 * rock, 128 + 85 * turf + 60 * (hashNoise(512 * u, 512 * v) - 0.5), 0];
  };
  return paint(256, colorAt, { colorSpace: "linear" });
}
