// three.js gives each object a world matrix, while a node has a position, a rotation and a scale. Those can hold any
// matrix whose columns are at right angles. Any other, M, is turned until they are: M V = B for a rotation V, so that
// M = B V^T (Hestenes' singular value decomposition). A carrier node then takes B, and the node under it takes V^T.
import { mat3, mat4, quat, vec3 } from "gl-matrix";
import type { TrackedArray } from "../../core/memory/tracked-array.ts";
import { Group, type SceneNode } from "../../core/scene/node.ts";
import { nodeColumns } from "../../core/scene/node-table.ts";

/** The cosine between two columns up to which they count as square. Single-precision rotations stay within it. */
const SQUARE = 1e-6;
/** Each sweep about squares the error, so that few are ever needed. */
const MAX_SWEEPS = 8;
/** A node with a scale of 0 is hidden, but three.js draws it flat. It keeps this share of its size as thickness. */
const THINNEST = 1e-6;

/** Column-major, 4 by 4. */
type Matrix = readonly number[];
type Columns = number[][];

const AXES = [0, 1, 2];
// Numbers pass between functions in these, since V8 allocates for each one that is an argument or a result.
const basis = new Float64Array(9);
const squares = new Float64Array(3);
const triple = new Float64Array(3);
const rotation = new Float64Array(4);

/** Copies the columns to `basis`, and the squares of their lengths to `squares`. */
function measure(matrix: Matrix): "sheared" | "flat" | "plain" {
  for (let axis = 0; axis < 3; axis++) {
    const x = matrix[4 * axis];
    const y = matrix[4 * axis + 1];
    const z = matrix[4 * axis + 2];
    basis[3 * axis] = x;
    basis[3 * axis + 1] = y;
    basis[3 * axis + 2] = z;
    squares[axis] = x * x + y * y + z * z;
  }
  const xx = squares[0];
  const yy = squares[1];
  const zz = squares[2];
  const xy = basis[0] * basis[3] + basis[1] * basis[4] + basis[2] * basis[5];
  const yz = basis[3] * basis[6] + basis[4] * basis[7] + basis[5] * basis[8];
  const zx = basis[6] * basis[0] + basis[7] * basis[1] + basis[8] * basis[2];
  const most = SQUARE * SQUARE;
  if (xy * xy > most * xx * yy || yz * yz > most * yy * zz || zx * zx > most * zz * xx) return "sheared";
  const least = (xx + yy + zz) * THINNEST * THINNEST;
  return xx < least || yy < least || zz < least ? "flat" : "plain";
}

function turnPair(a: number[], b: number[], cosine: number, sine: number): void {
  for (let axis = 0; axis < 3; axis++) {
    [a[axis], b[axis]] = [cosine * a[axis] - sine * b[axis], sine * a[axis] + cosine * b[axis]];
  }
}

/** Turns `columns` pair by pair until they are square, and leaves the rotation that undoes it in `basis`. */
function removeShear(columns: Columns): void {
  const turn = AXES.map((axis) => AXES.map((other) => Number(axis === other)));
  for (let step = 0; step < 3 * MAX_SWEEPS; step++) {
    const [first, second] = [step % 3, (step + 1) % 3];
    const [a, b] = [columns[first], columns[second]];
    const cotangent = (vec3.dot(b, b) - vec3.dot(a, a)) / (2 * vec3.dot(a, b));
    if (!Number.isFinite(cotangent)) continue;
    const tangent = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.sqrt(1 + cotangent * cotangent));
    const cosine = 1 / Math.sqrt(1 + tangent * tangent);
    turnPair(a, b, cosine, cosine * tangent);
    turnPair(turn[first], turn[second], cosine, cosine * tangent);
  }
  mat3.transpose(basis, turn.flat());
}

/** Rebuilds the shortest column from the other two if it is next to nothing, since its direction is then noise. */
function thicken(columns: Columns): void {
  for (let axis = 0; axis < 3; axis++) {
    const next = columns[(axis + 1) % 3];
    const last = columns[(axis + 2) % 3];
    const least = Math.min(vec3.dot(next, next), vec3.dot(last, last)) * THINNEST * THINNEST;
    if (!(vec3.dot(columns[axis], columns[axis]) < least)) continue;
    vec3.normalize(columns[axis], vec3.cross(columns[axis], next, last));
    vec3.scale(columns[axis], columns[axis], Math.sqrt(least));
  }
}

/** Writes only a change, since a frame uploads the pages that were written. */
function updateRow(column: TrackedArray<Float64Array>, row: number, values: Float64Array): void {
  const { data } = column;
  const { length } = values;
  let differs = false;
  for (let index = 0; index < length; index++) {
    if (data[length * row + index] === values[index]) continue;
    data[length * row + index] = values[index];
    differs = true;
  }
  if (differs) column.touch(row);
}

/** From `basis`. */
function updateRotation(row: number): void {
  quat.normalize(rotation, quat.fromMat3(rotation, basis));
  updateRow(nodeColumns.quaternions, row, rotation);
}

/** From the matrix that was last measured, whose columns are square. */
function updateRotationAndScale(row: number): void {
  for (let axis = 0; axis < 3; axis++) triple[axis] = Math.sqrt(squares[axis]);
  if (mat3.determinant(basis) < 0) triple[0] = -triple[0];
  updateRow(nodeColumns.scales, row, triple);
  if (triple[0] * triple[1] * triple[2] === 0) return;
  for (let axis = 0; axis < 3; axis++) {
    const shrink = 1 / triple[axis];
    basis[3 * axis] *= shrink;
    basis[3 * axis + 1] *= shrink;
    basis[3 * axis + 2] *= shrink;
  }
  updateRotation(row);
}

/**
 * Keeps a node at a world matrix. It works on the node's row, and takes a plain matrix apart anew each time: both cost
 * less than the cache misses of the node's vectors, or of a copy of the matrix to compare with.
 */
export class Placement<Node extends SceneNode = SceneNode> {
  readonly node: Node;
  /** What to add to a scene: the node, or its carrier once it has been sheared. */
  root: SceneNode;
  /** The root's row of the node table. */
  #row: number;
  /** The last matrix, if it took the long way. */
  #known: Matrix | undefined;

  constructor(node: Node) {
    this.node = node;
    this.root = node;
    this.#row = node.slot.row;
  }

  moveTo(matrix: Matrix): void {
    const shape = measure(matrix);
    if (shape === "plain" && this.root === this.node) {
      this.#known = undefined;
      updateRotationAndScale(this.#row);
    } else if (!this.#known || !mat4.exactEquals(this.#known as number[], matrix as number[])) {
      this.#known = [...matrix];
      if (shape === "sheared" && this.root === this.node) this.#addCarrier();
      measure(this.#makePlain(matrix));
      updateRotationAndScale(this.#row);
    }
    for (let axis = 0; axis < 3; axis++) triple[axis] = matrix[12 + axis];
    updateRow(nodeColumns.positions, this.#row, triple);
  }

  #addCarrier(): void {
    this.node.position.set(0, 0, 0);
    this.node.scale.set(1, 1, 1);
    this.root = new Group().add(this.node);
    this.#row = this.root.slot.row;
  }

  #makePlain(matrix: Matrix): Matrix {
    const columns = AXES.map((axis) => matrix.slice(4 * axis, 4 * axis + 3));
    if (this.root !== this.node) {
      removeShear(columns);
      updateRotation(this.node.slot.row);
    }
    thicken(columns);
    return columns.flatMap((column) => [...column, 0]);
  }
}
