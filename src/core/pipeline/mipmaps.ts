import { MipLevel, TextureRecord } from "../generated/records.ts";
import { TEXEL_ROWS_PER_JOB, UploadKind } from "../kernels/scene/constants.ts";
import { Filter, TEXEL_BYTES } from "../kernels/scene/material-constants.ts";
import { DECODING_TABLE } from "../kernels/support/constants.ts";
import type { Copy } from "../memory/copy.ts";
import type { Block, Heap } from "../memory/heap.ts";
import { WRAPS } from "../scene/sampler.ts";
import type { Texture } from "../scene/texture.ts";
import type { Uploads } from "./uploads.ts";

function filterOf({ magFilter, minFilter, mipmapFilter }: Texture): Filter {
  if (mipmapFilter === "linear") return Filter.Trilinear;
  return magFilter !== minFilter ? Filter.Mixed : magFilter === "nearest" ? Filter.Nearest : Filter.Bilinear;
}

/** A texture as the kernels sample it. Its block starts with its `TextureRecord`. */
export class Mipmaps {
  readonly block: Block;
  /** Of the texels that it was made from; 0 until it is. */
  version = 0;
  readonly #height: number;

  constructor(heap: Heap, texture: Texture) {
    const levelCount = texture.mipmaps ? 32 - Math.clz32(Math.max(texture.width, texture.height)) : 1;
    const levels = Array.from({ length: levelCount }, (_, level) => {
      const [width, height] = [texture.width >> level || 1, texture.height >> level || 1];
      return { width, height, rowBytes: (width + 2) * TEXEL_BYTES };
    });
    const [block, at] = heap.allocateParts(`a texture of ${texture.width}x${texture.height}`, {
      record: TextureRecord.BYTES,
      levels: levelCount * MipLevel.BYTES,
      texels: levels.reduce((sum, { height, rowBytes }) => sum + (height + 2) * rowBytes, 0),
    });
    this.block = block;
    this.#height = texture.height;

    let corner = at.texels;
    levels.forEach((level, index) => {
      const origin = corner + level.rowBytes + TEXEL_BYTES;
      Object.assign(new MipLevel(heap, at.levels + index * MipLevel.BYTES), level, { origin });
      corner += (level.height + 2) * level.rowBytes;
    });
    const [wrapU, wrapV] = typeof texture.wrap === "string" ? [texture.wrap, texture.wrap] : texture.wrap;
    Object.assign(new TextureRecord(heap, at.record), {
      decodingTable: DECODING_TABLE + (texture.colorSpace === "srgb" ? 0 : 256 * 2),
      levels: at.levels,
      levelCount,
      filter: filterOf(texture),
      magnifiesNearest: texture.magFilter === "nearest",
      minifiesNearest: texture.minFilter === "nearest",
      wrapU: WRAPS.indexOf(wrapU),
      wrapV: WRAPS.indexOf(wrapV),
    });
  }

  /** Plans the work that makes it show `texels`: the rows from the first that differs to the last. */
  plan(uploads: Uploads, texels: Copy): void {
    const since = texels.version > this.version ? this.version : 0;
    let first = 0;
    let last = this.#height - 1;
    while (texels.pageVersion(first) <= since) first++;
    while (texels.pageVersion(last) <= since) last--;
    new TextureRecord(this.block.heap, this.block.address).source = texels.address;
    const rows = { target: this.block.address, first, count: last - first + 1 };
    uploads.addInPieces("unpack", { ...rows, kind: UploadKind.DecodeTexels }, TEXEL_ROWS_PER_JOB);
    uploads.mipmap.push({ ...rows, kind: UploadKind.BuildMipmaps });
  }
}
