import { checkBoolean, checkInstance, checkNumber, orDefault, refuse } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { Vec3 } from "../../core/math/vec3.ts";
import { Camera } from "../../core/scene/cameras.ts";

export interface ControlsOptions {
  /** True by default. While false, the camera and the page's events are left alone. */
  enabled?: boolean | undefined;
}

/** What all controls share: a camera, an element whose events move it, and a clock. */
export abstract class Controls {
  readonly camera: Camera;
  readonly element: HTMLElement;
  readonly #name: string;
  #enabled = true;
  #state: "new" | "started" | "disposed" = "new";
  #listening: AbortController | undefined;
  #lastUpdateMs = performance.now();

  /** `name` is the class's, for errors. */
  protected constructor(name: string, camera: Camera, element: HTMLElement) {
    this.#name = name;
    this.camera = checkInstance(`The camera of ${name}`, camera, Camera, "a camera");
    this.element = element?.ownerDocument ? element : refuse(`The element of ${name}`, "an element", element);
  }

  get enabled(): boolean {
    return this.#enabled;
  }
  set enabled(value: boolean | undefined) {
    const enabled = orDefault(value, true);
    if (checkBoolean("enabled", enabled) === this.#enabled) return;
    this.#enabled = enabled;
    this.#renewListeners();
  }

  /**
   * Moves the camera by `dt` seconds' worth; by default, the time since the last update.
   * Returns whether it moved the camera, for programs that draw on demand.
   */
  update(dt: number = (performance.now() - this.#lastUpdateMs) / 1000): boolean {
    if (this.#state === "disposed") throw new RastileError("disposed", `These ${this.#name} were disposed`);
    checkNumber("dt", dt, 0);
    this.#lastUpdateMs = performance.now();
    return this.#enabled && this.advance(dt);
  }

  /** Removes every listener. The camera stays where it is. */
  dispose(): void {
    this.#state = "disposed";
    this.#renewListeners();
  }

  /** A constructor calls this last, so that a refused option leaves the page as it was. */
  protected start(): void {
    this.#state = "started";
    this.#renewListeners();
  }

  /** Listens until the signal is aborted. It is called again each time that the controls are enabled. */
  protected abstract listen(signal: AbortSignal): void;

  /** The work of `update`. */
  protected abstract advance(dt: number): boolean;

  /** Puts the camera at a point in the world, whatever its parents. */
  protected placeCamera(eye: Vec3): void {
    const { camera } = this;
    camera.position = camera.parent ? eye.clone().transform(camera.parent.worldMatrix.invert()) : eye;
  }

  #renewListeners(): void {
    this.#listening?.abort();
    if (!this.#enabled || this.#state !== "started") return;
    this.#listening = new AbortController();
    this.listen(this.#listening.signal);
  }
}
