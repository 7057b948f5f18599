import { refuse } from "../../core/check.ts";
import type { Place, Platform } from "./platform.ts";

/** A URL, a path (in Node), or a file's bytes. */
export type Source = string | URL | ArrayBufferLike | ArrayBufferView | Blob;

/** For `for await`, which Safari's streams lack. Leaving the loop early cancels the stream. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** A `File` has a name of its own. Other bytes are called `name`. */
export function placeOf(source: Source, name: string, platform: Platform): Place {
  if (source instanceof URL || (typeof source === "string" && /^[^\n]+$/.test(source))) return platform.locate(source);
  if (source instanceof Blob) {
    return {
      name: (source as File).name || name,
      open: async () => ({ size: source.size, chunks: chunksOf(source.stream()) }),
    };
  }
  const bytes = bytesOf(source);
  return { name, open: async () => ({ size: bytes.length, chunks: [bytes] }) };
}

function bytesOf(source: unknown): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (/ArrayBuffer]$/.test(Object.prototype.toString.call(source))) return new Uint8Array(source as ArrayBuffer);
  const allowed = "a URL, a path, bytes or a Blob";
  if (typeof source !== "string" || source === "") return refuse("A source", allowed, source);
  return refuse("A source", `${allowed} (a file's text goes in a Blob)`, `${source.slice(0, 20)}...`);
}
