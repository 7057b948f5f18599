// What the command and `renderFile` need of a type of picture file.
import { crc32 } from "node:zlib";
import type { Pixels } from "../pixels.ts";

export interface FileOptions {
  width: number;
  height: number;
  /** From 1 to 100, for lossy formats. */
  quality: number;
  fps: number;
}

export interface PictureFormat {
  /** The first is given to names that the command chooses. */
  extensions: readonly string[];
  /** What encoding takes at its peak. */
  bytesPerPixel: number;
  /** One frame's share of a file. */
  compress(pixels: Pixels, options: FileOptions, signal: AbortSignal | undefined): Promise<Buffer>;
  /** A file of those frames, with a mark by which the command knows that it may replace it. */
  join(frames: Buffer[], options: FileOptions): Uint8Array<ArrayBuffer>;
  isMarked(file: Buffer): boolean;
}

/** Editors keep the parts of a JPEG or a WebP that they do not know, so a mark there is good only for these very bytes. */
export function sealOf(bytes: Uint8Array): Buffer {
  return Buffer.from(`rastile ${crc32(bytes).toString(16).padStart(8, "0")}`);
}

export const SEAL_BYTES: number = sealOf(new Uint8Array()).length;
