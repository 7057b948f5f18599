import * as THREE from "three";
import type { FrameStats } from "../../core/pipeline/statistics.ts";
import type { Scene } from "../../core/scene/scene.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { AllowList } from "./allowed/list.ts";
import { checkRenderer, rendererListOf } from "./allowed/renderers.ts";
import { checkShaders } from "./allowed/shaders.ts";
import { type DepthEncoding, DepthReader, type LastFrame } from "./handover.ts";
import { Translator } from "./translator.ts";

type Size = { readonly width: number; readonly height: number };
type Frame = Promise<FrameStats | undefined>;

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
  /** Settles a frame that is held back until its images have been read. */
  #resolveHeldBack: ((frame: Frame | undefined) => void) | undefined;

  constructor(renderer: THREE.WebGLRenderer, engine: Renderer) {
    this.#renderer = renderer;
    this.#engine = engine;
    this.#list = rendererListOf(renderer);
    this.#translator = new Translator(renderer);
  }

  /** Throws at the first thing that the engine does not draw as three.js would. */
  render(scene: THREE.Object3D, camera: THREE.Camera, size: Size): Frame {
    const renderer = this.#renderer;
    this.#list.check(renderer);
    checkRenderer(renderer, size.width, size.height);
    // From here on the frame covers the canvas, and so WebGL would need nothing of the last.
    this.#scene = undefined;
    checkShaders();
    if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();
    if (camera.parent === null && camera.matrixWorldAutoUpdate) camera.updateMatrixWorld();
    this.#scene = this.#translator.translate(scene, camera, size);
    this.#engine.setSize(size.width, size.height);

    const isLogarithmic = renderer.capabilities.logarithmicDepthBuffer && "isPerspectiveCamera" in camera;
    this.#depthEncoding.clipFromWorld.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.#depthEncoding.logarithmicFar = isLogarithmic ? (camera as THREE.PerspectiveCamera).far : undefined;
    this.frame = this.#draw(this.#scene);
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
    if (!this.#scene || !fits) return undefined;
    // Frames keep no depths, so it is drawn once more.
    const reader = new DepthReader(this.#depthEncoding);
    engine.capture(this.#scene, this.#translator.camera, { antialias: "none", effects: [reader] }).catch(() => {});
    engine.finish();
    return { ...engine.readPixels(), depths: reader.depths ?? new Float32Array(width * height).fill(1) };
  }

  /** The translation is a snapshot of three's scene, so a frame can wait for its images and still show this moment. */
  #draw(scene: Scene): Frame {
    const { context, camera } = this.#translator;
    if (this.#resolveHeldBack) return this.frame as Frame;
    if (context.textures.reads.size === 0) return this.#engine.render(scene, camera);
    void context.textures.whenRead().then(() => this.#releaseHeldBack());
    return new Promise((resolve) => {
      this.#resolveHeldBack = resolve;
    });
  }

  #releaseHeldBack(): void {
    const resolve = this.#resolveHeldBack;
    this.#resolveHeldBack = undefined;
    resolve?.(this.#scene && this.#engine.render(this.#scene, this.#translator.camera));
  }
}
