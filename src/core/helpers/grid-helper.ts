import { checkInteger, checkOptions, checkPositive } from "../check.ts";
import { Geometry } from "../geometry/geometry.ts";
import { type Color, toRgba } from "../math/color.ts";
import { Lines } from "../scene/drawables.ts";
import { Material } from "../scene/material.ts";

export interface GridHelperOptions {
  /** The length of a side; 10 by default. */
  size?: number | undefined;
  /** Squares along a side; 10 by default. */
  divisions?: number | undefined;
  /** Dark grey by default. */
  color?: Color | undefined;
  /** Of the two lines through the origin, which an even number of divisions has; light grey by default. */
  centerColor?: Color | undefined;
}

const MAX_DIVISIONS = 100_000;

/** A square grid about the origin, in the plane y = 0. */
export class GridHelper extends Lines {
  constructor(options: GridHelperOptions = {}) {
    checkOptions("GridHelper", options, ["size", "divisions", "color", "centerColor"]);
    const { size = 10, divisions = 10, color = 0x555555, centerColor = 0x999999 } = options;
    const half = checkPositive("size", size) / 2;
    checkInteger("divisions", divisions, 1, MAX_DIVISIONS);
    const [plain, central] = [toRgba("color", color), toRgba("centerColor", centerColor)];
    const positions: number[] = [];
    const colors: number[] = [];
    for (let line = 0; line <= divisions; line++) {
      const offset = (size * line) / divisions - half;
      positions.push(-half, 0, offset, half, 0, offset, offset, 0, -half, offset, 0, half);
      for (let end = 0; end < 4; end++) colors.push(...(2 * line === divisions ? central : plain));
    }
    const blending = Math.min(plain[3], central[3]) < 1 ? "alpha" : "opaque";
    super(new Geometry({ positions, colors }), new Material({ shading: "unlit", blending }));
  }
}
