import { Clip } from "../animation/clip.ts";
import { checkChoice } from "../check.ts";
import { Camera } from "../scene/cameras.ts";
import type { Drawable } from "../scene/drawables.ts";
import type { Material } from "../scene/material.ts";
import { Group, type SceneNode } from "../scene/node.ts";

/** Default materials, used where a file gives none. The studio gives them a colour. */
export const placeholders = new WeakSet<Material>();

/** What one drawable shows in each variant that changes it, and under `null` in all others. */
export type VariantParts = ReadonlyMap<string | null, Pick<Drawable, "geometry" | "material">>;

/** What a file holds, as a group to add to a scene. */
export class Model extends Group {
  /** GLB counts as `"gltf"`. */
  format: "gltf" | "3mf" | "obj" | "stl" | "ply" | "vox" = "gltf";
  /** The file's animations. A clone has clips of its own, which move it alone. */
  clips: readonly Clip[] = [];
  /** What was missing or left out, a sentence for each. */
  warnings: readonly string[] = [];
  /** The names of the file's sets of materials, such as the colours that a product comes in. */
  variants: readonly string[] = [];
  /** @internal */
  readonly variantParts: Map<SceneNode, VariantParts> = new Map();
  #variant: string | null = null;

  /** One of `variants`, or `null` for the file's default materials. Setting it replaces the materials that variants change. */
  get variant(): string | null {
    return this.#variant;
  }
  set variant(name: string | null | undefined) {
    this.#variant = checkChoice("variant", name ?? null, [...this.variants, null]);
    this.traverse((node) => {
      const parts = this.variantParts.get(node);
      Object.assign(node, parts?.get(this.#variant) ?? parts?.get(null));
    });
  }

  /** The cameras among its nodes. */
  get cameras(): Camera[] {
    const cameras: Camera[] = [];
    this.traverse((node) => node instanceof Camera && cameras.push(node));
    return cameras;
  }

  /** Puts all that its clips have moved back to where the file has it. */
  resetPose(): this {
    for (const clip of this.clips) clip.animated.reset();
    return this;
  }

  protected override cloneContent(): SceneNode {
    return Object.assign(new Model(), { format: this.format, warnings: this.warnings, variants: this.variants });
  }

  protected override relinkClone(copy: Model, copies: ReadonlyMap<SceneNode | null, SceneNode>): void {
    copy.clips = Clip.rebind(this.clips, copies);
    copy.#variant = this.#variant;
    for (const [node, parts] of this.variantParts) {
      const own = copies.get(node);
      if (own) copy.variantParts.set(own, parts);
    }
  }
}

/** As `parent.add(...children)`, which overflows the stack for very many. */
export function addChildren<Parent extends SceneNode>(parent: Parent, children: SceneNode[]): Parent {
  for (const child of children) parent.add(child);
  return parent;
}
