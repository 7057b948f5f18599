import { forEachPose } from "./poses.js";
import { times } from "./random.js";

const SIZE = 512;
const OCTAVES = 4;
/** By height: sand, grass, rock and snow, each over a few layers. */
const STRATA = [0xb8a878, 0xd0c090, 0x68a040, 0x508c38, 0x407830, 0x687848, 0x787068, 0x908c88, 0xe8ecf0];
const LAYERS_PER_STRATUM = 7;

/** Random heights on a grid of that spacing, eased into each other. */
function hills(spacing, random) {
  const across = SIZE / spacing + 1;
  const knots = times(across * across, () => random.between(-1, 1));
  const ease = (from, to, share) => from + (to - from) * share * share * (3 - 2 * share);
  return (x, z) => {
    const corner = Math.floor(x / spacing) + across * Math.floor(z / spacing);
    const along = (knot) => ease(knots[knot], knots[knot + 1], (x % spacing) / spacing);
    return (spacing / 7) * ease(along(corner), along(corner + across), (z % spacing) / spacing);
  };
}

/** Rolling land of 512x512 columns of blocks, seen from above one corner into the fog. */
export function voxels(random) {
  const octaves = times(OCTAVES, (octave) => hills(128 >> octave, random));
  const layers = STRATA.flatMap((color) => times(LAYERS_PER_STRATUM, () => color));
  const heights = new Uint8Array(SIZE * SIZE).map((_, column) => {
    const height = octaves.reduce((sum, octave) => sum + octave(column % SIZE, Math.floor(column / SIZE)), 31);
    return Math.min(Math.max(height, 1), layers.length);
  });
  return {
    background: 0xa0c0e0,
    fog: { near: 140, far: 580 },
    lens: { fov: 60, near: 0.2, far: 800 },
    views: forEachPose((time) => ({ eye: [30 + 10 * time, 78, 34 - 6 * time], target: [230, 0, 220 + 20 * time] })),
    ambient: 0.35,
    sun: { direction: [-1, 3, 2], intensity: 0.7 },
    objects: [],
    columns: { size: SIZE, heights, layers },
  };
}
