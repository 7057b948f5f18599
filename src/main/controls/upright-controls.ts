import { checkNumber, orDefault } from "../../core/check.ts";
import { Quat } from "../../core/math/quat.ts";
import type { Vec3 } from "../../core/math/vec3.ts";
import type { Camera } from "../../core/scene/cameras.ts";
import { Controls, type ControlsOptions } from "./controls.ts";
import { Keys } from "./keys.ts";
import { PointerLook } from "./pointer-look.ts";

export interface UprightControlsOptions extends ControlsOptions {
  /** Units a second; 5 by default. */
  speed?: number | undefined;
  /** Radians that the view turns for each CSS pixel of the pointer; 0.0025 by default. */
  sensitivity?: number | undefined;
}

const BINDINGS = {
  forward: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["Space"],
  down: ["ShiftLeft", "ShiftRight"],
};

export type Actions = Record<keyof typeof BINDINGS, number>;

const QUARTER_TURN = Math.PI / 2;
/** A view this close to straight up or down has no usable horizontal direction. */
const MIN_HORIZONTAL_LENGTH = 1e-6;

/** The camera's turn about +Y, from looking down -Z. Looking straight up or down, it comes from the up vector. */
export function yawOf({ forward, up }: Camera): number {
  const heading = Math.hypot(forward.x, forward.z) > MIN_HORIZONTAL_LENGTH ? forward : up.scale(-forward.y);
  return Math.atan2(-heading.x, -heading.z);
}

const DEFAULTS = { speed: 5, sensitivity: 0.0025 } as const;

/** Controls in which the pointer turns the view, the horizon stays level, and keys move the camera. */
export abstract class UprightControls extends Controls {
  /** @internal */
  protected readonly look: PointerLook;
  readonly #keys = new Keys(BINDINGS);
  #speed: number = DEFAULTS.speed;
  #sensitivity: number = DEFAULTS.sensitivity;

  protected constructor(name: string, camera: Camera, element: HTMLElement, look: { captures: boolean }) {
    super(name, camera, element);
    this.look = new PointerLook(element, look);
  }

  get speed(): number {
    return this.#speed;
  }
  set speed(unitsPerSecond: number | undefined) {
    this.#speed = checkNumber("speed", orDefault(unitsPerSecond, DEFAULTS.speed), 0);
  }

  get sensitivity(): number {
    return this.#sensitivity;
  }
  set sensitivity(radiansPerPixel: number | undefined) {
    this.#sensitivity = checkNumber("sensitivity", orDefault(radiansPerPixel, DEFAULTS.sensitivity), 0);
  }

  /** The direction in the world, of any length, in which those keys move the camera. */
  protected abstract steer(actions: Actions): Vec3;

  protected listen(signal: AbortSignal): void {
    this.#keys.listen(this.element, signal);
    this.look.listen(signal);
  }

  protected advance(dt: number): boolean {
    const { right, down } = this.look.read();
    const turns = right !== 0 || down !== 0;
    if (turns) this.#turn(-right * this.#sensitivity, -down * this.#sensitivity);
    const direction = this.steer(this.#keys.read()).normalize();
    const moves = direction.length() > 0;
    if (moves) this.placeCamera(this.camera.worldPosition.addScaled(direction, this.#speed * dt));
    return turns || moves;
  }

  #turn(leftward: number, upward: number): void {
    const { camera } = this;
    const { x, y, z } = camera.forward;
    const pitch = Math.min(Math.max(Math.atan2(y, Math.hypot(x, z)) + upward, -QUARTER_TURN), QUARTER_TURN);
    const inWorld = new Quat().setEuler(pitch, yawOf(camera) + leftward, 0, "YXZ");
    camera.quaternion = camera.parent ? camera.parent.worldRotation.invert().multiply(inWorld) : inWorld;
  }
}
