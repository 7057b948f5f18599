import * as THREE from "three";
import { checkNumber, checkPositive, refuse } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { FrameStats } from "../../core/pipeline/statistics.ts";
import type { Pixels } from "../pixels.ts";
import type { Platform } from "../pool/platform.ts";
import { runLoop } from "../renderer/loop.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { pictureOf } from "../webgl/pictures.ts";
import { checkMaterial } from "./allowed/materials.ts";
import { ALLOWED_METHODS, CONTEXT_PARTS, RESETTING_METHODS, unsupportedOptionOf } from "./allowed/renderers.ts";
import type { SharedCanvas } from "./canvas.ts";
import { EnginePath } from "./engine-path.ts";
import { drawLastFrame } from "./handover.ts";

/** As `WebGLRenderer.info`, and which path draws. */
export interface ThreeRendererInfo extends THREE.WebGLInfo {
  /** `"engine"` until the first thing that only three's own renderer draws, and `"webgl"` from then on. */
  readonly path: "engine" | "webgl";
  /** That thing. */
  readonly reason: string | null;
}

type Method = (...parameters: unknown[]) => unknown;

/**
 * three's own `WebGLRenderer` on rastile's WebGL, whose frames the much faster scene engine draws for as long as it
 * can draw them the same. `createThreeRenderer` makes one.
 */
export class ThreeRenderer extends THREE.WebGLRenderer {
  declare info: ThreeRendererInfo;
  /** The scene engine's renderer, for its `stats`, `raster`, `setWorkers` and the like. */
  readonly engine: Renderer;
  readonly #platform: Platform;
  readonly #canvas: SharedCanvas;
  /** The methods that three's constructor made. */
  readonly #three: THREE.WebGLRenderer = { ...this };
  /** Undefined once WebGL has taken over. */
  #enginePath: EnginePath | undefined;
  /** Whether three.js itself is asking for the context. */
  #isSettingColorSpace = false;
  /** Why the engine gave up, if that was for lack of memory and WebGL has yet to show whether it does better. */
  #memoryError: RastileError | undefined;
  #isDisposed = false;
  #stopLoop: (() => void) | undefined;

  /** @internal */
  constructor(engine: Renderer, platform: Platform, canvas: SharedCanvas, options: THREE.WebGLRendererParameters) {
    super({ ...options, canvas: canvas as unknown as HTMLCanvasElement });
    this.engine = engine;
    this.domElement = canvas.element as HTMLCanvasElement;
    this.#platform = platform;
    this.#canvas = canvas;
    Object.assign(this.info, { path: "engine", reason: null });
    Reflect.deleteProperty(this, "isWebGLRenderer");
    // three.js knows its current viewport only once one has been set.
    this.setViewport(0, 0, canvas.width, canvas.height);
    this.#enginePath = new EnginePath(this, engine, () => this.#redrawIfFailed());
    this.#guardMembers();
    canvas.showEngine({ finish: () => this.#finish(), getContext: () => this.getContext() });
    const option = unsupportedOptionOf(this, options);
    if (option) this.#switchToWebGL(option);
  }

  /**
   * Draws the scene as it is at this call. The promise need not be awaited: a newer call replaces a frame that is still
   * waiting, and reading the canvas finishes it. It gives the frame's statistics if the engine drew it.
   */
  override render(scene: THREE.Object3D, camera: THREE.Camera): Promise<FrameStats | undefined> {
    this.#checkAlive();
    if (!scene?.isObject3D) refuse("scene", "a three.js Scene or Object3D", scene);
    if (!camera?.isCamera) refuse("camera", "a three.js Camera", camera);
    const frame = this.#tryEngine((path) => path.render(scene, camera, this.#canvas.size));
    if (!frame) this.#three.render.call(this, scene, camera);
    return (frame ?? Promise.resolve(undefined)).then((stats) => stats ?? this.#checkRoom());
  }

  /** A copy of the latest frame, which it waits for: RGBA with straight alpha, top row first. */
  readPixels(): Pixels {
    this.#checkAlive();
    this.#finish();
    return this.#enginePath ? this.engine.readPixels() : pictureOf(this.#canvas.session);
  }

  /** Calls `callback` for each refresh of the display, but not while the frame that it last drew is unfinished. */
  override setAnimationLoop(callback: ((timeMs: number, xrFrame: never) => void) | null): void {
    this.#stopLoop?.();
    this.#stopLoop = undefined;
    if (callback === null) return;
    this.#checkAlive();
    if (typeof callback !== "function") refuse("The callback of setAnimationLoop", "a function or null", callback);
    this.#stopLoop = runLoop(this.#platform, {
      update: () => callback(performance.now(), undefined as never),
      depth: () => 1,
      draw: (onPixels) => Promise.resolve(this.#enginePath?.frame).then(onPixels),
    });
  }

  override setSize(width: number, height: number, updateStyle = true): void {
    this.#three.setSize.call(this, checkNumber("width", width, 0), checkNumber("height", height, 0), updateStyle);
    this.#canvas.resize();
  }

  override setDrawingBufferSize(width: number, height: number, pixelRatio: number): void {
    const size = [checkNumber("width", width, 0), checkNumber("height", height, 0)] as const;
    this.#three.setDrawingBufferSize.call(this, ...size, checkPositive("pixelRatio", pixelRatio));
    this.#canvas.resize();
  }

  override get outputColorSpace(): string {
    return super.outputColorSpace;
  }

  override set outputColorSpace(colorSpace: string) {
    this.#isSettingColorSpace = true;
    try {
      super.outputColorSpace = colorSpace;
    } finally {
      this.#isSettingColorSpace = false;
    }
  }

  /** The engine has no shaders to compile. */
  override compile: THREE.WebGLRenderer["compile"] = (scene, camera, targetScene) => {
    const materials = this.#tryEngine(() => {
      const found = new Set<THREE.Material>();
      scene.traverse((object) => {
        for (const material of [(object as THREE.Mesh).material ?? []].flat()) found.add(material);
      });
      for (const material of found) checkMaterial(material);
      return found;
    });
    return materials ?? this.#three.compile.call(this, scene, camera, targetScene);
  };

  override compileAsync: THREE.WebGLRenderer["compileAsync"] = async (scene, camera, targetScene) => {
    // Our context links programs at once.
    this.compile(scene, camera, targetScene);
    return scene;
  };

  override initTexture(texture: THREE.Texture): void {
    this.#tryEngine((path) => path.initTexture(texture));
    if (!this.#enginePath) this.#three.initTexture.call(this, texture);
  }

  /** Stops the animation loop, finishes the latest frame, and frees the renderer's memory and workers. */
  override async dispose(): Promise<void> {
    if (!this.#isDisposed) {
      this.#isDisposed = true;
      this.setAnimationLoop(null);
      this.#finish();
      this.#enginePath = undefined;
      this.#canvas.dispose();
      try {
        this.#three.dispose.call(this);
      } catch (error) {
        // Its last step cancels an animation frame, even where there are none.
        if (typeof cancelAnimationFrame === "function") throw error;
      }
    }
    await this.engine.dispose();
  }

  #finish(): void {
    this.#enginePath?.finish();
    this.#redrawIfFailed();
  }

  #redrawIfFailed(): void {
    const failed = this.#enginePath?.failed;
    if (failed) this.#switchToWebGL(failed.error);
  }

  /** If the engine had no room for a frame and WebGL has none either, that frame fails, and is not left half drawn. */
  #checkRoom(): undefined {
    const error = this.#memoryError;
    this.#memoryError = undefined;
    if (error && !this.#isDisposed && this.#canvas.hasRunOutOfMemory()) throw error;
  }

  #checkAlive(): void {
    if (this.#isDisposed) throw new RastileError("disposed", "This renderer was disposed and cannot be used");
  }

  /** three.js puts its methods on the instance, where they hide this class's. Those that are not allowed switch first. */
  #guardMembers(): void {
    const members = this as unknown as Record<string, unknown>;
    for (const [name, method] of Object.entries(this.#three) as [string, Method][]) {
      if (typeof method !== "function" || members[name] !== method || ALLOWED_METHODS.includes(name)) continue;
      const guarded: Method = (...parameters) => {
        const resets = RESETTING_METHODS.includes(name) && parameters[0] === null;
        if (this.#enginePath && !resets && !this.#isSettingColorSpace) this.#switchToWebGL(`renderer.${name}`);
        return method.apply(this, parameters);
      };
      members[name] = Object.getOwnPropertyDescriptor(ThreeRenderer.prototype, name)?.value ?? guarded;
    }
    // three.js replaces all three when its context is restored.
    for (const name of CONTEXT_PARTS) {
      const get = (): unknown => {
        this.#switchToWebGL(`renderer.${name}`);
        return this.#three[name];
      };
      Object.defineProperty(this, name, {
        get,
        set: (part) => Reflect.set(this.#three, name, part),
        enumerable: false,
      });
    }
    let { info } = this;
    const set = (fresh: THREE.WebGLInfo): void => {
      info = Object.assign(fresh, { path: info.path, reason: info.reason });
    };
    Object.defineProperty(this, "info", { get: () => info, set });
  }

  /** Gives nothing if WebGL has taken over, before `task` or because it threw. */
  #tryEngine<Result>(task: (path: EnginePath) => Result): Result | undefined {
    try {
      return this.#enginePath && task(this.#enginePath);
    } catch (error) {
      this.#switchToWebGL(error as Error);
      return undefined;
    }
  }

  #switchToWebGL(cause: string | Error): void {
    const path = this.#enginePath;
    if (!path) return;
    this.#enginePath = undefined;
    if (cause instanceof RastileError && cause.code === "memory-limit") this.#memoryError = cause;
    const reason = typeof cause === "string" ? cause : cause.message;
    const lastFrame = path.takeLastFrame(this.#canvas.size);
    Object.assign(this, { isWebGLRenderer: true });
    // The engine's copies count down in the object that they were given, as they are disposed of.
    Object.assign(this.info, { path: "webgl", reason, memory: { geometries: 0, textures: 0 } });
    this.#canvas.showWebGL();
    const { failed } = path;
    if (failed) this.#three.render.call(this, failed.scene, failed.camera);
    if (!lastFrame) return;
    drawLastFrame(this.getContext() as WebGL2RenderingContext, lastFrame);
    // These give the context the renderer's settings again.
    this.resetState();
    this.setRenderTarget(null);
    this.setClearAlpha(this.getClearAlpha());
  }
}
