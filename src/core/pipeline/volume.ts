import { VolumeRecord } from "../generated/records.ts";
import { Mat4 } from "../math/mat4.ts";
import type { Vec3 } from "../math/vec3.ts";
import type { Heap } from "../memory/heap.ts";
import type { Volume } from "../scene/producer.ts";
import { MATRIX_BYTES, writeRows } from "./view.ts";

/** In cells. */
const SLACK = 0.01;

/** A producer's volume, placed in the world. */
export class VisibleVolume {
  readonly #volume: Volume;
  readonly #cellFromWorld: Mat4;

  constructor(volume: Volume, nodeFromWorld: Mat4) {
    const scale = 1 / volume.cellSize;
    const cellFromNode = new Mat4().compose(
      volume.min.map((cell) => -cell),
      undefined,
      [scale, scale, scale],
    );
    this.#volume = volume;
    this.#cellFromWorld = cellFromNode.multiply(nodeFromWorld);
  }

  get bytes(): number {
    return VolumeRecord.BYTES + MATRIX_BYTES + this.#volume.cells.length;
  }

  /** Writes a `VolumeRecord`, and what it points to after it. */
  write(heap: Heap, address: number): void {
    const record = new VolumeRecord(heap, address);
    record.size = this.#volume.size;
    record.cellFromWorld = address + VolumeRecord.BYTES;
    record.cells = record.cellFromWorld + MATRIX_BYTES;
    writeRows(heap, record.cellFromWorld, this.#cellFromWorld);
    heap.write(record.cells, this.#volume.cells);
  }

  /** Whether the box of cells around a sphere in the world holds a marked one. */
  touches(center: Vec3, radius: number): boolean {
    if (radius === Infinity) return true;
    const { size, cells } = this.#volume;
    const { elements } = this.#cellFromWorld;
    const [xs, ys, zs] = center
      .clone()
      .transform(this.#cellFromWorld)
      .toArray()
      .map((middle, axis) => {
        const reach = radius * Math.hypot(elements[axis], elements[axis + 4], elements[axis + 8]) + SLACK;
        return {
          first: Math.max(Math.floor(middle - reach), 0),
          last: Math.min(Math.floor(middle + reach), size[axis] - 1),
        };
      });
    for (let z = zs.first; z <= zs.last; z++) {
      for (let y = ys.first; y <= ys.last; y++) {
        for (let x = xs.first; x <= xs.last; x++) if (cells[(z * size[1] + y) * size[0] + x]) return true;
      }
    }
    return false;
  }
}
