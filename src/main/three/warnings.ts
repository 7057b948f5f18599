import type { Object3D } from "three";
import { describe } from "../../core/check.ts";

function labelOf({ name, type, parent }: Object3D): string {
  if (name) return `the ${type} ${describe(name)}`;
  while (parent && !parent.name) parent = parent.parent;
  return `an unnamed ${type}${parent ? ` under ${describe(parent.name)}` : ""}`;
}

/** Says what cannot be drawn, and says each thing once. */
export class Warnings {
  readonly #given = new Set<string>();

  /** `outcome` is what happens in its place. */
  unsupported(owner: Object3D | "the renderer", feature: string, outcome = "It is ignored"): void {
    const label = typeof owner === "string" ? owner : labelOf(owner);
    this.#warn(`${feature}, of ${label}, is not supported. ${outcome}.`);
  }

  /** For what holds a value that the engine refuses, such as a NaN. */
  invalid(owner: Object3D, { message }: Error, outcome: string): void {
    this.#warn(`${labelOf(owner)} ${outcome}. ${message}.`, `${labelOf(owner)} ${outcome}`);
  }

  #warn(text: string, key = text): void {
    if (this.#given.has(key)) return;
    this.#given.add(key);
    console.warn(`rastile/three: ${text}`);
  }
}
