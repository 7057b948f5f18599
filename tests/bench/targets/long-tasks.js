import { withPages } from "../pages.js";
import { SCENES } from "../scenes/index.js";
import { formatNumber } from "../table.js";

const FRAMES_PER_ROUND = 3;
const CATEGORIES = ["disabled-by-default-devtools.timeline", "blink.user_timing"];

/** The tasks of the page's main thread. `PerformanceObserver` would tell only of those over 50 ms. */
async function traceTasks({ browser, page }, action) {
  await browser.startTracing(page, { categories: CATEGORIES });
  const result = await action();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === "start");
  const tasks = traceEvents.filter((event) => event.name === "RunTask" && event.pid === pid && event.tid === tid);
  return [tasks, result];
}

/** Supersampling and bloom make each scene heavy. The page's own work, such as moving instances, counts too. */
export async function longTasks({ size, seed, rounds }) {
  return withPages(new URL("../long-tasks/", import.meta.url), async (open) => {
    const tab = await open();
    const figures = [];
    for (const name of Object.keys(SCENES)) {
      for (const raster of ["shared", "workers"]) {
        await tab.page.evaluate((call) => bench.open(...call), [name, { size, seed, raster }]);
        // Or else the last scene and its renderer would be freed in one of this scene's tasks.
        await tab.page.requestGC();
        const run = () => tab.page.evaluate((count) => bench.run(count), rounds * FRAMES_PER_ROUND);
        const [tasks, frameMs] = await traceTasks(tab, run);
        const longestMs = (field) => tasks.reduce((longest, task) => Math.max(longest, task[field] ?? 0), 0) / 1000;
        const detail = `${formatNumber(longestMs("tdur"))} ms of CPU at most; a frame takes ${formatNumber(frameMs)} ms`;
        figures.push({ label: `${name}, raster "${raster}"`, value: longestMs("dur"), unit: "ms", atMost: 50, detail });
      }
    }
    return figures;
  });
}
