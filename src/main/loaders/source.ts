import { refuse } from "../../core/check.ts";
import { displayName } from "../../core/formats/references.ts";
import type { FileLocation, Platform } from "./io/platform.ts";
import { chunksOf } from "./io/streams.ts";

/** A URL, a path (in Node), or a file's bytes. */
export type Source = string | URL | ArrayBufferLike | ArrayBufferView | Blob;

interface Kinds {
  AbortSignal: AbortSignal;
  ArrayBuffer: ArrayBuffer;
  Blob: Blob;
  File: File;
  FileList: FileList;
  SharedArrayBuffer: SharedArrayBuffer;
  URL: URL;
}

/** As `instanceof`, which fails for objects from another frame. A `File` is not of the kind `Blob`. */
export function isKind<Kind extends keyof Kinds>(value: unknown, ...kinds: Kind[]): value is Kinds[Kind] {
  return kinds.includes(Object.prototype.toString.call(value).slice("[object ".length, -1) as Kind);
}

/** A `File` has a name of its own. Other bytes are called `name`. */
export function locationOf(source: Source, name: string, platform: Platform): FileLocation {
  if (isKind(source, "URL")) return platform.locate(new URL(source.href));
  if (typeof source === "string" && /^[^\n]+$/.test(source)) return platform.locate(source);
  if (isKind(source, "Blob", "File")) {
    const fileName = (source as File).name || undefined;
    const open = async () => ({ size: source.size, chunks: chunksOf(source.stream()) });
    return { name: fileName ?? name, fileName, open };
  }
  const bytes = bytesOf(source);
  return { name, open: async () => ({ size: bytes.length, chunks: [bytes] }) };
}

function bytesOf(source: unknown): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (isKind(source, "ArrayBuffer", "SharedArrayBuffer")) return new Uint8Array(source);
  const allowed = "a URL, a path, bytes or a Blob";
  if (typeof source !== "string" || source === "") return refuse("A source", allowed, source);
  return refuse("A source", `${allowed} (a file's text goes in a Blob)`, `${displayName(source).slice(0, 20)}...`);
}
