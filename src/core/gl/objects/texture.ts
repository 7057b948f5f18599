import * as GL from "../../gl-enums/index.ts";
import type { Image, TextureView } from "../device/resources.ts";
import { levelCount } from "../limits.ts";
import { isFilterable } from "./format-support.ts";
import type { Owner } from "./object.ts";
import { SamplerParameters } from "./sampler.ts";
import { type Surface, SurfaceObject, type SurfaceShape } from "./surface.ts";

const CUBE_FACES = 6;

export function isPowerOfTwo(size: number): boolean {
  return (size & (size - 1)) === 0;
}

/** What can be sampled of a texture, worked out once for each revision. */
interface Completeness {
  readonly revision: number;
  readonly base: Surface | undefined;
  readonly baseView: TextureView | undefined;
  readonly mipmapView: TextureView | undefined;
}

export class Texture extends SurfaceObject {
  /** Its first binding decides this for good. */
  target = 0;
  readonly parameters = new SamplerParameters();
  baseLevel = 0;
  maxLevel = 1000;
  /** 0 unless `texStorage` made it. */
  immutableLevels = 0;
  /** Six to a level, whatever the target. */
  readonly #surfaces: (Surface | undefined)[] = [];
  #completeness: Completeness | undefined;

  constructor(owner: Owner) {
    super(owner, "WebGLTexture");
  }

  get faceCount(): number {
    return this.target === GL.TEXTURE_CUBE_MAP ? CUBE_FACES : 1;
  }

  get firstLevel(): number {
    return this.immutableLevels ? Math.min(this.baseLevel, this.immutableLevels - 1) : this.baseLevel;
  }

  /** The last level of a complete chain of mipmaps. It is below `firstLevel` if there can be none. */
  get lastLevel(): number {
    const { firstLevel, immutableLevels, maxLevel } = this;
    if (immutableLevels) return Math.min(Math.max(maxLevel, firstLevel), immutableLevels - 1);
    const base = this.surfaceAt(firstLevel, 0);
    const size = base ? Math.max(base.width, base.height, this.target === GL.TEXTURE_3D ? base.layers : 1) : 0;
    return Math.min(firstLevel + levelCount(size) - 1, maxLevel);
  }

  /** The first level, if it has an area and all its faces agree. */
  get base(): Surface | undefined {
    return this.#complete().base;
  }

  /** Undefined unless all its levels are there. */
  get mipmapView(): TextureView | undefined {
    return this.#complete().mipmapView;
  }

  surfaceAt(level: number, face: number): Surface | undefined {
    return this.#surfaces[level * CUBE_FACES + face];
  }

  define(level: number, face: number, shape: SurfaceShape): Surface {
    const surface = this.replaceSurface(this.surfaceAt(level, face), shape);
    this.#surfaces[level * CUBE_FACES + face] = surface;
    return surface;
  }

  undefineAll(): void {
    for (const surface of this.#surfaces.splice(0)) this.releaseSurface(surface);
  }

  /** The shape that lies `steps` levels below `base`. */
  mipmapShape(base: SurfaceShape, steps: number): SurfaceShape {
    const shrink = (size: number): number => Math.max(size >> steps, 1);
    const layers = this.target === GL.TEXTURE_3D ? shrink(base.layers) : base.layers;
    return { ...base, width: shrink(base.width), height: shrink(base.height), layers };
  }

  hasShape(level: number, face: number, shape: SurfaceShape): boolean {
    const surface = this.surfaceAt(level, face);
    if (surface?.format !== shape.format) return false;
    return surface.width === shape.width && surface.height === shape.height && surface.layers === shape.layers;
  }

  /** What these parameters sample, or undefined if the texture is incomplete with them. */
  viewFor(parameters: SamplerParameters): TextureView | undefined {
    const { base, baseView, mipmapView } = this.#complete();
    if (!base) return undefined;
    const { owner } = this;
    if (parameters.blendsTexels && !isFilterable(owner, base.format)) {
      if (base.format.kind !== "depth-stencil" || !parameters.compareFunc) return undefined;
    }
    if (owner.version === 1 && !(isPowerOfTwo(base.width) && isPowerOfTwo(base.height))) {
      const clamps = parameters.wrapS === GL.CLAMP_TO_EDGE && parameters.wrapT === GL.CLAMP_TO_EDGE;
      if (!clamps || parameters.usesMipmaps) return undefined;
    }
    return parameters.usesMipmaps ? mipmapView : baseView;
  }

  #complete(): Completeness {
    if (this.#completeness?.revision !== this.revision) {
      const { revision, firstLevel, lastLevel } = this;
      const base = this.surfaceAt(firstLevel, 0);
      const baseView = base?.image && this.#view(base, firstLevel);
      const mipmapView = base && baseView && lastLevel >= firstLevel ? this.#view(base, lastLevel) : undefined;
      this.#completeness = { revision, base: baseView && base, baseView, mipmapView };
    }
    return this.#completeness;
  }

  #view(base: Surface, lastLevel: number): TextureView | undefined {
    const { firstLevel, faceCount } = this;
    const images: Image[] = [];
    for (let level = firstLevel; level <= lastLevel; level++) {
      const shape = this.mipmapShape(base, level - firstLevel);
      for (let face = 0; face < faceCount; face++) {
        if (!this.hasShape(level, face, shape)) return undefined;
        images.push(this.surfaceAt(level, face)?.image as Image);
      }
    }
    return { images, isCube: faceCount > 1 };
  }
}
