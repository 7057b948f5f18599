// A saved world, version 1. docs/voxels.md describes the format.
import { refuse } from "../check.ts";
import { RastileError } from "../errors.ts";
import { MAX_TEXTURE_SIZE } from "../kernels/scene/material-constants.ts";
import { CHUNK_SIZE, CHUNK_VOLUME } from "../kernels/voxels/constants.ts";
import { packColor } from "../math/color.ts";
import { FILTERS, WRAPS } from "../scene/sampler.ts";
import { Texture } from "../scene/texture.ts";
import { AIR, type BlockType, texturesOf, toBlockType } from "./block-types.ts";
import { ByteReader, ByteWriter, damaged } from "./byte-stream.ts";
import { bitsFor, Cells, MAX_BLOCK_ID, withPalette } from "./cells.ts";
import { Chunks, MAX_CHUNKS, unpack } from "./chunks.ts";

export interface WorldContent {
  ambientOcclusion: boolean;
  types: readonly BlockType[];
  chunks: Chunks;
}

/** "RVOX", as a little-endian word. */
const SIGNATURE = 0x584f5652;
const VERSION = 1;
/** Words of the header. */
const HEADER = { signature: 0, version: 4, length: 8, checksum: 12 };
const HEADER_BYTES = 16;

/** What a block type has besides an sRGB colour. */
const HAS = { name: 1, linearColor: 2, textures: 4, opacity: 8, alphaTest: 16, noBody: 32 };
const ENCODING = { runs: 0, bits: 1 };

function crc32(bytes: Uint8Array): number {
  const table = Int32Array.from({ length: 256 }, (_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  });
  let crc = -1;
  for (let index = 0; index < bytes.length; index++) crc = (crc >>> 8) ^ table[(crc ^ bytes[index]) & 0xff];
  return ~crc >>> 0;
}

function writeTexture(out: ByteWriter, { width, height, filter, wrap, colorSpace, mipmaps, data }: Texture): void {
  const wraps = (typeof wrap === "string" ? [wrap, wrap] : wrap).map((mode) => WRAPS.indexOf(mode));
  const settings = [width, height, FILTERS.indexOf(filter), ...wraps, colorSpace === "linear", mipmaps];
  for (const setting of settings) out.whole(Number(setting));
  out.bytes(data);
}

function readTexture(from: ByteReader): Texture {
  const choice = <Choice>(choices: readonly Choice[]): Choice =>
    choices[from.whole("a texture's setting", choices.length - 1)];
  const [width, height] = [0, 1].map(() => from.whole("a texture's size", MAX_TEXTURE_SIZE));
  const [filter, wrapU, wrapV] = [choice(FILTERS), choice(WRAPS), choice(WRAPS)];
  const [colorSpace, mipmaps] = [choice(["srgb", "linear"] as const), choice([false, true])];
  const wrap = wrapU === wrapV ? wrapU : ([wrapU, wrapV] as const);
  return new Texture({ width, height, filter, wrap, colorSpace, mipmaps, data: from.bytes(width * height * 4) });
}

function writeType(out: ByteWriter, type: BlockType, textures: Map<Texture | null, number>): void {
  const { name, color, texture, opacity, alphaTest, solid } = type;
  const faces = [texture.top, texture.side, texture.bottom];
  const has =
    (name ? HAS.name : 0) |
    (Array.isArray(color) ? HAS.linearColor : 0) |
    (faces.some(Boolean) ? HAS.textures : 0) |
    (opacity < 1 ? HAS.opacity : 0) |
    (alphaTest > 0 ? HAS.alphaTest : 0) |
    (solid ? 0 : HAS.noBody);
  out.byte(has);
  if (has & HAS.name) out.text(name);
  if (Array.isArray(color)) for (const channel of color) out.double(channel);
  else for (const shift of [0, 8, 16]) out.byte(packColor("color", color) >>> shift);
  if (has & HAS.textures) for (const face of faces) out.whole(textures.get(face) ?? 0);
  if (has & HAS.opacity) out.double(opacity);
  if (has & HAS.alphaTest) out.double(alphaTest);
}

function readType(from: ByteReader, textures: (Texture | null)[]): BlockType {
  const face = (): Texture | null => textures[from.whole("a texture's number", textures.length - 1)];
  const has = from.byte();
  return toBlockType({
    name: has & HAS.name ? from.text() : "",
    color:
      has & HAS.linearColor
        ? [from.double(), from.double(), from.double()]
        : (from.byte() << 16) | (from.byte() << 8) | from.byte(),
    texture: has & HAS.textures ? { top: face(), side: face(), bottom: face() } : null,
    opacity: has & HAS.opacity ? from.double() : 1,
    alphaTest: has & HAS.alphaTest ? from.double() : 0,
    solid: !(has & HAS.noBody),
  });
}

/** As runs of one block, unless a fixed number of bits for each block takes less. */
function writeCells(out: ByteWriter, ids: Uint16Array, palette: number[], places: Uint16Array): void {
  out.whole(palette.length);
  for (const id of palette) out.whole(id);
  if (palette.length === 1) return;
  const bits = bitsFor(palette.length - 1);
  const start = out.length;
  const limit = start + (bits * CHUNK_VOLUME) / 8;
  out.byte(ENCODING.runs);
  for (let first = 0, end = 0; first < CHUNK_VOLUME && out.length <= limit; first = end) {
    while (end < CHUNK_VOLUME && ids[end] === ids[first]) end++;
    out.whole((end - first - 1) * palette.length + places[ids[first]] - 1);
  }
  if (out.length <= limit) return;
  out.length = start;
  out.byte(ENCODING.bits);
  for (let index = 0, pending = 0, pendingBits = 0; index < CHUNK_VOLUME; index++) {
    pending |= (places[ids[index]] - 1) << pendingBits;
    for (pendingBits += bits; pendingBits >= 8; pendingBits -= 8, pending >>>= 8) out.byte(pending);
  }
}

function readCells(from: ByteReader, lastId: number): Cells {
  const size = from.whole("a palette's size", CHUNK_VOLUME);
  const palette = Array.from({ length: size }, () => from.whole("a block's id", lastId));
  if (size === 0) throw damaged("a chunk has no palette");
  if (size === 1) return Cells.uniform(palette[0]);
  const ids = unpack(undefined);
  if (from.whole("a chunk's encoding", ENCODING.bits) === ENCODING.runs) {
    for (let first = 0; first < CHUNK_VOLUME; ) {
      const run = from.whole("a run of blocks", (CHUNK_VOLUME - first) * size - 1);
      const end = first + Math.floor(run / size) + 1;
      while (first < end) ids[first++] = palette[run % size];
    }
    return Cells.pack(ids);
  }
  const bits = bitsFor(size - 1);
  for (let index = 0, pending = 0, pendingBits = 0; index < CHUNK_VOLUME; index++) {
    for (; pendingBits < bits; pendingBits += 8) pending |= from.byte() << pendingBits;
    const place = pending & ((1 << bits) - 1);
    if (place >= size) throw damaged("a block is not in its chunk's palette");
    ids[index] = palette[place];
    pending >>>= bits;
    pendingBits -= bits;
  }
  return Cells.pack(ids);
}

export function writeWorld({ ambientOcclusion, types, chunks }: WorldContent): Uint8Array {
  const out = new ByteWriter();
  out.bytes(new Uint8Array(HEADER_BYTES));
  out.whole(Number(ambientOcclusion));
  const textures = new Map(texturesOf(types).map((texture, index) => [texture, index + 1]));
  out.whole(textures.size);
  for (const texture of textures.keys()) writeTexture(out, texture);
  out.whole(types.length - 1);
  for (const type of types.slice(1)) writeType(out, type, textures);
  out.whole(chunks.size);
  for (const { x, y, z, cells } of chunks.sorted()) {
    for (const coordinate of [x, y, z]) out.signed(coordinate);
    const ids = unpack(cells);
    withPalette(ids, (palette, places) => writeCells(out, ids, palette, places));
  }
  const bytes = out.written.slice();
  const header = new DataView(bytes.buffer);
  header.setUint32(HEADER.signature, SIGNATURE, true);
  header.setUint32(HEADER.version, VERSION, true);
  header.setUint32(HEADER.length, bytes.length, true);
  header.setUint32(HEADER.checksum, crc32(bytes.subarray(HEADER_BYTES)), true);
  return bytes;
}

/** What follows the header, once that has vouched for it. */
function checkedBody(bytes: Uint8Array): Uint8Array {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < HEADER.version || header.getUint32(HEADER.signature, true) !== SIGNATURE) {
    throw new RastileError("invalid-file", 'These bytes are not a saved voxel world: they do not start with "RVOX"');
  }
  if (bytes.length < HEADER_BYTES) throw damaged("it ends within its header");
  const version = header.getUint32(HEADER.version, true);
  if (version > VERSION) {
    const versions = `format version ${version}, and this one reads up to version ${VERSION}`;
    throw new RastileError("unsupported", `The voxel world was saved by a newer rastile: it has ${versions}`);
  }
  if (version === 0) throw damaged("its format version is 0");
  const length = header.getUint32(HEADER.length, true);
  if (length !== bytes.length) throw damaged(`it has ${bytes.length} bytes, and should have ${length}`);
  const body = bytes.subarray(HEADER_BYTES);
  if (crc32(body) !== header.getUint32(HEADER.checksum, true)) throw damaged("its checksum does not match");
  return body;
}

function readBody(from: ByteReader): WorldContent {
  const ambientOcclusion = from.whole("the ambient occlusion switch", 1) === 1;
  const textures: (Texture | null)[] = [null];
  for (let left = from.whole("the number of textures", 3 * MAX_BLOCK_ID); left > 0; left--) {
    textures.push(readTexture(from));
  }
  const types = [AIR];
  for (let left = from.whole("the number of block types", MAX_BLOCK_ID); left > 0; left--) {
    types.push(readType(from, textures));
  }
  const chunks = new Chunks();
  for (let left = from.whole("the number of chunks", MAX_CHUNKS); left > 0; left--) {
    const [x, y, z] = [0, 1, 2].map(() => from.signed("a chunk's place", (Number.MAX_SAFE_INTEGER + 1) / CHUNK_SIZE));
    if (chunks.find(x, y, z)) throw damaged(`it has the chunk at [${x}, ${y}, ${z}] twice`);
    chunks.put(x, y, z, readCells(from, types.length - 1));
  }
  if (!from.isAtEnd) throw damaged("bytes follow its last chunk");
  return { ambientOcclusion, types, chunks };
}

export function readWorld(source: Uint8Array | ArrayBuffer): WorldContent {
  const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  if (!(bytes instanceof Uint8Array)) refuse("A saved world", "a Uint8Array or an ArrayBuffer", source);
  const body = checkedBody(bytes);
  try {
    return readBody(new ByteReader(body));
  } catch (error) {
    // A texture or a block type refused what the file gave it.
    throw error instanceof RastileError && error.code !== "invalid-file" ? damaged(error.message) : error;
  }
}
