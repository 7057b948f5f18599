import { OrbitControls } from "../controls/orbit-controls.ts";
import type { Pixels } from "../renderer/options.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { StudioOptions } from "../studio/options.ts";
import type { Studio } from "../studio/studio.ts";

/** In motion, the resolution gives way to hold this rate. */
const MOVING_FPS = 30;
/** A still picture of more pixels than this is on a dense screen, where supersampling would not show. */
const MOST_SUPERSAMPLED_PIXELS = 2.5e6;
/** A loop's first step is 0, in which damped controls would not move. */
const FIRST_STEP = 1 / 60;
/** In radii of the model. */
const ZOOM_LIMITS = { minDistance: 0.02, maxDistance: 500 };

export interface LiveViewListeners {
  /** A complete picture is on the canvas, or the first of a motion is on its way. */
  onDrawn(): void;
  /** The clip has moved on. */
  onTime(): void;
  onError(error: unknown): void;
}

/**
 * A studio on a canvas. It draws quick frames while something moves, one fine frame when that ends, and then nothing.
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
  readonly #observers: { disconnect(): void }[];
  #controls: OrbitControls | undefined;
  #stopLoop: (() => void) | undefined;
  #preparing: Promise<void> | undefined;
  #isOnScreen = false;
  #isStale = true;
  /** Once the user has chosen a view, a change of size leaves it be. */
  #isTouched = false;

  /** Takes the studio over, but not the renderer. */
  constructor(studio: Studio, renderer: Renderer, canvas: HTMLCanvasElement, listeners: LiveViewListeners) {
    this.studio = studio;
    this.#renderer = Object.assign(renderer, { targetFps: MOVING_FPS });
    this.#canvas = canvas;
    this.#listeners = listeners;
    this.reframe();
    const visibility = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries[entries.length - 1].isIntersecting;
      if (this.#isOnScreen) this.wake();
      else this.#rest();
    });
    const size = new ResizeObserver(() => (this.#isTouched ? this.invalidate() : this.reframe()));
    for (const observer of [visibility, size]) observer.observe(canvas);
    this.#observers = [visibility, size];
    const options = { signal: this.#ending.signal, passive: true };
    canvas.addEventListener(
      "pointerdown",
      ({ pointerId, isTrusted }) => isTrusted && canvas.setPointerCapture(pointerId),
      options,
    );
    canvas.addEventListener("pointermove", ({ buttons }) => buttons !== 0 && this.#touch(), options);
    canvas.addEventListener("wheel", () => this.#touch(), options);
  }

  /** Goes back to the view that the options give. */
  reframe(): void {
    const { studio } = this;
    studio.frame(this.#renderer.width, this.#renderer.height);
    // The loop and the controls hold the former camera.
    this.#rest();
    this.#controls?.dispose();
    this.#controls = new OrbitControls(studio.camera, this.#canvas, { target: studio.target, ...ZOOM_LIMITS });
    studio.target = this.#controls.target;
    this.#isTouched = false;
    this.invalidate();
  }

  /** Applies new options. Unless the pose or the camera is among what changed, the user's view stays. */
  configure(options: StudioOptions, changed: { pose: boolean; camera: boolean }): void {
    const { studio } = this;
    studio.configure(options);
    if (changed.pose) studio.arrange({ turns: true, plays: this.isPlaying });
    if (changed.pose || changed.camera) this.reframe();
    this.invalidate();
  }

  /** Makes room in the picture for the whole clip, and says whether there is one. */
  cueClip(): boolean {
    const { studio } = this;
    if (studio.model.clips.length === 0) return false;
    if (!studio.motion.plays) {
      studio.arrange({ turns: true, plays: true });
      if (!this.#isTouched) this.reframe();
    }
    return true;
  }

  /** Moves the camera on the user's behalf. */
  steer(move: (studio: Studio) => void): void {
    move(this.studio);
    this.#isTouched = true;
    this.invalidate();
  }

  invalidate(): void {
    this.#isStale = true;
    this.wake();
  }

  /** Looks at the next refresh whether there is anything to draw. */
  wake(): void {
    if (!this.#isOnScreen || this.#ending.signal.aborted) return;
    this.#stopLoop ??= this.#renderer.loop(this.studio.scene, this.studio.camera, (dt) => this.#step(dt || FIRST_STEP));
  }

  /** A fine picture of the present view, which leaves the canvas as it is. */
  async capture(size: { width?: number; height?: number }): Promise<Pixels> {
    await this.#prepare();
    return this.#renderer.capture(this.studio.scene, this.studio.camera, { ...size, antialias: "ssaa" });
  }

  dispose(): void {
    this.#ending.abort();
    this.#rest();
    for (const observer of this.#observers) observer.disconnect();
    this.#controls?.dispose();
    this.studio.dispose();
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
    if (isPlaying) {
      studio.time += dt;
      this.#listeners.onTime();
    }
    if (controls.update(dt) || isPlaying) {
      this.#renderer.antialias = "fxaa";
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
    // If it has woken meanwhile, it will come to rest again.
    if (this.#stopLoop || !this.#isStale || !this.#isOnScreen || this.#ending.signal.aborted) return;
    this.#isStale = false;
    renderer.antialias = renderer.width * renderer.height > MOST_SUPERSAMPLED_PIXELS ? "fxaa" : "ssaa";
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
