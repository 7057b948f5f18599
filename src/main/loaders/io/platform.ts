import type { LongDecode } from "../../../core/formats/format.ts";
import type { PixelDecoder } from "../../../core/formats/image/decode-image.ts";

export interface ByteStream {
  /** If it is known before reading. */
  size: number | undefined;
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** Where a server redirected the request, without any query. */
  redirectedTo?: string;
  /** For progress and the limits, if it comes from an archive and not from where it was asked for. */
  shownAs?: string | undefined;
}

/** Where a file is. */
export interface FileLocation {
  /** For messages. */
  name: string;
  /** The last step of its path, if it has one. */
  fileName?: string;
  /** For the model's warnings, if the choice of this file left others out. */
  warning?: string;
  open(signal: AbortSignal): Promise<ByteStream>;
  /** Opens a file that this one refers to, if it may reach it. Bytes in memory have no folder. */
  openReference?(path: string, signal: AbortSignal): Promise<ByteStream>;
  /** Among the files that it came with, from their top. That of an archive's entry starts with the archive's own. */
  path?: string;
  /** Whether it is an entry of an archive. */
  isArchived?: boolean;
  /** The files that it came with, if it was dropped or is in an archive. */
  bundle?: readonly BundledFile[];
}

/** One of several files that came together. */
export interface BundledFile extends FileLocation {
  path: string;
}

/** All that differs between browsers and Node. */
export interface Platform {
  locate(address: string | URL): FileLocation;
  decodePixels: PixelDecoder;
  /** Runs it on another thread, which the signal ends, or gives nothing if it is too short for that or none can start. */
  offload?: (<Result>(decode: LongDecode, signal: AbortSignal) => Promise<Result | undefined>) | undefined;
  /** Resolves after other tasks have had a turn. */
  nextTask(): Promise<void>;
}
