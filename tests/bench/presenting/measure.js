import { withPages } from "../pages.js";
import { median } from "../statistics.js";
import { interleave } from "../timing.js";

const FRAMES = 12;

/**
 * What showing an opaque frame adds to the CPU time of a page's main thread in Chromium, as `{ engine, webgl }` in
 * milliseconds. That includes what the browser does there afterward, which `stats.stageMs.present` cannot see.
 */
export function measurePresenting({ size, quick }) {
  return withPages(new URL(".", import.meta.url), async (open) => {
    const { page } = await open();
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    async function busyMs() {
      const { metrics } = await session.send("Performance.getMetrics");
      return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
    }
    async function frameMs(kind, isShown) {
      const before = await busyMs();
      await page.evaluate((call) => drawFrames(...call), [kind, isShown, size, FRAMES]);
      return ((await busyMs()) - before) / FRAMES;
    }
    async function costOf(kind) {
      const samples = await interleave([true, false], quick ? 3 : 8, (isShown) => frameMs(kind, isShown));
      // The first round warms up.
      const [shown, unshown] = samples.map((times) => median(times.slice(1)));
      return Math.max(shown - unshown, 0);
    }
    return { engine: await costOf("engine"), webgl: await costOf("webgl") };
  });
}
