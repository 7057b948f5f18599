import { VoxelWorld } from "rastile";
import { BLOCK_NAMES, BLOCKS, blockOptions } from "../../blocks/tiles.ts";
import { fractalNoise, hashNoise } from "../../content/noise.ts";
import type { BenchmarkScene } from "../scene.ts";

const PLOT_SIZE = 32;
const HEIGHT = 32;
const SEA_LEVEL = 9;
const TREE_LINE = 22;
/** It brings the land to the size of the other scenes, for which the page's camera and lights are placed. */
const BLOCK_SIZE = 1 / 16;

const groundHeight = (x: number, z: number): number => Math.round(14 + 14 * fractalNoise(x / 80, z / 80, 3, 3));

/** The corner of a plot. They fill square rings around the first. */
function cornerOf(plot: number): [x: number, z: number] {
  if (plot === 0) return [0, 0];
  const ring = Math.ceil((Math.sqrt(plot + 1) - 1) / 2);
  const step = plot - (2 * ring - 1) ** 2;
  let [x, z] = [(step % (2 * ring)) - ring, -ring];
  for (let turn = 1; turn * 2 * ring <= step; turn++) [x, z] = [-z, x];
  return [x * PLOT_SIZE, z * PLOT_SIZE];
}

function raisePlot(world: VoxelWorld, left: number, back: number): void {
  const ids = new Uint16Array(PLOT_SIZE * HEIGHT * PLOT_SIZE);
  for (let column = 0; column < PLOT_SIZE ** 2; column++) {
    const [x, z] = [column % PLOT_SIZE, Math.floor(column / PLOT_SIZE)];
    const height = groundHeight(left + x, back + z);
    const cover = height <= SEA_LEVEL + 1 ? BLOCKS.sand : height > TREE_LINE ? BLOCKS.stone : BLOCKS.grass;
    for (let y = 0; y < Math.max(height, SEA_LEVEL); y++) {
      ids[x + PLOT_SIZE * (y + HEIGHT * z)] = y >= height ? BLOCKS.water : y === height - 1 ? cover : BLOCKS.dirt;
    }
  }
  world.setBlocks([left, 0, back], [PLOT_SIZE, HEIGHT, PLOT_SIZE], ids);
  for (let tree = 0; tree < 3; tree++) {
    const [x, z] = [left, back].map((start, axis) => start + 2 + Math.floor(28 * hashNoise(left + tree, back, axis)));
    const y = groundHeight(x, z);
    if (world.getBlock(x, y - 1, z) !== BLOCKS.grass) continue;
    world.fill([x - 2, y + 3, z - 2], [x + 3, y + 5, z + 3], BLOCKS.leaves);
    world.fill([x - 1, y + 5, z - 1], [x + 2, y + 7, z + 2], BLOCKS.leaves);
    world.fill([x, y, z], [x + 1, y + 5, z + 1], BLOCKS.log);
  }
}

export default {
  name: "Textured voxel terrain",
  unit: "chunks",
  initialLoad: 49,
  maxLoad: 4096,
  async build() {
    const world = new VoxelWorld();
    for (const name of BLOCK_NAMES) world.defineBlock(blockOptions(name));
    world.scale.set(BLOCK_SIZE, BLOCK_SIZE, BLOCK_SIZE);
    world.position.y = -3;
    let plotCount = 0;
    return {
      root: world,
      eye: [0, 1.5, 8],
      target: [0, -2, 0],
      setLoad(count) {
        while (plotCount < count) raisePlot(world, ...cornerOf(plotCount++));
        while (plotCount > count) {
          const [left, back] = cornerOf(--plotCount);
          world.fill([left, 0, back], [left + PLOT_SIZE, HEIGHT, back + PLOT_SIZE], 0);
        }
      },
      animate(seconds) {
        world.rotation.y = seconds / 12;
      },
    };
  },
} satisfies BenchmarkScene;
