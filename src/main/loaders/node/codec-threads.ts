// A codec takes up to seconds in one call. Such a call runs on a thread of its own, which an abort can end.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

export interface CodecCall {
  /** A script that answers each message with one of its own, or throws. */
  source: string;
  workerData?: unknown;
  message: unknown;
  transfer: ArrayBuffer[];
  /** A codec's memory never shrinks, so a thread that has had a very large job is not kept for the next. */
  isHuge: boolean;
}

/** With more than there are cores, a few long calls do not make a short one wait. */
const MOST_THREADS = 2 * availableParallelism() + 4;
/** As long as a renderer that nobody uses is kept. */
const LINGER_MS = 10_000;

const idle = new Map<Worker, { source: string; expiry: NodeJS.Timeout }>();
/** What starts each call that waits for a thread, oldest first. */
const waiting = new Set<() => void>();
let running = 0;

function wake(worker: Worker): Worker {
  clearTimeout(idle.get(worker)?.expiry);
  idle.delete(worker);
  return worker;
}

function takeWorker({ source, workerData }: CodecCall): Worker {
  const [kept] = [...idle].find(([, entry]) => entry.source === source) ?? [];
  if (kept) return wake(kept);
  // The program's own flags, such as --input-type=module or a loader, are not meant for this script. After an abort,
  // nobody waits to hear of an error.
  return new Worker(source, { eval: true, execArgv: [], workerData }).on("error", () => {});
}

function takeTurn(signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const leave = (): void => {
      waiting.delete(start);
      reject(signal?.reason);
    };
    const start = (): void => {
      signal?.removeEventListener("abort", leave);
      waiting.delete(start);
      running++;
      resolve();
    };
    if (signal?.aborted) return leave();
    if (running < MOST_THREADS) return start();
    waiting.add(start);
    signal?.addEventListener("abort", leave);
  });
}

/** Neither an idle thread nor its timer keeps Node alive. */
export async function runOnThread<Result>(call: CodecCall, signal?: AbortSignal): Promise<Result> {
  await takeTurn(signal);
  let worker: Worker | undefined;
  try {
    worker = takeWorker(call);
    worker.ref();
    worker.postMessage(call.message, call.transfer);
    const [result] = await once(worker, "message", { signal });
    if (!call.isHuge) keep(worker, call.source);
    return result;
  } finally {
    worker?.unref();
    if (worker && !idle.has(worker)) worker.terminate();
    running--;
    waiting.values().next().value?.();
  }
}

function keep(worker: Worker, source: string): void {
  idle.set(worker, { source, expiry: setTimeout(() => wake(worker).terminate(), LINGER_MS).unref() });
}
