import { checkChoice, checkInteger, checkNumber, checkNumbers, checkOptions, refuse } from "../check.ts";
import { KernelPart } from "../generated/kernel-parts.ts";
import { MAX_TEXTURE_SIZE } from "../kernels/scene/material-constants.ts";
import { ENCODING_STEPS } from "../kernels/support/constants.ts";
import { fillEncodingTable } from "../math/srgb.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { takeOver } from "../memory/hand-over.ts";
import { clock, TrackedArray } from "../memory/tracked-array.ts";
import { prefetchParts } from "./prefetch.ts";
import { SAMPLER_OPTIONS, type Sampler, type SamplerOptions, toSampler } from "./sampler.ts";

export interface TextureOptions extends SamplerOptions {
  width: number;
  height: number;
  /** RGBA with straight alpha. Row 0 is v = 0. */
  data: ArrayLike<number>;
  /** `"byte"` by default. `"float"` is linear light of any brightness, which only a material's maps clip at 1. */
  type?: "byte" | "float" | undefined;
}

export interface TexelRect {
  x: number;
  y: number;
  width: number;
  height: number;
}

function checkTexels(data: ArrayLike<number>, width: number, height: number, type: Texture["type"]): void {
  const length = width * height * 4;
  if (checkNumbers("data", data).length !== length) {
    refuse("data", `${length} ${type}s (RGBA for ${width}x${height} texels)`, data);
  }
  if (data instanceof Uint8Array || data instanceof Uint8ClampedArray) return;
  let [highest, fraction] = [0, 0];
  const most = type === "byte" ? 255 : 3e38;
  for (let index = 0; index < length; index++) {
    if (!(data[index] >= 0 && data[index] < most + 1)) checkNumber(`data[${index}]`, data[index], 0, most);
    if (type === "float") continue;
    highest = Math.max(highest, data[index]);
    fraction ||= data[index] % 1;
  }
  if (highest <= 1 && fraction) refuse("data", "bytes from 0 to 255, where these go from 0 to 1", fraction);
}

/** The bytes that are nearest to linear RGBA floats. */
function clip(floats: ArrayLike<number>, colorSpace: Sampler["colorSpace"]): Uint8Array {
  const [bytes, srgb] = [new Uint8Array(floats.length), new Uint8Array(ENCODING_STEPS)];
  fillEncodingTable(srgb);
  for (let index = 0; index < floats.length; index++) {
    const value = Math.min(floats[index], 1);
    const isEncoded = colorSpace === "srgb" && index % 4 < 3;
    bytes[index] = isEncoded ? srgb[(value * (ENCODING_STEPS - 1) + 0.5) | 0] : 255 * value + 0.5;
  }
  return bytes;
}

/**
 * An image of any size for a material's `map`, an environment or a background. It keeps a copy of its texels.
 *
 * @example
 * const checks = new Texture({ width: 2, height: 1, data: [0, 0, 0, 255, 255, 255, 255, 255], filter: "nearest" });
 */
export class Texture {
  readonly width: number;
  readonly height: number;
  readonly type: "byte" | "float";
  declare readonly filter: Sampler["filter"];
  declare readonly magFilter: Sampler["magFilter"];
  declare readonly minFilter: Sampler["minFilter"];
  declare readonly mipmapFilter: Sampler["mipmapFilter"];
  declare readonly wrap: Sampler["wrap"];
  declare readonly colorSpace: Sampler["colorSpace"];
  declare readonly mipmaps: Sampler["mipmaps"];
  /** @internal The texels as they were given, with one page for each row. */
  readonly original: TrackedArray<Uint8Array | Float32Array>;
  /** @internal How many materials that are in use have it. */
  users = 0;
  /** @internal Whether a level of odd size is halved by one bilinear lookup for each texel, as in WebGL. */
  halvesBilinearly = false;
  #texels: TrackedArray<Uint8Array> | undefined;

  constructor(options: TextureOptions) {
    checkOptions("Texture", options, ["width", "height", "data", "type", ...SAMPLER_OPTIONS]);
    const { width, height, data, type = "byte" } = options;
    this.width = checkInteger("width", width, 1, MAX_TEXTURE_SIZE);
    this.height = checkInteger("height", height, 1, MAX_TEXTURE_SIZE);
    this.type = checkChoice("type", type, ["byte", "float"]);
    Object.assign(this, toSampler(options));
    const isHandedOver = takeOver(data);
    if (!isHandedOver) checkTexels(data, width, height, type);
    prefetchParts(KernelPart.textures);
    const { buffer, byteOffset } = data as Uint8Array<ArrayBuffer>;
    const Elements = type === "byte" ? Uint8Array : Float32Array;
    // A plain view, since a decoder may hand over one of Node's Buffers. Texels are uploaded as aligned words.
    const isKept = isHandedOver && byteOffset % 4 === 0;
    const kept = isKept ? new Elements(buffer, byteOffset, data.length) : new Elements(data);
    this.original = new TrackedArray(kept, width * 4, 0);
    if (type === "byte") this.#texels = this.original as TrackedArray<Uint8Array>;
  }

  /** @internal As bytes. Floats are clipped when a map first needs them, which an environment never does. */
  get texels(): TrackedArray<Uint8Array> {
    if (!this.#texels) {
      const { data, stride, version, pageVersions } = this.original;
      this.#texels = new TrackedArray(clip(data, this.colorSpace), stride, 0);
      Object.assign(this.#texels, { version, pageVersions: pageVersions.slice() });
    }
    return this.#texels;
  }

  /** The texels, for reading. Change them with `update`. Of floats, these are the nearest bytes. */
  get data(): Readonly<Uint8Array> {
    return this.texels.data;
  }

  /** The texels of a `"float"` texture, for reading. */
  get floats(): Readonly<Float32Array> | null {
    return this.type === "float" ? (this.original.data as Float32Array) : null;
  }

  /** Replaces the texels of `rect`, or all of them. Only those rows are uploaded again. */
  update(data: ArrayLike<number>, rect: TexelRect = { x: 0, y: 0, width: this.width, height: this.height }): this {
    const { x, y, width, height } = checkOptions("A texture's rect", rect, ["x", "y", "width", "height"]);
    checkInteger("rect.x", x, 0, this.width - 1);
    checkInteger("rect.y", y, 0, this.height - 1);
    checkInteger("rect.width", width, 0, this.width - x);
    checkInteger("rect.height", height, 0, this.height - y);
    checkTexels(data, width, height, this.type);
    const write = (target: Texture["original"], values: Uint8Array | Float32Array): void => {
      for (let row = 0; row < height; row++) {
        target.data.set(values.subarray(row * width * 4, (row + 1) * width * 4), ((y + row) * this.width + x) * 4);
      }
      target.touchRange(y, height);
    };
    if (this.#texels) write(this.#texels, this.type === "byte" ? new Uint8Array(data) : clip(data, this.colorSpace));
    if (this.type === "float") write(this.original, new Float32Array(data));
    clock.lastEdit = clock.now;
    return this;
  }

  /** Frees the renderers' copies. If it is drawn again, it is uploaded again. */
  dispose(): void {
    if (this.#texels) announceDisposal(this.#texels.id);
    announceDisposal(this.original.id);
  }
}
