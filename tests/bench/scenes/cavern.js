import { forEachPose } from "./poses.js";
import { times } from "./random.js";
import { blocks, marble } from "./textures.js";

const CELL = 2;
const LAMPS = 12;

/** A cave of cube cells under twelve point lights, with pillars, and tunnels that lead to rooms out of sight. */
export function cavern(random) {
  const rock = { map: marble(128, [0x8c7c68, 0xc8b498], random) };
  const masonry = { map: blocks(128, [0x505860, 0xb8c0cc], 2, random) };
  const whole = (low, high) => Math.floor(random.between(low, high));
  const pillars = times(14, (index) => {
    const [x, z] = [index % 2 ? whole(22, 29) : whole(35, 41), whole(14, 48)];
    return { action: "fill", min: [x, 0, z], max: [x + whole(1, 3), 20, z + whole(1, 3)] };
  });
  const wings = times(4, (index) => 16 + 9 * index).flatMap((z) => [
    { action: "carve", min: [2, 8, z], max: [62, 10, z + 2], material: masonry },
    ...[2, 54].map((x) => ({ action: "carve", min: [x, 6, z - 2], max: [x + 8, 12, z + 4], material: masonry })),
  ]);
  const lampAt = (index) => [index % 2 ? 26 : 38, random.between(8, 11), 49 - 3.2 * index].map((at) => at * CELL);
  return {
    background: 0x000000,
    fog: { near: 30, far: 140 },
    lens: { fov: 70, near: 0.2, far: 140 },
    views: forEachPose((time) => ({ eye: [63 + 2 * time, 19, 100 - 30 * time], target: [80 - 32 * time, 16, 30] })),
    ambient: 0.1,
    lamps: times(LAMPS, (index) => ({ position: lampAt(index), color: random.color(110), intensity: 60, range: 30 })),
    objects: [],
    cells: {
      size: [64, 20, 64],
      cellSize: CELL,
      edits: [
        ...wings,
        { action: "carve", min: [21, 6, 12], max: [43, 13, 52], material: rock },
        ...pillars,
        { action: "roughen", min: [16, 1, 6], max: [48, 7, 58], seed: whole(0, 1e6), depth: 3 },
        { action: "roughen", min: [16, 12, 6], max: [48, 19, 58], seed: whole(0, 1e6), depth: 4 },
        ...[16, 42].map((x) => ({ action: "roughen", min: [x, 1, 6], max: [x + 6, 19, 58], seed: whole(0, 1e6) })),
      ],
    },
  };
}
