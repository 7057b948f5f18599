// Texture lookups, each compiled for its sampler's state: the level of detail, and the filters between levels and
// along an anisotropic footprint.
import { Storage } from "../../texture/image.ts";
import type { Builder } from "../ir/builder.ts";
import type { SamplerType, TextureLookup, Textures } from "../ir/environment.ts";
import type { Value } from "../ir/nodes.ts";
import { projectOnCube } from "./cube.ts";
import { addressOf, type Level, type LevelLookup, levelAt, sampleLevel } from "./levels.ts";
import { MipFilter, type SamplerKey, SamplerRecord } from "./sampler-state.ts";
import { broadcast, rounded } from "./swizzles.ts";
import { type DepthReading, fetchTexel, mix } from "./texels.ts";

export interface BoundSampler {
  type: SamplerType;
  /** None for an incomplete texture, which is black. */
  key: SamplerKey | undefined;
  /** A pointer to its `SamplerRecord`. */
  record: Value;
}

/** A level of detail, and whether the lanes of a vector are sure to agree on it. */
interface Detail {
  lod: Value;
  isSameInVector: boolean;
  /** For anisotropic filtering: how many lookups to spread along which line, in coordinates. */
  probes?: { count: Value; line: Value[] };
}

/** Within 0.01, which is ample for a level of detail, and exact at powers of two. */
function roughLog2(b: Builder, value: Value): Value {
  const linear = b.fmad(b.intToFloat(b.fmax(1e-30, value)), 2 ** -23, -127);
  const fraction = b.fsub(linear, b.floor(linear));
  return b.fmad(b.fmul(fraction, 0.346), b.fsub(1, fraction), linear);
}

/** Stored depth is reversed, and so is the comparison. */
function depthReading(
  b: Builder,
  { compare, clampsReference }: SamplerKey,
  reference: Value | undefined,
): DepthReading {
  if (!reference) return (stored) => b.fsub(1, stored);
  const reversed = b.fsub(1, clampsReference ? b.fclamp(reference, 0, 1) : reference);
  const tests: ((stored: Value) => Value)[] = [
    () => b.bool(false),
    (stored) => b.flt(stored, reversed),
    (stored) => b.feq(stored, reversed),
    (stored) => b.fle(stored, reversed),
    (stored) => b.flt(reversed, stored),
    (stored) => b.fne(stored, reversed),
    (stored) => b.fle(reversed, stored),
    () => b.bool(true),
  ];
  return (stored) => b.and(tests[compare](stored), b.float(1));
}

export class Samplers implements Textures {
  readonly #b: Builder;
  readonly #samplers: readonly BoundSampler[];
  readonly #hasQuads: boolean;

  constructor(builder: Builder, samplers: readonly BoundSampler[], hasQuads: boolean) {
    this.#b = builder;
    this.#samplers = samplers;
    this.#hasQuads = hasQuads;
  }

  sample(index: number, lookup: TextureLookup): Value[] {
    const b = this.#b;
    const sampler = this.#samplers[index];
    const { key, type, record } = sampler;
    if (!key) return this.#black(sampler);
    const cube = type.dimension === "Cube" ? projectOnCube(b, lookup.coordinates) : undefined;
    const detail = this.#detailOf(sampler, lookup, cube?.project);
    const isMinified = b.flt(0, detail.lod);
    const { magnifiesLinearly, minifiesLinearly } = key;
    const snaps =
      magnifiesLinearly === minifiesLinearly ? undefined : minifiesLinearly ? b.not(isMinified) : isMinified;
    const readDepth = depthReading(b, key, lookup.reference);
    const levelOf = (level: Value): Level =>
      cube
        ? levelAt(b, record, b.iadd(b.imul(level, 6), cube.face), false)
        : levelAt(b, record, level, detail.isSameInVector);
    const sampleAt = (coordinates: Value[]): Value[] => {
      const within: LevelLookup = {
        key,
        dimension: type.dimension,
        coordinates,
        offset: lookup.offset,
        snaps,
        readDepth,
      };
      return this.#betweenLevels(sampler, detail.lod, (level) => sampleLevel(b, within, levelOf(level)));
    };
    const coordinates = cube?.coordinates ?? lookup.coordinates;
    return detail.probes ? this.#alongLine(coordinates, detail.probes, sampleAt) : sampleAt(coordinates);
  }

  fetch(index: number, coordinates: Value[], lod: Value): Value[] {
    const b = this.#b;
    const sampler = this.#samplers[index];
    const { key } = sampler;
    if (!key) return this.#black(sampler);
    const [level, hasLevel] = this.#levelNumbered(sampler, lod);
    const inside = coordinates.reduce(
      (all, value, axis) => b.and(all, b.ult(value, rounded(b, level.sizes[axis]))),
      hasLevel,
    );
    const address = addressOf(
      b,
      key,
      level,
      coordinates.map((value) => b.and(value, inside)),
    );
    return fetchTexel(b, key.storage, address, depthReading(b, key, undefined)).map((channel) =>
      b.and(channel, inside),
    );
  }

  size(index: number, lod: Value): Value[] {
    const b = this.#b;
    const sampler = this.#samplers[index];
    if (!sampler.key) return [1, 1, 1].map((size) => b.int(size));
    return this.#levelNumbered(sampler, lod)[0].sizes.map((size) => rounded(b, size));
  }

  #black({ type }: BoundSampler): Value[] {
    const b = this.#b;
    return [b.int(0), b.int(0), b.int(0), type.returns === "float" ? b.float(1) : b.int(1)];
  }

  /** The level, or the first if there is no such level, and whether there is. */
  #levelNumbered({ type, record }: BoundSampler, lod: Value): [Level, Value] {
    const b = this.#b;
    const exists = b.ule(lod, rounded(b, b.loadWord(record, SamplerRecord.LastLevel)));
    return [levelAt(b, record, b.imul(b.and(lod, exists), type.dimension === "Cube" ? 6 : 1), false), exists];
  }

  #detailOf(sampler: BoundSampler, lookup: TextureLookup, project: ((change: Value[]) => Value[]) | undefined): Detail {
    const b = this.#b;
    const { record } = sampler;
    const isImplicit = !lookup.lod && !lookup.gradients && this.#hasQuads;
    const gradients = isImplicit
      ? [1, 2].map((lane) => this.#changesToward(lookup.coordinates, lane))
      : lookup.gradients;
    const detail = gradients
      ? this.#footprint(sampler, project ? gradients.map(project) : gradients)
      : { lod: lookup.lod ?? b.float(0) };
    const lod = lookup.bias ? b.fadd(detail.lod, lookup.bias) : detail.lod;
    return {
      ...detail,
      lod: b.fclamp(lod, b.loadWord(record, SamplerRecord.MinLod), b.loadWord(record, SamplerRecord.MaxLod)),
      isSameInVector: isImplicit && (lookup.bias?.isInvariant ?? true),
    };
  }

  /** From a quad's first pixel to the one beside it, or the one above it, so the quad has one level of detail. */
  #changesToward(coordinates: Value[], lane: number): Value[] {
    const b = this.#b;
    return coordinates.map((value) => b.fsub(broadcast(b, value, lane), broadcast(b, value, 0)));
  }

  #footprint({ key, type, record }: BoundSampler, gradients: Value[][]): Omit<Detail, "isSameInVector"> {
    const b = this.#b;
    const { sizes } = levelAt(b, record, b.int(0), true);
    const axes = type.dimension === "3D" ? [0, 1, 2] : [0, 1];
    const [alongX, alongY] = gradients.map((gradient) =>
      axes
        .map((axis) => b.fmul(gradient[axis], sizes[axis]))
        .reduce((sum, texels) => b.fmad(texels, texels, sum), b.float(0)),
    );
    const longer = b.fmax(alongX, alongY);
    const lodOf = (squaredTexels: Value): Value => b.fmul(roughLog2(b, squaredTexels), 0.5);
    if (!key?.isAnisotropic) return { lod: lodOf(longer) };
    const stretch = b.sqrt(b.fdiv(longer, b.fmax(1, b.fmin(alongX, alongY))));
    const ratio = b.fclamp(stretch, 1, b.loadWord(record, SamplerRecord.MaxAnisotropy));
    const line = axes.map((axis) => b.select(b.flt(alongX, alongY), gradients[1][axis], gradients[0][axis]));
    return { lod: lodOf(b.fdiv(longer, b.fmul(ratio, ratio))), probes: { count: b.nearest(ratio), line } };
  }

  #betweenLevels({ key, record }: BoundSampler, lod: Value, sampleLevel: (level: Value) => Value[]): Value[] {
    const b = this.#b;
    if (!key?.mipFilter) return sampleLevel(b.int(0));
    const lastLevel = b.loadWord(record, SamplerRecord.LastLevel);
    const place = b.fclamp(lod, 0, lastLevel);
    if (key.mipFilter === MipFilter.Nearest) return sampleLevel(rounded(b, b.ceil(b.fsub(place, 0.5))));
    const share = b.fsub(place, b.floor(place));
    const isBetween = b.flt(0, share);
    const color = sampleLevel(rounded(b, b.floor(place))).map((channel) => b.variable(channel));
    b.if(b.any(isBetween), () => {
      const coarser = sampleLevel(rounded(b, b.ceil(place)));
      // A share of 0 would not cancel an infinity, and the result must not depend on whether this branch ran.
      const isBounded = key.storage === Storage.Unorm8 || key.storage === Storage.Unorm15;
      for (const [index, channel] of color.entries()) {
        const mixed = mix(b, channel.value, coarser[index], share);
        b.assign(channel, isBounded ? mixed : b.select(isBetween, mixed, channel.value));
      }
    });
    return color.map(({ value }) => value);
  }

  #alongLine(
    center: Value[],
    { count, line }: NonNullable<Detail["probes"]>,
    sampleAt: (at: Value[]) => Value[],
  ): Value[] {
    const b = this.#b;
    const weight = b.fdiv(1, count);
    const probe = b.variable(b.float(0.5));
    const sums = [0, 0, 0, 0].map((zero) => b.variable(b.float(zero)));
    b.loop([probe, ...sums], (done) => {
      const along = b.fmad(probe.value, weight, -0.5);
      const color = sampleAt(center.map((value, axis) => (line[axis] ? b.fmad(line[axis], along, value) : value)));
      for (const [index, sum] of sums.entries()) b.assign(sum, b.fadd(sum.value, color[index]));
      b.assign(probe, b.fadd(probe.value, 1));
      b.if(b.flt(count, probe.value), () => b.exit(done));
    });
    return sums.map(({ value }) => b.fmul(value, weight));
  }
}
