// This file compiles as both AssemblyScript and TypeScript.

/** The module's steps. Each has a `FilterPass` as its record. */
export enum FilterStep {
  Resample,
  PlantLeaves,
  GrowBranches,
  Convolve,
  Pack,
}

/** How a picture lies on the sphere. */
export enum Projection {
  /** Texels are cells of longitude and latitude, from the nadir up. */
  Equirectangular,
  /** Texels are the vertices of a subdivided octahedron, unfolded into a square with the zenith at its centre. */
  Octahedral,
}

export enum Lobe {
  Ggx,
  Gaussian,
}

export const FLOAT_TEXEL_BYTES = 16;
export const CLUSTER_GROUP_BYTES = 128;

/**
 * A vertex of a prefiltered map has a word for each of red, green and blue. As a float, the word is the radiance at its
 * level's roughness. Shifted left by 16 bits, it is that at the next level's, so one lookup serves both.
 */
export const MAP_VERTEX_BYTES = 12;
/** The steps from the zenith to the horizon, in the roughest level. Each level before it has twice those of the next. */
export const COARSEST_STEPS = 16;
/** The zenith of a level with n steps is vertex number this times n^2, which keeps the levels apart with no table. */
export const ZENITH_FACTOR = 4;

export const FILTER_WORKSPACE_BYTES = 8192;
