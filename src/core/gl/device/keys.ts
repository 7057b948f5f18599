// The state that shaders are compiled for. Each draw packs it into a few numbers, which are quick to compare, and
// they are unpacked only when a program meets new ones.
import { MipFilter, type SamplerKey, Wrap } from "../../shader/library/sampler-state.ts";
import { type AttributeKey, Rate } from "../stages/fetch.ts";
import type { TextureBinding, VertexAttribute } from "./state.ts";

const WRAPS: Record<number, Wrap> = { 10497: Wrap.Repeat, 33071: Wrap.Clamp, 33648: Wrap.Mirror };
/** In GL's numbers for filters, the lowest bit is set for linear, and from here on the next one for linear mipmaps. */
const FIRST_MIPMAP_FILTER = 0x2700;

/** 0 for none. */
export function packSampler(binding: TextureBinding | undefined): number {
  if (!binding) return 0;
  const { view, sampler } = binding;
  const { minFilter } = sampler;
  const { storage, isFloatDepth = false } = view.images[0].format;
  const hasMipmaps = minFilter >= FIRST_MIPMAP_FILTER && view.images.length > (view.isCube ? 6 : 1);
  const mipFilter = !hasMipmaps ? MipFilter.None : minFilter & 2 ? MipFilter.Linear : MipFilter.Nearest;
  // As in SwiftShader and llvmpipe, anisotropy also smooths NEAREST_MIPMAP_LINEAR, which is GL's default.
  const isSmooth = (sampler.magFilter & 1) === 1 && (minFilter & 3) !== 0;
  const isAnisotropic = sampler.maxAnisotropy > 1 && hasMipmaps && isSmooth;
  return (
    1 |
    (storage << 1) |
    ((sampler.magFilter & 1) << 4) |
    ((isAnisotropic ? 1 : minFilter & 1) << 5) |
    (mipFilter << 6) |
    (WRAPS[sampler.wrapS] << 8) |
    (WRAPS[sampler.wrapT] << 10) |
    (WRAPS[sampler.wrapR] << 12) |
    (Number(isAnisotropic) << 14) |
    ((sampler.compareFunc & 7) << 15) |
    (Number(isFloatDepth) << 18)
  );
}

export function isLinearSampler(code: number): boolean {
  return (code & (3 << 4)) !== 0;
}

export function unpackSampler(code: number): SamplerKey | undefined {
  if (!code) return undefined;
  const field = (start: number, bits: number): number => (code >> start) & ((1 << bits) - 1);
  return {
    storage: field(1, 3),
    magnifiesLinearly: field(4, 1) === 1,
    minifiesLinearly: field(5, 1) === 1,
    mipFilter: field(6, 2),
    wraps: [field(8, 2), field(10, 2), field(12, 2)],
    isAnisotropic: field(14, 1) === 1,
    compare: field(15, 3),
    clampsReference: field(18, 1) === 0,
  };
}

/** 0 for a disabled array. */
export function packAttribute({ buffer, type, size, isNormalized, isInteger, divisor }: VertexAttribute): number {
  if (!buffer) return 0;
  return (
    type |
    (size << 16) |
    (Number(isNormalized) << 19) |
    (Number(isInteger) << 20) |
    (Math.min(divisor, Rate.Instances) << 21)
  );
}

export function unpackAttribute(code: number): AttributeKey | undefined {
  if (!code) return undefined;
  const has = (bit: number): boolean => ((code >> bit) & 1) === 1;
  return { type: code & 0xffff, size: (code >> 16) & 7, isNormalized: has(19), isInteger: has(20), rate: code >> 21 };
}
