// From a file's nodes to the scene's.
import type { Geometry } from "../../geometry/geometry.ts";
import { Drawable } from "../../scene/drawables.ts";
import type { Material } from "../../scene/material.ts";
import { Group, type SceneNode } from "../../scene/node.ts";
import { Skin } from "../../scene/skin.ts";
import type { LoadContext } from "../format.ts";
import { adopt } from "../model.ts";
import type { Accessors } from "./accessors.ts";
import { type Entry, onceEach } from "./entry.ts";
import { createFixtures } from "./fixtures.ts";
import { childrenOf, type Hierarchy } from "./hierarchy.ts";
import { instantiate } from "./instances.ts";
import { modeOf } from "./modes.ts";
import { placeNode } from "./transforms.ts";

export interface Part {
  geometry: Geometry;
  material: Material;
}

export interface BuiltNode {
  node: SceneNode;
  /** One for each primitive of its mesh. */
  drawables: Drawable[];
}

interface Setting {
  /** By primitive. */
  parts: Map<Entry, Part>;
  accessors: Accessors;
  context: LoadContext;
}

const MATRIX_LENGTH = 16;

/** A node that holds one thing is that thing: a mesh, a camera or a light. Any other is a group. */
export function buildNode(entry: Entry, isShown: boolean, setting: Setting): BuiltNode {
  const primitives = isShown && entry.has("mesh") ? createPrimitives(entry, setting) : [];
  const contents = [...primitives, ...(isShown ? createFixtures(entry, setting.context) : [])];
  if (primitives.length === 0) setting.context.budget.objects.spend(1, entry.fileName);
  const node = contents.length === 1 ? contents[0] : adopt(new Group(), contents);
  node.name = entry.name || node.name;
  node.visible = entry.extension("KHR_node_visibility")?.flag("visible", true) ?? true;
  placeNode(node, entry);
  return { node, drawables: primitives.filter((primitive) => primitive instanceof Drawable) };
}

function createPrimitives(entry: Entry, { parts, accessors, context: { budget } }: Setting): SceneNode[] {
  const mesh = entry.link("mesh", "meshes");
  const instancing = entry.extension("EXT_mesh_gpu_instancing");
  const weights = (entry.has("weights") ? entry : mesh).numbers("weights");
  budget.objects.spend(mesh.list("primitives").length, entry.fileName);
  return mesh.list("primitives").flatMap((primitive) => {
    const part = parts.get(primitive);
    if (!part) return [];
    const drawable = Object.assign(modeOf(primitive).draw(part.geometry, part.material), { name: mesh.name });
    const node = instancing ? instantiate(drawable, instancing, accessors, budget) : drawable;
    const targets = primitive.list("targets");
    budget.unpackedBytes.spend(targets.length * Float64Array.BYTES_PER_ELEMENT, entry.place);
    if (node instanceof Drawable && targets.length > 0)
      node.morphWeights = targets.map((_, target) => weights[target] ?? 0);
    return node;
  });
}

/** Puts each node under its parent, and each skin on its joints. */
export function connectNodes({ nodes }: Hierarchy, built: Map<Entry, BuiltNode>, accessors: Accessors): void {
  const nodeOf = (entry: Entry) => (built.get(entry) as BuiltNode).node;
  // From the leaves up, since adding to a node takes a step for each of its ancestors.
  for (const entry of nodes.toReversed()) adopt(nodeOf(entry), childrenOf(entry).map(nodeOf));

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
