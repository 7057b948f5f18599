import type { Box3 } from "../../math/box3.ts";

/** Three corners of three numbers. */
export const TRIANGLE_LENGTH = 9;

export interface Solid {
  name: string;
  positions: Float32Array | Float64Array;
  /** Of floats, if they were measured on the way and are all finite. */
  bounds?: Box3;
  /** Linear RGB for each corner. */
  colors?: Float32Array;
}
