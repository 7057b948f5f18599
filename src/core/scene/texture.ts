import { checkInteger, checkNumber, checkNumbers, checkOptions, refuse } from "../check.ts";
import { MAX_TEXTURE_SIZE } from "../kernels/scene/material-constants.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { takeOver } from "../memory/hand-over.ts";
import { clock, TrackedArray } from "../memory/tracked-array.ts";
import { SAMPLER_OPTIONS, type Sampler, type SamplerOptions, toSampler } from "./sampler.ts";

export interface TextureOptions extends SamplerOptions {
  width: number;
  height: number;
  /** RGBA bytes with straight alpha. Row 0 is v = 0. */
  data: ArrayLike<number>;
}

export interface TexelRect {
  x: number;
  y: number;
  width: number;
  height: number;
}

function checkTexels(data: ArrayLike<number>, width: number, height: number): void {
  const length = width * height * 4;
  if (checkNumbers("data", data).length !== length) {
    refuse("data", `${length} bytes (RGBA for ${width}x${height} texels)`, data);
  }
  if (data instanceof Uint8Array || data instanceof Uint8ClampedArray) return;
  let [highest, fraction] = [0, 0];
  for (let index = 0; index < length; index++) {
    if (!(data[index] >= 0 && data[index] < 256)) checkNumber(`data[${index}]`, data[index], 0, 255);
    highest = Math.max(highest, data[index]);
    fraction ||= data[index] % 1;
  }
  if (highest <= 1 && fraction) refuse("data", "bytes from 0 to 255, where these go from 0 to 1", fraction);
}

/**
 * An image of any size for a material's `map`. It keeps a copy of its texels.
 *
 * @example
 * const checks = new Texture({ width: 2, height: 1, data: [0, 0, 0, 255, 255, 255, 255, 255], filter: "nearest" });
 */
export class Texture {
  readonly width: number;
  readonly height: number;
  declare readonly filter: Sampler["filter"];
  declare readonly magFilter: Sampler["magFilter"];
  declare readonly minFilter: Sampler["minFilter"];
  declare readonly mipmapFilter: Sampler["mipmapFilter"];
  declare readonly wrap: Sampler["wrap"];
  declare readonly colorSpace: Sampler["colorSpace"];
  declare readonly mipmaps: Sampler["mipmaps"];
  /** @internal One page for each row of texels. */
  readonly texels: TrackedArray<Uint8Array>;
  /** @internal How many materials that are in use have it. */
  users = 0;

  constructor(options: TextureOptions) {
    const { width, height, data } = checkOptions("Texture", options, ["width", "height", "data", ...SAMPLER_OPTIONS]);
    this.width = checkInteger("width", width, 1, MAX_TEXTURE_SIZE);
    this.height = checkInteger("height", height, 1, MAX_TEXTURE_SIZE);
    Object.assign(this, toSampler(options));
    checkTexels(data, width, height);
    const { buffer, byteOffset } = data as Uint8Array;
    // A plain view, since a decoder may hand over one of Node's Buffers.
    const bytes = takeOver(data) ? new Uint8Array(buffer, byteOffset, data.length) : new Uint8Array(data);
    this.texels = new TrackedArray(bytes, width * 4, 0);
  }

  /** The texels, for reading. Change them with `update`. */
  get data(): Readonly<Uint8Array> {
    return this.texels.data;
  }

  /** Replaces the texels of `rect`, or all of them. Only those rows are uploaded again. */
  update(data: ArrayLike<number>, rect: TexelRect = { x: 0, y: 0, width: this.width, height: this.height }): this {
    const { x, y, width, height } = checkOptions("A texture's rect", rect, ["x", "y", "width", "height"]);
    checkInteger("rect.x", x, 0, this.width - 1);
    checkInteger("rect.y", y, 0, this.height - 1);
    checkInteger("rect.width", width, 0, this.width - x);
    checkInteger("rect.height", height, 0, this.height - y);
    checkTexels(data, width, height);
    const bytes = new Uint8Array(data);
    for (let row = 0; row < height; row++) {
      this.texels.data.set(bytes.subarray(row * width * 4, (row + 1) * width * 4), ((y + row) * this.width + x) * 4);
    }
    this.texels.touchRange(y, height);
    clock.lastEdit = clock.now;
    return this;
  }

  /** Frees the renderers' copies. If it is drawn again, it is uploaded again. */
  dispose(): void {
    announceDisposal(this.texels.id);
  }
}
