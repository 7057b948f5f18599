import { createRenderer, Geometry, InstancedMesh, Material, Mesh, OrthographicCamera, Texture } from "rastile";
import { createCanvas } from "rastile/webgl";
import { toSteps } from "../scaling/replay.js";
import { describeScene, SCENES } from "../scenes/index.js";
import { POSE_COUNT, place } from "../scenes/poses.js";
import { Random } from "../scenes/random.js";
import { ball, trefoil } from "../scenes/shapes.js";
import { marble } from "../scenes/textures.js";
import { lapOf, toRastile } from "../scenes/to-rastile.js";
import { stageOf } from "../stage.js";
import { geometricMean, median, sum } from "../statistics.js";
import { against } from "../table.js";
import { timeInTurns, warmUp } from "../timing.js";
import { openScene, WEBGL_SCENES } from "../webgl/index.js";

const TILE_SIZE = 64;

async function compareLaps(label, laps, rounds) {
  const [one, two] = await timeInTurns(laps, rounds);
  return { label, value: one / two, unit: "x", detail: against(two / POSE_COUNT, one / POSE_COUNT) };
}

async function speedUpOf(label, stage, { size, rounds }) {
  const renderers = [await createRenderer({ ...size, workers: 0 }), await createRenderer({ ...size, workers: 1 })];
  const figure = await compareLaps(
    label,
    renderers.map((renderer) => lapOf(renderer, stage)),
    rounds,
  );
  for (const renderer of renderers) await renderer.dispose();
  return figure;
}

function withMean(figures) {
  const value = geometricMean(figures.map((figure) => figure.value));
  return [{ label: "speed-up over one thread, geometric mean", value, unit: "x", atLeast: 1.8 }, ...figures];
}

export async function twoThreads(settings) {
  const figures = [];
  for (const name of Object.keys(SCENES)) {
    figures.push(await speedUpOf(name, toRastile(describeScene(name, settings.seed)), settings));
  }
  return withMean(figures);
}

export async function webglTwoThreads({ size, seed, rounds }) {
  // It shares the contexts' pool, and can wait for the worker.
  const starter = await createRenderer({ width: 1, height: 1, workers: 1 });
  const figures = [];
  for (const [name, scene] of Object.entries(WEBGL_SCENES)) {
    const contexts = [0, 1].map((workers) =>
      openScene(scene, createCanvas(size.width, size.height, { workers }), seed),
    );
    figures.push(
      await compareLaps(
        name,
        contexts.map(({ lap }) => lap),
        rounds,
      ),
    );
    for (const { close } of contexts) close();
  }
  await starter.dispose();
  return withMean(figures);
}

/** The snapshot, and all of a frame that lies between its steps. */
function serialShareOf(frame) {
  const serial = toSteps(frame).filter(({ stage, isSerial }) => isSerial && stage !== "present");
  return sum(serial.flatMap(({ jobs }) => jobs)) / frame.frameMs;
}

export async function serialShare({ size, seed, rounds }) {
  const renderer = await createRenderer({ ...size, workers: 0, timeline: true });
  const figures = [];
  for (const name of Object.keys(SCENES)) {
    const lap = lapOf(renderer, toRastile(describeScene(name, seed)));
    await warmUp(lap);
    const frames = [];
    for (let round = 0; round < rounds; round++) frames.push(...(await lap()));
    const value = 100 * median(frames.map(serialShareOf));
    figures.push({ label: `${name}: of a one-thread frame`, value, unit: "%", atMost: 3 });
  }
  await renderer.dispose();
  return figures;
}

export async function giantMesh(settings) {
  const random = new Random(settings.seed);
  const map = new Texture(marble(1024, [0xffffff, 0x804020], random));
  const mesh = new Mesh(new Geometry(trefoil(2500, 200, random)), new Material({ map }));
  mesh.position.z = -8;
  mesh.rotation.x = 1;
  return [await speedUpOf("1,000,000 triangles, on two threads", stageOf([mesh]), settings)];
}

/** The balls are blended, so that none of the tile's work is culled away. */
export async function crowdedTile(settings) {
  const { width, height } = settings.size;
  const random = new Random(settings.seed);
  const balls = new InstancedMesh(new Geometry(ball(8, 6)), new Material({ opacity: 0.2 }), 1000);
  const radius = 8;
  const inTile = () => random.between(radius, TILE_SIZE - radius);
  for (let index = 0; index < balls.count; index++) {
    const position = [inTile() - width / 2, height / 2 - inTile(), -random.between(20, 900)];
    balls.setMatrixAt(index, place(position, { scale: [radius, radius, radius] }));
  }
  const camera = new OrthographicCamera({ height, near: 1, far: 1000 });
  return [await speedUpOf("1,000 blended balls, on two threads", stageOf([balls], camera), settings)];
}
