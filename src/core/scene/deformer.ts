import { mat4, type quat, type vec3 } from "gl-matrix";
import type { Geometry } from "../geometry/geometry.ts";
import type { Reading } from "../geometry/topology.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { clock, newId, TrackedArray } from "../memory/tracked-array.ts";
import type { MaterialShaders } from "./material-shaders.ts";
import type { SceneNode } from "./node.ts";
import { nodeColumns } from "./node-table.ts";
import type { Skin } from "./skin.ts";

const ONE_PAGE = 30;
const MATRIX_LENGTH = 16;

const newMatrix = (): mat4 => new Float64Array(MATRIX_LENGTH) as unknown as mat4;
const [nodeFromWorld, product, inverseBind] = [newMatrix(), newMatrix(), newMatrix()];
const [position, scale, rotation]: [vec3, vec3, quat] = [
  [0, 0, 0],
  [0, 0, 0],
  [0, 0, 0, 1],
];

/** World matrices, each computed once in a round however many joints and skins lie under it. */
const placements = new WeakMap<SceneNode, { round: number; matrix: mat4 }>();
let round = 0;

function readRow(target: { [lane: number]: number }, { data, stride }: TrackedArray, row: number): void {
  for (let lane = 0; lane < stride; lane++) target[lane] = data[row * stride + lane];
}

function worldMatrixOf(node: SceneNode): mat4 {
  const stale: SceneNode[] = [];
  let above: SceneNode | null = node;
  for (; above && placements.get(above)?.round !== round; above = above.parent) stale.push(above);
  let parentMatrix = above ? placements.get(above)?.matrix : undefined;
  for (let next = stale.pop(); next; next = stale.pop()) {
    const placement = placements.get(next) ?? { round, matrix: newMatrix() };
    placements.set(next, placement);
    placement.round = round;
    readRow(position, nodeColumns.positions, next.slot.row);
    readRow(rotation, nodeColumns.quaternions, next.slot.row);
    readRow(scale, nodeColumns.scales, next.slot.row);
    mat4.fromRotationTranslationScale(placement.matrix, rotation, position, scale);
    if (parentMatrix) mat4.multiply(placement.matrix, parentMatrix, placement.matrix);
    parentMatrix = placement.matrix;
  }
  return parentMatrix as mat4;
}

/** What a deformer reads of its node. */
interface Posed extends SceneNode {
  morphWeights: ArrayLike<number>;
}

/** The pose of one node's geometry. The caller finds the joints' matrices, and the kernels move the vertices. */
export class Deformer {
  readonly geometry: Geometry;
  readonly jointCount: number;
  /** Those of the node's material, if it has a vertex shader. Bounds and queries go by the vertices before that. */
  readonly shaders: MaterialShaders | undefined;
  /**
   * A column-major matrix for each joint, into the node's own space, and then the weight of each morph target. With
   * `shaders`, the node's world matrix follows, and their version.
   */
  readonly parameters: TrackedArray<Float32Array>;
  readonly #node: Posed;
  readonly #skin: Skin | null;
  readonly #meshletIds = new Map<Reading, number>();
  #posed: { version: number; positions: Float32Array } | undefined;
  #hasMoved = true;

  constructor(node: Posed, geometry: Geometry, skin: Skin | null, shaders?: MaterialShaders) {
    this.shaders = shaders;
    this.#node = node;
    this.#skin = skin;
    this.geometry = geometry;
    this.jointCount = skin?.joints.length ?? 0;
    this.parameters = new TrackedArray(
      new Float32Array(MATRIX_LENGTH * this.jointCount + geometry.morphCount + (shaders ? MATRIX_LENGTH + 1 : 0)),
      1,
      ONE_PAGE,
    );
  }

  /** Reads the joints and weights as they are now. */
  static refresh(deformers: Iterable<Deformer>): void {
    round++;
    for (const deformer of deformers) deformer.#refresh();
  }

  /** Pools know this pose's own meshlets by it. */
  meshletId(reading: Reading): number {
    return this.#meshletIds.get(reading) ?? (this.#meshletIds.set(reading, newId()).get(reading) as number);
  }

  dispose(): void {
    for (const id of [this.parameters.id, ...this.#meshletIds.values()]) announceDisposal(id);
  }

  /** What the kernels compute, for bounds and queries. It is the same array until the pose or the geometry changes. */
  positions(): Float32Array {
    Deformer.refresh([this]);
    const version = this.geometry.editCount;
    if (this.#hasMoved || this.#posed?.version !== version) {
      const positions = new Float32Array(this.geometry.positions);
      this.#morph(positions);
      if (this.#skin) this.#applySkin(positions);
      this.#posed = { version, positions };
      this.#hasMoved = false;
    }
    return this.#posed.positions;
  }

  /** A vertex's first UVs, as the morph targets moved them when the pose was last read. */
  uvAt(vertex: number): [u: number, v: number] | undefined {
    const { uvs, morphs, vertexCount } = this.geometry;
    if (!uvs) return undefined;
    let [u, v] = [uvs[2 * vertex], uvs[2 * vertex + 1]];
    for (let target = 0; morphs.uvs && target < this.geometry.morphCount; target++) {
      const weight = this.parameters.data[this.jointCount * MATRIX_LENGTH + target];
      u += weight * morphs.uvs.data[2 * (target * vertexCount + vertex)];
      v += weight * morphs.uvs.data[2 * (target * vertexCount + vertex) + 1];
    }
    return [u, v];
  }

  #set(index: number, value: number): void {
    if (Object.is(this.parameters.data[index], Math.fround(value))) return;
    this.parameters.data[index] = value;
    this.parameters.touch(0);
    this.#hasMoved = true;
    clock.lastEdit = clock.now;
  }

  #refresh(): void {
    const skin = this.#skin;
    if (skin && !mat4.invert(nodeFromWorld, worldMatrixOf(this.#node))) mat4.identity(nodeFromWorld);
    skin?.joints.forEach((joint, index) => {
      const start = index * MATRIX_LENGTH;
      for (let at = 0; at < MATRIX_LENGTH; at++) inverseBind[at] = skin.inverseBindMatrices[start + at];
      mat4.multiply(product, mat4.multiply(product, nodeFromWorld, worldMatrixOf(joint)), inverseBind);
      for (let at = 0; at < MATRIX_LENGTH; at++) this.#set(start + at, product[at]);
    });
    for (let target = 0; target < this.geometry.morphCount; target++) {
      this.#set(this.jointCount * MATRIX_LENGTH + target, this.#node.morphWeights[target] ?? 0);
    }
    if (!this.shaders) return;
    const [start, hasMoved] = [this.parameters.data.length - MATRIX_LENGTH - 1, this.#hasMoved];
    for (const [at, value] of [...worldMatrixOf(this.#node), this.shaders.version % 2 ** 24].entries())
      this.#set(start + at, value);
    this.#hasMoved = hasMoved;
  }

  #morph(positions: Float32Array): void {
    const offsets = this.geometry.morphs.positions?.data;
    this.parameters.data
      .subarray(this.jointCount * MATRIX_LENGTH)
      .subarray(0, this.geometry.morphCount)
      .forEach((weight, target) => {
        if (!offsets || weight === 0) return;
        for (let at = 0; at < positions.length; at++) positions[at] += weight * offsets[target * positions.length + at];
      });
  }

  #applySkin(positions: Float32Array): void {
    const { joints = [], weights = [] } = this.geometry;
    const matrices = this.parameters.data;
    for (let vertex = 0; vertex < this.geometry.vertexCount; vertex++) {
      const [x, y, z] = [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
      for (let axis = 0; axis < 3; axis++) {
        let sum = 0;
        for (let bond = 4 * vertex; bond < 4 * vertex + 4; bond++) {
          const at = joints[bond] * MATRIX_LENGTH + axis;
          sum += weights[bond] * (matrices[at] * x + matrices[at + 4] * y + matrices[at + 8] * z + matrices[at + 12]);
        }
        positions[3 * vertex + axis] = sum;
      }
    }
  }
}
