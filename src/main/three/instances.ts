import type { InstancedMesh as ThreeInstancedMesh } from "three";
import type { InstancedMesh } from "../../core/scene/instanced-mesh.ts";
import { needsWebGL } from "./allowed/list.ts";
import { readFloats } from "./attributes.ts";
import { Watch } from "./watch.ts";

/** Hands `write` the items that differ from those in `known`, and keeps them there. */
function forEachChanged(
  known: Float32Array,
  values: Float32Array,
  size: number,
  write: (index: number, item: number[]) => void,
): void {
  const item = new Array<number>(size).fill(0);
  for (let start = 0; start < values.length; start += size) {
    let differs = false;
    for (let offset = 0; offset < size; offset++) {
      item[offset] = values[start + offset];
      differs ||= item[offset] !== known[start + offset];
    }
    if (differs) write(start / size, item);
  }
  known.set(values);
}

function isMirrored(m: number[]): boolean {
  const volume = m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]);
  return volume + m[2] * (m[4] * m[9] - m[5] * m[8]) < 0;
}

/** Follows the matrices and colours of a three.js `InstancedMesh`. Only those that changed are uploaded again. */
export class InstancesMirror {
  readonly #mesh: InstancedMesh;
  readonly #watch = new Watch();
  readonly #matrices: Float32Array;
  readonly #colors: Float32Array;

  constructor(mesh: InstancedMesh) {
    this.#mesh = mesh;
    this.#matrices = new Float32Array(16 * mesh.capacity).fill(Number.NaN);
    this.#colors = new Float32Array(3 * mesh.capacity).fill(1);
  }

  follow({ count, instanceMatrix, instanceColor }: ThreeInstancedMesh): void {
    const mesh = this.#mesh;
    const watch = this.#watch.restart();
    mesh.count = Math.min(Math.max(Math.floor(count), 0), mesh.capacity);
    if (watch.anyDiffers(instanceMatrix, instanceMatrix.version)) {
      const matrices = readFloats(instanceMatrix, 16, mesh.capacity);
      forEachChanged(this.#matrices, matrices, 16, (index, matrix) => {
        // The engine would turn its faces round, and three.js does not.
        if (isMirrored(matrix)) needsWebGL("A mirrored instance");
        mesh.setMatrixAt(index, matrix);
      });
    }
    if (watch.anyDiffers(instanceColor, instanceColor?.version)) {
      const colors = instanceColor ? readFloats(instanceColor, 3, mesh.capacity) : this.#colors.map(() => 1);
      forEachChanged(this.#colors, colors, 3, (index, [r, g, b]) => mesh.setColorAt(index, [r, g, b]));
    }
  }
}
