import type { Drawable } from "../scene/drawables.ts";
import type { SceneNode } from "../scene/node.ts";

export type PropertyName = "position" | "quaternion" | "scale" | "morphWeights";

/** One property of one node that clips animate. */
export class Property {
  readonly node: SceneNode;
  readonly name: PropertyName;
  /** Its value as the model was loaded. */
  readonly rest: readonly number[];
  /** Scratch space for the next value, so that playing allocates nothing. */
  readonly next: number[];

  constructor(node: SceneNode, name: PropertyName, rest?: readonly number[]) {
    this.node = node;
    this.name = name;
    this.rest = rest ?? this.read();
    this.next = [...this.rest];
  }

  read(): number[] {
    return [...(this.node as Drawable)[this.name]];
  }

  write(value: readonly number[]): void {
    const { node, name } = this;
    if (name === "quaternion") node.quaternion.set(value[0], value[1], value[2], value[3]);
    else if (name !== "morphWeights") node[name].set(value[0], value[1], value[2]);
    else for (const [target, weight] of value.entries()) (node as Drawable).morphWeights[target] = weight;
  }
}

/** Shared by the clips of one model: the properties that they animate, and which of those are not at rest. */
export class AnimatedProperties {
  readonly moved = new Set<Property>();
  readonly #properties = new Map<SceneNode, Partial<Record<PropertyName, Property>>>();

  /** All clips get the same binding. Its rest value is `rest`, or else the node's value at the first call. */
  property(node: SceneNode, name: PropertyName, rest?: readonly number[]): Property {
    const own = this.#properties.get(node) ?? {};
    this.#properties.set(node, own);
    own[name] ??= new Property(node, name, rest);
    return own[name];
  }

  /** Puts back to rest all that was moved, apart from `spared`. */
  reset(spared?: ReadonlySet<Property>): void {
    for (const property of this.moved) {
      if (spared?.has(property)) continue;
      property.write(property.rest);
      this.moved.delete(property);
    }
  }
}
