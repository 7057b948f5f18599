import { checkOptions, checkPositive } from "../check.ts";
import { Geometry } from "../geometry/geometry.ts";
import { Lines } from "../scene/drawables.ts";
import { Material } from "../scene/material.ts";

export interface AxesHelperOptions {
  /** The length of each axis; 1 by default. */
  size?: number | undefined;
}

/** A node's own axes: +X in red, +Y in green and +Z in blue. */
export class AxesHelper extends Lines {
  constructor(options: AxesHelperOptions = {}) {
    const { size = 1 } = checkOptions("AxesHelper", options, ["size"]);
    checkPositive("size", size);
    const positions = [0, 0, 0, size, 0, 0, 0, 0, 0, 0, size, 0, 0, 0, 0, 0, 0, size];
    const colors = [1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1];
    super(new Geometry({ positions, colors }), new Material({ shading: "unlit" }));
  }
}
