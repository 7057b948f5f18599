import type { CellGrid } from "../../core/cells/cell-grid.ts";
import { Pose } from "../../core/cells/pose.ts";
import { assignOptions, checkNumber, checkPositive, orDefault, refuse } from "../../core/check.ts";
import { Quat } from "../../core/math/quat.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import type { Camera } from "../../core/scene/cameras.ts";
import { Controls, type ControlsOptions } from "./controls.ts";
import { Keys } from "./keys.ts";
import { PointerLook } from "./pointer-look.ts";

export interface FlightControlsOptions extends ControlsOptions {
  /** The top speed, in units a second; 5 by default. */
  speed?: number | undefined;
  /** Radians a second that the keys turn it by; 2 by default. */
  turnRate?: number | undefined;
  /** Radians that it turns for each CSS pixel of the pointer; 0.0025 by default. */
  sensitivity?: number | undefined;
  /** The time constant, in seconds, of a change of speed; 0.25 by default, and 0 for none. */
  inertia?: number | undefined;
  /** Walls to slide along; `null` by default. */
  grid?: CellGrid | null | undefined;
  /** Of the sphere that meets those walls; 0.3 by default. Keep it at twice the camera's `near` or more. */
  radius?: number | undefined;
}

const OPTION_NAMES = ["enabled", "speed", "turnRate", "sensitivity", "inertia", "grid", "radius"] as const;

const BINDINGS = {
  forward: ["KeyW"],
  back: ["KeyS"],
  left: ["KeyA"],
  right: ["KeyD"],
  up: ["Space"],
  down: ["ShiftLeft", "ShiftRight"],
  pitchUp: ["ArrowUp"],
  pitchDown: ["ArrowDown"],
  yawLeft: ["ArrowLeft"],
  yawRight: ["ArrowRight"],
  rollLeft: ["KeyQ"],
  rollRight: ["KeyE"],
};

/** Turning has only this share of the inertia, since more makes aiming hard. */
const TURN_INERTIA_SHARE = 0.3;
/** Below this share of the top rate, motion stops. */
const NEGLIGIBLE_SHARE = 1e-3;

/** Lets `rate` decay toward `wanted`, and gives its integral over `dt`, which is the same at any frame rate. */
function ease(rate: Vec3, wanted: Vec3, inertia: number, dt: number): Vec3 {
  const share = inertia === 0 ? 1 : 1 - Math.exp(-dt / inertia);
  const lag = rate.clone().subtract(wanted);
  rate.addScaled(lag, -share);
  return lag.scale(inertia * share).addScaled(wanted, dt);
}

const DEFAULTS = { speed: 5, turnRate: 2, sensitivity: 0.0025, inertia: 0.25, grid: null, radius: 0.3 } as const;

/**
 * Flies a camera along and about all three of its own axes, with no fixed up. WASD, Space and Shift thrust; the arrows
 * or the mouse, which a click captures, pitch and yaw; Q and E roll. Every option is also a writable property, and the
 * camera may be moved between updates.
 *
 * @example
 * const controls = new FlightControls(camera, canvas, { grid: mine, radius: 0.8, speed: 12 });
 * renderer.loop(scene, camera, (dt) => controls.update(dt));
 */
export class FlightControls extends Controls {
  /** In the world, in units a second. Add to it for a recoil or a blast. */
  readonly velocity: Vec3 = new Vec3();
  /** Radians a second about the camera's own axes. */
  readonly #spin = new Vec3();
  readonly #keys = new Keys(BINDINGS);
  readonly #look: PointerLook;
  #speed: number = DEFAULTS.speed;
  #turnRate: number = DEFAULTS.turnRate;
  #sensitivity: number = DEFAULTS.sensitivity;
  #inertia: number = DEFAULTS.inertia;
  #grid: CellGrid | null = DEFAULTS.grid;
  #radius: number = DEFAULTS.radius;

  constructor(camera: Camera, element: HTMLElement, options: FlightControlsOptions = {}) {
    super("FlightControls", camera, element);
    this.#look = new PointerLook(element, { captures: true });
    assignOptions(this, "FlightControls", options, OPTION_NAMES);
    this.start();
  }

  /** Whether the mouse steers. A click on the element captures it, and Esc lets it go. */
  get isCaptured(): boolean {
    return this.#look.isCaptured;
  }

  get speed(): number {
    return this.#speed;
  }
  set speed(unitsPerSecond: number | undefined) {
    this.#speed = checkNumber("speed", orDefault(unitsPerSecond, DEFAULTS.speed), 0);
  }

  get turnRate(): number {
    return this.#turnRate;
  }
  set turnRate(radiansPerSecond: number | undefined) {
    this.#turnRate = checkNumber("turnRate", orDefault(radiansPerSecond, DEFAULTS.turnRate), 0);
  }

  get sensitivity(): number {
    return this.#sensitivity;
  }
  set sensitivity(radiansPerPixel: number | undefined) {
    this.#sensitivity = checkNumber("sensitivity", orDefault(radiansPerPixel, DEFAULTS.sensitivity), 0);
  }

  get inertia(): number {
    return this.#inertia;
  }
  set inertia(seconds: number | undefined) {
    this.#inertia = checkNumber("inertia", orDefault(seconds, DEFAULTS.inertia), 0);
  }

  get grid(): CellGrid | null {
    return this.#grid;
  }
  set grid(value: CellGrid | null | undefined) {
    const grid = orDefault(value, DEFAULTS.grid);
    // Not by `instanceof`, which would bring the whole class into pages that fly in the open.
    this.#grid =
      grid === null || typeof grid?.moveSphere === "function" ? grid : refuse("grid", "a CellGrid or null", grid);
  }

  get radius(): number {
    return this.#radius;
  }
  set radius(radius: number | undefined) {
    this.#radius = checkPositive("radius", orDefault(radius, DEFAULTS.radius));
  }

  protected listen(signal: AbortSignal): void {
    this.#keys.listen(this.element, signal);
    this.#look.listen(signal);
  }

  protected advance(dt: number): boolean {
    const keys = this.#keys.read();
    const { right, down } = this.#look.read();
    const pose = new Pose().copy(this.camera);

    const steering = new Vec3(
      keys.pitchUp - keys.pitchDown,
      keys.yawLeft - keys.yawRight,
      keys.rollLeft - keys.rollRight,
    );
    if (this.#spin.length() < NEGLIGIBLE_SHARE * this.#turnRate) this.#spin.scale(0);
    const turn = ease(this.#spin, steering.scale(this.#turnRate), this.#inertia * TURN_INERTIA_SHARE, dt);
    turn.addScaled([down, right, 0], -this.#sensitivity);
    // One turn about one axis: three in a row would add a roll that depends on the frame rate.
    if (turn.length() > 0) pose.quaternion.multiply(new Quat().setAxisAngle(turn, turn.length())).normalize();

    const thrust = new Vec3(keys.right - keys.left, keys.up - keys.down, keys.back - keys.forward).normalize();
    if (this.velocity.length() < NEGLIGIBLE_SHARE * this.#speed) this.velocity.scale(0);
    const offset = ease(this.velocity, thrust.rotate(pose.quaternion).scale(this.#speed), this.#inertia, dt);
    if (!this.#grid) pose.position.add(offset);
    const normal = this.#grid?.moveSphere(pose.position, this.#radius, offset);
    if (normal) this.velocity.addScaled(normal, -Math.min(this.velocity.dot(normal), 0));

    const hasMoved = turn.length() > 0 || offset.length() > 0 || Boolean(normal);
    if (hasMoved) pose.applyTo(this.camera);
    return hasMoved;
  }
}
