// The device's fixed-function state, with what only `getParameter` needs beside it.
import { createRasterState, type RasterState, type StencilFace } from "../device/state.ts";

export interface StencilSide extends StencilFace {
  /** As the app gave it, before it was clamped. */
  givenReference: number;
}

export interface Raster extends RasterState {
  stencilFront: StencilSide;
  stencilBack: StencilSide;
  /** These two have no effect. */
  dithers: boolean;
  lineWidth: number;
}

export function initialRaster(width: number, height: number): Raster {
  const state = createRasterState();
  return {
    ...state,
    viewport: { x: 0, y: 0, width, height },
    scissor: { x: 0, y: 0, width, height },
    stencilFront: { ...state.stencilFront, givenReference: 0 },
    stencilBack: { ...state.stencilBack, givenReference: 0 },
    dithers: true,
    lineWidth: 1,
  };
}
