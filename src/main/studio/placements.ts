// Where a model's parts are. A node's own `worldMatrix` walks to the root and `getBounds` cannot be paused, so the studio
// walks the tree once, from the top.
import { boundsOf } from "../../core/geometry/attributes.ts";
import { Box3 } from "../../core/math/box3.ts";
import { Mat4 } from "../../core/math/mat4.ts";
import { Drawable } from "../../core/scene/drawables.ts";
import { InstancedMesh } from "../../core/scene/instanced-mesh.ts";
import type { SceneNode } from "../../core/scene/node.ts";
import { isShownBy } from "../../core/scene/placement.ts";
import { Producer } from "../../core/scene/producer.ts";
import type { Work } from "../slices.ts";

export interface Placement<Node extends SceneNode = SceneNode> {
  node: Node;
  worldFromNode: Mat4;
  /** False if the node or one above it is hidden. */
  isVisible: boolean;
}

/** Of `root` and every node under it, parents first. */
export function* placementsOf(root: SceneNode): Work<Placement[]> {
  const placements: Placement[] = [{ node: root, worldFromNode: root.worldMatrix, isVisible: true }];
  const parentFromNode = new Mat4();
  for (const parent of placements) {
    for (const node of parent.node.children) {
      parentFromNode.compose(node.position, node.quaternion, node.scale);
      const worldFromNode = parent.worldFromNode.clone().multiply(parentFromNode);
      placements.push({ node, worldFromNode, isVisible: parent.isVisible && node.visible });
      yield;
    }
  }
  return placements;
}

export function placesDrawable(placement: Placement): placement is Placement<Drawable> {
  return placement.node instanceof Drawable;
}

export function visibleDrawables(placements: readonly Placement[]): Placement<Drawable>[] {
  return placements.filter(placesDrawable).filter(({ isVisible }) => isVisible);
}

export function copyCount(node: Drawable): number {
  return node instanceof InstancedMesh ? node.count : 1;
}

/** The world matrix of each copy that a node shows: its own, or those of its instances. */
export function* copiesOf({ node, worldFromNode }: Placement<Drawable>): Generator<Mat4> {
  if (!isShownBy(worldFromNode)) return;
  if (!(node instanceof InstancedMesh)) return yield worldFromNode;
  for (let index = 0; index < node.count; index++) {
    const worldFromInstance = worldFromNode.clone().multiply(node.getMatrixAt(index));
    if (node.getVisibleAt(index) && isShownBy(worldFromInstance)) yield worldFromInstance;
  }
}

/** Around the posed vertices, in the node's own space. It is empty if a pose has made them NaN. */
export function localBounds(node: Drawable): Box3 {
  const bounds = node.deformer ? boundsOf(node.deformer.positions()) : node.geometry.getBounds();
  return Number.isFinite(bounds.size.length()) ? bounds : new Box3();
}

/** The world boxes of the visible nodes that have no vertices to measure, such as voxel worlds. */
export function producerBounds(placements: readonly Placement[]): Box3[] {
  return placements.flatMap(({ node, isVisible }) => (isVisible && node instanceof Producer ? [node.getBounds()] : []));
}

/** Around all that is visible. */
export function* worldBounds(placements: readonly Placement[]): Work<Box3> {
  const bounds = new Box3();
  for (const box of producerBounds(placements)) bounds.include(box);
  for (const placement of visibleDrawables(placements)) {
    const local = localBounds(placement.node);
    for (const worldFromCopy of copiesOf(placement)) {
      bounds.include(local.clone().transform(worldFromCopy));
      yield;
    }
  }
  return bounds;
}
