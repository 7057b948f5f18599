// A surface is a renderbuffer's storage, or one level of one face of a texture.
import * as GL from "../../gl-enums/index.ts";
import { DEPTH_BITS, type Format, STENCIL_BITS, sizedFormat } from "../../texture/formats.ts";
import type { Image, ImageShape } from "../device/resources.ts";
import { type Owner, StorageObject } from "./object.ts";

export interface SurfaceShape extends ImageShape {
  readonly format: Format;
  /** As the app gave it, which may be unsized. */
  readonly internalFormat: number;
}

/** One that has no area has no images. */
export interface Surface extends SurfaceShape {
  /** Its colour or its depth. */
  readonly image: Image | undefined;
  readonly stencil: Image | undefined;
}

export abstract class SurfaceObject extends StorageObject {
  /** `face` is from 0 to 5 in a cube, and else 0. */
  abstract surfaceAt(level: number, face: number): Surface | undefined;

  /** If it throws for want of memory, `former` is left as it was. */
  protected replaceSurface(former: Surface | undefined, shape: SurfaceShape): Surface {
    const { format, internalFormat, width, height, layers, isMultisampled } = shape;
    const create = (part: Format): Image | undefined =>
      width * height * layers > 0
        ? this.adopt(this.owner.device.createImage({ format: part, width, height, layers, isMultisampled }))
        : undefined;
    const hasStencil = format.bits[STENCIL_BITS] > 0;
    const image = hasStencil && !format.bits[DEPTH_BITS] ? undefined : create(format);
    try {
      const stencil = hasStencil ? create(sizedFormat(GL.STENCIL_INDEX8)) : undefined;
      this.releaseSurface(former);
      return { format, internalFormat, width, height, layers, isMultisampled, image, stencil };
    } catch (error) {
      this.release(image);
      throw error;
    }
  }

  protected releaseSurface(surface: Surface | undefined): void {
    this.release(surface?.image);
    this.release(surface?.stencil);
    this.revision++;
  }
}

export class Renderbuffer extends SurfaceObject {
  surface: Surface | undefined;

  constructor(owner: Owner) {
    super(owner, "WebGLRenderbuffer");
  }

  surfaceAt(): Surface | undefined {
    return this.surface;
  }

  allocate(shape: SurfaceShape): Surface {
    this.surface = this.replaceSurface(this.surface, shape);
    return this.surface;
  }

  free(): void {
    this.releaseSurface(this.surface);
    this.surface = undefined;
  }
}
