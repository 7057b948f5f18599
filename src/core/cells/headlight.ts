import { checkInstance } from "../check.ts";
import type { Vec3 } from "../math/vec3.ts";
import { POINT_LIGHT_OPTIONS, PointLight, type PointLightOptions } from "../scene/lights.ts";
import { SceneNode } from "../scene/node.ts";

/**
 * A point light that shines from a camera, or from any other node, which need not be in the scene. Its own `position`
 * is an offset along that node's axes.
 *
 * @example
 * scene.add(new Headlight(camera, { range: 30 }));
 */
export class Headlight extends PointLight {
  #carrier: SceneNode;

  constructor(carrier: SceneNode, options: PointLightOptions = {}) {
    super();
    this.#carrier = checkInstance("The carrier of a Headlight", carrier, SceneNode, "a camera or another node");
    this.configure("Headlight", options, POINT_LIGHT_OPTIONS);
  }

  get carrier(): SceneNode {
    return this.#carrier;
  }

  /** @internal */
  override get worldPosition(): Vec3 {
    return this.position.clone().rotate(this.carrier.worldRotation).add(this.carrier.worldPosition);
  }

  protected override cloneContent(): SceneNode {
    return new Headlight(this.carrier, this.options);
  }

  protected override relinkClone(copy: SceneNode, copies: ReadonlyMap<SceneNode | null, SceneNode>): void {
    (copy as Headlight).#carrier = copies.get(this.#carrier) ?? this.#carrier;
  }
}
