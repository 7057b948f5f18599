import { checkOptions } from "../check.ts";
import { Geometry } from "../geometry/geometry.ts";
import type { Box3 } from "../math/box3.ts";
import type { Color } from "../math/color.ts";
import { toPoint } from "../math/vec3.ts";
import { checkBox } from "../queries/arguments.ts";
import { type Drawable, Lines } from "../scene/drawables.ts";
import { Material } from "../scene/material.ts";

export interface BoxHelperOptions {
  /** Yellow by default. */
  color?: Color | undefined;
}

/** Bits 0, 1 and 2 of a corner's number tell its side along x, y and z. An edge joins two that differ in one. */
const EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];

/** About the box's centre, which goes in the node's position: vertices are floats, too coarse far from the origin. */
function cornersOf(box: Box3): number[] {
  const { x, y, z } = toPoint(checkBox("The box", box).size, "The box's size").scale(0.5);
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [corner & 1 ? x : -x, corner & 2 ? y : -y, corner & 4 ? z : -z]);
}

/**
 * The twelve edges of a box, in the space of the helper's parent.
 *
 * @example
 * const outline = new BoxHelper(model.getBounds());
 * outline.set(model.getBounds()); // after it has moved
 */
export class BoxHelper extends Lines {
  #box: Box3;

  constructor(box: Box3, options: BoxHelperOptions = {}) {
    const { color = 0xffff00 } = checkOptions("BoxHelper", options, ["color"]);
    super(new Geometry({ positions: cornersOf(box), indices: EDGES }), new Material({ color, shading: "unlit" }));
    this.#box = box;
    this.set(box);
  }

  /** Outlines another box. An empty one shows nothing. */
  set(box: Box3): this {
    this.geometry.update({ positions: cornersOf(box) });
    this.position = box.center;
    this.scale = box.isEmpty ? [0, 0, 0] : [1, 1, 1];
    this.#box = box.clone();
    return this;
  }

  protected override cloneDrawable(): Drawable {
    return Object.assign(new BoxHelper(this.#box), { material: this.material });
  }
}
