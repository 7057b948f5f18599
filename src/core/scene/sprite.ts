import { mat4 } from "gl-matrix";
import { Geometry } from "../geometry/geometry.ts";
import { LEAST_SPRITE_DEPTH } from "../kernels/scene/constants.ts";
import type { Box3 } from "../math/box3.ts";
import { Mat4 } from "../math/mat4.ts";
import { Quat } from "../math/quat.ts";
import { Vec3 } from "../math/vec3.ts";
import { type Drawable, Mesh } from "./drawables.ts";
import { Material } from "./material.ts";

let square: Geometry | undefined;

export function unitSquare(): Geometry {
  square ??= new Geometry({
    positions: [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0],
    uvs: [0, 0, 1, 0, 1, 1, 0, 1],
    indices: [0, 1, 2, 0, 2, 3],
  });
  return square;
}

/** A sprite keeps the place and the size that its world matrix gives it, and takes the turn of what it faces. */
export function turnSprite({ elements: m }: Mat4, facing: Quat = new Quat()): Mat4 {
  const [width, height, depth] = mat4.getScaling([0, 0, 0], m);
  return new Mat4().compose(m.slice(12, 15), facing, [width, height, Math.max(depth, width * LEAST_SPRITE_DEPTH)]);
}

/** It may face any way, so `bounds` grows by the sphere that its `own` box turns in. */
export function includeSprite(bounds: Box3, own: Box3, worldFromSprite: Mat4): void {
  const center = new Vec3().transform(worldFromSprite);
  const box = own.clone().transform(turnSprite(worldFromSprite));
  if (box.isEmpty) return;
  const radius = box.center.distance(center) + box.size.length() / 2;
  for (const reach of [-radius, radius]) bounds.include(center.clone().add([reach, reach, reach]));
}

/**
 * A unit square that always faces the camera, sized by its scale. Its `geometry` may be any other in the XY plane.
 *
 * @example
 * const glow = new Sprite(new Material({ map, shading: "unlit", blending: "additive" }));
 */
export class Sprite extends Mesh {
  /** @internal */
  override readonly facesCamera: boolean = true;

  constructor(material: Material = new Material({ shading: "unlit" })) {
    super(unitSquare(), material);
    this.castsShadows = false;
  }

  protected override showsAt(worldFromNode: Mat4): boolean {
    return super.showsAt(turnSprite(worldFromNode));
  }

  protected override includeContent(bounds: Box3, worldFromNode: Mat4): void {
    includeSprite(bounds, this.ownBounds(), worldFromNode);
  }

  protected override cloneDrawable(): Drawable {
    return Object.assign(new Sprite(this.material), { geometry: this.geometry });
  }
}
