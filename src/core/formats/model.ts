import { Camera } from "../scene/cameras.ts";
import { Group, type SceneNode } from "../scene/node.ts";

interface Clip {
  readonly name: string;
  /** In seconds. */
  readonly duration: number;
}

/** What a file holds, as a group to add to a scene. */
export class Model extends Group {
  /** The file's animations. OBJ has none. */
  clips: readonly Clip[] = [];
  /** What was missing or left out, a sentence for each. */
  warnings: readonly string[] = [];

  /** The cameras among its nodes. */
  get cameras(): Camera[] {
    const cameras: Camera[] = [];
    this.traverse((node) => node instanceof Camera && cameras.push(node));
    return cameras;
  }

  protected override cloneContent(): SceneNode {
    return Object.assign(new Model(), { clips: this.clips, warnings: this.warnings });
  }
}
