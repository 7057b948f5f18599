import { assignOptions } from "../../core/check.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import type { Camera } from "../../core/scene/cameras.ts";
import { type Actions, UprightControls, type UprightControlsOptions } from "./upright-controls.ts";

export type FlyControlsOptions = UprightControlsOptions;

/**
 * Flies a camera. WASD or the arrows move along the view, Space and Shift straight up and down, and a drag with the
 * right button or a finger looks around. The left button stays free. Every option is also a writable property.
 *
 * @example
 * const controls = new FlyControls(camera, canvas, { speed: 20 });
 * renderer.loop(scene, camera, (dt) => controls.update(dt));
 */
export class FlyControls extends UprightControls {
  constructor(camera: Camera, element: HTMLElement, options: FlyControlsOptions = {}) {
    super("FlyControls", camera, element, { captures: false });
    assignOptions(this, "FlyControls", options, ["enabled", "speed", "sensitivity"]);
    this.start();
  }

  protected steer({ forward, back, left, right, up, down }: Actions): Vec3 {
    const direction = new Vec3(right - left, 0, back - forward).rotate(this.camera.worldRotation);
    direction.y += up - down;
    // Looking straight down, forward and Space cancel. The rounding error left over must not be normalized into a move.
    return direction.length() > 1e-9 ? direction : new Vec3();
  }
}
