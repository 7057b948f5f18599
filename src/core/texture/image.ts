// GL's many formats are held in a few kinds of storage, each chosen to be quick to filter and to blend.

export enum Storage {
  /** Red, green, blue and alpha, a byte each. It holds every unsigned normalized format of up to 8 bits. */
  Unorm8,
  /** Four 16-bit channels with `UNORM15_ONE` as 1. sRGB formats are held here, decoded to linear light. */
  Unorm15,
  /** Four floats. Half floats and signed normalized formats are widened to it. */
  Float,
  /** One float, for red alone. */
  RedFloat,
  /** Four 32-bit integers, signed or not. */
  Integer,
  /** One float, 1 - depth, so that greater is nearer and floats are densest where perspective needs them. */
  Depth,
  /** One byte. Only the rasterizer reads it, so the sixteen of each 4x4 stamp lie side by side. */
  Stencil,
}

/** Texels multiply as signed 16-bit lanes. */
export const UNORM15_ONE = 32767;

export const TEXEL_BYTES: Readonly<Record<Storage, number>> = {
  [Storage.Unorm8]: 4,
  [Storage.Unorm15]: 8,
  [Storage.Float]: 16,
  [Storage.RedFloat]: 4,
  [Storage.Integer]: 16,
  [Storage.Depth]: 4,
  [Storage.Stencil]: 1,
};

/** What sampling and drawing need to know of a format. */
export interface TexelFormat {
  readonly storage: Storage;
  /**
   * A bit for each channel that the format has, red lowest. The others always hold what sampling gives for them: 0,
   * or 1 for alpha. Luminance is held in red, green and blue alike.
   */
  readonly channels: number;
  /** Drawing rounds floats to half precision, and for "unsigned-half" also clamps them at 0. */
  readonly precision?: "half" | "unsigned-half" | undefined;
  /** A shadow lookup in it does not clamp its reference. */
  readonly isFloatDepth?: boolean;
}

/** An image's texels in memory. Row 0 is the one at t = 0, which in a framebuffer is the bottom one. */
export interface Texels {
  /** The whole memory. It is good until the next allocation. */
  readonly buffer: ArrayBufferLike;
  /** The byte offset of texel (0, 0) of layer 0. It and both strides are multiples of 16. */
  readonly origin: number;
  readonly rowBytes: number;
  readonly layerBytes: number;
}
