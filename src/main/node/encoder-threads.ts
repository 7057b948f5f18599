// The JPEG and WebP encoders take up to seconds in one call. Each runs on a thread of its own, which an abort can end.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { RastileError } from "../../core/errors.ts";
import { compile, type Library } from "../../core/formats/libraries.ts";
import type { Pixels } from "../pixels.ts";

/** What scripts/decoders.js generates. The worker answers each list of arguments for the library's `encode`. */
interface Encoder extends Library {
  WORKER_SOURCE: string;
}

/** An encoder's memory never shrinks, so one that has had a larger picture is not reused. */
const MAX_KEPT_PIXELS = 2048 * 2048;
/** As long as a renderer that nobody uses is kept. */
const LINGER_MS = 10_000;

const idle = new Map<Worker, { encoder: Encoder; expiry: NodeJS.Timeout }>();

function wake(worker: Worker): Worker {
  clearTimeout(idle.get(worker)?.expiry);
  idle.delete(worker);
  return worker;
}

async function takeWorker(encoder: Encoder): Promise<Worker> {
  const [kept] = [...idle].find(([, entry]) => entry.encoder === encoder) ?? [];
  if (kept) return wake(kept);
  // The program's own flags, such as --input-type=module or a loader, are not meant for this script.
  const worker = new Worker(encoder.WORKER_SOURCE, { eval: true, execArgv: [], workerData: await compile(encoder) });
  // After an abort, nobody waits to hear of an error.
  return worker.on("error", () => {});
}

/** The library's own file. Neither an idle thread nor its timer keeps Node alive. */
export async function runEncoder(
  encoder: Encoder,
  pixels: Pixels,
  options: object,
  signal?: AbortSignal,
): Promise<Buffer> {
  const { data, width, height } = pixels;
  const worker = await takeWorker(encoder);
  let isKept = false;
  try {
    worker.ref();
    worker.postMessage([data, width, height, options]);
    const [bytes] = (await once(worker, "message", { signal })) as [Uint8Array | null];
    if (!bytes) throw new RastileError("memory-limit", `a picture of ${width}x${height} could not be encoded`);
    isKept = width * height <= MAX_KEPT_PIXELS;
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  } finally {
    worker.unref();
    if (isKept) idle.set(worker, { encoder, expiry: setTimeout(() => wake(worker).terminate(), LINGER_MS).unref() });
    else worker.terminate();
  }
}
