// The broad phase: finds the meshes and instances whose bounds a query may touch. It runs for every node of a scene
// in every query, so it reads the columns directly and reuses its matrices.

import { mat4 } from "gl-matrix";
import { checkInstance, refuse } from "../check.ts";
import { Mat4 } from "../math/mat4.ts";
import { Drawable, Mesh } from "../scene/drawables.ts";
import { AFFINE_LENGTH, InstancedMesh } from "../scene/instanced-mesh.ts";
import { InstancedSprite } from "../scene/instanced-sprite.ts";
import { FIRST_LAYER, type Layers, maskOf } from "../scene/layers.ts";
import { SceneNode } from "../scene/node.ts";
import { nodeColumns } from "../scene/node-table.ts";
import { isShownBy } from "../scene/placement.ts";
import { Collider } from "./collider.ts";

export interface QueryOptions {
  /** Return false to leave out a node and all under it. */
  filter?: ((node: SceneNode) => boolean) | undefined;
  /** Only the nodes on one of these count. Layer 0 by default, or a raycast's camera's. */
  layers?: Layers | undefined;
}

/** One mesh, or one instance, with the matrices between its space and the world's, which the next candidate overwrites. */
export interface Candidate<Node extends Drawable = Mesh> {
  mesh: Node;
  instance: number;
  collider: Collider;
  worldFromMesh: Mat4;
  meshFromWorld: Mat4;
}

export interface Query {
  /** Whether it may touch that sphere in the world. It must be false for a NaN. */
  overlapsSphere(x: number, y: number, z: number, radius: number): boolean;
  testMesh(candidate: Candidate): void;
  /** Turns a sprite's matrix toward the query. Without this, sprites are left out. */
  turnSprite?(worldFromSprite: Mat4, rotation: number): Mat4;
  /** How near it must come to the node's lines or points, or `undefined` to leave them out. */
  thresholdOf?(node: Drawable): number | undefined;
  testStrokes?(candidate: Candidate<Drawable>, threshold: number): void;
  testOther?(node: SceneNode, worldFromNode: Mat4): void;
}

/** Bounding spheres grow by this share of their size and distance from the origin, which is far more than rounding. */
const MARGIN = 1e-9;

const position = [0, 0, 0];
const rotation = [0, 0, 0, 1];
const scale = [1, 1, 1];
const local = /* @__PURE__ */ new Mat4();
const meshFromWorld = /* @__PURE__ */ new Mat4();
const IDENTITY = /* @__PURE__ */ new Mat4();

/** Writes the node's world matrix, from its parent's. */
function computeWorldMatrix(target: Mat4, worldFromParent: Mat4, { slot: { row } }: SceneNode): void {
  for (let axis = 0; axis < 3; axis++) {
    position[axis] = nodeColumns.positions.data[row * 3 + axis];
    scale[axis] = nodeColumns.scales.data[row * 3 + axis];
  }
  for (let part = 0; part < 4; part++) rotation[part] = nodeColumns.quaternions.data[row * 4 + part];
  mat4.fromRotationTranslationScale(local.elements, rotation, position, scale);
  mat4.multiply(target.elements, worldFromParent.elements, local.elements);
}

/** Tests the sphere around the box in the world that holds the collider's bounds. */
function overlapsBounds(
  query: Query,
  { bounds: { min, max } }: Collider,
  { elements: m }: Mat4,
  threshold = 0,
): boolean {
  const halfX = (max.x - min.x) / 2;
  const halfY = (max.y - min.y) / 2;
  const halfZ = (max.z - min.z) / 2;
  let squaredRadius = 0;
  let extent = 0;
  for (let row = 0; row < 3; row++) {
    const reach = Math.abs(m[row]) * halfX + Math.abs(m[row + 4]) * halfY + Math.abs(m[row + 8]) * halfZ;
    position[row] =
      m[row] * (min.x + halfX) + m[row + 4] * (min.y + halfY) + m[row + 8] * (min.z + halfZ) + m[row + 12];
    squaredRadius += reach * reach;
    extent += Math.abs(position[row]) + reach;
  }
  return query.overlapsSphere(
    position[0],
    position[1],
    position[2],
    Math.sqrt(squaredRadius) + threshold + MARGIN * extent,
  );
}

function testCandidate(query: Query, mesh: Mesh, instance: number, collider: Collider, worldFromMesh: Mat4): void {
  if (!(overlapsBounds(query, collider, worldFromMesh) && isShownBy(worldFromMesh))) return;
  if (!mat4.invert(meshFromWorld.elements, worldFromMesh.elements)) return;
  query.testMesh({ mesh, instance, collider, worldFromMesh, meshFromWorld });
}

/** Most instances are far from the query. A looser sphere tells so, without the product of their matrices. */
function testInstances(query: Query, mesh: InstancedMesh, collider: Collider, worldFromNode: Mat4): void {
  const data = mesh.matrices;
  const m = worldFromNode.elements;
  const { x, y, z } = collider.bounds.center;
  // The Frobenius norm bounds how much a matrix can stretch anything.
  const radius = (collider.bounds.size.length() / 2) * Math.hypot(...m.slice(0, 12));
  const worldFromInstance = new Mat4();
  for (let instance = 0, { count } = mesh; instance < count; instance++) {
    let worldX = m[12];
    let worldY = m[13];
    let worldZ = m[14];
    let squares = 0;
    for (let row = 0, at = instance * AFFINE_LENGTH; row < 3; row++, at += 4) {
      const inNode = data[at] * x + data[at + 1] * y + data[at + 2] * z + data[at + 3];
      worldX += m[4 * row] * inNode;
      worldY += m[4 * row + 1] * inNode;
      worldZ += m[4 * row + 2] * inNode;
      squares += data[at] * data[at] + data[at + 1] * data[at + 1] + data[at + 2] * data[at + 2];
    }
    if (!query.overlapsSphere(worldX, worldY, worldZ, radius * Math.sqrt(squares)) || !mesh.getVisibleAt(instance))
      continue;
    worldFromInstance.copy(worldFromNode).multiply(mesh.readMatrix(instance, local));
    testCandidate(query, mesh, instance, collider, worldFromInstance);
  }
}

function testSprites(query: Query, sprites: InstancedSprite, collider: Collider, worldFromNode: Mat4): void {
  if (!query.turnSprite) return;
  const { positions, sizes, count } = sprites;
  const m = worldFromNode.elements;
  const { center, size } = collider.bounds;
  const radius = (center.length() + size.length() / 2) * Math.hypot(...m.slice(0, 12));
  for (let instance = 0, at = 0; instance < count; instance++, at += 3) {
    const x = m[0] * positions[at] + m[4] * positions[at + 1] + m[8] * positions[at + 2] + m[12];
    const y = m[1] * positions[at] + m[5] * positions[at + 1] + m[9] * positions[at + 2] + m[13];
    const z = m[2] * positions[at] + m[6] * positions[at + 1] + m[10] * positions[at + 2] + m[14];
    if (!query.overlapsSphere(x, y, z, radius * Math.abs(sizes[instance])) || !sprites.getVisibleAt(instance)) continue;
    const rotation = sprites.getRotationAt(instance);
    if (!Number.isFinite(rotation)) continue;
    const worldFromSprite = query.turnSprite(sprites.spriteMatrix(instance, worldFromNode), rotation);
    testCandidate(query, sprites, instance, collider, worldFromSprite);
  }
}

function testMesh(query: Query, mesh: Mesh, worldFromNode: Mat4): void {
  const collider = Collider.of(mesh);
  if (collider.isEmpty) return;
  if (mesh instanceof InstancedMesh) testInstances(query, mesh, collider, worldFromNode);
  else if (mesh instanceof InstancedSprite) testSprites(query, mesh, collider, worldFromNode);
  else if (!mesh.facesCamera) testCandidate(query, mesh, 0, collider, worldFromNode);
  else if (query.turnSprite) testCandidate(query, mesh, 0, collider, query.turnSprite(worldFromNode, 0));
}

function testStrokes(query: Query, mesh: Drawable, worldFromMesh: Mat4): void {
  const threshold = query.thresholdOf?.(mesh);
  if (threshold === undefined) return;
  const collider = Collider.of(mesh);
  if (collider.isEmpty || !overlapsBounds(query, collider, worldFromMesh, threshold) || !isShownBy(worldFromMesh))
    return;
  if (!mat4.invert(meshFromWorld.elements, worldFromMesh.elements)) return;
  query.testStrokes?.({ mesh, instance: 0, collider, worldFromMesh, meshFromWorld }, threshold);
}

/** Runs the query on `root`, even if it is hidden, and on what is visible under it, in the order of submission. */
export function broadPhase(root: SceneNode, query: Query, { filter, layers }: QueryOptions): void {
  checkInstance("The node to search", root, SceneNode, "a node, such as a Scene or a Mesh").checkAlive();
  if (filter !== undefined && typeof filter !== "function") refuse("filter", "a function", filter);
  const layerMask = layers === undefined ? FIRST_LAYER : maskOf(layers);
  /** For each depth, the world matrix of the parent of the node that is being visited there. */
  const matrices = [root.parent?.worldMatrix ?? IDENTITY];
  const pending = [root];
  const pendingDepths = [0];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const depth = pendingDepths.pop() as number;
    if (filter && !filter(node)) continue;
    matrices[depth + 1] ??= new Mat4();
    computeWorldMatrix(matrices[depth + 1], matrices[depth], node);
    if (node.layerMask & layerMask) {
      if (node instanceof Mesh) testMesh(query, node, matrices[depth + 1]);
      else if (node instanceof Drawable) testStrokes(query, node, matrices[depth + 1]);
      else query.testOther?.(node, matrices[depth + 1]);
    }
    const children = node.childArray;
    for (let index = children.length - 1; index >= 0; index--) {
      if (!children[index].visible) continue;
      pending.push(children[index]);
      pendingDepths.push(depth + 1);
    }
  }
}
