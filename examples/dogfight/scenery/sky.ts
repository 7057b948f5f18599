import { Texture, Vec3 } from "rastile";
import { fractalNoise } from "../../content/noise.ts";
import { lerp, smoothstep, TURN } from "../numbers.ts";
import { HAZE, LOW_SKY, TO_SUN, ZENITH } from "./daylight.ts";

const [WIDTH, HEIGHT] = [1536, 768];
const GLOW = [0.9, 0.64, 0.24];
const CIRRUS = [0.95, 0.9, 0.88];

/** How much of the sky high, wind-combed clouds cover in a direction. */
function cirrusCover({ x, y, z }: Vec3): number {
  const [u, v] = [x / (y + 0.14), z / (y + 0.14)];
  const patches = fractalNoise(0.35 * u, 0.35 * v, 11);
  if (patches < -0.3) return 0;
  const streaks = fractalNoise(0.7 * (u + v), 1.9 * (u - v) + 0.35 * patches, 4, 5);
  return 0.4 * smoothstep(-0.3, 0.6, patches) * smoothstep(-0.35, 0.8, streaks);
}

function paintTexel(direction: Vec3, data: Float32Array, at: number): void {
  const sunward = Math.max(direction.dot(TO_SUN), 0);
  const halo = 0.5 * sunward ** 7 + 0.5 * sunward ** 90;
  const disc = 2 * smoothstep(0.9975, 0.9997, sunward) ** 3;
  const cover = cirrusCover(direction);
  const [clearness, height] = [1 - Math.exp(-9 * direction.y), smoothstep(0.03, 0.75, direction.y) ** 0.7];
  for (let channel = 0; channel < 3; channel++) {
    const clear = lerp(LOW_SKY[channel], ZENITH[channel], height) * (1 - 0.55 * halo);
    const lit = lerp(clear, CIRRUS[channel], cover) + 1.3 * halo * GLOW[channel] + disc;
    data[at + channel] = lerp(HAZE[channel], lit, clearness);
  }
}

/** An equirectangular sky. At the horizon it is all haze, so the fog melts into it. */
export function paintSky(): Texture {
  const data = new Float32Array(WIDTH * HEIGHT * 4).fill(1);
  const direction = new Vec3();
  for (let row = 0, at = 0; row < HEIGHT; row++) {
    const latitude = ((row + 0.5) / HEIGHT - 0.5) * Math.PI;
    const [y, radius] = [Math.sin(latitude), Math.cos(latitude)];
    for (let column = 0; column < WIDTH; column++, at += 4) {
      const longitude = ((column + 0.5) / WIDTH - 0.5) * TURN;
      if (y < 0) data.set(HAZE, at);
      else paintTexel(direction.set(radius * Math.cos(longitude), y, radius * Math.sin(longitude)), data, at);
    }
  }
  return new Texture({ width: WIDTH, height: HEIGHT, data, type: "float" });
}
