// All the state of a context, from its creation to its loss. Restoring makes a new one.
import { RastileError } from "../../errors.ts";
import * as GL from "../../gl-enums/index.ts";
import { LIMITS } from "../../shader/glsl/index.ts";
import type { Executable, SamplerType } from "../../shader/ir/environment.ts";
import type { Device } from "../device/device.ts";
import type { Resource } from "../device/resources.ts";
import { MAX_ATTRIBUTES, type RenderTarget } from "../device/state.ts";
import { ERROR_NAMES, GLError, invalidOperation, invalidValue } from "../errors.ts";
import { MAX_SIZE, UNIFORM_BUFFER_BINDINGS } from "../limits.ts";
import { type Buffer, BufferRange } from "../objects/buffer.ts";
import type { Framebuffer } from "../objects/framebuffer.ts";
import type { GLObject, Owner } from "../objects/object.ts";
import type { Program, Shader } from "../objects/program.ts";
import type { Fence, Query } from "../objects/query.ts";
import type { Sampler } from "../objects/sampler.ts";
import type { Renderbuffer } from "../objects/surface.ts";
import type { Texture } from "../objects/texture.ts";
import { TransformFeedback } from "../objects/transform-feedback.ts";
import { CurrentValue, VertexArray } from "../objects/vertex-array.ts";
import { DrawingBuffer } from "./drawing-buffer.ts";
import type { ColorSpace, ContextAttributes, Host } from "./host.ts";
import { PixelStore } from "./pixel-store.ts";
import { initialRaster, type Raster } from "./raster-state.ts";

const MAX_WARNINGS = 32;
const BUFFER_TARGETS = [
  GL.COPY_READ_BUFFER,
  GL.COPY_WRITE_BUFFER,
  GL.PIXEL_PACK_BUFFER,
  GL.PIXEL_UNPACK_BUFFER,
  GL.TRANSFORM_FEEDBACK_BUFFER,
  GL.UNIFORM_BUFFER,
];

const abandoned = new FinalizationRegistry<Device>((device) => device.dispose());

export class TextureUnit {
  readonly textures: Record<SamplerType["dimension"], Texture | null> = {
    "2D": null,
    Cube: null,
    "3D": null,
    "2DArray": null,
  };
  sampler: Sampler | null = null;
}

/** What outlives the loss of a context. */
export interface ContextSetup {
  readonly version: 1 | 2;
  /** The latest one. */
  readonly context: Context;
  readonly attributes: ContextAttributes;
  readonly host: Host;
  unpackColorSpace: ColorSpace;
  /** Opens a device that loses the context if it fails. */
  openDevice(): Device;
  /** For WEBGL_lose_context. Each returns whether it could. */
  lose(): boolean;
  restore(): boolean;
}

export class Context implements Owner {
  readonly version: 1 | 2;
  readonly setup: ContextSetup;
  readonly extensions = new Set<string>();
  readonly collector = new FinalizationRegistry<Set<Resource>>((resources) => {
    if (!this.isLost) for (const resource of resources) this.device.release(resource);
  });
  isLost = false;
  /** Each code is held once, in the order of arrival. */
  readonly errors = new Set<number>();

  readonly raster: Raster;
  readonly clearColor = new Float32Array(4);
  clearDepth = 1;
  clearStencil = 0;
  readonly hints = new Map<number, number>();

  readonly pack = new PixelStore();
  readonly unpack = new PixelStore();
  flipsY = false;
  premultipliesAlpha = false;
  colorSpaceConversion: number = GL.BROWSER_DEFAULT_WEBGL;

  /** By target. ELEMENT_ARRAY_BUFFER belongs to the vertex array. */
  readonly buffers = new Map<number, Buffer | null>([[GL.ARRAY_BUFFER, null]]);
  readonly uniformRanges = Array.from({ length: UNIFORM_BUFFER_BINDINGS }, () => new BufferRange());
  readonly units = Array.from({ length: LIMITS.combinedTextureUnits }, () => new TextureUnit());
  activeUnit = 0;
  readonly currentValues = Array.from({ length: MAX_ATTRIBUTES }, () => new CurrentValue());
  readonly defaultVertexArray: VertexArray;
  vertexArray: VertexArray;
  readonly defaultFeedback = new TransformFeedback(this, true);
  feedback = this.defaultFeedback;
  program: Program | null = null;
  renderbuffer: Renderbuffer | null = null;
  readonly drawingBuffer: DrawingBuffer;
  drawFramebuffer: Framebuffer;
  readFramebuffer: Framebuffer;
  occlusionQuery: Query | null = null;
  primitivesQuery: Query | null = null;

  #device: Device | undefined;
  #warnings = 0;

  constructor(setup: ContextSetup) {
    const { version, host, attributes } = setup;
    this.version = version;
    this.setup = setup;
    const [width, height] = [host.canvas.width, host.canvas.height].map((size) => Math.min(size || 1, MAX_SIZE));
    this.raster = initialRaster(width, height);
    this.vertexArray = this.defaultVertexArray = new VertexArray(this, this.currentValues, true);
    this.drawingBuffer = new DrawingBuffer(this, host, attributes);
    this.drawFramebuffer = this.readFramebuffer = this.drawingBuffer.framebuffer;
    if (version === 2) for (const target of BUFFER_TARGETS) this.buffers.set(target, null);
  }

  /** It is opened at first use, since libraries make contexts just to see that they can. */
  get device(): Device {
    if (this.isLost) throw new GLError(GL.CONTEXT_LOST_WEBGL, "the context is lost");
    if (!this.#device) {
      this.#device = this.setup.openDevice();
      abandoned.register(this, this.#device, this);
    }
    return this.#device;
  }

  /** The device may have failed within this task, and not have said so yet. */
  get isLostOrFailed(): boolean {
    return this.isLost || this.#device?.isLost === true;
  }

  /** Whether it has a feature that WebGL 2 took from this extension. */
  supports(extension: string): boolean {
    return this.version === 2 || this.extensions.has(extension);
  }

  flush(): void {
    this.#device?.flush();
  }

  forget(executable: Executable): void {
    this.#device?.forget(executable);
  }

  lose(): void {
    this.isLost = true;
    this.errors.clear();
    this.errors.add(GL.CONTEXT_LOST_WEBGL);
    this.#device?.dispose();
    this.#device = undefined;
    // The device now holds an error, whose stack trace holds this context, so the registry would keep both for ever.
    abandoned.unregister(this);
  }

  /** Records what a call threw, if it is GL's to report, and else throws it on. */
  report(call: string, thrown: unknown): void {
    const isOwn = thrown instanceof GLError || thrown instanceof RastileError;
    if (this.isLost && isOwn) return;
    const isOutOfMemory = thrown instanceof RastileError && thrown.code === "memory-limit";
    const error = isOutOfMemory ? new GLError(GL.OUT_OF_MEMORY, thrown.message) : thrown;
    if (!(error instanceof GLError)) throw error;
    this.errors.add(error.code);
    if (++this.#warnings > MAX_WARNINGS) return;
    const last = this.#warnings === MAX_WARNINGS ? ". No more errors of this context will be shown" : "";
    this.setup.host.warn(`${ERROR_NAMES[error.code]}: ${call}: ${error.reason}${last}`);
  }

  checkOwned(object: GLObject): void {
    if (object.owner !== this) throw invalidOperation("the object belongs to another context, or to one that was lost");
  }

  /** For an object that is to be bound or attached. */
  checkUsable(object: GLObject | null): void {
    if (!object) return;
    this.checkOwned(object);
    if (object.isDeleted) throw invalidOperation("the object was deleted");
  }

  /** Programs and shaders stay usable after deletion, for as long as they are in use. */
  checkAlive(object: Program | Shader): void {
    this.checkOwned(object);
    if (object.isDestroyed) throw invalidValue("the object was deleted");
  }

  /** Readies a framebuffer for use, and checks that it is complete. */
  targetOf(framebuffer: Framebuffer): RenderTarget {
    if (framebuffer.isDefault) this.drawingBuffer.prepare();
    const { target } = framebuffer;
    if (target) return target;
    const reason = `the framebuffer is incomplete, with the status 0x${framebuffer.status.toString(16)}`;
    throw new GLError(GL.INVALID_FRAMEBUFFER_OPERATION, reason);
  }

  /** Call it after writing to the draw framebuffer. */
  markDrawn(): void {
    if (this.drawFramebuffer.isDefault) this.drawingBuffer.markDirty();
  }

  /** A fence after all that has been recorded. The device sets it after this task, so that it splits no pass. */
  createFence(): Fence {
    const fence = { isSignaled: false };
    let position: number | undefined;
    const poll = (): void => {
      try {
        position ??= this.device.fence();
        fence.isSignaled = this.device.isDone(position);
        if (!fence.isSignaled) this.setup.host.later(poll);
      } catch (thrown) {
        this.report("flush", thrown);
      }
    };
    this.setup.host.later(poll);
    return fence;
  }
}
