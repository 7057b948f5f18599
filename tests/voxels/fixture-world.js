import { Texture, VoxelWorld } from "rastile";
import { Random, times } from "../support/random.js";

/** The world in version-1.rvox. It has every part of that format, and must stay as it is. */
export function fixtureWorld() {
  const random = new Random(1);
  const texture = (options) =>
    new Texture({ width: 2, height: 3, data: times(24, () => random.integer(0, 255)), ...options });
  const [top, side] = [
    texture({ filter: "nearest", mipmaps: false }),
    texture({ wrap: ["clamp", "mirror"], colorSpace: "linear" }),
  ];
  const world = new VoxelWorld({ ambientOcclusion: false });
  world.defineBlock({ name: "gräs 🌱", color: 0x80c040, texture: { top, side, bottom: null } });
  world.defineBlock({ color: 0x2060c0, opacity: 0.6, solid: false });
  world.defineBlock({ color: [0.25, 0.5, 1], texture: side, alphaTest: 0.3 });
  world.fill([-32, -32, -32], [3, 0, 0], 1).setBlock(2 ** 40, -70, 5, 2);
  return world.setBlocks(
    [0, 0, 0],
    [32, 20, 32],
    times(32 * 20 * 32, () => random.integer(0, 3)),
  );
}
