// The limits and enums of materials, textures and lights.
// This file compiles as both AssemblyScript and TypeScript.

export const MAX_TEXTURE_SIZE = 16384;
/** In texels. */
export const MAX_SHADOW_SOFTNESS = 8;

/** A map set belongs to each material that shading reads for each pixel. A shader key has its number above this many bits. */
export const MAP_SET_SHIFT = 16;
export const MAX_MAP_SETS = 1 << (32 - MAP_SET_SHIFT);

/** In place of a local light's decay. */
export const LINEAR_FALLOFF = -1;
export const SOFTBOX_COUNT = 3;

/** Bytes of one texel: linear red, green, blue and alpha of 16 bits each. */
export const TEXEL_BYTES = 8;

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
}
export const MAP_COUNT = 10;
/** Beside the maps' texels, lighting gets the bump map's one pixel to the right, and one above. */
export const BUMP_RIGHT = MAP_COUNT;
export const BUMP_ABOVE = MAP_COUNT + 1;

/** Each is compiled from the file of its name in core/shading. */
export enum LightingModule {
  Classic,
  Pbr,
}
/** For a module's constants, and what it computes once for a batch. */
export const MAX_LIGHTING_INVARIANT_BYTES = 4096;

export enum ToneMapping {
  None,
  Linear,
  Reinhard,
  Aces,
  Agx,
  Neutral,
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

export enum Filter {
  Nearest,
  Bilinear,
  /** Between two levels. Within each it may take the nearest texel, as `Mixed` does. */
  Trilinear,
  /** In one level, with a mag filter and a min filter that differ. */
  Mixed,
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
