import type { PixelDecoder } from "../../../core/formats/image/decode-image.ts";

export interface ByteStream {
  /** If it is known before reading. */
  size: number | undefined;
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** Where a server redirected the request, without any query. */
  redirectedTo?: string;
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
}

/** All that differs between browsers and Node. */
export interface Platform {
  locate(address: string | URL): FileLocation;
  decodePixels: PixelDecoder;
  /** Resolves after other tasks have had a turn. */
  nextTask(): Promise<void>;
}
