// How the backdrop holds light. This file compiles as both AssemblyScript and TypeScript.

/**
 * The backdrop is drawn as any picture is, to sRGB bytes, through a tone curve that can be undone. Up to white, the curve
 * only scales light by `BACKDROP_WHITE`, so blending and fog mix as they do on the screen. Beyond, it goes as
 * 1 - 1 / sqrt(light), and reaches 1 at 16 times white.
 */
export const BACKDROP_WHITE = 0.6;
export const BACKDROP_SHOULDER = (1 - BACKDROP_WHITE) / 0.75;

/** A larger picture gets a backdrop of a half or a quarter of its size, and so on. */
export const MOST_BACKDROP_PIXELS = 2048 * 2048;

/** White in a texel. Its alpha is 65535 at most. */
export const BACKDROP_TEXEL_ONE = 4096;

/** The steps of the module, and the number of its export that samples. */
export enum BackdropStep {
  ReduceTiles,
  ReduceRest,
}
export const ADD_REFRACTED_LIGHT = 2;
