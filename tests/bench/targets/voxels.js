import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createRenderer, PerspectiveCamera, VoxelWorld } from "rastile";
import { describeScene } from "../scenes/index.js";
import { Random } from "../scenes/random.js";
import { lapOf, toRastile } from "../scenes/to-rastile.js";
import { compareStages, stageOf } from "../stage.js";
import { formatNumber } from "../table.js";

const MEGABYTE = 1e6;

/** The gallery's own generator, which is TypeScript. */
async function importTerrain() {
  const { runnerImport } = await import("vite");
  const path = fileURLToPath(new URL("../../../examples/horizon/terrain.ts", import.meta.url));
  return (await runnerImport(path, { configFile: false })).module;
}

/** From above one corner, with fog and the far plane well beyond the far corner. */
function horizonStage({ Terrain, WORLD_SIZE }) {
  const world = new VoxelWorld();
  const terrain = new Terrain(world);
  for (const plot of Terrain.plotsAround(0, 0)) terrain.buildPlot(...plot);
  const { scene, camera } = stageOf([world], new PerspectiveCamera({ fov: 60, near: 0.2, far: 2 * WORLD_SIZE }));
  Object.assign(scene, { background: 0xc2dcf2, fog: { color: 0xc2dcf2, near: 0, far: camera.far } });
  const pose = (index) => {
    camera.position.set(2 * index, 170, 0);
    camera.lookAt([400, 60, 400]);
  };
  return { scene, camera, pose };
}

const worldOf = ({ scene }) => scene.children.find((node) => node instanceof VoxelWorld);

/** The same stage, but each frame breaks a block in view, or puts the last one back. */
function withEdits(stage, seed) {
  const [world, random, { camera }] = [worldOf(stage), new Random(seed), stage];
  let broken;
  const pose = (index) => {
    stage.pose(index);
    if (broken) world.setBlock(...broken);
    const heading = camera.forward.addScaled(camera.right, random.between(-0.5, 0.5)).addScaled(camera.up, -0.2);
    const hit = broken ? null : world.raycast(camera.position, heading);
    broken = hit && [hit.x, hit.y, hit.z, world.getBlock(hit.x, hit.y, hit.z)];
    if (hit) world.setBlock(hit.x, hit.y, hit.z, 0);
  };
  return { ...stage, pose };
}

/** Objects and buffers, shared ones included. A pool's memory is neither. */
function bytesInUse() {
  setFlagsFromString("--expose-gc");
  // Buffers are freed behind a collection, and the next one waits for that.
  for (let pass = 0; pass < 2; pass++) runInNewContext("gc")();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

export async function horizon(options) {
  const terrain = await importTerrain();
  const before = bytesInUse();
  const far = horizonStage(terrain);
  const renderer = await createRenderer(options.size);
  const pool = (await lapOf(renderer, withEdits(far, options.seed))()).at(-1).memoryBytes / MEGABYTE;
  const own = (bytesInUse() - before) / MEGABYTE;
  const solid = (100 * worldOf(far).blockCount) / (terrain.WORLD_SIZE ** 2 * terrain.WORLD_HEIGHT);
  const detail = `${formatNumber(own)} in the world, ${formatNumber(pool)} in the pool; ${Math.round(solid)}% filled`;

  const near = toRastile(describeScene("voxels", options.seed));
  const ratioOf = (...stages) => compareStages(renderer, stages, options.rounds);
  const figures = [
    { label: "the Horizon world, with every copy", value: own + pool, unit: "MB", atMost: 256, detail },
    { label: "its frame, over that of the voxels scene", atMost: 2, ...(await ratioOf(near, far)) },
    {
      label: "its frame with one edit, over a still one",
      atMost: 1.2,
      ...(await ratioOf(far, withEdits(far, options.seed))),
    },
    { label: "the same in the voxels scene", atMost: 1.2, ...(await ratioOf(near, withEdits(near, options.seed))) },
  ];
  await renderer.dispose();
  return figures;
}
