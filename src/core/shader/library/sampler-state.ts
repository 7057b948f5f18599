// What a lookup is compiled for, and the record in which it finds the rest.
import type { Storage } from "../../texture/image.ts";

export enum Wrap {
  Repeat,
  Clamp,
  Mirror,
}

export enum MipFilter {
  None,
  Nearest,
  Linear,
}

export interface SamplerKey {
  storage: Storage;
  magnifiesLinearly: boolean;
  minifiesLinearly: boolean;
  mipFilter: MipFilter;
  /** Along s, t and r. */
  wraps: Wrap[];
  isAnisotropic: boolean;
  /** The low three bits of GL's function: whether it passes if the reference is less, equal or greater. */
  compare: number;
  /** To 0..1, as for depth in fixed point. */
  clampsReference: boolean;
}

/** Byte offsets of floats. The levels follow, with six entries for each level of a cube. */
export enum SamplerRecord {
  LastLevel = 0,
  MinLod = 4,
  MaxLod = 8,
  MaxAnisotropy = 12,
  Levels = 16,
}

/** Sizes are floats. */
export enum LevelRecord {
  Width = 0,
  Height = 4,
  RowBytes = 8,
  Origin = 12,
  Layers = 16,
  LayerBytes = 20,
}
export const LEVEL_BYTES = 32;
