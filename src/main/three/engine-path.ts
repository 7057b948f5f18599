import * as THREE from "three";
import type { FrameStats } from "../../core/pipeline/statistics.ts";
import type { Scene } from "../../core/scene/scene.ts";
import type { PendingFrame } from "../renderer/pending-frame.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { AllowList } from "./allowed/list.ts";
import { checkRenderer, rendererListOf } from "./allowed/renderers.ts";
import { checkShaders } from "./allowed/shaders.ts";
import { type DepthEncoding, DepthReader, type LastFrame } from "./handover.ts";
import { Translator } from "./translator.ts";

type Size = { readonly width: number; readonly height: number };
type Frame = Promise<FrameStats | undefined>;

/** A frame that the engine took on and could not draw, as at one of its limits. */
export interface FailedFrame {
  scene: THREE.Object3D;
  camera: THREE.Camera;
  error: Error;
}

/** Draws a renderer's frames with the engine, for as long as all that they hold is on the lists of `allowed/`. */
export class EnginePath {
  /** Of the latest call of `render`. */
  frame: Frame | undefined;
  readonly #renderer: THREE.WebGLRenderer;
  readonly #engine: Renderer;
  readonly #list: AllowList;
  readonly #translator: Translator;
  readonly #depthEncoding: DepthEncoding = { clipFromWorld: new THREE.Matrix4(), logarithmicFar: undefined };
  /** The latest frame's translation, unless one that failed has spoiled it. */
  #scene: Scene | undefined;
  /** What that was made from. */
  #source: Omit<FailedFrame, "error"> | undefined;
  /** The engine's part in the latest frame. It has none while that is held back. */
  #started: Pick<PendingFrame<FrameStats>, "failure"> | undefined;
  readonly #onFailed: () => void;
  /** Settles a frame that is held back until its images have been read. */
  #resolveHeldBack: ((frame: Frame | undefined) => void) | undefined;

  /** `onFailed` is called a little after any frame has failed, before its promise settles. */
  constructor(renderer: THREE.WebGLRenderer, engine: Renderer, onFailed = (): void => {}) {
    this.#onFailed = onFailed;
    this.#renderer = renderer;
    this.#engine = engine;
    this.#list = rendererListOf(renderer);
    this.#translator = new Translator(renderer);
  }

  /** The latest frame, if it is known to have failed. */
  get failed(): FailedFrame | undefined {
    const error = this.#started?.failure as Error | undefined;
    return error && this.#source && { ...this.#source, error };
  }

  /** Throws at the first thing that the engine does not draw as three.js would. */
  render(scene: THREE.Object3D, camera: THREE.Camera, size: Size): Frame {
    const renderer = this.#renderer;
    this.#list.check(renderer);
    checkRenderer(renderer, size.width, size.height);
    // From here on the frame covers the canvas, and so WebGL would need nothing of the last.
    this.#scene = this.#started = undefined;
    this.#source = { scene, camera };
    checkShaders();
    if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();
    if (camera.parent === null && camera.matrixWorldAutoUpdate) camera.updateMatrixWorld();
    const translation = this.#translator.translate(scene, camera, size);
    this.#engine.setSize(size.width, size.height);

    const isLogarithmic = renderer.capabilities.logarithmicDepthBuffer && "isPerspectiveCamera" in camera;
    this.#depthEncoding.clipFromWorld.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.#depthEncoding.logarithmicFar = isLogarithmic ? (camera as THREE.PerspectiveCamera).far : undefined;
    this.frame = this.#draw(translation);
    this.#scene = translation;
    return this.frame;
  }

  /** It throws as `render` does. */
  initTexture(texture: THREE.Texture): void {
    this.#translator.context.textures.get(texture);
  }

  /** Returns when the latest frame is complete and shown. */
  finish(): void {
    if (this.#resolveHeldBack && this.#scene) this.#translator.context.textures.finishReads();
    this.#releaseHeldBack();
    this.#engine.finish();
  }

  /** Finishes the latest frame, and gives it if it is what a canvas of this size holds. */
  takeLastFrame({ width, height }: Size): LastFrame | undefined {
    const engine = this.#engine;
    this.finish();
    const fits = width * height > 0 && engine.stats?.width === width && engine.stats.height === height;
    if (!this.#scene || !fits || this.failed) return undefined;
    // Frames keep no depths, so it is drawn once more.
    const reader = new DepthReader(this.#depthEncoding);
    engine.capture(this.#scene, this.#translator.camera, { antialias: "none", effects: [reader] }).catch(() => {});
    engine.finish();
    return { ...engine.readPixels(), depths: reader.depths ?? new Float32Array(width * height).fill(1) };
  }

  /** The translation is a snapshot of three's scene, so a frame can wait for its images and still show this moment. */
  #draw(scene: Scene): Frame {
    const { context } = this.#translator;
    if (this.#resolveHeldBack) return this.frame as Frame;
    if (context.textures.reads.size === 0) return this.#start(scene);
    void context.textures.whenRead().then(() => this.#releaseHeldBack());
    return new Promise((resolve) => {
      this.#resolveHeldBack = resolve;
    });
  }

  #releaseHeldBack(): void {
    const resolve = this.#resolveHeldBack;
    this.#resolveHeldBack = undefined;
    try {
      resolve?.(this.#scene && this.#start(this.#scene));
    } catch (failure) {
      this.#started = { failure };
      resolve?.(Promise.resolve().then(() => void this.#onFailed()));
    }
  }

  #start(scene: Scene): Frame {
    const frame = this.#engine.start(scene, this.#translator.camera);
    this.#started = frame;
    return frame.result.catch(() => void this.#onFailed());
  }
}
