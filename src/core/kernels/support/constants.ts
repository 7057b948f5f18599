// The memory that all modules of kernels share. This file compiles as both AssemblyScript and TypeScript.

/** The decoding table gives linear light, with this as 1.0. */
export const TEXEL_ONE = 32767;
export const ENCODING_STEPS = 8192;

// The start of memory. Below the tables lie the modules' vector constants (see scripts/generate.js).
export const DECODING_TABLE = 32768;
export const ENCODING_TABLE = DECODING_TABLE + 2 * 256 * 2;
export const HEAP_START = ENCODING_TABLE + ENCODING_STEPS;

/** Bytes of an affine matrix: three rows of four doubles. */
export const AFFINE_BYTES = 96;
/** Each thread's scratch memory. */
export const WORKSPACE_BYTES = 41 << 16;
/** How much more it takes with multisampling. */
export const SAMPLE_WORKSPACE_BYTES = 9 << 16;
