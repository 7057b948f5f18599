import { Drawable } from "../scene/drawables.ts";
import { Light } from "../scene/lights.ts";
import type { SceneNode } from "../scene/node.ts";
import { Producer } from "../scene/producer.ts";
import type { Scene } from "../scene/scene.ts";

const lists = new WeakMap<Scene, NodeList>();

function ancestorsOf(node: SceneNode): SceneNode[] {
  const ancestors: SceneNode[] = [];
  for (let above = node.parent; above; above = above.parent) ancestors.push(above);
  return ancestors.reverse();
}

/** A scene's tree, flattened. It is made again when the structure changes, and not when things move. */
export class NodeList {
  /** The scene's ancestors, which move it, and its visible nodes, depth first: the row of each. */
  readonly rows: number[] = [];
  /** The place of each one's parent in that list, or -1. */
  readonly parents: number[] = [];
  readonly drawn: { node: Drawable | Producer; place: number }[] = [];
  readonly producers: Producer[] = [];
  readonly lights: Light[] = [];
  readonly #ancestors: SceneNode[];
  readonly #structureVersion: number;

  static of(scene: Scene): NodeList {
    let list = lists.get(scene);
    if (list === undefined || !list.#isCurrent(scene)) {
      list = new NodeList(scene);
      lists.set(scene, list);
    }
    return list;
  }

  private constructor(scene: Scene) {
    this.#structureVersion = scene.structureVersion;
    this.#ancestors = ancestorsOf(scene);
    for (const { slot } of this.#ancestors) this.parents.push(this.rows.push(slot.row) - 2);
    const pending: SceneNode[] = [scene];
    const pendingParents = [this.rows.length - 1];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const parent = pendingParents.pop() as number;
      if (!node.visible) continue;
      this.parents.push(parent);
      const place = this.rows.push(node.slot.row) - 1;
      if (node instanceof Drawable || node instanceof Producer) this.drawn.push({ node, place });
      if (node instanceof Producer) this.producers.push(node);
      if (node instanceof Light) this.lights.push(node);
      const children = node.childArray;
      for (let index = children.length - 1; index >= 0; index--) {
        pending.push(children[index]);
        pendingParents.push(place);
      }
    }
  }

  #isCurrent(scene: Scene): boolean {
    if (scene.structureVersion !== this.#structureVersion) return false;
    const ancestors = ancestorsOf(scene);
    return ancestors.length === this.#ancestors.length && ancestors.every((node, at) => node === this.#ancestors[at]);
  }
}
