import { checkInstance, checkNumber, checkOptions } from "../check.ts";
import { Quat } from "../math/quat.ts";
import { toVec3, Vec3, type Vec3Like } from "../math/vec3.ts";
import { SceneNode } from "../scene/node.ts";

export interface PoseOptions {
  /** The origin by default. */
  position?: Vec3Like | undefined;
  /** -Z by default. */
  forward?: Vec3Like | undefined;
  /** +Y by default. It need only be roughly perpendicular to `forward`. */
  up?: Vec3Like | undefined;
}

/**
 * A place and an orientation in the world, for things that have no fixed up. It turns about its own axes, and keeps
 * them as a unit quaternion, so that they have no gimbal lock and stay orthogonal.
 *
 * @example
 * const ship = new Pose({ position: [4, 2, 4] });
 * ship.pitch(0.3).roll(1).move([0, 0, -2]).applyTo(camera);
 */
export class Pose {
  readonly position: Vec3 = new Vec3();
  readonly quaternion: Quat = new Quat();

  constructor(options: PoseOptions = {}) {
    const { position, forward = [0, 0, -1], up } = checkOptions("Pose", options, ["position", "forward", "up"]);
    if (position !== undefined) this.position.copy(toVec3(position, "position"));
    this.lookAlong(forward, up);
  }

  /** A new unit vector, as are `up` and `forward`. */
  get right(): Vec3 {
    return new Vec3(1, 0, 0).rotate(this.quaternion);
  }

  get up(): Vec3 {
    return new Vec3(0, 1, 0).rotate(this.quaternion);
  }

  get forward(): Vec3 {
    return new Vec3(0, 0, -1).rotate(this.quaternion);
  }

  /** Turns to the left, in radians. */
  yaw(angle: number): this {
    return this.#turn(Vec3.Y, angle);
  }

  /** Raises the nose. */
  pitch(angle: number): this {
    return this.#turn(Vec3.X, angle);
  }

  /** Banks to the left. */
  roll(angle: number): this {
    return this.#turn(Vec3.Z, angle);
  }

  /** Moves along its own axes: `move([0, 0, -1])` is one unit forward. */
  move(offset: Vec3Like): this {
    this.position.add(toVec3(offset, "The offset of move").clone().rotate(this.quaternion));
    return this;
  }

  /** Points `forward` along a direction, and keeps `up` as near to the given one, or its present one, as it can. */
  lookAlong(direction: Vec3Like, up: Vec3Like = this.up): this {
    this.quaternion.setLookDirection(direction, up);
    return this;
  }

  /** Takes on another pose, or that of a node in the world. */
  copy(source: Pose | SceneNode): this {
    const isPose = source instanceof Pose;
    if (!isPose) checkInstance("The source of a pose", source, SceneNode, "a Pose or a node");
    this.position.copy(isPose ? source.position : source.worldPosition);
    this.quaternion.copy(isPose ? source.quaternion : source.worldRotation);
    return this;
  }

  clone(): Pose {
    return new Pose().copy(this);
  }

  /** Puts a camera, a mesh or any other node in this pose, whatever its parents. */
  applyTo(node: SceneNode): this {
    const { parent } = checkInstance("What a pose is applied to", node, SceneNode, "a node");
    node.position = parent ? this.position.clone().transform(parent.worldMatrix.invert()) : this.position;
    node.quaternion = parent ? parent.worldRotation.invert().multiply(this.quaternion) : this.quaternion;
    return this;
  }

  #turn(axis: Vec3Like, angle: number): this {
    this.quaternion.multiply(new Quat().setAxisAngle(axis, checkNumber("The angle", angle))).normalize();
    return this;
  }
}
