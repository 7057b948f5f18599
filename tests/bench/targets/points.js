import { createRenderer, Geometry, InstancedSprite, Material, PerspectiveCamera, Points, Texture } from "rastile";
import { generateLevels } from "rastile/lod";
import { POSE_COUNT } from "../scenes/poses.js";
import { Random, times } from "../scenes/random.js";
import { puff } from "../scenes/textures.js";
import { lapOf } from "../scenes/to-rastile.js";
import { compareStages, pointInView, stageOf } from "../stage.js";
import { median } from "../statistics.js";
import { against, formatNumber } from "../table.js";
import { elapsedMs, timeInTurns, warmUp } from "../timing.js";

const FULL_HD = { width: 1920, height: 1080 };
const CLOUD_SIZES = [2e6, 20e6];
const PARTICLE_COUNT = 100_000;

/** Points of one pixel, in no order, on rolling ground that fills the view. None is as dark as the background. */
function scan(count, seed) {
  const random = new Random(seed);
  const [positions, colors] = [new Float32Array(3 * count), new Float32Array(3 * count)];
  for (let at = 0; at < positions.length; at += 3) {
    const x = random.between(-12, 12);
    const y = random.between(-7, 7);
    const height = Math.sin(0.6 * x) * Math.cos(0.5 * y);
    positions[at] = x;
    positions[at + 1] = y;
    positions[at + 2] = height - 10;
    colors[at] = 0.5 + 0.4 * height;
    colors[at + 1] = 0.6;
    colors[at + 2] = 0.5 - 0.4 * height;
  }
  return new Points(new Geometry({ positions, colors }), new Material({ shading: "unlit", pointSize: 1 }));
}

/** Points that `place` spreads through a volume, coloured by where they are. */
function volume(count, place) {
  const [positions, colors] = [new Float32Array(3 * count), new Float32Array(3 * count)];
  for (let at = 0; at < positions.length; at += 3) {
    const point = place();
    for (let axis = 0; axis < 3; axis++) {
      positions[at + axis] = point[axis];
      colors[at + axis] = 0.55 + 0.4 * Math.sin(point[axis]);
    }
  }
  const points = new Points(new Geometry({ positions, colors }), new Material({ shading: "unlit", pointSize: 1 }));
  points.position.z = -10;
  points.rotation.set(0.4, 0.6, 0);
  return points;
}

function cube(count, seed) {
  const random = new Random(seed);
  return volume(count, () => random.point(3));
}

/** Four Gaussian blobs that overlap. */
function blobs(count, seed) {
  const random = new Random(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.between(0, 1))) * Math.cos(random.angle());
  const shapes = times(4, () => ({ center: random.point(3), spread: random.between(0.7, 1.5) }));
  return volume(count, () => {
    const { center, spread } = shapes[Math.floor(random.between(0, shapes.length))];
    return center.map((middle) => middle + spread * normal());
  });
}

function holesOf({ data }) {
  let holes = 0;
  for (let at = 1; at < data.length; at += 4) holes += data[at] === 0;
  return holes;
}

export async function pointCloud({ seed, rounds }) {
  const renderer = await createRenderer(FULL_HD);
  const [small, large] = CLOUD_SIZES.map((count) => stageOf([scan(count, seed)]));
  await generateLevels(small.scene);
  const generatingMs = await elapsedMs(() => generateLevels(large.scene));
  const { memoryBytes } = await renderer.render(large.scene, large.camera);
  const holes = holesOf(renderer.readPixels());
  const growth = await compareStages(renderer, [small, large], rounds);
  const distant = { ...large, camera: new PerspectiveCamera({ fov: 60, far: Infinity }) };
  distant.camera.position.z = 5600;
  const shrinking = await compareStages(renderer, [large, distant], rounds);
  renderer.lodError = 0;
  await renderer.render(large.scene, large.camera);
  const ownHoles = holesOf(renderer.readPixels());
  await renderer.dispose();
  return [
    { label: "a scan of 20 million points over one of 2 million, at 1080p", ...growth, atMost: 2 },
    { label: "the whole pool, for each point", value: memoryBytes / CLOUD_SIZES[1], unit: "B", atMost: 24 },
    { label: "holes", value: holes, unit: "pixels", atMost: ownHoles, detail: `${ownHoles} with every point drawn` },
    { label: "4 pixels wide, over filling the view", ...shrinking, atMost: 1 },
    { label: "generating the levels", value: generatingMs, unit: "ms" },
  ];
}

export async function pointVolume({ seed, rounds }) {
  const renderer = await createRenderer(FULL_HD);
  const rows = [];
  for (const [name, make] of Object.entries({ "a cube": cube, "Gaussian blobs": blobs })) {
    const [small, large] = CLOUD_SIZES.map((count) => stageOf([make(count, seed)]));
    for (const { scene } of [small, large]) await generateLevels(scene);
    const growth = await compareStages(renderer, [small, large], rounds);
    const holes = holesOf(await renderer.capture(large.scene, large.camera));
    renderer.lodError = 0;
    const ownHoles = holesOf(await renderer.capture(large.scene, large.camera));
    renderer.lodError = 1;
    for (const { scene } of [small, large]) scene.dispose();
    rows.push(
      { label: `20 million points in ${name} over 2 million, at 1080p`, ...growth, atMost: 2 },
      {
        label: "pixels left open",
        value: holes,
        unit: "pixels",
        atMost: ownHoles,
        detail: `${ownHoles} with every point drawn`,
      },
    );
  }
  await renderer.dispose();
  return rows;
}

/** Two sets of all that a sprite has, so that a frame can change everything without the cost of a simulation. */
function particleStates(random) {
  const column = (stride, make) => {
    const values = new Float32Array(stride * PARTICLE_COUNT);
    for (let at = 0; at < values.length; at += stride) values.set(make(), at);
    return values;
  };
  return [0, 1].map(() => ({
    positions: column(3, () => pointInView(random, 20, 60)),
    sizes: column(1, () => [random.between(0.1, 0.4)]),
    rotations: column(1, () => [random.angle()]),
    colors: column(3, () => [1, random.between(0.2, 0.9), random.between(0, 0.4)]),
    opacities: column(1, () => [random.between(0.2, 1)]),
  }));
}

export async function particles({ size, seed, rounds }) {
  const random = new Random(seed);
  const material = new Material({ map: new Texture(puff(32, random)), shading: "unlit", blending: "alpha" });
  const sprites = new InstancedSprite(material, PARTICLE_COUNT);
  const states = particleStates(random);
  const settingMs = [];
  const pose = (index) => {
    const { positions, sizes, rotations, colors, opacities } = states[index % 2];
    const start = performance.now();
    sprites.setPositions(positions).setSizes(sizes).setRotations(rotations).setColors(colors).setOpacities(opacities);
    settingMs.push(performance.now() - start);
  };
  const renderer = await createRenderer(size);
  const lap = lapOf(renderer, { ...stageOf([sprites]), pose });
  await warmUp(lap);
  const frameMs = (await timeInTurns([lap], rounds))[0] / POSE_COUNT;
  const callerMs = median(settingMs) + median((await lap()).map(({ stageMs }) => stageMs.snapshot));
  await renderer.dispose();
  const label = `${formatNumber(PARTICLE_COUNT)} blended sprites: the setters and the snapshot, of the frame`;
  return [{ label, value: (100 * callerMs) / frameMs, unit: "%", atMost: 10, detail: against(callerMs, frameMs) }];
}
