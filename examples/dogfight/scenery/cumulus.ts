// Paints a whole cloud, so that one quad shows what a dozen overlapping puffs would.
import type { Texture } from "rastile";
import { gradient } from "../../content/colors.ts";
import { fractalNoise } from "../../content/noise.ts";
import { paint } from "../../content/textures.ts";
import { clamp, type Random, smoothstep } from "../numbers.ts";

/** Texels a side. The picture spans -1 to 1 across, and 0 to 1 upward. */
const SIZE = 256;
const BASE = 0.14;
const SHADES = [
  [150, 168, 202],
  [196, 206, 228],
  [240, 238, 240],
  [255, 251, 240],
];

interface Ball {
  x: number;
  y: number;
  z: number;
  radius: number;
}

/** A ball, and ever smaller ones that bud from its top and front, as on a cauliflower. */
function billow(ball: Ball, random: Random): Ball[] {
  if (ball.radius < 0.05) return [ball];
  const buds = Array.from({ length: 7 }, () => {
    const { x, y, z } = random
      .offset(1)
      .add([0, 0.35, 0.3])
      .normalize()
      .scale(0.82 * ball.radius);
    return { x: ball.x + x, y: ball.y + y, z: ball.z + z, radius: ball.radius * random.between(0.32, 0.52) };
  });
  return [ball, ...buds.flatMap((bud) => billow(bud, random))];
}

/** For each texel, how near the cloud's front is to the eye, and how far it lies inside the outline. */
function relief(balls: Ball[]): Record<"fronts" | "insets", Float32Array> {
  const [fronts, insets] = [new Float32Array(SIZE * SIZE).fill(-0.3), new Float32Array(SIZE * SIZE)];
  for (const { x, y, z, radius } of balls) {
    for (let row = texelAt(y - radius); row <= texelAt(y + radius); row++) {
      for (let column = texelAt((x - radius + 1) / 2); column <= texelAt((x + radius + 1) / 2); column++) {
        const [at, squared] = [row * SIZE + column, ((2 * column) / SIZE - 1 - x) ** 2 + (row / SIZE - y) ** 2];
        if (squared > radius * radius) continue;
        fronts[at] = Math.max(fronts[at], z + Math.sqrt(radius * radius - squared));
        insets[at] = Math.max(insets[at], radius - Math.sqrt(squared));
      }
    }
  }
  return { fronts, insets };
}

const texelAt = (share: number): number => clamp(Math.round(share * SIZE), 0, SIZE - 1);

/** It is flat below, heaped highest near the middle, and lit from above. */
export function paintCumulus(random: Random): Texture {
  const peak = random.between(-0.25, 0.25);
  const balls = [-0.68, -0.54, -0.37, -0.14, 0.14, 0.37, 0.54, 0.68].flatMap((x) => {
    const radius = 0.12 + random.between(0.1, 0.22) * smoothstep(0.85, 0, Math.abs(x - peak));
    return billow({ x, y: BASE + radius * random.between(0.2, 0.9), z: random.between(-0.06, 0.06), radius }, random);
  });
  const { fronts, insets } = relief(balls);
  const colorAt = (u: number, v: number): number[] => {
    const fray = fractalNoise(18 * u, 9 * v, peak, 3);
    const read = (field: Float32Array, right = 0, up = 0): number =>
      field[texelAt(v + up + 0.008 * fray) * SIZE + texelAt(u + right / 2 + 0.005 * fray)];
    // Whatever bulges out above a point shades it.
    let light = 0.22 + 0.55 * smoothstep(0.05, 0.62, v);
    for (const reach of [0.008, 0.02, 0.04, 0.075, 0.13]) {
      light += 0.085 * clamp((read(fronts) - read(fronts, -0.5 * reach, reach)) / (1.2 * reach), -1, 0.8);
    }
    const alpha = smoothstep(0, 0.036, read(insets)) * smoothstep(BASE - 0.09, BASE + 0.05, v + 0.035 * fray);
    return [...gradient(SHADES, light), 255 * alpha];
  };
  return paint(SIZE, colorAt, { wrap: "clamp" });
}
