import { boxGeometry, InstancedMesh, Lines, Mat4, Material, Mesh, PerspectiveCamera, Scene } from "rastile";
import { describe, expect, test } from "vitest";
import { differences, expectSameBytes } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";
import { crowdBehindWalls, medley } from "../support/standard-scenes.js";

const GEOMETRY_STAGES = ["transform", "cull", "bin", "sort"];
/** Whoever draws a tile also sorts it, in the same job, except with raster "main". */
const STAGES_OF_EVERY_FRAME = ["transform", "cull", "bin", "raster"];

const sum = (values) => values.reduce((total, value) => total + value, 0);
const jobsOf = (threads, stage) => sum(threads.map(({ jobs }) => jobs[stage]));

async function firstFrame(options, build = medley) {
  const renderer = await rendererForTest({ width: 400, height: 300, workers: 3, ...options });
  const { scene, camera } = build(new Random(1));
  return renderer.render(scene, camera);
}

describe("triangles", () => {
  test("are counted in, culled and drawn", async () => {
    const renderer = await rendererForTest();
    const cubeAt = (position) => configured(new Mesh(boxGeometry()), { position });
    const instances = configured(new InstancedMesh(boxGeometry(), new Material(), 9), { count: 2 });
    instances.setMatrixAt(0, new Mat4().compose([0, 0, -9])).setMatrixAt(1, new Mat4().compose([90, 0, -9]));
    const scene = new Scene().add(
      cubeAt([1.2, 0, -5]),
      cubeAt([0, 0, 5]),
      configured(cubeAt([0, 0, -3]), { visible: false }),
      configured(new Lines(boxGeometry()), { position: [0, 0, -7] }),
      instances,
    );
    // Four cubes count. One shows two faces, one shows one, and two are out of view.
    const expected = { width: 128, height: 128, trianglesIn: 48, trianglesDrawn: 6, trianglesCulled: 42 };
    expect(await renderer.render(scene, new PerspectiveCamera())).toMatchObject(expected);
    expect(await configured(renderer, { culling: false }).render(scene, new PerspectiveCamera())).toMatchObject(
      expected,
    );
  });

  test("that are clipped into several, or lie in several tiles, count once", async () => {
    const renderer = await rendererForTest({ width: 400, height: 300 });
    const room = new Mesh(boxGeometry({ width: 2, height: 2, depth: 20 }), new Material({ side: "back" }));
    const stats = await renderer.render(new Scene().add(room), new PerspectiveCamera({ fov: 120 }));
    expect(stats).toMatchObject({ trianglesIn: 12, trianglesDrawn: 10, trianglesCulled: 2 });
  });

  test("are counted alike on any number of threads", async () => {
    const { trianglesIn, trianglesDrawn, trianglesCulled } = await firstFrame({ workers: 0 }, crowdBehindWalls);
    expect(trianglesDrawn + trianglesCulled).toBe(trianglesIn);
    expect(await firstFrame({ workers: 3 }, crowdBehindWalls)).toMatchObject({
      trianglesIn,
      trianglesDrawn,
      trianglesCulled,
    });
  });
});

describe("who did the work", () => {
  test.each([medley, crowdBehindWalls])(
    'with raster "main", the workers prepare %o and the caller draws every tile',
    async (build) => {
      const [caller, ...workers] = (await firstFrame({ raster: "main" }, build)).threads;
      expect(workers).toHaveLength(3);
      for (const stage of GEOMETRY_STAGES) {
        expect([caller.jobs[stage], caller.stageMs[stage]], stage).toEqual([0, 0]);
        expect(jobsOf(workers, stage), stage).toBeGreaterThan(0);
      }
      expect(jobsOf(workers, "raster")).toBe(0);
      expect(caller.jobs.raster).toBeGreaterThan(0);
    },
  );

  test('with raster "workers", the caller runs no stage of the pipeline', async () => {
    const [caller, ...workers] = (await firstFrame({ raster: "workers" })).threads;
    for (const stage of STAGES_OF_EVERY_FRAME) {
      expect(caller.jobs[stage], stage).toBe(0);
      expect(jobsOf(workers, stage), stage).toBeGreaterThan(0);
    }
  });

  test.each(["main", "shared", "workers"])(
    "with no workers and raster %j, the caller runs them all",
    async (raster) => {
      const { threads } = await firstFrame({ workers: 0, raster });
      expect(threads).toHaveLength(1);
      for (const stage of STAGES_OF_EVERY_FRAME) expect(threads[0].jobs[stage], stage).toBeGreaterThan(0);
    },
  );

  test("the times of stages and threads add up", async () => {
    const { stageMs, threads } = await firstFrame();
    for (const thread of threads) expect(thread.busyMs).toBeCloseTo(sum(Object.values(thread.stageMs)), 3);
    for (const [stage, total] of Object.entries(stageMs)) {
      expect(total, stage).toBeCloseTo(sum(threads.map((thread) => thread.stageMs[stage])), 3);
    }
  });

  test("the timeline lists every job, if it is asked for", async () => {
    expect((await firstFrame()).timeline).toBeUndefined();
    const { timeline, threads } = await firstFrame({ timeline: true });
    for (const [index, { jobs }] of threads.entries()) {
      for (const stage of STAGES_OF_EVERY_FRAME) {
        expect(
          timeline.filter((job) => job.thread === index && job.stage === stage),
          stage,
        ).toHaveLength(jobs[stage]);
      }
    }
    expect(timeline).toEqual(timeline.toSorted((a, b) => a.startMs - b.startMs));
    expect(timeline.filter(({ startMs, endMs }) => !(endMs >= startMs))).toEqual([]);
  });

  test('debugView "threads" tints the tiles until it is switched off', async () => {
    const renderer = await rendererForTest();
    const { scene, camera } = medley(new Random(1));
    const draw = async (debugView) => {
      await configured(renderer, { debugView }).render(scene, camera);
      return renderer.readPixels();
    };
    const plain = await draw("none");
    expect(differences(await draw("threads"), plain).length).toBeGreaterThan((128 * 128) / 2);
    expectSameBytes(await draw("none"), plain);
  });
});
