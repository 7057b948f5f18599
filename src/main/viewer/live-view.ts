import { checkInteger } from "../../core/check.ts";
import { MAX_TARGET_SIZE } from "../../core/kernels/raster/constants.ts";
import { OrbitControls } from "../controls/orbit-controls.ts";
import type { Pixels } from "../pixels.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { runAtOnce } from "../slices.ts";
import { antialiasFor } from "../studio/antialias.ts";
import type { StudioOptions } from "../studio/options.ts";
import type { Studio } from "../studio/studio.ts";
import { TurningRoom } from "./turning-room.ts";

/** In motion, the resolution gives way to hold this rate. */
const MOVING_FPS = 30;
/** A still picture of more pixels than this is on a dense screen, where supersampling would not show. */
const MAX_SUPERSAMPLED_PIXELS = 2.5e6;
/** A loop's first step is 0, in which damped controls would not move. */
const FIRST_STEP = 1 / 60;
/** In radii of the model. */
const ZOOM_LIMITS = { minDistance: 0.02, maxDistance: 500 };
const CAMERA_OPTIONS = ["azimuth", "elevation", "fov", "orthographic", "margin", "camera"] as const;

export interface LiveViewListeners {
  /** A complete picture is on the canvas, or the first of a motion is on its way. */
  onDrawn(): void;
  /** The clip has moved on. */
  onTime(): void;
  onError(error: unknown): void;
}

/**
 * A studio on a canvas. It draws quick frames while something moves, one at full quality when that ends, and then nothing.
 * While it is off screen it only notes that the picture is out of date.
 */
export class LiveView {
  readonly studio: Studio;
  /** Radians a second. */
  spin = 0;
  isPlaying = false;
  readonly #renderer: Renderer;
  readonly #canvas: HTMLCanvasElement;
  readonly #listeners: LiveViewListeners;
  readonly #ending = new AbortController();
  /** Aborted when the canvas leaves the window that it is watched in. */
  #watching = new AbortController();
  #controls: OrbitControls | undefined;
  #room: TurningRoom | undefined;
  #stopLoop: (() => void) | undefined;
  #preparing: Promise<void> | undefined;
  #isOnScreen = false;
  #isStale = true;
  /** Whether the user has moved the camera. If so, it is no longer fitted to a new size or pose. */
  #isTouched = false;
  /** Whether `spin` has turned the camera from where the options put it. */
  #hasSpun = false;

  /** Takes the studio over, but not the renderer. */
  constructor(studio: Studio, renderer: Renderer, canvas: HTMLCanvasElement, listeners: LiveViewListeners) {
    this.studio = studio;
    this.#renderer = Object.assign(renderer, { targetFps: MOVING_FPS });
    this.#canvas = canvas;
    this.#listeners = listeners;
    this.reframe();
    this.watchWindow();
    const options = { signal: this.#ending.signal, passive: true };
    canvas.addEventListener(
      "pointerdown",
      ({ pointerId, isTrusted }) => isTrusted && canvas.setPointerCapture(pointerId),
      options,
    );
    canvas.addEventListener("pointermove", ({ buttons }) => buttons !== 0 && this.#touch(), options);
    canvas.addEventListener("wheel", () => this.#touch(), options);
  }

  /** Follows the canvas's visibility, size and pixel ratio. It is needed again when the canvas changes documents. */
  watchWindow(): void {
    this.#watching.abort();
    this.#watching = new AbortController();
    const { signal } = this.#watching;
    const window = this.#canvas.ownerDocument.defaultView;
    if (!window) return;
    const visibility = new window.IntersectionObserver((entries) => {
      this.#isOnScreen = entries[entries.length - 1].isIntersecting;
      if (this.#isOnScreen) this.wake();
      else this.#rest();
    });
    const size = new window.ResizeObserver(() => this.#refit());
    for (const observer of [visibility, size]) {
      observer.observe(this.#canvas);
      signal.addEventListener("abort", () => observer.disconnect());
    }
    // Zooming, or a move to another screen, changes the ratio and not the size in CSS pixels.
    const ratio = window.matchMedia(`(resolution: ${window.devicePixelRatio}dppx)`);
    ratio.addEventListener("change", () => this.watchWindow(), { signal });
    this.#attachControls();
    this.invalidate();
  }

  /** Goes back to the view that the options give. */
  reframe(): void {
    const { width, height } = this.#renderer;
    this.studio.frame(width, height);
    this.#room = this.studio.options.camera === undefined ? new TurningRoom(this.studio, width, height) : undefined;
    this.#attachControls();
    this.#isTouched = this.#hasSpun = false;
    this.invalidate();
  }

  /** Applies new options. The user's view and the clip's time stay, unless their own options are what changed. */
  configure(options: StudioOptions): void {
    const { studio } = this;
    const former = studio.options;
    const changes = (name: keyof StudioOptions): boolean => options[name] !== former[name];
    runAtOnce(studio.configure(options));
    if (changes("up") || changes("clip") || changes("time")) {
      const formerCenter = studio.bounds.center;
      const keepsTime = !changes("clip") && !changes("time") && studio.clip !== undefined;
      runAtOnce(studio.arrange(studio.motion, keepsTime ? studio.time : undefined));
      // The model turns upright about its file's origin, which may be far from its middle.
      const shift = studio.bounds.center.subtract(formerCenter);
      if (changes("up")) for (const point of [studio.camera.position, studio.target]) point.add(shift);
      this.#refit();
    }
    if (CAMERA_OPTIONS.some(changes)) this.reframe();
    this.invalidate();
  }

  /** Makes room in the picture for the whole clip, and says whether there is one. */
  cueClip(): boolean {
    const { studio } = this;
    if (studio.model.clips.length === 0) return false;
    if (!studio.motion.plays) {
      runAtOnce(studio.arrange({ plays: true }));
      this.#refit();
    }
    return true;
  }

  /** Moves the camera on the user's behalf. */
  steer(move: (studio: Studio) => void): void {
    move(this.studio);
    this.#room?.follow();
    this.#isTouched = true;
    this.invalidate();
  }

  invalidate(): void {
    this.#isStale = true;
    this.wake();
  }

  /** Checks at the next refresh of the screen whether there is anything to draw. */
  wake(): void {
    if (!this.#isOnScreen || this.#ending.signal.aborted) return;
    this.#stopLoop ??= this.#renderer.loop(this.studio.scene, this.studio.camera, (dt) => this.#step(dt || FIRST_STEP));
  }

  /** A supersampled picture of the present view. A side that is not given keeps the canvas's shape. */
  async capture({ width, height }: { width?: number; height?: number }): Promise<Pixels> {
    const aspect = this.#renderer.width / this.#renderer.height;
    const scaled = (name: string, side: number, factor: number): number =>
      Math.max(Math.round(checkInteger(name, side, 1, MAX_TARGET_SIZE) * factor), 1);
    if (width !== undefined) height ??= scaled("width", width, 1 / aspect);
    else if (height !== undefined) width = scaled("height", height, aspect);
    await this.#prepare();
    return this.#renderer.capture(this.studio.scene, this.studio.camera, {
      width,
      height,
      antialias: antialiasFor(this.studio.model),
    });
  }

  dispose(): void {
    this.#ending.abort();
    this.#rest();
    this.#watching.abort();
    this.#controls?.dispose();
    this.studio.dispose();
  }

  /** Fits the camera to a new size or pose, from the side that it has turned to. */
  #refit(): void {
    this.invalidate();
    if (this.#isTouched) return;
    const { studio } = this;
    const [hasSpun, azimuth, share] = [this.#hasSpun, studio.azimuth, this.#room?.share ?? 0];
    this.reframe();
    if (hasSpun) this.#room?.widenTo(share);
    if (hasSpun) studio.circle(azimuth - studio.azimuth);
    this.#hasSpun = hasSpun;
  }

  #attachControls(): void {
    const { studio } = this;
    // The loop and the former controls may hold a former camera.
    this.#rest();
    this.#controls?.dispose();
    this.#controls = new OrbitControls(studio.camera, this.#canvas, { target: studio.target, ...ZOOM_LIMITS });
    studio.target = this.#controls.target;
  }

  #touch(): void {
    this.#isTouched = true;
    this.wake();
  }

  #rest(): void {
    this.#stopLoop?.();
    this.#stopLoop = undefined;
  }

  #step(dt: number): void {
    const { studio } = this;
    const controls = Object.assign(this.#controls as OrbitControls, { autoRotate: -this.spin });
    const isPlaying = this.isPlaying && Boolean(studio.clip?.duration);
    this.#hasSpun ||= this.spin !== 0;
    if (isPlaying) {
      studio.time += dt;
      this.#listeners.onTime();
    }
    if (controls.update(dt) || isPlaying) {
      this.#room?.follow();
      this.#renderer.antialias = "msaa";
      this.#isStale = true;
      studio.aimLights();
      // The shadow on the ground may follow a frame late.
      if (!this.#preparing) this.#prepare().then(this.#listeners.onDrawn, this.#fail);
      return;
    }
    this.#rest();
    if (this.#isStale) this.#drawStill().catch(this.#fail);
  }

  async #drawStill(): Promise<void> {
    const renderer = this.#renderer;
    await this.#prepare();
    // A loop that has started meanwhile draws the still picture itself, when it ends.
    if (this.#stopLoop || !this.#isStale || !this.#isOnScreen || this.#ending.signal.aborted) return;
    this.#isStale = false;
    renderer.antialias =
      renderer.width * renderer.height > MAX_SUPERSAMPLED_PIXELS ? "msaa" : antialiasFor(this.studio.model);
    await renderer.render(this.studio.scene, this.studio.camera);
    if (!this.#ending.signal.aborted) this.#listeners.onDrawn();
  }

  async #prepare(): Promise<void> {
    while (this.#preparing) await this.#preparing;
    this.#preparing = this.studio.prepare(this.#renderer);
    await this.#preparing.finally(() => {
      this.#preparing = undefined;
    });
  }

  readonly #fail = (error: unknown): void => {
    if (this.#ending.signal.aborted) return;
    this.#rest();
    this.#listeners.onError(error);
  };
}
