// A saved world. docs/voxels.md describes the format.
import { MAX_TEXTURE_SIZE } from "../kernels/scene/material-constants.ts";
import { CHUNK_SIZE, CHUNK_VOLUME } from "../kernels/voxels/constants.ts";
import { packColor, toLinear } from "../math/color.ts";
import { readFile, type SaveFormat, sealFile, wordsOf } from "../saving/save-format.ts";
import { hasSeparateFilters, SEPARATE_FILTERS, versionFor } from "../saving/saved-texture.ts";
import { FILTER_MODES, FILTERS, WRAPS } from "../scene/sampler.ts";
import { Texture } from "../scene/texture.ts";
import { AIR, type BlockType, hasOwnShading, texturesOf, toBlockType } from "./block-types.ts";
import { ByteReader, ByteWriter } from "./byte-stream.ts";
import { bitsFor, Cells, MAX_BLOCK_ID, withPalette } from "./cells.ts";
import { Chunks, MAX_CHUNKS, unpack } from "./chunks.ts";

export interface WorldContent {
  ambientOcclusion: boolean;
  types: readonly BlockType[];
  chunks: Chunks;
}

const LENGTH_AT = 8;
const HEADER_BYTES = 16;
const FORMAT: SaveFormat = {
  name: "voxel world",
  signature: "RVOX",
  newestVersion: 2,
  headerBytes: HEADER_BYTES,
  checksumAt: 12,
  checksumOf: (bytes) => crc32(bytes.subarray(HEADER_BYTES)),
};

/** A texture's first setting after its size. For `undefined`, its three separate filters follow. */
const SAVED_FILTERS = [...FILTERS, undefined];

/** What a block type has besides an sRGB colour. */
const HAS = { name: 1, linearColor: 2, textures: 4, opacity: 8, alphaTest: 16, noBody: 32, shading: 64 };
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

function writeTexture(out: ByteWriter, texture: Texture): void {
  const { width, height, filter, wrap, colorSpace, mipmaps, data } = texture;
  const filters = hasSeparateFilters(texture)
    ? [SAVED_FILTERS.indexOf(undefined), ...SEPARATE_FILTERS.map((name) => FILTER_MODES.indexOf(texture[name]))]
    : [SAVED_FILTERS.indexOf(filter)];
  const wraps = (typeof wrap === "string" ? [wrap, wrap] : wrap).map((mode) => WRAPS.indexOf(mode));
  const settings = [width, height, ...filters, ...wraps, colorSpace === "linear", mipmaps];
  for (const setting of settings) out.whole(Number(setting));
  out.bytes(data);
}

function readTexture(from: ByteReader): Texture {
  const choice = <Choice>(choices: readonly Choice[]): Choice =>
    choices[from.whole("a texture's setting", choices.length - 1)];
  const [width, height] = [0, 1].map(() => from.whole("a texture's size", MAX_TEXTURE_SIZE));
  const filter = choice(SAVED_FILTERS);
  const separate = Object.fromEntries(filter ? [] : SEPARATE_FILTERS.map((name) => [name, choice(FILTER_MODES)]));
  const [wrapU, wrapV] = [choice(WRAPS), choice(WRAPS)];
  const [colorSpace, mipmaps] = [choice(["srgb", "linear"] as const), choice([false, true])];
  const wrap = wrapU === wrapV ? wrapU : ([wrapU, wrapV] as const);
  return new Texture({
    width,
    height,
    filter,
    ...separate,
    wrap,
    colorSpace,
    mipmaps,
    data: from.bytes(width * height * 4),
  });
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
    (solid ? 0 : HAS.noBody) |
    (hasOwnShading(type) ? HAS.shading : 0);
  out.byte(has);
  if (has & HAS.name) out.text(name);
  if (Array.isArray(color)) for (const channel of color) out.double(channel);
  else for (const shift of [0, 8, 16]) out.byte(packColor("color", color) >>> shift);
  if (has & HAS.textures) for (const face of faces) out.whole(textures.get(face) ?? 0);
  if (has & HAS.opacity) out.double(opacity);
  if (has & HAS.alphaTest) out.double(alphaTest);
  if (!(has & HAS.shading)) return;
  for (const value of [type.metalness, type.roughness, ...toLinear("emissive", type.emissive)]) out.double(value);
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
    ...(has & HAS.shading && {
      metalness: from.double(),
      roughness: from.double(),
      emissive: [from.double(), from.double(), from.double()] as const,
    }),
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
  if (size === 0) throw new Error("a chunk has no palette");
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
    if (place >= size) throw new Error("a block is not in its chunk's palette");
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
  wordsOf(bytes).setUint32(LENGTH_AT, bytes.length, true);
  sealFile(FORMAT, bytes, types.some(hasOwnShading) ? 2 : versionFor([...textures.keys()]));
  return bytes;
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
    if (chunks.find(x, y, z)) throw new Error(`it has the chunk at [${x}, ${y}, ${z}] twice`);
    chunks.put(x, y, z, readCells(from, types.length - 1));
  }
  if (!from.isAtEnd) throw new Error("bytes follow its last chunk");
  return { ambientOcclusion, types, chunks };
}

export function readWorld(source: Uint8Array | ArrayBuffer): WorldContent {
  return readFile(FORMAT, source, (bytes) => {
    const length = wordsOf(bytes).getUint32(LENGTH_AT, true);
    if (length !== bytes.length) throw new Error(`it has ${bytes.length} bytes, and should have ${length}`);
    return readBody(new ByteReader(bytes.subarray(HEADER_BYTES)));
  });
}
