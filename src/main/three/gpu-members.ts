import { type Object3D, type RenderTarget, type Vector4, WebGLCoordinateSystem } from "three";
import { RastileError } from "../../core/errors.ts";
import { MAX_TEXTURE_SIZE } from "../../core/kernels/scene/material-constants.ts";

function refuseCall(name: string, advice: string): never {
  throw new RastileError("unsupported", `renderer.${name} needs WebGL. ${advice}`);
}

/**
 * The members of a `WebGLRenderer` that mean nothing without a GPU, but that apps and three's own classes, such as
 * `PMREMGenerator`, touch on their way. They do as little as lets those go on.
 */
export abstract class GpuMembers {
  autoClear = true;
  autoClearColor = true;
  autoClearDepth = true;
  autoClearStencil = true;
  localClippingEnabled = false;
  clippingPlanes: unknown[] = [];
  readonly coordinateSystem = WebGLCoordinateSystem;
  readonly debug = { checkShaderErrors: true };
  readonly xr = { enabled: false, isPresenting: false };
  readonly extensions = { has: (_name: string): boolean => false, get: (_name: string): null => null };
  readonly capabilities = { maxTextureSize: MAX_TEXTURE_SIZE, getMaxAnisotropy: (): number => 1 };
  readonly renderLists = { dispose(): void {} };
  readonly state = {
    buffers: { depth: { getReversed: (): boolean => false, setMask(): void {} } },
    viewport(): void {},
  };
  /** Whether the viewport is other than the whole canvas. */
  protected isInset = false;
  #renderTarget: RenderTarget | null = null;

  getRenderTarget(): RenderTarget | null {
    return this.#renderTarget;
  }

  /** While one is set, `render` draws nothing. */
  setRenderTarget(target: RenderTarget | null, _face?: number, _level?: number): void {
    this.#renderTarget = target;
    if (target) this.warnOf("A render target", "Nothing is drawn into it");
  }

  getActiveCubeFace(): number {
    return 0;
  }

  getActiveMipmapLevel(): number {
    return 0;
  }

  getViewport(target: Vector4): Vector4 {
    return target.set(0, 0, ...this.size);
  }

  setViewport(x: number | Vector4, y?: number, width?: number, height?: number): void {
    const wanted = typeof x === "number" ? [x, y, width, height] : x.toArray();
    this.isInset = wanted.join() !== [0, 0, ...this.size].join();
    if (this.isInset) this.warnOf("setViewport", "Each frame fills the canvas, and an inset over one is left out");
  }

  getCurrentViewport(target: Vector4): Vector4 {
    return this.getViewport(target).multiplyScalar(this.getPixelRatio()).floor();
  }

  setScissor(_x: number | Vector4, _y?: number, _width?: number, _height?: number): void {}

  getScissor(target: Vector4): Vector4 {
    return this.getViewport(target);
  }

  getScissorTest(): boolean {
    return false;
  }

  setScissorTest(isOn: boolean): void {
    if (isOn) this.warnOf("setScissorTest", "Each frame fills the canvas");
  }

  clear(_color?: boolean, _depth?: boolean, _stencil?: boolean): void {}

  clearColor(): void {}

  clearDepth(): void {}

  clearStencil(): void {}

  resetState(): void {}

  setOpaqueSort(compare: unknown): void {
    if (compare) this.warnOf("setOpaqueSort");
  }

  setTransparentSort(compare: unknown): void {
    if (compare) this.warnOf("setTransparentSort");
  }

  copyFramebufferToTexture(..._parameters: unknown[]): void {
    this.warnOf("copyFramebufferToTexture");
  }

  copyTextureToTexture(..._parameters: unknown[]): void {
    this.warnOf("copyTextureToTexture");
  }

  renderBufferDirect(..._parameters: unknown[]): void {
    this.warnOf("renderBufferDirect");
  }

  initRenderTarget(_target: RenderTarget): void {}

  initTexture(_texture: unknown): void {}

  compile(_scene: Object3D, _camera?: unknown): Set<never> {
    return new Set();
  }

  async compileAsync(scene: Object3D, _camera?: unknown): Promise<Object3D> {
    return scene;
  }

  forceContextLoss(): void {}

  getContext(): never {
    return refuseCall("getContext", "This renderer has no context.");
  }

  readRenderTargetPixels(): never {
    return refuseCall("readRenderTargetPixels", "Use readPixels() after awaiting render().");
  }

  async readRenderTargetPixelsAsync(): Promise<never> {
    return this.readRenderTargetPixels();
  }

  abstract getPixelRatio(): number;

  /** In CSS pixels. */
  protected abstract get size(): readonly [width: number, height: number];

  protected abstract warnOf(feature: string, outcome?: string): void;
}
