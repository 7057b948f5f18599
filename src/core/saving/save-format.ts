// What saved voxel worlds and cell grids share: a signature, then a version, and a checksum, as little-endian words.
import { refuse } from "../check.ts";
import { RastileError } from "../errors.ts";

export interface SaveFormat {
  /** What it holds, for messages: "voxel world". */
  name: string;
  /** The ASCII letters that a file starts with. Its version follows them. */
  signature: string;
  newestVersion: number;
  /** Of the fixed start of a file. */
  headerBytes: number;
  checksumAt: number;
  /** Of a whole file, from which it skips the start. */
  checksumOf(bytes: Uint8Array): number;
}

export const wordsOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Writes the signature, version and checksum of a file that is otherwise complete. */
export function sealFile(format: SaveFormat, bytes: Uint8Array, version: number): void {
  bytes.set(new TextEncoder().encode(format.signature));
  wordsOf(bytes).setUint32(format.signature.length, version, true);
  wordsOf(bytes).setUint32(format.checksumAt, format.checksumOf(bytes), true);
}

/** Checks what `sealFile` wrote, and then calls `read`. Whatever that throws is reported as damage to the file. */
export function readFile<Content>(
  format: SaveFormat,
  source: Uint8Array | ArrayBuffer,
  read: (bytes: Uint8Array) => Content,
): Content {
  const { name, signature, newestVersion } = format;
  const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  if (!(bytes instanceof Uint8Array)) refuse(`A saved ${name}`, "a Uint8Array or an ArrayBuffer", source);
  if (String.fromCharCode(...bytes.subarray(0, signature.length)) !== signature) {
    throw new RastileError("invalid-file", `This is not a saved ${name}, which starts with "${signature}"`);
  }
  const version = bytes.length < format.headerBytes ? undefined : wordsOf(bytes).getUint32(signature.length, true);
  if (version !== undefined && version > newestVersion) {
    const versions = `format version ${version}, and this one reads up to version ${newestVersion}`;
    throw new RastileError("unsupported", `The ${name} was saved by a newer rastile: it has ${versions}`);
  }
  try {
    if (!version) throw new Error(version === 0 ? "its format version is 0" : "it ends within its header");
    if (wordsOf(bytes).getUint32(format.checksumAt, true) !== format.checksumOf(bytes)) {
      throw new Error("its checksum does not match, so it was cut short or changed");
    }
    return read(bytes);
  } catch (cause) {
    throw new RastileError("invalid-file", `The saved ${name} is damaged: ${(cause as Error).message}`, { cause });
  }
}
