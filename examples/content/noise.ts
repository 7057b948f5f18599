import { createNoise3D } from "simplex-noise";

/** The Lehmer generator with a fixed seed, so that every visit shows the same things. */
let state = 1;
const noise = createNoise3D(() => {
  state = (state * 48271) % 0x7fffffff;
  return state / 0x7fffffff;
});

/** Smooth noise from about -1 to 1. Each octave adds detail twice as fine and half as strong. */
export function fractalNoise(x: number, y: number, z: number, octaves = 1): number {
  let sum = 0;
  for (let octave = 0, scale = 1; octave < octaves; octave++, scale *= 2) {
    sum += noise(x * scale, y * scale, z * scale) / scale;
  }
  return sum / (2 - 2 ** (1 - octaves));
}

/** White noise from 0 up to 1, at integer coordinates. */
export function hashNoise(x: number, y = 0, z = 0): number {
  let bits = Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca77) ^ Math.imul(z, 0xc2b2ae3d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  return (bits >>> 8) / 2 ** 24;
}
