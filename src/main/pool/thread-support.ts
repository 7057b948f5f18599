import { checkOptions } from "../../core/check.ts";
import type { Obstacle, Platform } from "./platform.ts";
import { messageOf, RemoteWorker } from "./remote-worker.ts";
import { checkUrl } from "./url.ts";

export type ThreadSupport = { available: true } | ({ available: false } & Obstacle);

export interface ThreadSupportOptions {
  /** As for `createRenderer`. */
  workerUrl?: string | URL | undefined;
}

const warnings = new Set<string>();

/** @internal Once for each reason, however many renderers there are. */
export function warnOfOneThread({ reason, fix }: Obstacle): void {
  if (!warnings.has(reason)) console.warn(`rastile draws on one thread, because ${reason}. ${fix}`);
  warnings.add(reason);
}

/** @internal */
export function refusalOfWorkers(platform: Platform, cause: unknown): Obstacle {
  return {
    code: "workers-refused",
    reason: `a worker could not start: ${messageOf(cause)}`,
    fix: platform.fixForWorkers,
  };
}

async function tryWorker(platform: Platform, url: string | undefined): Promise<Obstacle | undefined> {
  try {
    const worker = new RemoteWorker(platform, url, { onMessage() {}, onError() {} });
    await worker.started.finally(() => worker.terminate());
    return undefined;
  } catch (cause) {
    return refusalOfWorkers(platform, cause);
  }
}

/** @internal */
export async function threadSupportOn(platform: Platform, options: ThreadSupportOptions): Promise<ThreadSupport> {
  const { workerUrl } = checkOptions("threadSupport", options, ["workerUrl"]);
  const url = workerUrl === undefined ? undefined : checkUrl("workerUrl", workerUrl);
  const obstacle = platform.findObstacle() ?? (await tryWorker(platform, url));
  return obstacle ? { available: false, ...obstacle } : { available: true };
}
