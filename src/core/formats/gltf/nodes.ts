// From a file's nodes to the scene's.
import { Drawable } from "../../scene/drawables.ts";
import { Group, type SceneNode } from "../../scene/node.ts";
import { Skin } from "../../scene/skin.ts";
import type { LoadContext } from "../format.ts";
import { addChildren, type VariantParts } from "../model.ts";
import type { Accessors } from "./accessors.ts";
import { createCamerasAndLights } from "./cameras-and-lights.ts";
import { type Entry, onceEach } from "./entry.ts";
import { childrenOf, type Hierarchy } from "./hierarchy.ts";
import { instantiate } from "./instances.ts";
import { modeOf } from "./modes.ts";
import { readTransform, scalesEvenly } from "./transforms.ts";

export interface BuiltNode {
  node: SceneNode;
  /** One for each primitive of its mesh. */
  drawables: Drawable[];
  /** Skinned primitives that go beside the node, out of reach of its scale. */
  siblings: SceneNode[];
  /** False if it holds only skinned primitives, for which glTF ignores the node's transform. */
  hasTransform: boolean;
}

interface Inputs {
  hierarchy: Hierarchy;
  /** By primitive. */
  parts: Map<Entry, VariantParts>;
  accessors: Accessors;
  context: LoadContext;
}

const MATRIX_LENGTH = 16;

/** A node that holds one thing is that thing: a mesh, a camera or a light. Any other is a group. */
export function buildNode(entry: Entry, inputs: Inputs): BuiltNode {
  const { hierarchy, context } = inputs;
  const isShown = hierarchy.shown.has(entry);
  const primitives = isShown && entry.has("mesh") ? createPrimitives(entry, inputs) : [];
  const drawables = primitives.filter((primitive) => primitive instanceof Drawable);
  const all = [...primitives, ...(isShown ? createCamerasAndLights(entry, context) : [])];
  if (primitives.length === 0) context.budget.objects.spend(1, entry.fileName);

  // Joints alone place a skinned vertex, but a node's scale would still flip its winding, skew its normal or hide it.
  const skinned = new Set<SceneNode>(entry.has("skin") ? drawables.filter(({ geometry }) => geometry.joints) : []);
  const movesOthers = skinned.size < all.length || childrenOf(entry).length > 0 || hierarchy.joints.has(entry);
  const hasTransform = skinned.size === 0 || movesOthers;
  const transform = readTransform(entry);
  const siblings = hasTransform && !scalesEvenly(transform) ? [...skinned] : [];
  const contents = siblings.length > 0 ? all.filter((each) => !skinned.has(each)) : all;

  const node = contents.length === 1 ? contents[0] : addChildren(new Group(), contents);
  node.name = entry.name || node.name;
  if (hasTransform) Object.assign(node, transform);
  const visible = entry.extension("KHR_node_visibility")?.flag("visible", true) ?? true;
  for (const each of [node, ...siblings]) each.visible = visible;
  return { node, drawables, siblings, hasTransform };
}

/** What the node's parent gets as children. */
export function sceneNodesOf({ node, siblings }: BuiltNode): SceneNode[] {
  return [node, ...siblings];
}

function createPrimitives(entry: Entry, { parts, accessors, context: { budget } }: Inputs): SceneNode[] {
  const mesh = entry.link("mesh", "meshes");
  const instancing = entry.extension("EXT_mesh_gpu_instancing");
  const weights = (entry.has("weights") ? entry : mesh).numbers("weights");
  budget.objects.spend(mesh.list("primitives").length, entry.fileName);
  return mesh.list("primitives").flatMap((primitive) => {
    const part = parts.get(primitive)?.get(null);
    if (!part) return [];
    const drawable = Object.assign(modeOf(primitive).draw(part.geometry, part.material), { name: mesh.name });
    const node = instancing ? instantiate(drawable, instancing, accessors, budget) : drawable;
    const targets = primitive.list("targets");
    budget.unpackedBytes.spend(targets.length * Float64Array.BYTES_PER_ELEMENT, entry.location);
    if (node instanceof Drawable && targets.length > 0)
      node.morphWeights = targets.map((_, target) => weights[target] ?? 0);
    return node;
  });
}

/** Puts each node under its parent, and each skin on its joints. */
export async function connectNodes(built: Map<Entry, BuiltNode>, inputs: Inputs): Promise<void> {
  const { hierarchy, accessors, context } = inputs;
  const builtOf = (entry: Entry) => built.get(entry) as BuiltNode;
  const nodeOf = (entry: Entry) => builtOf(entry).node;
  // From the leaves up, since adding to a node takes a step for each of its ancestors.
  for (const entry of hierarchy.nodes.toReversed()) {
    await context.checkpoint(0);
    addChildren(nodeOf(entry), childrenOf(entry).map(builtOf).flatMap(sceneNodesOf));
  }

  const skinOf = onceEach((skin) => {
    const joints = skin.links("joints", "nodes").map(nodeOf);
    const matrices = skin.has("inverseBindMatrices") ? skin.link("inverseBindMatrices", "accessors") : undefined;
    const inverseBindMatrices =
      matrices && accessors.finiteFloats(matrices, "MAT4").subarray(0, joints.length * MATRIX_LENGTH);
    return skin.build(() => new Skin({ joints, inverseBindMatrices }));
  });
  for (const [entry, { drawables }] of built) {
    if (!entry.has("skin")) continue;
    for (const drawable of drawables) {
      if (drawable.geometry.joints)
        entry.build(() => Object.assign(drawable, { skin: skinOf(entry.link("skin", "skins")) }));
    }
  }
}
