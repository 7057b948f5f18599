import * as THREE from "three";
import { checkNumber, checkPositive, refuse } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { MAX_TARGET_SIZE } from "../../core/kernels/raster/constants.ts";
import type { FrameStats } from "../../core/pipeline/statistics.ts";
import type { Scene } from "../../core/scene/scene.ts";
import type { Pixels } from "../pixels.ts";
import type { Platform } from "../pool/platform.ts";
import { runLoop } from "../renderer/loop.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { type Canvas, resize } from "./canvas.ts";
import { GpuMembers } from "./gpu-members.ts";
import type { Info } from "./info.ts";
import { Translator } from "./translator.ts";

/** Draws three.js scenes, with the members of a `WebGLRenderer`. `createThreeRenderer` makes one. */
export class ThreeRenderer extends GpuMembers {
  /** The canvas. It is null in Node, and in a worker that gave none. */
  readonly domElement: HTMLCanvasElement;
  /** The renderer underneath, for its `stats`, `raster`, `setWorkers` and the like. */
  readonly engine: Renderer;
  readonly info: Info;
  readonly shadowMap = {
    enabled: false,
    autoUpdate: true,
    needsUpdate: false,
    type: THREE.PCFShadowMap as THREE.ShadowMapType,
  };
  toneMapping: THREE.ToneMapping = THREE.NoToneMapping;
  toneMappingExposure = 1;
  outputColorSpace: string = THREE.SRGBColorSpace;
  sortObjects = true;
  readonly #platform: Platform;
  readonly #clearColor = new THREE.Color(0x000000);
  #clearAlpha: number;
  #size: [width: number, height: number];
  #pixelRatio = 1;
  /** Undefined once the renderer is disposed of. */
  #translator: Translator | undefined = new Translator(this);
  #isTranslating = false;
  /** What the latest call of `render` translated, and its frame. */
  #latest: { scene: Scene; frame: Promise<FrameStats> } | undefined;
  /** A frame that is held back until its images have been read. */
  #heldBack: Promise<FrameStats> | undefined;
  /** The last scene that was meant for a render target. */
  #offscreenView: [THREE.Object3D, THREE.Camera] | undefined;
  /** Whether the code that is running now has drawn a frame over the whole canvas. */
  #hasJustDrawn = false;
  #stopLoop: (() => void) | undefined;

  /** @internal */
  constructor(engine: Renderer, platform: Platform, canvas: Canvas | null, isClear: boolean) {
    super();
    this.engine = engine;
    this.info = this.#alive().context.info;
    this.domElement = canvas as HTMLCanvasElement;
    this.#platform = platform;
    this.#clearAlpha = isClear ? 0 : 1;
    this.#size = [engine.width, engine.height];
  }

  /**
   * Draws the scene as it is at this call. The promise resolves when the pixels are complete, and need not be awaited:
   * a newer call replaces a frame that is still waiting. Into a render target nothing is drawn, and it gives nothing.
   */
  render(scene: THREE.Object3D, camera: THREE.Camera): Promise<FrameStats | undefined> {
    const translator = this.#alive();
    if (!scene?.isObject3D) refuse("scene", "a three.js Scene or Object3D", scene);
    if (!camera?.isCamera) refuse("camera", "a three.js Camera", camera);
    if (this.#isTranslating && !this.getRenderTarget()) this.warnOf("A call of render from onBeforeRender");
    if (this.#isTranslating) return Promise.resolve(undefined);
    if (this.getRenderTarget()) {
      if ("isScene" in scene) this.#offscreenView = [scene, camera];
      return Promise.resolve(undefined);
    }
    // A minimap or a ViewHelper would take the place of the picture that it is meant to lie on.
    if (this.isInset && this.#hasJustDrawn) return Promise.resolve(this.#latest?.frame);
    if (this.#offscreenView && "isMesh" in scene && "isOrthographicCamera" in camera) {
      // A pass of an EffectComposer: its quad would cover the canvas with a stand-in.
      this.warnOf("Post-processing", "The scene is drawn without it");
      [scene, camera] = this.#offscreenView;
    } else {
      this.#offscreenView = undefined;
    }
    this.#warnOfLimits(camera);
    this.#hasJustDrawn = !this.isInset;
    queueMicrotask(() => {
      this.#hasJustDrawn = false;
    });

    this.#isTranslating = true;
    try {
      const translated = this.#translate(translator, scene as THREE.Scene, camera);
      this.#latest = { scene: translated, frame: this.#draw(translator, translated) };
      return this.#latest.frame;
    } finally {
      this.#isTranslating = false;
    }
  }

  /** A copy of the last complete frame: RGBA with straight alpha, top row first. */
  readPixels(): Pixels {
    return this.engine.readPixels();
  }

  /** Calls `callback` for each refresh of the display, but not while the frame that it last drew is unfinished. */
  setAnimationLoop(callback: ((timeMs: number) => void) | null): void {
    this.#stopLoop?.();
    this.#stopLoop = undefined;
    if (callback === null) return;
    this.#alive();
    if (typeof callback !== "function") refuse("The callback of setAnimationLoop", "a function or null", callback);
    this.#stopLoop = runLoop(this.#platform, {
      update: () => callback(performance.now()),
      depth: () => 1,
      draw: (onPixels) => Promise.resolve(this.#latest?.frame).then(onPixels),
    });
  }

  /** In CSS pixels. Unless `updateStyle` is false, the canvas's style is set to that size too. */
  setSize(width: number, height: number, updateStyle = true): void {
    this.setDrawingBufferSize(width, height, this.#pixelRatio);
    const style = this.domElement?.style;
    if (style && updateStyle) Object.assign(style, { width: `${width}px`, height: `${height}px` });
  }

  getSize(target: THREE.Vector2): THREE.Vector2 {
    return target.set(...this.#size);
  }

  setPixelRatio(pixelRatio: number | undefined): void {
    if (pixelRatio !== undefined) this.setDrawingBufferSize(...this.#size, pixelRatio);
  }

  getPixelRatio(): number {
    return this.#pixelRatio;
  }

  setDrawingBufferSize(width: number, height: number, pixelRatio: number): void {
    const longest = Math.max(checkNumber("width", width, 0), checkNumber("height", height, 0));
    const scale = Math.min(checkPositive("pixelRatio", pixelRatio), MAX_TARGET_SIZE / longest);
    // A hidden container measures 0 by 0, which WebGL puts up with.
    this.engine.setSize(Math.floor(width * scale) || 1, Math.floor(height * scale) || 1);
    this.#size = [width, height];
    this.isInset = false;
    this.#pixelRatio = pixelRatio;
    if (this.domElement) resize(this.domElement, this.engine.width, this.engine.height);
  }

  getDrawingBufferSize(target: THREE.Vector2): THREE.Vector2 {
    return target.set(this.engine.width, this.engine.height);
  }

  setClearColor(color: THREE.ColorRepresentation, alpha = 1): void {
    this.setClearAlpha(alpha);
    this.#clearColor.set(color);
  }

  getClearColor(target: THREE.Color): THREE.Color {
    return target.copy(this.#clearColor);
  }

  setClearAlpha(alpha: number): void {
    this.#clearAlpha = checkNumber("The clear alpha", alpha);
  }

  getClearAlpha(): number {
    return this.#clearAlpha;
  }

  /** Stops the animation loop, lets the frames in flight end, and frees the renderer's memory and workers. */
  async dispose(): Promise<void> {
    this.setAnimationLoop(null);
    this.#translator = undefined;
    await this.#heldBack?.catch(() => {});
    this.#latest = this.#offscreenView = undefined;
    await this.engine.dispose();
  }

  protected get size(): readonly [width: number, height: number] {
    return this.#size;
  }

  protected warnOf(feature: string, outcome?: string): void {
    this.#translator?.context.warnings.unsupported("the renderer", feature, outcome);
  }

  #alive(): Translator {
    if (this.#translator) return this.#translator;
    throw new RastileError("disposed", "This renderer was disposed and cannot be used");
  }

  #warnOfLimits(camera: THREE.Camera): void {
    if (!this.autoClear || !this.autoClearColor) this.warnOf("autoClear = false", "Each frame replaces the picture");
    if (this.clippingPlanes.length > 0) this.warnOf("clippingPlanes");
    if ("isArrayCamera" in camera) this.warnOf("An ArrayCamera", "Its cameras are ignored");
  }

  /** The steps of `WebGLRenderer.render`, with the translation in place of the draw calls. */
  #translate(translator: Translator, scene: THREE.Scene, camera: THREE.Camera): Scene {
    const { info } = this;
    if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();
    if (camera.parent === null && camera.matrixWorldAutoUpdate) camera.updateMatrixWorld();
    if (scene.isScene) Reflect.apply(scene.onBeforeRender, scene, [this, scene, camera, null]);
    info.render.frame++;
    if (info.autoReset) info.reset();
    const translated = translator.translate(scene, camera);
    if (scene.isScene) Reflect.apply(scene.onAfterRender, scene, [this, scene, camera]);
    return translated;
  }

  /** The translation is a snapshot of three's scene, so a frame can wait for its images and still show this moment. */
  #draw({ context, camera }: Translator, scene: Scene): Promise<FrameStats> {
    if (!this.#heldBack && context.textures.reads.size === 0) return this.engine.render(scene, camera);
    this.#heldBack ??= Promise.all(context.textures.reads).then(() => {
      this.#heldBack = undefined;
      return this.engine.render(this.#latest?.scene ?? scene, camera);
    });
    return this.#heldBack;
  }
}
