import { setImmediate } from "node:timers/promises";
import type { LongDecode } from "../../../core/formats/format.ts";
import type { Platform } from "../io/platform.ts";
import { outsideOrigin, parseUrl, type ReferenceFetcher, webLocation } from "../io/web.ts";
import { decodePixels } from "./decode-pixels.ts";
import { fileLocation } from "./files.ts";

const MAX_REDIRECTS = 5;

/** A server can reach places that a browser cannot, so a redirect must not lead a model out of its origin. */
const fetchWithinOrigin: ReferenceFetcher = async (first, init, isAllowed) => {
  for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    // Credentials are for the origin that they were given for.
    const headers = url.origin === first.origin ? init.headers : undefined;
    const response = await fetch(url, { ...init, headers, redirect: "manual" });
    const location = response.headers.get("location");
    if (response.ok || location === null) return response;
    await response.body?.cancel();
    const target = Object.assign(parseUrl(location, url), { username: "", password: "" });
    if (!isAllowed(target)) throw outsideOrigin(`${url.pathname} redirects`);
    url = target;
  }
  throw new Error("the server redirects too often");
};

/** An image of 1024x1024 texels is decoded in about the time that a thread takes to start. */
const LONG_DECODE_BYTES = 4 << 20;
const HUGE_BYTES = 16 << 20;
/** A decoder takes up to five times the memory of its result, so one load runs no more huge ones than this at once. */
const HUGE_AT_ONCE = 2;
const CANNOT_START = ["ERR_WORKER_INIT_FAILED", "ERR_ACCESS_DENIED"];

/** By each load's signal: the ends of its latest huge decodes, oldest first. */
const hugeDecodes = new WeakMap<AbortSignal, Promise<unknown>[]>();

async function offload<Result>(decode: LongDecode, signal: AbortSignal): Promise<Result | undefined> {
  if (decode.resultBytes <= LONG_DECODE_BYTES) return undefined;
  const start = (): Promise<Result | undefined> =>
    // Many may run at once, and Node warns of a signal that has many listeners.
    decodeOnThread<Result>(decode, AbortSignal.any([signal])).catch((error) =>
      CANNOT_START.includes(error?.code) ? undefined : Promise.reject(error),
    );
  if (decode.resultBytes <= HUGE_BYTES) return start();
  const ends = hugeDecodes.get(signal) ?? [];
  const decoding = ends.length < HUGE_AT_ONCE ? start() : (ends.shift() as Promise<unknown>).then(start);
  hugeDecodes.set(signal, [...ends, Promise.allSettled([decoding])]);
  return decoding;
}

async function decodeOnThread<Result>(decode: LongDecode, signal: AbortSignal): Promise<Result> {
  signal.throwIfAborted();
  const [{ runOnThread }, { WORKER_SOURCE }] = await Promise.all([
    import("./codec-threads.ts"),
    import("../../../workers/generated/decoders.ts"),
  ]);
  // A message would take along the whole file that these are part of.
  const bytes = new Uint8Array(decode.bytes);
  const isHuge = decode.resultBytes > HUGE_BYTES;
  return runOnThread(
    { source: WORKER_SOURCE, message: { ...decode, bytes }, transfer: [bytes.buffer], isHuge },
    signal,
  );
}

export const nodePlatform: Platform = {
  locate(address) {
    if (typeof address === "string" && !/^(https?|file|data|blob):/i.test(address)) return fileLocation(address);
    const url = parseUrl(address);
    return url.protocol === "file:" ? fileLocation(url) : webLocation(url, fetchWithinOrigin);
  },
  decodePixels,
  offload: process.permission?.has("worker") === false ? undefined : offload,
  nextTask: () => setImmediate(),
};
