// The limits of a context that are neither the compiler's nor the device's.

/** Of a texture, a renderbuffer, the viewport and the drawing buffer. */
export const MAX_SIZE = 8192;
export const MAX_3D_SIZE = 2048;
export const MAX_LAYERS = 2048;
export const MAX_ANISOTROPY = 16;
export const UNIFORM_BUFFER_BINDINGS = 24;
export const UNIFORM_BUFFER_ALIGNMENT = 16;
export const MAX_INT = 0x7fffffff;

/** How many mipmap levels there are from this size down to 1. */
export function levelCount(size: number): number {
  return 32 - Math.clz32(size);
}
