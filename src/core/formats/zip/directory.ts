// The central directory of a zip file, which lists its entries. It is found from a record at the file's end.
import { RastileError } from "../../errors.ts";
import { ByteReader } from "../byte-reader.ts";
import { describeContent, type SourceFile } from "../format.ts";
import { hasText, viewOf } from "../image/encoded-image.ts";
import type { Budget } from "../limits.ts";
import { normalizePath } from "../references.ts";

const End = { signature: "PK\x05\x06", disk: 4, count: 10, size: 12, start: 16, bytes: 22 };
/** Just before that record, it says where the Zip64 one is. */
const Locator = { signature: "PK\x06\x07", end64: 8, bytes: 20 };
const End64 = { signature: "PK\x06\x06", count: 32, start: 48, bytes: 56 };
const Header = {
  signature: "PK\x01\x02",
  system: 5,
  flags: 8,
  method: 10,
  checksum: 16,
  packedSize: 20,
  size: 24,
  nameLength: 28,
  extraLength: 30,
  commentLength: 32,
  mode: 40,
  offset: 42,
  bytes: 46,
};
const Extra = { zip64: 1, unicodePath: 0x7075 };
const MAX_COMMENT_BYTES = 0xffff;
/** Stands for a number that is in the Zip64 field. */
const TOO_LARGE = 0xffffffff;
const [ENCRYPTED_FLAG, UNIX, FILE_TYPE_BITS, SYMBOLIC_LINK] = [1, 3, 0xf000, 0xa000];
/** The bytes from 128 in code page 437, which is what a zip's names are in unless they are UTF-8. */
const CODE_PAGE_437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0";

export interface ZipEntry {
  /** With forward slashes, and none at its start. */
  path: string;
  /** Of its local header, which its data follows. */
  offset: number;
  size: number;
  packedSize: number;
  method: number;
  checksum: number;
  isEncrypted: boolean;
}

/** The archive's files, without its folders and links. The number of all its entries is held to `limits.files`. */
export function readDirectory(file: SourceFile, budget: Budget): ZipEntry[] {
  const reader = new ByteReader(file);
  const { count, start, shift } = findDirectory(file, reader);
  budget.files.check(count, file.name);
  reader.offset = start + shift;
  const entries: ZipEntry[] = [];
  for (let index = 0; index < count; index++) {
    const entry = readEntry(reader);
    if (entry) entries.push({ ...entry, offset: entry.offset + shift });
  }
  return entries;
}

/** `shift` is the length of anything that was put before the archive, which its offsets do not count. */
function findDirectory(
  { name, bytes }: SourceFile,
  reader: ByteReader,
): { count: number; start: number; shift: number } {
  let end = bytes.length - End.bytes;
  const earliest = Math.max(end - MAX_COMMENT_BYTES, 0);
  while (end >= earliest && !(bytes[end] === 0x50 && hasText(bytes, end, End.signature))) end--;
  if (end < earliest) {
    const reason = hasText(bytes, 0, "PK") ? "is cut short: its zip directory is missing" : undefined;
    throw new RastileError("invalid-file", `${name} ${reason ?? `is not a zip file: ${describeContent(bytes)}`}`);
  }
  const view = viewOf(bytes);
  const uint64 = (offset: number) => Number(view.getBigUint64(offset, true));
  reader.offset = end;
  if (hasText(bytes, end - Locator.bytes, Locator.signature)) {
    const end64 = uint64(end - Locator.bytes + Locator.end64);
    if (end64 + End64.bytes > end || !hasText(bytes, end64, End64.signature))
      reader.fail("its Zip64 record is damaged");
    return { count: uint64(end64 + End64.count), start: Math.min(uint64(end64 + End64.start), end), shift: 0 };
  }
  if (view.getUint16(end + End.disk, true) > 0) reader.fail("it is one part of a split archive; unpack it first");
  const [size, start] = [End.size, End.start].map((field) => view.getUint32(end + field, true));
  if (start + size > end) reader.fail("its zip directory is damaged, or part of the file is missing");
  const shift = hasText(bytes, start, Header.signature) ? 0 : end - size - start;
  return { count: view.getUint16(end + End.count, true), start, shift };
}

function readEntry(reader: ByteReader): ZipEntry | undefined {
  const header = reader.take(Header.bytes, "its zip directory");
  if (!hasText(header, 0, Header.signature)) reader.fail("its zip directory is damaged");
  const view = viewOf(header);
  const uint16 = (field: number) => view.getUint16(field, true);
  const [name, extra] = [Header.nameLength, Header.extraLength, Header.commentLength].map((field) =>
    reader.take(uint16(field), "its zip directory"),
  );
  const wide = viewOf(extraField(extra, Extra.zip64) ?? new Uint8Array());
  let wideCount = 0;
  const [size, packedSize, offset] = [Header.size, Header.packedSize, Header.offset].map((field) => {
    const value = view.getUint32(field, true);
    const isWide = value === TOO_LARGE && 8 * (wideCount + 1) <= wide.byteLength;
    return isWide ? Number(wide.getBigUint64(8 * wideCount++, true)) : value;
  });
  // The Unicode field starts with a version and a checksum.
  const path = decodeName(extraField(extra, Extra.unicodePath)?.subarray(5) ?? name).replaceAll("\\", "/");
  const isLink = header[Header.system] === UNIX && (uint16(Header.mode) & FILE_TYPE_BITS) === SYMBOLIC_LINK;
  if (isLink || path.endsWith("/")) return undefined;
  return {
    path: normalizePath(path).replace(/^\//, ""),
    offset,
    size,
    packedSize,
    method: uint16(Header.method),
    checksum: view.getUint32(Header.checksum, true),
    isEncrypted: (uint16(Header.flags) & ENCRYPTED_FLAG) !== 0,
  };
}

/** Each field is an id, a length and the data. */
function extraField(extra: Uint8Array, id: number): Uint8Array | undefined {
  const view = viewOf(extra);
  for (let at = 0, end = 0; at + 4 <= extra.length; at = end) {
    end = at + 4 + view.getUint16(at + 2, true);
    if (view.getUint16(at, true) === id) return extra.subarray(at + 4, end);
  }
  return undefined;
}

/** A flag is meant to tell, but macOS and Linux write UTF-8 without it. */
function decodeName(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes.slice());
  } catch {
    return Array.from(bytes, (byte) => CODE_PAGE_437[byte - 128] ?? String.fromCharCode(byte)).join("");
  }
}
