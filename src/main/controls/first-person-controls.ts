import { assignOptions, checkBoolean, orDefault } from "../../core/check.ts";
import { Quat } from "../../core/math/quat.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import type { Camera } from "../../core/scene/cameras.ts";
import { type Actions, UprightControls, type UprightControlsOptions, yawOf } from "./upright-controls.ts";

export interface FirstPersonControlsOptions extends UprightControlsOptions {
  /** If true, the camera only turns, and a body may take `movement`, `jump` and `sneak`. False by default. */
  lookOnly?: boolean | undefined;
}

/**
 * Walks a camera. WASD or the arrows move on the level, Space and Shift up and down. A click captures the mouse, which
 * then looks around, and Esc releases it. Every option is also a writable property.
 *
 * @example
 * const controls = new FirstPersonControls(camera, canvas, { lookOnly: true });
 * controls.update(dt);
 * body.velocity.x = controls.movement.x * controls.speed;
 */
export class FirstPersonControls extends UprightControls {
  readonly #movement = new Vec3();
  #jump = false;
  #sneak = false;
  #lookOnly = false;

  constructor(camera: Camera, element: HTMLElement, options: FirstPersonControlsOptions = {}) {
    super("FirstPersonControls", camera, element, { captures: true });
    assignOptions(this, "FirstPersonControls", options, ["enabled", "speed", "sensitivity", "lookOnly"]);
    this.start();
  }

  get lookOnly(): boolean {
    return this.#lookOnly;
  }
  set lookOnly(lookOnly: boolean | undefined) {
    this.#lookOnly = checkBoolean("lookOnly", orDefault(lookOnly, false));
  }

  /** Whether the mouse is captured. */
  get isCaptured(): boolean {
    return this.look.isCaptured;
  }

  /** Where the keys asked to go at the last update: a level unit vector in the world, or zero. */
  get movement(): Readonly<Vec3> {
    return this.#movement;
  }

  /** Whether Space was down for the last update. */
  get jump(): boolean {
    return this.#jump;
  }

  /** Whether Shift was down for the last update. */
  get sneak(): boolean {
    return this.#sneak;
  }

  protected override listen(signal: AbortSignal): void {
    super.listen(signal);
    // Otherwise a body that reads `movement` would keep walking while the controls are disabled.
    signal.addEventListener("abort", () => {
      this.#movement.set(0, 0, 0);
      this.#jump = this.#sneak = false;
    });
  }

  protected steer({ forward, back, left, right, up, down }: Actions): Vec3 {
    const heading = new Quat().setAxisAngle(Vec3.Y, yawOf(this.camera));
    this.#movement.copy(new Vec3(right - left, 0, back - forward).rotate(heading).normalize());
    this.#jump = up > 0;
    this.#sneak = down > 0;
    return this.#lookOnly ? new Vec3() : new Vec3(0, up - down, 0).add(this.#movement);
  }
}
