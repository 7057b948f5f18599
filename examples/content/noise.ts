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
