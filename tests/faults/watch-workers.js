import { onTestFinished } from "vitest";

/** The workers that start during this test and have not ended. */
export function watchWorkers() {
  const living = new Set();
  const add = (worker) => living.add(worker.once("exit", () => living.delete(worker)));
  process.on("worker", add);
  onTestFinished(() => void process.off("worker", add));
  return living;
}
