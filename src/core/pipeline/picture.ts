import { TILE_SIZE } from "../kernels/raster/constants.ts";
import type { Block, Heap } from "../memory/heap.ts";

export function tileCountOf(width: number, height: number): number {
  return Math.ceil(width / TILE_SIZE) * Math.ceil(height / TILE_SIZE);
}

/** Pixels in the heap, for frames to draw to. */
export class Picture {
  readonly block: Block;
  readonly width: number;
  readonly height: number;
  /** The fields of a `Framebuffer` that point here. */
  readonly fields: { pixels: number; depths: number; objects: number; tileFills: number };

  /** Frames may also leave each pixel's reversed depth, and its node's id and instance. All are 0 for the background. */
  constructor(heap: Heap, width: number, height: number, keepsDepth = false, keepsObjects = false) {
    this.width = width;
    this.height = height;
    [this.block, this.fields] = heap.allocateParts(`a picture of ${width}x${height}`, {
      pixels: 4 * width * height,
      depths: keepsDepth ? 4 * width * height : 0,
      objects: keepsObjects ? 8 * width * height : 0,
      tileFills: 8 * tileCountOf(width, height),
    });
    if (!keepsDepth) this.fields.depths = 0;
    if (!keepsObjects) this.fields.objects = 0;
    this.forgetFills();
  }

  /** Call when something else than the tiles writes to it. They will no longer hold what it knew of them. */
  forgetFills(): void {
    this.block.heap.clear(this.fields.tileFills, 8 * tileCountOf(this.width, this.height));
  }

  /** Not a copy, and good only until the heap is next used. */
  get bytes(): Uint8ClampedArray {
    return new Uint8ClampedArray(this.block.heap.bytes.buffer, this.fields.pixels, 4 * this.width * this.height);
  }
}
