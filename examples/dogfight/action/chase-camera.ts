import { PerspectiveCamera, Quat, Vec3 } from "rastile";
import { easing, lerp, Random } from "../numbers.ts";
import type { Aircraft } from "../rules/aircraft.ts";
import type { Land } from "../rules/land.ts";
import { VIEW_DISTANCE } from "../scenery/scenery.ts";

/** Swings after an aircraft from behind and above, and steps back to watch it fall. */
export class ChaseCamera {
  readonly camera = new PerspectiveCamera({ fov: 58, near: 2.5, far: VIEW_DISTANCE });
  readonly #land: Land;
  readonly #random = new Random(5);
  /** Before any shake. */
  readonly #orientation = new Quat();
  #distance = 0;
  #shake = 0;

  constructor(land: Land) {
    this.#land = land;
  }

  /** From 0 to 1. */
  shake(strength: number): void {
    this.#shake = Math.max(this.#shake, strength);
  }

  /** Goes to its place at once. */
  cutTo(aircraft: Aircraft): void {
    this.follow(aircraft, Infinity);
  }

  follow({ position, heading, pitch, bank, speed, health }: Aircraft, dt: number): void {
    const { camera } = this;
    const isFlying = health > 0;
    // It banks less than the aircraft does, which keeps the horizon easy to read.
    const wanted = new Quat().setEuler(
      isFlying ? 0.9 * pitch - 0.07 : -0.5,
      heading,
      isFlying ? -0.3 * bank : 0,
      "YXZ",
    );
    this.#orientation.slerp(wanted, easing(isFlying ? 7 : 1.5, dt));
    this.#distance = lerp(this.#distance, isFlying ? 8 + speed / 8 : 130, easing(isFlying ? 4 : 1.6, dt));

    const eye = new Vec3(0, 0.25, 1).scale(this.#distance).rotate(this.#orientation).add(position);
    eye.y = Math.max(eye.y, this.#land.heightAt(eye.x, eye.z) + 3);
    camera.position.copy(eye);

    this.#shake *= 1 - easing(7, dt);
    const { x, y, z } = this.#random.offset(0.03 * this.#shake);
    camera.quaternion.copy(this.#orientation).multiply(new Quat().setEuler(x, y, z));
  }
}
