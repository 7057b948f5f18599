// Numbers that the kernels and the TypeScript side agree on. This file compiles as both languages.

export const TILE_SHIFT = 6;
export const TILE_SIZE = 1 << TILE_SHIFT;
export const SUBPIXEL_SHIFT = 8;
export const SUBPIXELS = 1 << SUBPIXEL_SHIFT;

export const MAX_TARGET_SIZE = 8192;
export const MAX_TEXTURE_SIZE = 16384;
/** The widest line and the largest point, in pixels. */
export const MAX_STROKE = 1024;
/** In texels. */
export const MAX_SHADOW_SOFTNESS = 8;

/** A transform whose volume is under this share of what its axes' lengths could span is flat, and hides its node. */
export const FLATTEST = 1e-14;
/** A sprite is at least this share of its width deep, so a scale of 0 along z does not hide it. */
export const LEAST_SPRITE_DEPTH = 1e-3;

/** A meshlet is this many consecutive primitives, so a primitive's number also tells its meshlet. */
export const MESHLET_SHIFT = 6;
export const MESHLET_SIZE = 1 << MESHLET_SHIFT;
/** Pixel ids are 31 bits: a meshlet's slot in the frame, and a primitive within the meshlet. */
export const MAX_SLOTS = 1 << (31 - MESHLET_SHIFT);

/** A look is a material that shading reads for each pixel. A program has its number above this many feature bits. */
export const LOOK_SHIFT = 16;
export const MAX_LOOKS = 1 << (32 - LOOK_SHIFT);

/** In place of a lamp's decay. */
export const LINEAR_FALLOFF = -1;
export const SOFTBOX_COUNT = 3;

/** Nodes, instances and vertices have one version for each page of 2^this rows. */
export const PAGE_SHIFT = 8;
/** Nodes are placed, and objects culled, this many to a job. */
export const SEGMENT_SIZE = 1024;
export const MESHLETS_PER_CHORE = 256;
export const VERTICES_PER_CHORE = 4096;
export const TEXEL_ROWS_PER_CHORE = 64;

/** Texels are linear, with this as 1.0, so that they multiply as signed 16-bit lanes. */
export const TEXEL_ONE = 32767;
export const ENCODING_STEPS = 8192;

// The start of memory. Below the tables lie the module's vector constants.
export const DECODING_TABLE = 16384;
export const ENCODING_TABLE = DECODING_TABLE + 2 * 256 * 2;
export const HEAP_START = ENCODING_TABLE + ENCODING_STEPS;

/** The value is the number of corners. */
export enum Primitive {
  Point = 1,
  Line = 2,
  Triangle = 3,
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
}
export const MAP_COUNT = 10;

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
  Trilinear,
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

/** The stages of a frame, in order. */
export enum Stage {
  Deform,
  Unpack,
  Mipmap,
  Place,
  Cull,
  FitShadows,
  CullShadows,
  BinShadows,
  DrawShadows,
  BinOccluders,
  Occlude,
  Bin,
  Sort,
  Raster,
  Effects,
  Done,
}

/** Why a frame stopped early. */
export enum Failure {
  None,
  ArenaFull,
  TooManySlots,
  /** It only meshed chunks, which the caller must now give their place in memory. */
  Unmeshed,
}

/** Work on uploaded data that a frame needs done before it can draw. */
export enum ChoreKind {
  Deform,
  BuildMeshlets,
  FitShape,
  FitMeshlets,
  MeshChunk,
  DecodeTexels,
  BuildMipmaps,
}

/** Bytes of one `Meshlet` with its corners and vertices. */
export const MESHLET_BYTES = 1024;
/** Bytes of an affine matrix: three rows of four doubles. */
export const AFFINE_BYTES = 96;
/** Bytes of one texel: linear red, green, blue and alpha of 16 bits each. */
export const TEXEL_BYTES = 8;
/** Lanes lie this far apart, so that no two threads write to one cache line. */
export const LANE_BYTES = 128;
/** Each thread's scratch memory. */
export const WORKSPACE_BYTES = 9 << 18;
