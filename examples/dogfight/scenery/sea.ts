import { Mesh, planeGeometry, type Texture } from "rastile";
import { ShaderMaterial } from "rastile/shaders";
import { paint } from "../../content/textures.ts";
import { Random, TURN } from "../numbers.ts";
import { LAND_SIZE } from "../rules/land.ts";
import { HAZE, LOW_SKY, SUNLIGHT, TO_SUN, ZENITH } from "./daylight.ts";
import surface from "./sea.glsl?raw";

const WIDTH = 40_000;

/** A sum of sines that repeats: its slopes are in red and green, and its height is in blue. */
export function paintRipples(): Texture {
  const random = new Random(2);
  const waves = Array.from({ length: 48 }, (_, index) => {
    const [count, angle] = [2.5 * 1.05 ** index, random.between(-1.3, 1.3)];
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    return { x, y, acrossU: Math.round(count * x), acrossV: Math.round(count * y), phase: random.between(0, TURN) };
  });
  const colorAt = (u: number, v: number): number[] => {
    const sum = [128, 128, 128];
    for (const { x, y, acrossU, acrossV, phase } of waves) {
      const angle = TURN * (acrossU * u + acrossV * v) + phase;
      sum[0] += 10 * x * Math.cos(angle);
      sum[1] += 10 * y * Math.cos(angle);
      sum[2] += 7 * Math.sin(angle);
    }
    return sum;
  };
  return paint(128, colorAt, { colorSpace: "linear" });
}

export function createSea(groundMap: Texture, ripples: Texture): Mesh {
  const daylight = { toSun: TO_SUN, sunlight: SUNLIGHT, haze: HAZE, lowSky: LOW_SKY, zenith: ZENITH };
  const material = new ShaderMaterial({ surface, uniforms: { groundMap, ripples, landSize: LAND_SIZE, ...daylight } });
  const sea = new Mesh(planeGeometry({ width: WIDTH, depth: WIDTH }), material);
  sea.castsShadows = false;
  return sea;
}
