import { assignOptions, checkNumber, checkPositive, orDefault } from "../../core/check.ts";
import { toVec3, Vec3, type Vec3Like } from "../../core/math/vec3.ts";
import { type Camera, OrthographicCamera } from "../../core/scene/cameras.ts";
import { Controls, type ControlsOptions } from "./controls.ts";
import { Gestures } from "./gestures.ts";

export interface OrbitControlsOptions extends ControlsOptions {
  /** The point in the world that the camera circles and looks at; the origin by default. */
  target?: Vec3Like | undefined;
  /** The time constant, in seconds, of the camera's lag behind the pointer; 0.08 by default, and 0 for no lag. */
  damping?: number | undefined;
  /** Radians a second that the camera circles by itself while the user is not dragging; 0 by default. */
  autoRotate?: number | undefined;
  /** How far it zooms in; 0 by default. For an orthographic camera, both distances limit its `height`. */
  minDistance?: number | undefined;
  /** `Infinity` by default. */
  maxDistance?: number | undefined;
  /** The camera's lowest angle above the target, in radians; -π/2 by default. */
  minPitch?: number | undefined;
  /** π/2 by default. */
  maxPitch?: number | undefined;
}

const OPTION_NAMES = [
  "target",
  "enabled",
  "damping",
  "autoRotate",
  "minDistance",
  "maxDistance",
  "minPitch",
  "maxPitch",
] as const;

const QUARTER_TURN = Math.PI / 2;
/** Exactly above the target, or on it, the yaw could no longer be derived from the camera's position. */
const STEEPEST_PITCH = QUARTER_TURN - 1e-4;
const MIN_DISTANCE = 1e-6;
const RADIANS_PER_HEIGHT = 2 * Math.PI;
/** Less motion than this is finished at once, so that the camera comes to rest. */
const NEGLIGIBLE_MOTION = 1e-4;

/** Angles in radians, the logarithm of a change of distance, and a shift in heights of the view. */
type Motion = Record<"yaw" | "pitch" | "zoom" | "right" | "up", number>;

const noMotion = (): Motion => ({ yaw: 0, pitch: 0, zoom: 0, right: 0, up: 0 });
const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

const DEFAULTS = {
  damping: 0.08,
  autoRotate: 0,
  minDistance: 0,
  maxDistance: Infinity,
  minPitch: -QUARTER_TURN,
  maxPitch: QUARTER_TURN,
} as const;

/**
 * Circles a camera around a target, with +Y up. Drag to turn, scroll or pinch to zoom, and pan with the right button,
 * Shift or two fingers. Every option is also a writable property, and the camera may be moved between updates.
 *
 * @example
 * const controls = new OrbitControls(camera, canvas, { target: [0, 1, 0] });
 * renderer.loop(scene, camera, (dt) => controls.update(dt));
 */
export class OrbitControls extends Controls {
  readonly #target = new Vec3();
  #damping: number = DEFAULTS.damping;
  #autoRotate: number = DEFAULTS.autoRotate;
  #minDistance: number = DEFAULTS.minDistance;
  #maxDistance: number = DEFAULTS.maxDistance;
  #minPitch: number = DEFAULTS.minPitch;
  #maxPitch: number = DEFAULTS.maxPitch;
  /** What the user asked for and the camera has yet to do. */
  #pending = noMotion();
  #gestures: Gestures | undefined;

  constructor(camera: Camera, element: HTMLElement, options: OrbitControlsOptions = {}) {
    super("OrbitControls", camera, element);
    assignOptions(this, "OrbitControls", options, OPTION_NAMES);
    this.#checkLimits();
    this.update(0);
    this.start();
  }

  get target(): Vec3 {
    return this.#target;
  }
  set target(value: Vec3Like | undefined) {
    const target = orDefault(value, Vec3.ZERO);
    for (const coordinate of toVec3(target, "target")) checkNumber("A coordinate of target", coordinate);
    this.#target.copy(target);
  }

  get damping(): number {
    return this.#damping;
  }
  set damping(seconds: number | undefined) {
    this.#damping = checkNumber("damping", orDefault(seconds, DEFAULTS.damping), 0);
  }

  get autoRotate(): number {
    return this.#autoRotate;
  }
  set autoRotate(radiansPerSecond: number | undefined) {
    this.#autoRotate = checkNumber("autoRotate", orDefault(radiansPerSecond, DEFAULTS.autoRotate));
  }

  get minDistance(): number {
    return this.#minDistance;
  }
  set minDistance(distance: number | undefined) {
    this.#minDistance = checkNumber("minDistance", orDefault(distance, DEFAULTS.minDistance), 0);
  }

  get maxDistance(): number {
    return this.#maxDistance;
  }
  set maxDistance(value: number | undefined) {
    const distance = orDefault(value, DEFAULTS.maxDistance);
    this.#maxDistance = distance === Infinity ? distance : checkPositive("maxDistance", distance);
  }

  get minPitch(): number {
    return this.#minPitch;
  }
  set minPitch(angle: number | undefined) {
    this.#minPitch = checkNumber("minPitch", orDefault(angle, DEFAULTS.minPitch), -QUARTER_TURN, QUARTER_TURN);
  }

  get maxPitch(): number {
    return this.#maxPitch;
  }
  set maxPitch(angle: number | undefined) {
    this.#maxPitch = checkNumber("maxPitch", orDefault(angle, DEFAULTS.maxPitch), -QUARTER_TURN, QUARTER_TURN);
  }

  protected advance(dt: number): boolean {
    this.#checkLimits();
    const motion = this.#takeMotion(dt);
    if (!this.#gestures?.isActive) motion.yaw += this.#autoRotate * dt;
    this.#moveCamera(motion);
    return Object.values(motion).some((amount) => amount !== 0);
  }

  protected listen(signal: AbortSignal): void {
    this.#pending = noMotion();
    this.#gestures = new Gestures(this.element, signal, {
      drag: (x, y) => {
        this.#pending.yaw -= x * RADIANS_PER_HEIGHT;
        this.#pending.pitch += y * RADIANS_PER_HEIGHT;
      },
      pan: (x, y) => {
        this.#pending.right -= x;
        this.#pending.up += y;
      },
      zoom: (amount) => {
        this.#pending.zoom += amount;
      },
    });
  }

  /** Checked in pairs only here, so that the two ends of a range can be set in either order. */
  #checkLimits(): void {
    const { minDistance, maxDistance, minPitch, maxPitch } = this;
    checkNumber("minDistance", minDistance, 0, maxDistance);
    checkNumber("minPitch", minPitch, -QUARTER_TURN, maxPitch);
  }

  /** The pending motion decays exponentially, so the camera takes the same path at any frame rate. */
  #takeMotion(dt: number): Motion {
    const share = this.#damping === 0 ? 1 : 1 - Math.exp(-dt / this.#damping);
    const motion = noMotion();
    for (const key of Object.keys(motion) as (keyof Motion)[]) {
      const rest = this.#pending[key];
      motion[key] = Math.abs(rest) < NEGLIGIBLE_MOTION ? rest : rest * share;
      this.#pending[key] -= motion[key];
    }
    return motion;
  }

  #moveCamera(motion: Motion): void {
    const { camera } = this;
    const offset = camera.worldPosition.subtract(this.#target);
    // A camera on its target backs away from it.
    if (offset.length() === 0) offset.addScaled(camera.forward, -1);
    const yaw = Math.atan2(offset.x, offset.z) + motion.yaw;
    const pitch = this.#limitPitch(Math.atan2(offset.y, Math.hypot(offset.x, offset.z)) + motion.pitch);
    let distance = offset.length();
    if (camera instanceof OrthographicCamera) camera.height = this.#zoomed(camera.height, motion.zoom);
    else distance = this.#zoomed(distance, motion.zoom);
    if (motion.right !== 0 || motion.up !== 0) this.#pan(motion, distance);

    offset.set(Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch));
    this.placeCamera(offset.scale(distance).add(this.#target));
    camera.lookAt(this.#target);
  }

  #limitPitch(pitch: number): number {
    return clamp(clamp(pitch, this.#minPitch, this.#maxPitch), -STEEPEST_PITCH, STEEPEST_PITCH);
  }

  #zoomed(distance: number, amount: number): number {
    return clamp(distance * Math.exp(amount), Math.max(this.#minDistance, MIN_DISTANCE), this.#maxDistance);
  }

  /** What lies at the target's depth stays under the pointer. */
  #pan({ right, up }: Motion, distance: number): void {
    const { camera } = this;
    const verticalScale = camera.projectionMatrix(1).elements[5];
    const viewHeight = (camera instanceof OrthographicCamera ? 2 : 2 * distance) / verticalScale;
    this.#target.addScaled(camera.right, right * viewHeight).addScaled(camera.up, up * viewHeight);
  }
}
