// Which of a file's nodes are shown, and under which.
import type { LoadContext } from "../format.ts";
import { Entry } from "./entry.ts";

export interface Hierarchy {
  roots: Entry[];
  /** All that is built, parents first. */
  nodes: Entry[];
  /** The part of it that is in the scene. The rest are skeletons that its skins need. */
  shown: Set<Entry>;
  joints: Set<Entry>;
}

export function childrenOf(node: Entry): Entry[] {
  return node.links("children", "nodes");
}

export function readHierarchy(root: Entry, context: LoadContext): Hierarchy {
  context.budget.objects.check(root.list("nodes").length, root.fileName);
  const parents = findParents(root);
  const orphans = root.list("nodes").filter((node) => !parents.has(node));
  const tops = new Map(orphans.flatMap((top) => withDescendants([top]).map((node) => [node, top])));
  // Each node has one parent at most, so one that cannot be reached from above hangs from a cycle.
  for (const node of parents.keys()) if (!tops.has(node)) node.fail("its chain of parents is a cycle");

  const listed = new Set(
    sceneOf(root, context)?.links("nodes", "nodes") ?? (orphans.length > 0 ? orphans : looseMeshes(root)),
  );
  for (const node of withDescendants([...listed].flatMap(childrenOf))) listed.delete(node);
  const shown = new Set(withDescendants([...listed]));
  const skins = new Set([...shown].flatMap((node) => (node.has("skin") ? node.link("skin", "skins") : [])));
  const joints = new Set([...skins].flatMap((skin) => skin.links("joints", "nodes")));
  const strayJoints = [...joints].filter((joint) => !shown.has(joint));
  const skeletons = withDescendants(strayJoints.map((joint) => tops.get(joint) as Entry));
  const nodes = [...new Set([...skeletons, ...shown])];
  const built = new Set(nodes);
  return { nodes, shown, joints, roots: nodes.filter((node) => !built.has(parents.get(node) as Entry)) };
}

function findParents(root: Entry): Map<Entry, Entry> {
  const parents = new Map<Entry, Entry>();
  for (const node of root.list("nodes")) {
    for (const child of childrenOf(node)) {
      const other = parents.get(child);
      if (other && other !== node) child.fail(`it is a child of both ${other.path} and ${node.path}`);
      parents.set(child, node);
    }
  }
  return parents;
}

function sceneOf(root: Entry, context: LoadContext): Entry | undefined {
  const scenes = root.list("scenes");
  const scene = root.has("scene") && scenes.length > 0 ? root.link("scene", "scenes") : scenes[0];
  if (scenes.length > 1) context.warn(`${scene.location} is loaded, and the file's other scenes are left out`);
  return scene;
}

/** A file may be a library of meshes, with nothing that places them. */
function looseMeshes(root: Entry): Entry[] {
  return root.list("meshes").map(({ path }, mesh) => new Entry({ mesh }, root.fileName, path, root));
}

/** Breadth first, without recursion: iterating over a set also visits what is added meanwhile. */
function withDescendants(nodes: Entry[]): Entry[] {
  const found = new Set(nodes);
  for (const node of found) for (const child of childrenOf(node)) found.add(child);
  return [...found];
}
