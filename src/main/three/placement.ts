// three.js gives each object a world matrix, while a node has a position, a rotation and a scale. Those can hold any
// matrix whose columns are at right angles. Any other, M, is turned until they are: M V = B for a rotation V, so that
// M = B V^T (Hestenes' singular value decomposition). A carrier node then takes B, and the node under it takes V^T.
import { mat3, quat, vec3 } from "gl-matrix";
import { Group, type SceneNode } from "../../core/scene/node.ts";

/** The cosine between two columns up to which they count as square. Single-precision rotations stay within it. */
const SQUARE = 1e-6;
/** Each sweep about squares the error, so that few are ever needed. */
const MAX_SWEEPS = 8;
/** A node with a scale of 0 is hidden, but three.js draws it flat. It keeps this share of its size as thickness. */
const THINNEST = 1e-6;

const columns = [0, 1, 2].map(() => [0.5, 0.5, 0.5]);
const basis = new Array<number>(9).fill(0.5);
const rotation = [0.5, 0.5, 0.5, 0.5];

function isSquare(a: number[], b: number[]): boolean {
  const dot = vec3.dot(a, b);
  return !(dot * dot > SQUARE * SQUARE * vec3.dot(a, a) * vec3.dot(b, b));
}

function isSheared([x, y, z]: number[][]): boolean {
  return !(isSquare(x, y) && isSquare(y, z) && isSquare(z, x));
}

function turnPair(a: number[], b: number[], cosine: number, sine: number): void {
  for (let axis = 0; axis < 3; axis++) {
    [a[axis], b[axis]] = [cosine * a[axis] - sine * b[axis], sine * a[axis] + cosine * b[axis]];
  }
}

/** Turns `columns` pair by pair until they are square, and returns the rotation that undoes it. */
function removeShear(): number[] {
  const turn = [0, 1, 2].map((axis) => [0, 1, 2].map((other) => Number(axis === other)));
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
function thicken(): void {
  for (let axis = 0; axis < 3; axis++) {
    const next = columns[(axis + 1) % 3];
    const last = columns[(axis + 2) % 3];
    const least = Math.min(vec3.dot(next, next), vec3.dot(last, last)) * THINNEST * THINNEST;
    if (!(vec3.dot(columns[axis], columns[axis]) < least)) continue;
    vec3.normalize(columns[axis], vec3.cross(columns[axis], next, last));
    vec3.scale(columns[axis], columns[axis], Math.sqrt(least));
  }
}

function setRotation(node: SceneNode, matrix: number[]): void {
  quat.normalize(rotation, quat.fromMat3(rotation, matrix));
  node.quaternion.set(rotation[0], rotation[1], rotation[2], rotation[3]);
}

/** From `columns`, which are square. */
function setRotationAndScale(node: SceneNode): void {
  thicken();
  for (let axis = 0; axis < 3; axis++) {
    for (let row = 0; row < 3; row++) basis[3 * axis + row] = columns[axis][row];
  }
  const scaleX = Math.sqrt(vec3.dot(columns[0], columns[0])) * (mat3.determinant(basis) < 0 ? -1 : 1);
  const scaleY = Math.sqrt(vec3.dot(columns[1], columns[1]));
  const scaleZ = Math.sqrt(vec3.dot(columns[2], columns[2]));
  node.scale.set(scaleX, scaleY, scaleZ);
  if (scaleX * scaleY * scaleZ === 0) return;
  for (let row = 0; row < 3; row++) {
    basis[row] /= scaleX;
    basis[row + 3] /= scaleY;
    basis[row + 6] /= scaleZ;
  }
  setRotation(node, basis);
}

/** Keeps a node at a world matrix, and touches it only when that changes. */
export class Placement<Node extends SceneNode = SceneNode> {
  readonly node: Node;
  /** What to add to a scene: the node, or its carrier once it has been sheared. */
  root: SceneNode;
  readonly #matrix = new Array<number>(16).fill(Number.NaN);

  constructor(node: Node) {
    this.node = node;
    this.root = node;
  }

  moveTo(matrix: readonly number[]): void {
    if (!this.#remember(matrix)) return;
    for (let axis = 0; axis < 3; axis++) {
      vec3.set(columns[axis], matrix[4 * axis], matrix[4 * axis + 1], matrix[4 * axis + 2]);
    }
    if (this.root === this.node && isSheared(columns)) {
      this.node.position.set(0, 0, 0);
      this.node.scale.set(1, 1, 1);
      this.root = new Group().add(this.node);
    }
    if (this.root !== this.node) setRotation(this.node, removeShear());
    setRotationAndScale(this.root);
    this.root.position.set(matrix[12], matrix[13], matrix[14]);
  }

  /** Returns whether the matrix is new. */
  #remember(matrix: readonly number[]): boolean {
    const known = this.#matrix;
    let index = 0;
    while (index < 16 && known[index] === matrix[index]) index++;
    if (index === 16) return false;
    for (; index < 16; index++) known[index] = matrix[index];
    return true;
  }
}
