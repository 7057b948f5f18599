// three.js gives each object a world matrix, while a node has a position, a rotation and a scale. Those can hold any
// matrix whose columns are at right angles. Any other, M, is turned until they are: M V = B for a rotation V, so that
// M = B V^T (Hestenes' singular value decomposition). A carrier node then takes B, and the node under it takes V^T.
import { mat3, mat4, quat, vec3 } from "gl-matrix";
import { Group, type SceneNode } from "../../core/scene/node.ts";
import { nodeColumns, writeQuaternion, writeTriple } from "../../core/scene/node-table.ts";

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
const basis = new Array<number>(9).fill(0.5);
const rotation = [0.5, 0.5, 0.5, 0.5];

function dotColumns(matrix: Matrix, first: number, second: number): number {
  const a = 4 * first;
  const b = 4 * second;
  return matrix[a] * matrix[b] + matrix[a + 1] * matrix[b + 1] + matrix[a + 2] * matrix[b + 2];
}

function shapeOf(matrix: Matrix): "sheared" | "flat" | "plain" {
  const xx = dotColumns(matrix, 0, 0);
  const yy = dotColumns(matrix, 1, 1);
  const zz = dotColumns(matrix, 2, 2);
  const xy = dotColumns(matrix, 0, 1) / SQUARE;
  const yz = dotColumns(matrix, 1, 2) / SQUARE;
  const zx = dotColumns(matrix, 2, 0) / SQUARE;
  if (xy * xy > xx * yy || yz * yz > yy * zz || zx * zx > zz * xx) return "sheared";
  return Math.min(xx, yy, zz) < (xx + yy + zz) * THINNEST * THINNEST ? "flat" : "plain";
}

function turnPair(a: number[], b: number[], cosine: number, sine: number): void {
  for (let axis = 0; axis < 3; axis++) {
    [a[axis], b[axis]] = [cosine * a[axis] - sine * b[axis], sine * a[axis] + cosine * b[axis]];
  }
}

/** Turns `columns` pair by pair until they are square, and returns the rotation that undoes it. */
function removeShear(columns: Columns): number[] {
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
  return mat3.transpose(basis, turn.flat()) as number[];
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
function updateTriple(column: typeof nodeColumns.scales, row: number, x: number, y: number, z: number): void {
  const { data } = column;
  if (data[3 * row] !== x || data[3 * row + 1] !== y || data[3 * row + 2] !== z) writeTriple(column, row, x, y, z);
}

function updateRotation(row: number, matrix: number[]): void {
  quat.normalize(rotation, quat.fromMat3(rotation, matrix));
  const { data } = nodeColumns.quaternions;
  let same = 0;
  while (same < 4 && data[4 * row + same] === rotation[same]) same++;
  if (same < 4) writeQuaternion(row, rotation[0], rotation[1], rotation[2], rotation[3]);
}

/** From a matrix whose columns are square. */
function updateRotationAndScale(row: number, matrix: Matrix): void {
  mat3.fromMat4(basis, matrix as number[]);
  const scaleX = Math.sqrt(dotColumns(matrix, 0, 0)) * (mat3.determinant(basis) < 0 ? -1 : 1);
  const scaleY = Math.sqrt(dotColumns(matrix, 1, 1));
  const scaleZ = Math.sqrt(dotColumns(matrix, 2, 2));
  updateTriple(nodeColumns.scales, row, scaleX, scaleY, scaleZ);
  if (scaleX * scaleY * scaleZ === 0) return;
  for (let axis = 0; axis < 3; axis++) {
    basis[axis] /= scaleX;
    basis[axis + 3] /= scaleY;
    basis[axis + 6] /= scaleZ;
  }
  updateRotation(row, basis);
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
    const shape = shapeOf(matrix);
    if (shape === "plain" && this.root === this.node) {
      this.#known = undefined;
      updateRotationAndScale(this.#row, matrix);
    } else if (!this.#known || !mat4.exactEquals(this.#known as number[], matrix as number[])) {
      this.#known = [...matrix];
      if (shape === "sheared" && this.root === this.node) this.#addCarrier();
      updateRotationAndScale(this.#row, this.#makePlain(matrix));
    }
    updateTriple(nodeColumns.positions, this.#row, matrix[12], matrix[13], matrix[14]);
  }

  #addCarrier(): void {
    this.node.position.set(0, 0, 0);
    this.node.scale.set(1, 1, 1);
    this.root = new Group().add(this.node);
    this.#row = this.root.slot.row;
  }

  #makePlain(matrix: Matrix): Matrix {
    const columns = AXES.map((axis) => matrix.slice(4 * axis, 4 * axis + 3));
    if (this.root !== this.node) updateRotation(this.node.slot.row, removeShear(columns));
    thicken(columns);
    return columns.flatMap((column) => [...column, 0]);
  }
}
