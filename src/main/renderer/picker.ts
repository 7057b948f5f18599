import type { Heap } from "../../core/memory/heap.ts";
import { IdMap, type Picked } from "../../core/pipeline/id-map.ts";
import type { Size } from "./canvas.ts";

/** A frame's ids, by the renderer's own pixels. The frame has more with supersampling, and fewer at a lowered resolution. */
export class Picker {
  readonly ids: IdMap;
  readonly #drawn: Size;
  readonly #asked: Size;

  constructor(heap: Heap, drawn: Size, asked: Size) {
    this.ids = new IdMap(heap, ...drawn);
    this.#drawn = drawn;
    this.#asked = asked;
  }

  pick(x: number, y: number): Picked | null {
    const [width, height] = this.#asked;
    if (x < 0 || y < 0 || x >= width || y >= height) return null;
    const [column, row] = [x, y].map((place, axis) => {
      return Math.floor(((Math.floor(place) + 0.5) * this.#drawn[axis]) / this.#asked[axis]);
    });
    return this.ids.pick(column, row);
  }

  release(): void {
    this.ids.block.release();
  }
}
