import { MipLevel, TextureRecord } from "../generated/records.ts";
import { Stage, TEXEL_BAND_ROWS, UploadKind } from "../kernels/scene/constants.ts";
import { STRIP_ROW_BYTES, STRIP_WIDTH, TEXEL_BYTES, TexelFormat } from "../kernels/scene/material-constants.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block, Heap } from "../memory/heap.ts";
import type { TrackedArray } from "../memory/tracked-array.ts";
import { WRAPS } from "../scene/sampler.ts";
import type { Texture } from "../scene/texture.ts";
import type { Uploads } from "./uploads.ts";

/** Rows are copied this many at a time, strip by strip, so that both images are gone through in long runs. */
const ROWS_PER_RUN = 32;
/** An sRGB image with alpha gets a packed copy up to this many texels. Sprites and leaves are small, and are drawn many times over. */
const MOST_TEXELS_TO_COPY = 512 * 512;

/** Copies rows of an image into its strips, and ands the texels of each into its word of `commonBits`. */
function spreadRows(image: Int32Array, level: Int32Array, commonBits: Int32Array, top: number, end: number): void {
  const height = commonBits.length;
  const width = (image.length / height) | 0;
  for (let left = 0, strip = 0; left < width; left += STRIP_WIDTH, strip += height + 1) {
    const count = Math.min(STRIP_WIDTH, width - left);
    for (let y = top; y < end; y++) {
      let common = commonBits[y];
      let from = y * width + left;
      let to = (strip + y) * (STRIP_WIDTH + 1);
      const last = from + count;
      for (; from + 4 <= last; from += 4, to += 4) {
        const a = image[from];
        const b = image[from + 1];
        const c = image[from + 2];
        const d = image[from + 3];
        level[to] = a;
        level[to + 1] = b;
        level[to + 2] = c;
        level[to + 3] = d;
        common &= a & b & c & d;
      }
      for (; from < last; from++, to++) {
        level[to] = image[from];
        common &= image[from];
      }
      commonBits[y] = common;
    }
  }
}

/** Footprints under this are all sampled alike. */
export function leastMinifiedOf({ magFilter, minFilter, mipmapFilter, mipmaps }: Texture): number {
  if (magFilter !== minFilter) return 1;
  return !mipmaps ? Infinity : mipmapFilter === "linear" ? 1 : 2;
}

/**
 * A texture as the kernels sample it. Its bytes go straight into the largest level, where the kernels finish them, so
 * the pool holds no other copy. Its block starts with its `TextureRecord`.
 */
export class TextureCopy {
  readonly block: Block;
  /** Of the texels that were copied. */
  version = 0;
  /** Of those that the kernels have made its levels from; 0 until they have. */
  readonly mipmaps = { version: 0 };
  readonly #record: TextureRecord;
  readonly #rowVersions: Float64Array;
  /** For each row, the bits that all its texels have. */
  readonly #commonBits: Int32Array;
  #packedCopy: TextureRecord | undefined;

  /** The pool's copy, up to date. `holder` keeps it there. */
  static of(cache: Cache, texture: Texture, holder: Block): TextureCopy {
    return cache.replicaOf(cache.of(TextureCopy), texture.texels, holder, () => new TextureCopy(cache.heap, texture));
  }

  constructor(heap: Heap, texture: Texture) {
    const levelCount = texture.mipmaps ? 32 - Math.clz32(Math.max(texture.width, texture.height)) : 1;
    let bytes = 0;
    const levels = Array.from({ length: levelCount }, (_, level) => {
      const [width, height, offset] = [texture.width >> level || 1, texture.height >> level || 1, bytes];
      const stripBytes = (height + 1) * STRIP_ROW_BYTES;
      bytes += Math.ceil(width / STRIP_WIDTH) * stripBytes;
      return { width, height, stripBytes, offset };
    });
    const [block, at] = heap.allocateParts(`a texture of ${texture.width}x${texture.height}`, {
      record: TextureRecord.BYTES,
      levels: levelCount * MipLevel.BYTES,
      texels: bytes,
    });
    this.block = block;
    this.#rowVersions = new Float64Array(texture.height);
    this.#commonBits = new Int32Array(texture.height);

    for (const [index, level] of levels.entries()) {
      Object.assign(new MipLevel(heap, at.levels + index * MipLevel.BYTES), level);
    }
    const [wrapU, wrapV] = typeof texture.wrap === "string" ? [texture.wrap, texture.wrap] : texture.wrap;
    this.#record = Object.assign(new TextureRecord(heap, at.record), {
      texels: at.texels,
      levels: at.levels,
      levelCount,
      texelBytes: bytes,
      packedCopy: 0,
      format: texture.colorSpace === "srgb" ? TexelFormat.Srgb : TexelFormat.Linear,
      magnifiesNearest: texture.magFilter === "nearest",
      minifiesNearest: texture.minFilter === "nearest",
      blendsLevels: texture.mipmapFilter === "linear",
      halvesBilinearly: texture.halvesBilinearly,
      wrapU: WRAPS.indexOf(wrapU),
      wrapV: WRAPS.indexOf(wrapV),
    });
  }

  /** Copies the rows that are newer than it, and returns how many bytes they have. */
  catchUp(texels: TrackedArray): number {
    const record = this.#record;
    let copied = this.#copyRows(texels, this.version);
    const wasPacked = record.format === TexelFormat.Packed;
    const isOpaque = this.#commonBits.every((bits) => bits >>> 24 === 0xff);
    const isSmall = texels.data.length <= MOST_TEXELS_TO_COPY * TEXEL_BYTES;
    record.packedCopy = record.format !== TexelFormat.Linear && !isOpaque && isSmall ? this.#packedCopyAddress() : 0;
    if (record.format !== TexelFormat.Linear && isOpaque !== wasPacked) {
      record.format = wasPacked ? TexelFormat.Srgb : TexelFormat.Packed;
      if (wasPacked) copied = this.#copyRows(texels, 0);
      this.mipmaps.version = 0;
    }
    this.#rowVersions.set(texels.pageVersions);
    this.version = texels.version;
    return copied;
  }

  /** Plans the work that brings its levels up to date: the rows from the first that is newer than they are to the last. */
  plan(uploads: Uploads): void {
    const isNewer = (version: number): boolean => version > this.mipmaps.version;
    const [top, end] = [this.#rowVersions.findIndex(isNewer), this.#rowVersions.findLastIndex(isNewer) + 1];
    const target = this.block.address;
    for (let first = top, count = 0; first < end; first += count) {
      count = Math.min(end - first, TEXEL_BAND_ROWS - (first % TEXEL_BAND_ROWS));
      uploads.add(Stage.Mipmap, { kind: UploadKind.BuildMipmapBand, target, first, count });
    }
    uploads.add(Stage.JoinMipmaps, { kind: UploadKind.JoinMipmapBands, target, first: top, count: end - top });
  }

  #packedCopyAddress(): number {
    if (!this.#packedCopy) {
      const { heap } = this.block;
      const [block, at] = heap.allocateParts("a texture with alpha", {
        record: TextureRecord.BYTES,
        texels: this.#record.texelBytes,
      });
      this.block.hold(block);
      block.release();
      this.#packedCopy = Object.assign(new TextureRecord(heap, at.record), {
        texels: at.texels,
        format: TexelFormat.Packed,
      });
    }
    return this.#packedCopy.address;
  }

  #copyRows({ data, stride, pageVersions }: TrackedArray, since: number): number {
    const image = new Int32Array(data.buffer, data.byteOffset, data.length / TEXEL_BYTES);
    const level = new Int32Array(this.block.heap.bytes.buffer, this.#record.texels);
    let copied = 0;
    for (let top = 0, end = 0; top < pageVersions.length; top = Math.max(end, top + 1)) {
      for (end = top; end < top + ROWS_PER_RUN && pageVersions[end] > since; ) end++;
      if (end > top) spreadRows(image, level, this.#commonBits.fill(-1, top, end), top, end);
      copied += (end - top) * stride;
    }
    return copied;
  }
}
