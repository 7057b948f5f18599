// The limits and enums of materials, textures and lights.
// This file compiles as both AssemblyScript and TypeScript.

export const MAX_TEXTURE_SIZE = 16384;
/** In texels. */
export const MAX_SHADOW_SOFTNESS = 8;

/** A map set belongs to each material that shading reads for each pixel. A shader key has its number above this many bits. */
export const MAP_SET_SHIFT = 16;
export const MAX_MAP_SETS = 1 << (32 - MAP_SET_SHIFT);

/** The most that are shaded together. */
export const SPANS_PER_BATCH = 32;

/** In place of a local light's decay. */
export const LINEAR_FALLOFF = -1;

/**
 * A mip level is stored as upright strips of this many texels across, so that texels that are near in the image are near
 * in memory. Each row of a strip ends with a copy of the texel to its right, and each strip with a copy of the row below
 * it, as the wrap mode has them. So any 2x2 texels lie at fixed distances from the first.
 */
export const STRIP_WIDTH = 16;
export const TEXEL_BYTES = 4;
export const STRIP_ROW_BYTES = (STRIP_WIDTH + 1) * TEXEL_BYTES;

export enum TexelFormat {
  /** RGBA bytes. */
  Linear,
  /** RGBA bytes, of which alpha is linear. */
  Srgb,
  /** Linear red, green and blue as small floats, which filter much faster than `Srgb`. For opaque sRGB images. */
  Packed,
}

export enum Shading {
  Unlit,
  Flat,
  Lambert,
  Phong,
  Pbr,
  Normal,
  Shadow,
}

export enum MapSlot {
  Color,
  Alpha,
  Normal,
  Bump,
  Roughness,
  Metalness,
  Specular,
  Occlusion,
  Light,
  Emissive,
  SpecularIntensity,
  SpecularColor,
  Transmission,
  Thickness,
  Clearcoat,
  ClearcoatRoughness,
  ClearcoatNormal,
  SheenColor,
  SheenRoughness,
  Iridescence,
  IridescenceThickness,
  Anisotropy,
}
export const MAP_COUNT = 22;

/** What a `"pbr"` material has beyond metallic-roughness, as bits. With any of them, it is a physical material. */
export enum Layer {
  /** Its dielectric reflects otherwise than white, with an index of refraction of 1.5. */
  Specular = 1,
  Transmission = 2,
  Clearcoat = 4,
  Sheen = 8,
  Iridescence = 16,
  Anisotropy = 32,
}

/** Beside the maps' texels, lighting gets the bump map's one pixel to the right, and one above. */
export const BUMP_RIGHT = MAP_COUNT;
export const BUMP_ABOVE = MAP_COUNT + 1;

/** Each is compiled from the file of its name in core/shading. */
export enum LightingModule {
  Classic,
  Dielectric,
  Pbr,
  Physical,
}
/** For a module's constants, and what it computes once for a batch. */
export const MAX_LIGHTING_INVARIANT_BYTES = 4096;

/** A shadow map of clear casters keeps each one's opacity in the low bits of its depth, with this for 1. */
export const SHADOW_OPACITY_ONE = 31;
/** Curvature makes glass rougher by no more than this, which bounds how far a pixel's blur reaches. */
export const MOST_ADDED_ROUGHNESS = 0.15;

export enum ToneMapping {
  None,
  Linear,
  Reinhard,
  Aces,
  Agx,
  Neutral,
  /** It can be undone. See backdrop-constants.ts. */
  Backdrop,
}

export enum Blending {
  Opaque,
  Alpha,
  Additive,
}

/** A set of faces, as bits. */
export enum Side {
  None = 0,
  Front = 1,
  Back = 2,
  Double = 3,
}

export enum Wrap {
  Repeat,
  Clamp,
  Mirror,
}

export enum Fog {
  None,
  Linear,
  Exponential,
}
