import { forEachPose } from "./poses.js";
import { times } from "./random.js";
import { rectangle } from "./shapes.js";
import { blocks, puff } from "./textures.js";

const LAYERS = 48;

/**
 * 48 blended, textured layers before a wall, every fourth of them additive. They face the camera squarely, so sorting
 * by object, as three.js does, and sorting by triangle give one order.
 */
export function smoke(random) {
  const map = puff(256, random);
  const layers = times(LAYERS, (index) => {
    const size = random.between(4, 8);
    const [x, y] = [size * Math.cos(index), size * Math.sin(index)];
    const look =
      index % 4 ? { blending: "alpha", opacity: 0.7 } : { blending: "additive", opacity: 0.3, isUnlit: true };
    // 29 has no factor in common with the count, so every layer gets a depth of its own, in a scattered order.
    const depth = ((index * 29) % LAYERS) / 6;
    return {
      shape: rectangle([0, 0, 0], [x, y, 0], [-y, x, 0]),
      material: { ...look, map, color: random.color() },
      position: [random.between(-11, 11), random.between(-6, 6), -depth],
    };
  });
  const wall = {
    shape: rectangle([0, 0, -10], [80, 0, 0], [0, 40, 0], [8, 4]),
    material: { map: blocks(256, [0x202028, 0x585868], 4, random) },
  };
  return {
    background: 0x000000,
    lens: { fov: 50, near: 0.5, far: 100 },
    views: forEachPose((time) => ({ eye: [2 * time - 1, 0, 11], target: [2 * time - 1, 0, 0] })),
    ambient: 0.4,
    sun: { direction: [1, 1, 2], intensity: 0.7 },
    objects: [wall, ...layers],
  };
}
