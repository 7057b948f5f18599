// GLSL's texture functions on the engine's textures. The shader finds the coordinates and the footprint, and calls out
// to the kernels' sampler, so a texture is stored once and looks the same as it does as a map.
import { MipLevelOffsets, TextureRecordOffsets } from "../generated/records.ts";
import type { Builder } from "../shader/ir/builder.ts";
import type { TextureLookup, Textures } from "../shader/ir/environment.ts";
import type { Value } from "../shader/ir/nodes.ts";
import { exp2 } from "../shader/library/math.ts";
import { dot } from "../shader/library/math-vectors.ts";
import { LANES } from "../shader/library/swizzles.ts";

export class Lookups implements Textures {
  readonly #b: Builder;
  readonly #samplers: Value;
  readonly #hasNeighbors: boolean;

  /** `samplers` points to the address of a `TextureRecord` for each. */
  constructor(b: Builder, samplers: Value, hasNeighbors: boolean) {
    this.#b = b;
    this.#samplers = samplers;
    this.#hasNeighbors = hasNeighbors;
  }

  sample(sampler: number, lookup: TextureLookup): Value[] {
    const b = this.#b;
    const size = this.#sizeOf(sampler);
    const { coordinates, offset, bias } = lookup;
    const uv = size.map((side, axis) => b.fadd(coordinates[axis], offset ? b.fdiv(offset[axis], side) : 0));
    const footprint = this.#footprintOf(lookup, size);
    return this.#read(sampler, uv, bias ? b.fmul(footprint, this.#footprintAt(bias)) : footprint);
  }

  fetch(sampler: number, coordinates: Value[], lod: Value): Value[] {
    const b = this.#b;
    const size = this.size(sampler, lod);
    const isInside = b.and(b.ult(coordinates[0], size[0]), b.ult(coordinates[1], size[1]));
    const center = [0, 1].map((axis) => b.fdiv(b.fadd(b.intToFloat(coordinates[axis]), 0.5), b.intToFloat(size[axis])));
    return this.#read(sampler, center, this.#footprintAt(b.intToFloat(lod))).map((channel) => b.and(channel, isInside));
  }

  size(sampler: number, lod: Value): Value[] {
    const b = this.#b;
    const sides = this.#sizeOf(sampler).map((side) => b.imax(b.shr(b.floatToInt(side), b.umin(lod, 31)), 1));
    return [...sides, b.int(1)];
  }

  #sizeOf(sampler: number): Value[] {
    const b = this.#b;
    const level = b.loadPointer(b.loadPointer(this.#samplers, 4 * sampler), TextureRecordOffsets.levels);
    return [b.loadWord(level, MipLevelOffsets.width), b.loadWord(level, MipLevelOffsets.height)];
  }

  #footprintAt(level: Value): Value {
    return exp2(this.#b, this.#b.fadd(level, level));
  }

  #footprintOf({ coordinates, lod, gradients }: TextureLookup, size: Value[]): Value {
    const b = this.#b;
    if (lod) return this.#footprintAt(lod);
    if (!gradients && !this.#hasNeighbors) return b.float(1);
    const steps = gradients ?? [coordinates.map((value) => b.ddx(value)), coordinates.map((value) => b.ddy(value))];
    const inTexels = steps.map((step) => size.map((side, axis) => b.fmul(step[axis], side)));
    return b.fmax(dot(b, inTexels[0], inTexels[0]), dot(b, inTexels[1], inTexels[1]));
  }

  /** The arguments are in the order of `LookupArgument`. */
  #read(sampler: number, [u, v]: Value[], footprint: Value): Value[] {
    const b = this.#b;
    const texel = b.callOut([b.loadWord(this.#samplers, 4 * sampler), u, v, b.fclamp(footprint, 0, 1e12)]);
    return LANES.map((channel) => b.load("v128.load", texel, 16 * channel));
  }
}
