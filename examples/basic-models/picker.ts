import {
  Box3,
  BoxHelper,
  Group,
  type Mesh,
  type Ray,
  type RaycastHit,
  RayHelper,
  raycast,
  type SceneNode,
  Vec3,
} from "rastile";
import { formatNumber } from "../gallery/dom.ts";

/** Keeps the outline clear of the faces of a box. */
const OUTLINE_SCALE = 1.04;

/** Outlines the model that a ray picks, and stands an arrow on the point that it hit. */
export class Picker {
  readonly marks = new Group();
  readonly #outline = new BoxHelper(new Box3(), { color: 0xffb454 });
  readonly #arrow = new RayHelper(Vec3.ZERO, Vec3.Y, { length: 0.6, color: 0xffffff });
  readonly #models: SceneNode;
  #hit: RaycastHit | null = null;

  constructor(models: SceneNode) {
    this.#models = models;
    this.#outline.material.lineWidth = this.#arrow.material.lineWidth = 2;
    Object.assign(this.#outline.material, { depthTest: false, fog: false });
    this.marks.add(this.#outline, this.#arrow).visible = false;
  }

  get description(): string {
    if (!this.#hit) return "";
    const { object, triangle, distance } = this.#hit;
    return `Picked the ${this.nameOf(object)}: triangle ${formatNumber(triangle)}, ${formatNumber(distance, 2)} away`;
  }

  /** A model that was loaded has its meshes under it. */
  nameOf(node: SceneNode): string {
    return node.parent === this.#models ? node.name : this.nameOf(node.parent as SceneNode);
  }

  pick({ origin, direction }: Ray): void {
    this.#hit = raycast(this.#models, origin, direction);
    this.marks.visible = this.#hit !== null;
    if (!this.#hit) {
      this.marks.add(this.#outline);
      return;
    }
    const { object, point, normal } = this.#hit;
    this.#arrow.set(point, normal);
    // As the mesh's child, the outline turns with it.
    object.add(this.#outline.set((object as Mesh).geometry.getBounds()));
    this.#outline.scale.scale(OUTLINE_SCALE);
  }
}
