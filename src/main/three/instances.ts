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

/** The square of the cosine between two axes up to which they count as square. */
const SQUARE = 1e-5;

const dot = (m: number[], a: number, b: number): number => m[a] * m[b] + m[a + 1] * m[b + 1] + m[a + 2] * m[b + 2];

/** three.js neither turns a mirrored instance's faces round nor gives a sheared one true normals, as the engine does. */
function checkInstance(m: number[]): void {
  const [xx, yy, zz] = [dot(m, 0, 0), dot(m, 4, 4), dot(m, 8, 8)];
  // Apps hide an instance by a scale of 0.
  if (xx * yy + yy * zz + zz * xx === 0) return;
  const volume =
    m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
  const [xy, yz, zx] = [dot(m, 0, 4), dot(m, 4, 8), dot(m, 8, 0)];
  const isSheared = xy * xy > SQUARE * xx * yy || yz * yz > SQUARE * yy * zz || zx * zx > SQUARE * zz * xx;
  if (volume <= 0 || isSheared) needsWebGL("A mirrored, flat or sheared instance");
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
        checkInstance(matrix);
        mesh.setMatrixAt(index, matrix);
      });
    }
    if (watch.anyDiffers(instanceColor, instanceColor?.version)) {
      const colors = instanceColor ? readFloats(instanceColor, 3, mesh.capacity) : this.#colors.map(() => 1);
      forEachChanged(this.#colors, colors, 3, (index, [r, g, b]) => mesh.setColorAt(index, [r, g, b]));
    }
  }
}
