import { Clip } from "../animation/clip.ts";
import { Camera } from "../scene/cameras.ts";
import type { Material } from "../scene/material.ts";
import { Group, type SceneNode } from "../scene/node.ts";

/** Default materials, used where a file gives none. The studio gives them a colour. */
export const placeholders = new WeakSet<Material>();

/** What a file holds, as a group to add to a scene. */
export class Model extends Group {
  /** GLB counts as `"gltf"`. */
  format: "gltf" | "obj" | "stl" | "ply" | "vox" = "gltf";
  /** The file's animations. A clone has clips of its own, which move it alone. */
  clips: readonly Clip[] = [];
  /** What was missing or left out, a sentence for each. */
  warnings: readonly string[] = [];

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
    return Object.assign(new Model(), { format: this.format, warnings: this.warnings });
  }

  protected override relinkClone(copy: Model, copies: ReadonlyMap<SceneNode | null, SceneNode>): void {
    copy.clips = Clip.rebind(this.clips, copies);
  }
}

/** As `parent.add(...children)`, which overflows the stack for very many. */
export function addChildren<Parent extends SceneNode>(parent: Parent, children: SceneNode[]): Parent {
  for (const child of children) parent.add(child);
  return parent;
}
