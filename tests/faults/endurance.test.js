// What must not pile up in a program that runs for long.
import { createHook } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { createRenderer } from "rastile";
import { expect, test, vi } from "vitest";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForTest } from "../support/renderers.js";
import { RASTER_MODES } from "../support/standard-scenes.js";
import { churningScene } from "./churn.js";
import { collectFully, liveBytes, watchBlocks, watchMemories } from "./watch-memory.js";
import { watchWorkers } from "./watch-workers.js";

const MEBIBYTE = 2 ** 20;
const LONG_MS = 600_000;

test(
  "200 renderers, each with a pool of its own, leave no thread and no memory",
  async () => {
    const [living, countMemories] = [watchWorkers(), watchMemories()];
    const { scene, camera } = churningScene(new Random(1));
    let first;
    async function cycles(count) {
      for (let cycle = 0; cycle < count; cycle++) {
        // Starting a thread takes most of the time, and one that is kept would show at once.
        const workers = cycle % 5 === 0 ? 1 : 0;
        const renderer = await createRenderer({ width: 96, height: 64, workers, raster: RASTER_MODES[cycle % 3] });
        await renderer.render(scene, camera);
        first ??= renderer.readPixels();
        expectSameBytes(renderer.readPixels(), first);
        expect(living.size).toBe(workers);
        await Promise.all([renderer.render(scene, camera), renderer.dispose()]);
        expect(living.size).toBe(0);
      }
      return liveBytes();
    }
    const settled = await cycles(50);
    expect((await cycles(150)) - settled).toBeLessThan(MEBIBYTE);
    expect(countMemories()).toBeLessThanOrEqual(1);
    expectDetail(first);
  },
  LONG_MS,
);

test(
  "12,000 frames that add and remove meshes, textures and voxels leave threads and memory flat",
  async () => {
    const [living, blocks] = [watchWorkers(), watchBlocks()];
    const renderer = await rendererForTest({ width: 48, height: 32, workers: 1 });
    const { scene, camera, change } = churningScene(new Random(1));
    async function frames(count) {
      for (let frame = 0; frame < count; frame++) {
        change();
        await renderer.render(scene, camera);
        // A material's row is freed when it is collected, so the table's size would follow the collector's pace.
        if (frame % 1000 === 0) await collectFully();
      }
      return {
        pool: renderer.stats.memoryBytes,
        blocks: blocks.size,
        live: await liveBytes(),
        threads: [...living].map((one) => one.threadId),
      };
    }
    // V8 goes on optimizing for some 4,000 frames, and its code counts as live.
    const settled = await frames(4000);
    const last = await frames(8000);
    // About a hundred blocks are in use.
    expect(last.blocks - settled.blocks).toBeLessThan(35);
    expect(last.pool).toBe(settled.pool);
    expect(last.live - settled.live).toBeLessThan(MEBIBYTE);
    expect(last.threads).toEqual(settled.threads);
    const fresh = await rendererForTest({ width: 48, height: 32, workers: 0 });
    expectSameBytes(renderer.readPixels(), await fresh.capture(scene, camera));
    expectDetail(renderer.readPixels());
  },
  LONG_MS,
);

test("an idle renderer schedules nothing, and its workers use no CPU", async () => {
  const renderer = await rendererForTest({ stallTimeout: 1000 });
  const { scene, camera, change } = churningScene(new Random(1));
  await new Promise((resolve) => {
    const stop = renderer.loop(scene, camera, (_, stats) => (stats ? resolve(stop()) : change()));
  });
  await renderer.render(scene, camera);

  // Compilers and collectors may be busy for a while yet, so one quiet stretch is enough. A thread that polled has none.
  async function watchStretch() {
    const scheduled = [];
    const end = sleep(600);
    const hook = createHook({ init: (_, type) => type !== "PROMISE" && scheduled.push(type) }).enable();
    const before = process.cpuUsage();
    await end;
    const { user, system } = process.cpuUsage(before);
    hook.disable();
    return { scheduled, busyShare: (user + system) / 600_000 };
  }
  await vi.waitFor(
    async () => {
      const { scheduled, busyShare } = await watchStretch();
      expect(scheduled).toEqual([]);
      expect(busyShare).toBeLessThan(0.01);
    },
    { timeout: 40_000, interval: 700 },
  );
});
