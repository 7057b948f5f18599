import { GCProfiler, getHeapStatistics } from "node:v8";
import { createRenderer, Geometry, InstancedMesh, Material } from "rastile";
import { movingCubes } from "../drift.js";
import { place } from "../scenes/poses.js";
import { Random } from "../scenes/random.js";
import { ring } from "../scenes/shapes.js";
import { lapOf } from "../scenes/to-rastile.js";
import { pointInView, stageOf } from "../stage.js";
import { median, sum } from "../statistics.js";
import { formatNumber } from "../table.js";
import { warmUp } from "../timing.js";

const MEGABYTE = 1e6;
const CROWD_SIZES = [1000, 100_000];
const GARBAGE_FRAMES = 15;

/** With no `memoryLimit`, so that a miss shows how far off it is. */
export async function memory({ size, seed }) {
  const random = new Random(seed);
  const rings = new InstancedMesh(new Geometry(ring(25, 20)), new Material(), 10_000);
  for (let index = 0; index < rings.count; index++) {
    rings.setMatrixAt(index, place(pointInView(random, 100, 200), { axis: random.point(1), angle: random.angle() }));
  }
  const renderer = await createRenderer(size);
  const { trianglesIn, trianglesDrawn, memoryBytes } = (await lapOf(renderer, stageOf([rings]))()).at(-1);
  await renderer.dispose();
  const label = `${formatNumber(trianglesIn)} instanced triangles: the pool`;
  const goal = { unit: "MB", atMost: 512 };
  return [
    { label, value: memoryBytes / MEGABYTE, ...goal, detail: `${formatNumber(trianglesDrawn)} drawn` },
    { label: "the whole process, at its peak", value: (1024 * process.resourceUsage().maxRSS) / MEGABYTE, ...goal },
  ];
}

/** What the heap grew by, and what collections took from it meanwhile. */
async function allocatedBytes(action) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  await action();
  const grown = getHeapStatistics().used_heap_size - before;
  const freedBy = ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return grown + sum(profiler.stop().statistics.map(freedBy));
}

async function garbageOfFrame(renderer, stage) {
  await warmUp(lapOf(renderer, stage));
  const samples = [];
  for (let frame = 0; frame < GARBAGE_FRAMES; frame++) {
    stage.pose(frame);
    const ofMeasuring = await allocatedBytes(() => {});
    samples.push((await allocatedBytes(() => renderer.render(stage.scene, stage.camera))) - ofMeasuring);
  }
  return median(samples);
}

/** On one thread, whose heap then sees every stage. */
export async function garbage({ size, seed }) {
  const renderer = await createRenderer({ ...size, workers: 0 });
  const figures = [];
  for (const count of CROWD_SIZES) {
    const value = await garbageOfFrame(renderer, movingCubes(count, seed));
    figures.push({ label: `a frame of ${formatNumber(count)} moving cubes`, value, unit: "B" });
  }
  await renderer.dispose();
  const value = Math.max(figures[1].value - figures[0].value, 0) / (CROWD_SIZES[1] - CROWD_SIZES[0]);
  // V8's smallest allocation is 16 bytes, so even one for every hundredth cube is over the goal.
  return [{ label: "for each added cube", value, unit: "B", atMost: 0.1 }, ...figures];
}
