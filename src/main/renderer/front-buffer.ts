import type { Heap } from "../../core/memory/heap.ts";
import { Picture } from "../../core/pipeline/picture.ts";
import type { FrameStats } from "../../core/pipeline/statistics.ts";
import type { Pixels } from "../pixels.ts";
import type { DrawnFrame } from "./frame-request.ts";

export function copyPixels(picture: Picture): Pixels {
  return { width: picture.width, height: picture.height, data: new Uint8ClampedArray(picture.bytes) };
}

/** A renderer's last complete frame, and the picture before it, which the next frame draws to. */
export class FrontBuffer {
  picture: Picture | undefined;
  picker: DrawnFrame["picker"];
  stats: FrameStats | undefined;
  #calledAt = 0;
  #spare: Picture | undefined;

  /** The spare picture if it suits, or else a new one. */
  takeSpare(heap: Heap, width: number, height: number): Picture {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare?.block.heap === heap && spare.width === width && spare.height === height) return spare;
    spare?.block.release();
    return new Picture(heap, width, height);
  }

  /** Takes the frame over. Returns false, and keeps the one that it has, if that was asked for later. */
  swap({ picture, picker, stats, calledAt }: DrawnFrame): boolean {
    const isNewest = calledAt >= this.#calledAt;
    this.#spare?.block.release();
    this.#spare = isNewest ? this.picture : picture;
    (isNewest ? this.picker : picker)?.release();
    if (isNewest) [this.picture, this.picker, this.stats, this.#calledAt] = [picture, picker, stats, calledAt];
    return isNewest;
  }

  release(): void {
    for (const owner of [this.picture, this.#spare]) owner?.block.release();
    this.picker?.release();
    this.picture = this.#spare = this.picker = undefined;
  }
}
