// What a file format is given, and what it gives back. A format does no I/O of its own.
import { RastileError } from "../errors.ts";
import type { Image } from "./image/image.ts";
import type { Budget } from "./limits.ts";
import type { Model } from "./model.ts";

export interface SourceFile {
  /** For messages. For a file that a model refers to, it is the path from the model's folder. */
  name: string;
  bytes: Uint8Array;
}

export interface LoadContext {
  budget: Budget;
  warn(message: string): void;
  /** Reads the first of `paths`, from the model's folder, that exists and that the model may reach. */
  open(paths: readonly string[]): Promise<SourceFile>;
  decodeImage(file: SourceFile): Promise<Image>;
  /** Long work calls this every few milliseconds. It reports progress, lets other tasks run and throws on abort. */
  checkpoint(parsedBytes: number): Promise<void>;
}

export type ModelReader = (file: SourceFile, context: LoadContext) => Promise<Model>;

const UNAVAILABLE = ["read-failed", "forbidden", "unsupported", "invalid-file"];

/** For a file that a model can do without: gives the error if the file is to blame, and throws any other. */
export function unavailable(error: unknown): RastileError {
  if (error instanceof RastileError && UNAVAILABLE.includes(error.code)) return error;
  throw error;
}

/** Says what a file that cannot be read looks like, which tells an error page or a Git LFS pointer at a glance. */
export function describeContent(bytes: Uint8Array): string {
  const start = bytes.slice(0, 256);
  if (start[0] * start[1] === 0xff * 0xfe) return "it is UTF-16 text, and must be saved as UTF-8";
  if (start.includes(0)) return "it is binary, or UTF-16 text that must be saved as UTF-8";
  const [firstLine] = new TextDecoder()
    .decode(start)
    .trim()
    .split(/[\r\n]/);
  return firstLine ? `it starts with ${JSON.stringify(firstLine.slice(0, 60))}` : "it is empty";
}
