// Buffers and images in the pool's memory. Each is the only copy of its data.
import type { Block, Heap } from "../../memory/heap.ts";
import { Storage, TEXEL_BYTES, type TexelFormat, type Texels } from "../../texture/image.ts";

const CACHE_LINE = 64;
const STAMP_SIZE = 4;

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

/** Memory that recorded work may still hold when its owner changes or deletes it. */
export abstract class Resource {
  block: Block;
  readonly bytes: number;
  /** The fences that pass once all recorded work that uses it, or that writes it, is done. */
  usedUntil = 0;
  writtenUntil = 0;
  /** Counts changes of its contents. */
  version = 0;

  /** It starts as zeros. */
  constructor(heap: Heap, purpose: string, bytes: number) {
    this.block = heap.allocateZeroed(purpose, bytes);
    this.bytes = bytes;
  }
}

export class DeviceBuffer extends Resource {
  constructor(heap: Heap, bytes: number) {
    super(heap, "a buffer", bytes);
  }
}

export interface ImageShape {
  readonly format: TexelFormat;
  readonly width: number;
  readonly height: number;
  /** Of an array or a 3D texture. A cube has an image for each face. */
  readonly layers: number;
  readonly isMultisampled: boolean;
}

/**
 * One level of a texture, or a renderbuffer. Each layer has a border of one texel, so that filtering reads its four
 * texels from one address, and is padded to whole stamps. Rows start on cache lines, so that no two tiles share one.
 * A multisampled image has a layer for each sample, and then a byte for each stamp: whether its samples differ.
 */
export class Image extends Resource implements ImageShape, Texels {
  readonly format: TexelFormat;
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly isMultisampled: boolean;
  readonly rowBytes: number;
  readonly layerBytes: number;
  /** Says for which `version` its border was last filled. */
  borderVersion = -1;
  /** Whether it was then filled from the other faces of a cube. */
  isRinged = false;

  constructor(heap: Heap, { format, width, height, layers, isMultisampled }: ImageShape) {
    const [paddedWidth, paddedHeight] = [roundUp(width, STAMP_SIZE), roundUp(height, STAMP_SIZE)];
    const rowBytes = roundUp((paddedWidth + 2) * TEXEL_BYTES[format.storage], CACHE_LINE);
    const layerBytes = rowBytes * (paddedHeight + 2);
    const splitFlags = isMultisampled ? (paddedWidth * paddedHeight) / STAMP_SIZE ** 2 : 0;
    super(heap, "an image", CACHE_LINE + layerBytes * (isMultisampled ? 4 : layers) + splitFlags);
    this.format = format;
    this.width = width;
    this.height = height;
    this.layers = layers;
    this.isMultisampled = isMultisampled;
    this.rowBytes = rowBytes;
    this.layerBytes = layerBytes;
    this.#initialize();
  }

  get buffer(): ArrayBufferLike {
    return this.block.heap.bytes.buffer;
  }

  get origin(): number {
    return this.block.address + CACHE_LINE + this.rowBytes;
  }

  /** 0 unless it is multisampled. */
  get splitFlags(): number {
    return this.isMultisampled ? this.block.address + CACHE_LINE + 4 * this.layerBytes : 0;
  }

  /** Black, with an alpha of 1 if the format has none. Depth starts at 1, which is held as 0. */
  #initialize(): void {
    const { address } = this.block;
    const { storage, channels } = this.format;
    const opaque = OPAQUE_ALPHA[storage];
    if (channels & 8 || !opaque) return;
    const words = new Int32Array(this.buffer, address, ((this.splitFlags || address + this.bytes) - address) / 4);
    const step = TEXEL_BYTES[storage] / 4;
    if (step === 1) words.fill(opaque);
    else for (let index = step - 1; index < words.length; index += step) words[index] = opaque;
  }
}

/** The last word of a black, opaque texel. */
const OPAQUE_ALPHA: Partial<Record<Storage, number>> = {
  [Storage.Unorm8]: 0xff000000,
  [Storage.Unorm15]: 0x7fff0000,
  [Storage.Float]: 0x3f800000,
  [Storage.Integer]: 1,
};

/** The images that a complete texture samples. A context makes a new one when they change, and never edits one. */
export interface TextureView {
  /** From the base level on, as far as sampling may reach. A cube has six to a level, in GL's order of faces. */
  readonly images: readonly Image[];
  readonly isCube: boolean;
}
