import { RastileError } from "../../core/errors.ts";
import { compile, type Library } from "../../core/formats/libraries.ts";
import { runOnThread } from "../loaders/node/codec-threads.ts";
import type { Pixels } from "../pixels.ts";

/** What scripts/decoders.js generates. The worker answers each list of arguments for the library's `encode`. */
interface Encoder extends Library {
  WORKER_SOURCE: string;
}

const HUGE_PIXELS = 2048 * 2048;

/** The library's own file. It takes the pixels' buffer away. */
export async function runEncoder(
  encoder: Encoder,
  { data, width, height }: Pixels,
  options: object,
  signal?: AbortSignal,
): Promise<Buffer> {
  const call = {
    source: encoder.WORKER_SOURCE,
    workerData: await compile(encoder),
    message: [data, width, height, options],
    transfer: [data.buffer as ArrayBuffer],
    isHuge: width * height > HUGE_PIXELS,
  };
  const bytes = await runOnThread<Uint8Array | null>(call, signal);
  if (!bytes) throw new RastileError("memory-limit", `a picture of ${width}x${height} could not be encoded`);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
