import * as GL from "../../gl-enums/index.ts";
import type { SamplerState } from "../device/state.ts";
import { GLObject, type Owner } from "./object.ts";

/** How a texture is sampled. Each texture has its own, which a sampler object overrides. */
export class SamplerParameters implements SamplerState {
  minFilter: number = GL.NEAREST_MIPMAP_LINEAR;
  magFilter: number = GL.LINEAR;
  wrapS: number = GL.REPEAT;
  wrapT: number = GL.REPEAT;
  wrapR: number = GL.REPEAT;
  minLod = -1000;
  maxLod = 1000;
  maxAnisotropy = 1;
  compareMode: number = GL.NONE;
  /** TEXTURE_COMPARE_FUNC, which is kept while `compareMode` is NONE. */
  comparison: number = GL.LEQUAL;

  get compareFunc(): number {
    return this.compareMode === GL.NONE ? 0 : this.comparison;
  }

  get usesMipmaps(): boolean {
    return this.minFilter !== GL.NEAREST && this.minFilter !== GL.LINEAR;
  }

  get blendsTexels(): boolean {
    const { minFilter, magFilter } = this;
    return magFilter !== GL.NEAREST || (minFilter !== GL.NEAREST && minFilter !== GL.NEAREST_MIPMAP_NEAREST);
  }
}

export class Sampler extends GLObject {
  readonly parameters = new SamplerParameters();
  override wasBound = true;

  constructor(owner: Owner) {
    super(owner, "WebGLSampler");
  }
}
