import { RastileError } from "../../errors.ts";
import type { SourceFile } from "../format.ts";
import { hasText, viewOf } from "../image/encoded-image.ts";
import { inflateInto, MAX_DEFLATE_RATIO } from "../inflate.ts";
import { crc32 } from "./crc32.ts";
import type { ZipEntry } from "./directory.ts";

const LocalHeader = { signature: "PK\x03\x04", nameLength: 26, extraLength: 28, bytes: 30 };
const [STORED, DEFLATED] = [0, 8];
const OTHER_METHODS: Record<number, string> = { 9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz" };
const STORED_PIECE_BYTES = 1 << 20;

/** For messages. */
export function entryName(archive: SourceFile, { path }: ZipEntry): string {
  return `${archive.name}/${path}`;
}

/** An entry's bytes. The caller holds its `size` to the limits first. `pause` is awaited every few milliseconds. */
export async function extract(archive: SourceFile, entry: ZipEntry, pause: () => Promise<void>): Promise<Uint8Array> {
  const name = entryName(archive, entry);
  const { method, isEncrypted, size } = entry;
  if (isEncrypted) throw new RastileError("unsupported", `${name} is protected by a password`);
  if (method !== STORED && method !== DEFLATED) {
    const reason = `${OTHER_METHODS[method] ?? `method ${method}`}, and only Deflate is supported`;
    throw new RastileError("unsupported", `${name} is compressed with ${reason}`);
  }
  try {
    const packed = packedDataOf(archive.bytes, entry);
    const bytes = new Uint8Array(size);
    let checksum = 0;
    for (const piece of method === STORED ? copyInto(bytes, packed) : inflateInto(bytes, packed)) {
      checksum = crc32(piece, checksum);
      await pause();
    }
    if (checksum !== entry.checksum) throw new Error("its checksum is wrong");
    return bytes;
  } catch (cause) {
    if (cause instanceof RastileError) throw cause;
    throw new RastileError("invalid-file", `${name} cannot be unpacked: ${(cause as Error).message}`, { cause });
  }
}

function packedDataOf(bytes: Uint8Array, { offset, size, packedSize, method }: ZipEntry): Uint8Array {
  const hasHeader = offset + LocalHeader.bytes <= bytes.length && hasText(bytes, offset, LocalHeader.signature);
  if (!hasHeader) throw new Error("it is not where the zip's directory says");
  const lengthAt = (field: number) => viewOf(bytes).getUint16(offset + field, true);
  const start = offset + LocalHeader.bytes + lengthAt(LocalHeader.nameLength) + lengthAt(LocalHeader.extraLength);
  if (start + packedSize > bytes.length) throw new Error("it is cut short");
  if (method === STORED ? size !== packedSize : size > MAX_DEFLATE_RATIO * packedSize) {
    throw new Error(`its ${packedSize} bytes cannot hold the ${size} that it claims`);
  }
  return bytes.subarray(start, start + packedSize);
}

function* copyInto(target: Uint8Array, source: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < source.length; start += STORED_PIECE_BYTES) {
    const piece = source.subarray(start, start + STORED_PIECE_BYTES);
    target.set(piece, start);
    yield piece;
  }
}
