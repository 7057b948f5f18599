// Numbers that the passes' kernels and the TypeScript side agree on. This file compiles as both languages.

/** The routines of antialias.ts. */
export enum AntialiasRoutine {
  Resolve,
  MeasureLuma,
  SmoothEdges,
}

/** The routines of filters.ts. */
export enum FilterRoutine {
  GatherGlow,
  ShrinkGlow,
  SpreadGlow,
  AddGlow,
  Vignette,
  Grade,
  Fringe,
  Scanlines,
  Retro,
  MarkSelection,
  Outline,
  Shader,
}

/** A row of luma has this many spare bytes at each end, so that a vector may reach past them. */
export const LUMA_MARGIN = 16;
/** A texel of the finest level of glow covers this many pixels each way. */
export const GLOW_SCALE = 4;
/** Bytes of a texel of glow: four floats. */
export const GLOW_BYTES = 16;
/** The room for what a user's effect throws. */
export const MESSAGE_BYTES = 512;
/** An outline looks for the selection only in the cells of 2^this pixels each way that have some of it. */
export const OUTLINE_CELL_SHIFT = 4;
/** In pixels. */
export const MAX_OUTLINE_THICKNESS = 16;
