import { checkNumber, checkOptions } from "../check.ts";
import { Geometry } from "../geometry/geometry.ts";
import type { Color } from "../math/color.ts";
import { Vec3, type Vec3Like } from "../math/vec3.ts";
import { Ray } from "../queries/ray.ts";
import { type Drawable, Lines } from "../scene/drawables.ts";
import { Material } from "../scene/material.ts";

export interface RayHelperOptions {
  /** 1 by default. */
  length?: number | undefined;
  /** Yellow by default. */
  color?: Color | undefined;
}

/** The length of the arrow's head, and how far its barbs stand out, as shares of the whole. */
const HEAD = 0.06;
const BARB = 0.015;

/** From the origin to one unit down -Z: the tip, the tail and four barbs. */
function unitArrow(): Geometry {
  const z = HEAD - 1;
  const positions = [0, 0, -1, 0, 0, 0, BARB, 0, z, -BARB, 0, z, 0, BARB, z, 0, -BARB, z];
  return new Geometry({ positions, indices: [0, 1, 0, 2, 0, 3, 0, 4, 0, 5] });
}

/** An arrow along a ray, in the space of the helper's parent. */
export class RayHelper extends Lines {
  constructor(origin: Vec3Like, direction: Vec3Like, options: RayHelperOptions = {}) {
    const { length = 1, color = 0xffff00 } = checkOptions("RayHelper", options, ["length", "color"]);
    super(unitArrow(), new Material({ color, shading: "unlit" }));
    this.set(origin, direction, length);
  }

  /** Shows another ray; by default, at the same length. */
  set(origin: Vec3Like, direction: Vec3Like, length: number = this.scale.z): this {
    const ray = new Ray(origin, direction);
    checkNumber("length", length, 0);
    this.position = ray.origin;
    this.quaternion.setLookDirection(ray.direction);
    this.scale.set(length, length, length);
    return this;
  }

  protected override cloneDrawable(): Drawable {
    return Object.assign(new RayHelper(Vec3.ZERO, Vec3.Z), { material: this.material });
  }
}
