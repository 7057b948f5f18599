// Numbers that the voxel kernels and the TypeScript side agree on. This file compiles as both languages.

export const CHUNK_SHIFT = 5;
export const CHUNK_SIZE = 1 << CHUNK_SHIFT;
export const CHUNK_VOLUME = 1 << (3 * CHUNK_SHIFT);

/** Cells of up to this many bits index their chunk's palette. Wider ones hold the block's id itself. */
export const MAX_PALETTE_BITS = 8;

/** A chunk is meshed, and culled, in eight bricks. */
export const BRICK_SIZE = CHUNK_SIZE >> 1;

/** The addresses of a chunk and the 26 around it, rounded up to whole vectors. */
export const NEIGHBOR_LIST_BYTES = 4 * 28;

/**
 * No mesh takes more: every side of every block as a face of its own, the faces of the far level of detail, and the
 * bricks.
 */
export const MAX_MESH_BYTES = (6 + 7) * CHUNK_VOLUME * 11 + 4096;

/** How a kind of block is drawn. A world has one draw for each but the last. */
export enum AlphaMode {
  Opaque,
  Cutout,
  Blended,
  None,
}

/** A brick's `kind` is its alpha mode, or one of these if it belongs to the chunk's far level of detail. */
export const FAR_BLENDED = 4;
export const FAR_OPAQUE = 5;

/** A chunk is far if it is more than this many blocks away, and small enough on the screen. */
export const FAR_BLOCKS = 512;
