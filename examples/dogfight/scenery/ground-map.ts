// Paints the islands from above, with their light and shade. The sun stands still, so mountains need no shadow map.
import { Texture, Vec3 } from "rastile";
import { toByte, toLinear } from "../../content/colors.ts";
import { fractalNoise, hashNoise } from "../../content/noise.ts";
import { clamp, smoothstep } from "../numbers.ts";
import { CELL_SIZE, CELLS, type Land, placeOf, SEA_FLOOR } from "../rules/land.ts";
import { SKYLIGHT, SUNLIGHT, TO_SUN } from "./daylight.ts";

const color = (...srgb: number[]): Vec3 => new Vec3().copy(toLinear(srgb));
const DEEP = color(8, 58, 104);
const LAGOON = color(22, 168, 176);
const SHALLOWS = color(140, 216, 196);
const SAND = color(236, 216, 170);
const GRASS = color(104, 142, 54);
const DRY_GRASS = color(158, 158, 76);
const WOODS = color(48, 92, 44);
const ROCK = color(156, 146, 128);
const SNOW = color(240, 242, 248);

/** What the engine's lights give to level ground, and so multiply the map by. */
const LEVEL_LIGHT = SKYLIGHT.map((sky, channel) => sky + SUNLIGHT[channel] * TO_SUN.y);
const SHADOW_DROP = (CELL_SIZE * TO_SUN.y) / -TO_SUN.x;

/** From 0, open ground, to 1, dense woods. */
export function woodland(x: number, z: number, height: number): number {
  const belt = smoothstep(5, 14, height) * smoothstep(300, 170, height);
  return belt * smoothstep(-0.08, 0.12, fractalNoise(x / 330, z / 330, 20, 3));
}

function groundColor(x: number, z: number, height: number, normal: Vec3): Vec3 {
  const mottle = fractalNoise(x / 90, z / 90, 9, 2);
  const cliff = smoothstep(0.8, 0.64, normal.y + 0.08 * mottle - 0.25 * smoothstep(200, 420, height));
  return GRASS.clone()
    .lerp(DRY_GRASS, clamp(0.25 + 0.4 * mottle + height / 600, 0, 1))
    .lerp(WOODS, woodland(x, z, height))
    .lerp(ROCK.clone().scale(0.9 + 0.16 * Math.sin(height / 5 + 4 * mottle)), cliff)
    .lerp(SNOW, smoothstep(370, 400, height + 40 * mottle + 220 * (normal.y - 0.7)))
    .lerp(SAND, smoothstep(5, 2.5, height + 1.5 * mottle));
}

function waterColor(depth: number): Vec3 {
  return SHALLOWS.clone()
    .lerp(LAGOON, smoothstep(0, 5, depth))
    .lerp(DEEP, smoothstep(0, -SEA_FLOOR, depth) ** 0.5);
}

function normalAt(land: Land, column: number, row: number): Vec3 {
  const slopeX = land.sample(column + 1, row) - land.sample(column - 1, row);
  const slopeZ = land.sample(column, row + 1) - land.sample(column, row - 1);
  return new Vec3(-slopeX, 2 * CELL_SIZE, -slopeZ).normalize();
}

/** Gullies see less of the sky than crests do. */
function ambientOcclusion(land: Land, column: number, row: number): number {
  const around =
    land.sample(column - 6, row) +
    land.sample(column + 6, row) +
    land.sample(column, row - 6) +
    land.sample(column, row + 6);
  return clamp(1 + (land.sample(column, row) - around / 4) / 16, 0.5, 1.25);
}

/** One map for the ground and for the water over it. It is opaque, which halves the cost of reading it. */
export function paintGroundMap(land: Land): Texture {
  const data = new Uint8ClampedArray(CELLS * CELLS * 4).fill(255);
  for (let row = 0, at = 0; row < CELLS; row++) {
    let shadowHeight = 0;
    for (let column = 0; column < CELLS; column++, at += 4) {
      const height = land.sample(column, row);
      const surface = Math.max(height, 0);
      shadowHeight = Math.max(shadowHeight - SHADOW_DROP, surface);
      let [albedo, sun, sky] = [DEEP, TO_SUN.y, 1];
      if (height > 0) {
        const normal = normalAt(land, column, row);
        albedo = groundColor(placeOf(column), placeOf(row), height, normal).scale(0.94 + 0.12 * hashNoise(column, row));
        [sun, sky] = [Math.max(normal.dot(TO_SUN), 0), ambientOcclusion(land, column, row)];
      } else if (height > SEA_FLOOR) albedo = waterColor(-height);
      sun *= smoothstep(14, 0, shadowHeight - surface);
      for (const [channel, value] of albedo.toArray().entries()) {
        data[at + channel] = toByte(
          (value * (sky * SKYLIGHT[channel] + sun * SUNLIGHT[channel])) / LEVEL_LIGHT[channel],
        );
      }
    }
  }
  return new Texture({ width: CELLS, height: CELLS, data, wrap: "clamp" });
}
