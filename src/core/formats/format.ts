// What a file format is given, and what it gives back. A format does no I/O of its own.
import { RastileError } from "../errors.ts";
import type { Budget } from "./limits.ts";
import type { Model } from "./model.ts";

export interface SourceFile {
  /** For messages. For a file that a model refers to, it is the path from the model's folder. */
  name: string;
  bytes: Uint8Array;
  /** Where a server redirected the request for it, without any query. */
  redirectedTo?: string;
}

/** RGBA bytes with straight alpha, top row first until it is flipped for a texture. */
export interface Image {
  width: number;
  height: number;
  data: Uint8Array;
  /** If the file states one other than sRGB. */
  colorSpace?: "srgb" | "linear";
}

/** One call of a decoder that cannot be paused. */
export interface LongDecode {
  kind: "image" | "draco" | "exr";
  bytes: Uint8Array;
  settings?: object;
  /** Roughly, which tells how long it takes. */
  resultBytes: number;
}

export interface LoadContext {
  budget: Budget;
  /** The last step of the model's path or URL. Bytes have none. */
  modelFileName: string | undefined;
  warn(message: string): void;
  /** Reads the first of `paths`, from the model's folder, that exists and that the model may reach. */
  open(paths: readonly string[]): Promise<SourceFile>;
  /** Tells of a file that the model names, even if it is never opened. `paths` are as for `open`. */
  refer(paths: readonly string[]): void;
  decodeImage(file: SourceFile): Promise<Image>;
  /** Runs it on another thread. If none can start, or the work is too short to need one, it gives nothing. */
  offload<Result>(decode: LongDecode): Promise<Result | undefined>;
  /** Long work calls this every few milliseconds. It reports progress, lets other tasks run and throws on abort. */
  checkpoint(parsedBytes: number): Promise<void>;
}

export type ModelReader = (file: SourceFile, context: LoadContext) => Promise<Model>;

const SLICE_BYTES = 1 << 20;
/** So many vertices, corners or faces take a few milliseconds. */
const SLICE_ITEMS = 1 << 16;
const UNAVAILABLE = ["read-failed", "forbidden", "unsupported", "invalid-file"];

/** For a file that a model can do without: returns an error that the file caused, and rethrows any other, such as an abort. */
export function unavailable(error: unknown): RastileError {
  if (error instanceof RastileError && UNAVAILABLE.includes(error.code)) return error;
  throw error;
}

/** Windows saves "Unicode" text as UTF-16, and always marks it. */
function encodingOf([first, second]: Uint8Array): string {
  return first === 0xff && second === 0xfe ? "utf-16le" : first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

/** It decodes a copy, since browsers refuse shared memory. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes.slice());
}

/** For parsers that read a text's bytes. */
export function toUtf8(bytes: Uint8Array): Uint8Array {
  return encodingOf(bytes) === "utf-8" ? bytes : new TextEncoder().encode(decodeText(bytes));
}

/**
 * A header's count that is a little too high is an exporter's mistake as often as a cut file, so what is there loads,
 * with a warning. A file with less than this fraction of what it claims is refused.
 */
export const LEAST_FRACTION_PRESENT = 0.5;

export function countWarning(fileName: string, what: string, claimed: number, found: number): string {
  const doubt = found < claimed ? ", so it may be cut short" : ", and all are loaded";
  return `${fileName} claims ${claimed} ${what} but has ${found}${doubt}`;
}

/** Calls `readUpTo` for one stretch of a file after another, for as long as it says that there is more. */
export async function readInSlices(
  context: Pick<LoadContext, "checkpoint">,
  readUpTo: (end: number) => boolean,
): Promise<void> {
  for (let end = SLICE_BYTES; readUpTo(end); end += SLICE_BYTES) await context.checkpoint(end);
}

/** Covers 0 to `count` range by range, with a checkpoint between any two. */
export async function visitInSlices(
  context: Pick<LoadContext, "checkpoint">,
  count: number,
  visit: (start: number, end: number) => void,
): Promise<void> {
  for (let start = 0; start < count; start += SLICE_ITEMS) {
    if (start > 0) await context.checkpoint(0);
    visit(start, Math.min(start + SLICE_ITEMS, count));
  }
}

/** An array of `width` numbers for each of `count` items, joined from what `read` gives for each range of them. */
export async function fillInSlices(
  context: Pick<LoadContext, "checkpoint">,
  count: number,
  width: number,
  read: (start: number, end: number) => Float32Array,
): Promise<Float32Array> {
  const values = new Float32Array(width * count);
  await visitInSlices(context, count, (start, end) => values.set(read(start, end), width * start));
  return values;
}

/** Says what a file that cannot be read looks like, which tells an error page or a Git LFS pointer at a glance. */
export function describeContent(bytes: Uint8Array): string {
  const start = decodeText(bytes.subarray(0, 256));
  if (start.includes("\0")) return "it is binary, or UTF-16 text with no byte order mark";
  const [firstLine] = start.trim().split(/[\r\n]/);
  return firstLine ? `it starts with ${JSON.stringify(firstLine.slice(0, 60))}` : "it is empty";
}
