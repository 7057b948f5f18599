// The default framebuffer, which follows the size of the canvas and is cleared after it has been shown.
import { RastileError } from "../../errors.ts";
import * as GL from "../../gl-enums/index.ts";
import { hasGlow, unpremultiplyWords } from "../../texture/byte-rows.ts";
import { type Format, sizedFormat } from "../../texture/formats.ts";
import { Storage } from "../../texture/image.ts";
import { packPixels } from "../../texture/transfer.ts";
import type { Image } from "../device/resources.ts";
import type { Corners, PictureAlpha, RenderTarget } from "../device/state.ts";
import { MAX_SIZE } from "../limits.ts";
import { DEPTH_POINT, DEPTH_STENCIL_POINT, Framebuffer, STENCIL_POINT } from "../objects/framebuffer.ts";
import type { Owner } from "../objects/object.ts";
import { Renderbuffer, type Surface } from "../objects/surface.ts";
import type { ContextAttributes, Host } from "./host.ts";

function depthStencilOf({ depth, stencil }: ContextAttributes): [point: number, format: number] | undefined {
  if (depth) return stencil ? [DEPTH_STENCIL_POINT, GL.DEPTH24_STENCIL8] : [DEPTH_POINT, GL.DEPTH_COMPONENT24];
  return stencil ? [STENCIL_POINT, GL.STENCIL_INDEX8] : undefined;
}

export class DrawingBuffer {
  readonly framebuffer: Framebuffer;
  format: Format;
  /** Whether it has changed since the host last showed it. */
  isDirty = false;
  readonly #owner: Owner;
  readonly #host: Host;
  readonly #attributes: ContextAttributes;
  readonly #color: Renderbuffer;
  readonly #depthStencil: Renderbuffer;
  /** What a multisampled buffer is read through. */
  readonly #resolved: Renderbuffer;
  /** The size of the canvas that it was made for. */
  #canvasWidth = -1;
  #canvasHeight = -1;
  #isExpired = false;

  constructor(owner: Owner, host: Host, attributes: ContextAttributes) {
    this.#owner = owner;
    this.#host = host;
    this.#attributes = attributes;
    this.format = sizedFormat(attributes.alpha ? GL.RGBA8 : GL.RGB8);
    this.#color = new Renderbuffer(owner);
    this.#depthStencil = new Renderbuffer(owner);
    this.#resolved = new Renderbuffer(owner);
    this.framebuffer = new Framebuffer(owner, true);
    this.framebuffer.attach(0, { object: this.#color, level: 0, face: 0, layer: 0 });
    const point = depthStencilOf(attributes)?.[0];
    if (point) this.framebuffer.attach(point, { object: this.#depthStencil, level: 0, face: 0, layer: 0 });
  }

  /** Memory is taken only once this is asked for, since libraries make contexts just to see that they can. */
  get surface(): Surface {
    if (!this.#fitsCanvas) this.allocate(this.#host.canvas.width, this.#host.canvas.height);
    return this.#color.surface as Surface;
  }

  get #fitsCanvas(): boolean {
    const { width, height } = this.#host.canvas;
    return width === this.#canvasWidth && height === this.#canvasHeight;
  }

  /** As WebGL prescribes, it settles for a smaller size if it must. */
  allocate(wantedWidth: number, wantedHeight: number): void {
    let [width, height] = [wantedWidth, wantedHeight].map((size) => Math.min(Math.max(size, 1), MAX_SIZE));
    this.#canvasWidth = -1;
    while (!this.#tryAllocate(width, height)) [width, height] = [Math.ceil(width / 2), Math.ceil(height / 2)];
    if (width < wantedWidth || height < wantedHeight) {
      this.#host.warn(`A drawing buffer of ${wantedWidth}x${wantedHeight} is too large, so it is ${width}x${height}`);
    }
    this.#canvasWidth = this.#host.canvas.width;
    this.#canvasHeight = this.#host.canvas.height;
    this.#isExpired = false;
  }

  /** Call it before any GL call reads or writes the framebuffer. */
  prepare(): void {
    if (!this.surface || !this.#isExpired) return;
    this.#isExpired = false;
    const { framebuffer } = this;
    const { drawBuffers } = framebuffer;
    framebuffer.setDrawBuffers(1);
    const target = framebuffer.target as RenderTarget;
    framebuffer.setDrawBuffers(drawBuffers);
    this.#owner.device.clear({
      target,
      scissor: undefined,
      drawBuffers: 1,
      color: [0, 0, 0, 0],
      colorMask: 15,
      depth: target.depth && 1,
      stencil: target.stencil && 0,
      stencilMask: 255,
    });
  }

  markDirty(): void {
    if (this.isDirty) return;
    this.isDirty = true;
    this.#host.onChange();
  }

  /** GL calls will find it cleared. Until one does, its picture can still be read. */
  expire(): void {
    this.#isExpired = true;
  }

  /** Call it when the size of the canvas is set. It returns whether the picture is kept, as it is if the size is. */
  onCanvasSized(): boolean {
    if (!this.#fitsCanvas) this.reset();
    return this.#fitsCanvas;
  }

  /** It is made anew when it is next used. */
  reset(): void {
    this.#canvasWidth = -1;
  }

  /** An image that has one sample for each pixel, and is right within `corners`. */
  resolve(corners: Corners): Image {
    const image = this.surface.image as Image;
    if (!image.isMultisampled) return image;
    const destination = { image: this.#resolved.surface?.image as Image, layer: 0 };
    const source = { image, layer: 0 };
    this.#owner.device.blit({ source, from: corners, destination, to: corners, isLinear: false });
    return destination.image;
  }

  /**
   * Writes it as RGBA bytes, top row first. `"straight-if-exact"` leaves the colours premultiplied only where straight
   * alpha would lose some. Returns whether it did so.
   */
  readPicture(bytes: Uint8Array, alpha: PictureAlpha): boolean {
    const isPremultiplied = this.#attributes.alpha && this.#attributes.premultipliedAlpha;
    if (this.#copyPicture(bytes, isPremultiplied ? alpha : "as-drawn")) return false;
    return this.#copyPicture(bytes, "as-drawn");
  }

  /** As `Device.readPicture`, in any format. */
  #copyPicture(bytes: Uint8Array, alpha: PictureAlpha): boolean {
    const { device } = this.#owner;
    const { width, height, format, image } = this.surface;
    if (format.storage === Storage.Unorm8) return device.readPicture(image as Image, bytes, alpha);
    const texels = device.readImage(this.resolve([0, 0, width, height]));
    const box = { x: 0, y: 0, z: 0, width, height, depth: 1 };
    const rows = { offset: 4 * width * (height - 1), rowBytes: -4 * width, layerBytes: 0 };
    packPixels(texels, format, box, { bytes, layout: GL.RGBA, type: GL.UNSIGNED_BYTE, ...rows });
    const words = new Int32Array(bytes.buffer, bytes.byteOffset, width * height);
    if (alpha === "straight-if-exact" && hasGlow(words)) return false;
    if (alpha !== "as-drawn") unpremultiplyWords(words);
    return true;
  }

  #tryAllocate(width: number, height: number): boolean {
    for (const part of [this.#color, this.#depthStencil, this.#resolved]) part.free();
    const size = { width, height, layers: 1, isMultisampled: this.#attributes.antialias };
    const other = depthStencilOf(this.#attributes)?.[1];
    try {
      const color = this.#color.allocate({ ...size, format: this.format, internalFormat: this.format.id });
      if (other) this.#depthStencil.allocate({ ...size, format: sizedFormat(other), internalFormat: other });
      if (color.isMultisampled) this.#resolved.allocate({ ...color, isMultisampled: false });
      return true;
    } catch (error) {
      if (error instanceof RastileError && error.code === "memory-limit" && width * height > 1) return false;
      throw error;
    }
  }
}
