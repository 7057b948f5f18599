// What the kernels and a material's own shaders agree on.
// This file compiles as both AssemblyScript and TypeScript.

/** What the kernels interpolate for a surface shader. Positions are in the geometry's space, and in the world. */
export enum SurfaceInput {
  Uv,
  Normal,
  LocalPosition,
  Position,
}
export const SURFACE_INPUT_COUNT = 4;
/** There is an array of each for the pixel, then for its neighbour to the right, then for the one above. */
export const INPUT_ARRAY_COUNT = 3 * SURFACE_INPUT_COUNT;

/** A vertex shader has the same arrays, and writes to the first two. */
export enum VertexInput {
  Position,
  Normal,
  Uv,
  Color,
}

/** What a surface shader may change besides colour and alpha, as bits. */
export enum SurfaceOutput {
  Normal = 1,
  RoughnessAndMetalness = 2,
  Emission = 4,
}

/** The alpha test of a material that has none, but whose shader discards. What it keeps has at least this alpha. */
export const LEAST_KEPT_ALPHA = 1e-30;

/** The vectors that a shader hands to the kernels' sampler. It puts red, green, blue and alpha in their place. */
export enum LookupArgument {
  Texture,
  U,
  V,
  Footprint,
}
