import { AmbientLight, Box3, DirectionalLight, Scene, VoxelWorld } from "rastile";
import { fractalNoise, hashNoise } from "../content/noise.ts";
import { HORIZON_COLOR, Sky } from "../content/sky.ts";
import { BLOCK_NAMES, BLOCKS, blockOptions } from "./tiles.ts";

export const HAZE = { color: HORIZON_COLOR, near: 45, far: 140 };
/** The far plane: enough beyond the fog's end that the sky hides no land, even in the corners of the picture. */
export const SKY_DISTANCE = 220;
const TO_SUN = [3, 3.4, 1.6];

const RADIUS = 64;
const HEIGHT = 64;
const SEA_RADIUS = 192;
const SEA_FLOOR = 5;
const SEA_LEVEL = 10;
const TREE_SPACING = 7;
/** The player starts in a level clearing by the southern shore, looking inland. */
const CLEARING = { x: 0, z: 34, radius: 5, height: SEA_LEVEL + 5 };
export const START = [CLEARING.x + 0.5, CLEARING.height, CLEARING.z + 0.5];

const fromClearing = (x: number, z: number): number => Math.hypot(x - CLEARING.x, z - CLEARING.z) - CLEARING.radius;
const clamp = (share: number): number => Math.min(Math.max(share, 0), 1);
const bump = (x: number, z: number, radius: number): number => Math.exp(-(x * x + z * z) / radius ** 2);

/** How many blocks of ground a column has: hills, a peak, and a lagoon in view of the clearing. */
function groundHeight(x: number, z: number): number {
  const inland = clamp(3 * (1 - Math.hypot(x, z) / RADIUS));
  const peak = 22 * bump(x + 16, z + 18, 19) * (1 + 0.5 * fractalNoise(x / 14, z / 14, 7, 2));
  const hills = 10 + 6 * fractalNoise(x / 44, z / 44, 2, 3) + peak - 15 * bump(x - 12, z - 12, 14);
  const wild = SEA_FLOOR + inland * Math.max(hills, 0);
  return Math.round(CLEARING.height + (wild - CLEARING.height) * clamp(fromClearing(x, z) / 9));
}

function blockAt(y: number, height: number, treeLine: number): number {
  if (y >= height) return y < SEA_LEVEL ? BLOCKS.water : 0;
  if (y < height - 3 || height > treeLine) return BLOCKS.stone;
  if (height <= SEA_LEVEL + 1) return BLOCKS.sand;
  return y === height - 1 ? BLOCKS.grass : BLOCKS.dirt;
}

function raiseLand(world: VoxelWorld): void {
  const side = 2 * RADIUS;
  const ids = new Uint16Array(side * HEIGHT * side);
  for (let column = 0; column < side * side; column++) {
    const [x, z] = [column % side, Math.floor(column / side)];
    const [height, treeLine] = [groundHeight(x - RADIUS, z - RADIUS), 26 + 3 * hashNoise(x, z)];
    for (let y = 0; y < Math.max(height, SEA_LEVEL); y++)
      ids[x + side * (y + HEIGHT * z)] = blockAt(y, height, treeLine);
  }
  world.setBlocks([-RADIUS, 0, -RADIUS], [side, HEIGHT, side], ids);
}

function plantTree(world: VoxelWorld, x: number, z: number): void {
  const foot = groundHeight(x, z);
  if (fromClearing(x, z) < 9 || world.getBlock(x, foot - 1, z) !== BLOCKS.grass) return;
  const top = foot + 4 + Math.floor(3 * hashNoise(x, z, 3));
  for (let place = 0; place < 5 * 5 * 4; place++) {
    const [across, along, up] = [(place % 5) - 2, (Math.floor(place / 5) % 5) - 2, Math.floor(place / 25) - 2];
    const leaf = [x + across, top + up, z + along] as const;
    const isInCrown = Math.hypot(across, along, up + 1) < 2.3 + 0.6 * hashNoise(...leaf);
    if (isInCrown && world.getBlock(...leaf) === 0) world.setBlock(...leaf, BLOCKS.leaves);
  }
  world.fill([x, foot, z], [x + 1, top, z + 1], BLOCKS.log);
}

/** A wooded island in a shallow sea. */
export function growIsland(): VoxelWorld {
  const world = new VoxelWorld();
  for (const name of BLOCK_NAMES) world.defineBlock(blockOptions(name));
  world.fill([-SEA_RADIUS, 0, -SEA_RADIUS], [SEA_RADIUS, SEA_LEVEL, SEA_RADIUS], BLOCKS.water);
  world.fill([-SEA_RADIUS, 0, -SEA_RADIUS], [SEA_RADIUS, SEA_FLOOR, SEA_RADIUS], BLOCKS.sand);
  raiseLand(world);
  for (let z = -RADIUS; z < RADIUS; z += TREE_SPACING) {
    for (let x = -RADIUS; x < RADIUS; x += TREE_SPACING) {
      if (hashNoise(x, z) > 0.55) continue;
      plantTree(world, x + Math.floor(4 * hashNoise(x, z, 1)), z + Math.floor(4 * hashNoise(x, z, 2)));
    }
  }
  return world;
}

export function sunnyDay(): { scene: Scene; sun: DirectionalLight; sky: Sky } {
  const sun = new DirectionalLight({ direction: TO_SUN, color: 0xfff2dc, intensity: 0.8 });
  sun.shadowBounds = new Box3([-RADIUS, 0, -RADIUS], [RADIUS, HEIGHT, RADIUS]);
  const sky = new Sky(TO_SUN);
  const scene = new Scene().add(new AmbientLight({ color: 0xdce8ff, intensity: 0.5 }), sun, sky);
  return { scene: Object.assign(scene, { background: HAZE.color, fog: HAZE }), sun, sky };
}
