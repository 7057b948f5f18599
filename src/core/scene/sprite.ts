import { Geometry } from "../geometry/geometry.ts";
import { type Drawable, Mesh } from "./drawables.ts";
import { Material } from "./material.ts";

let square: Geometry | undefined;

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
    square ??= new Geometry({
      positions: [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0],
      uvs: [0, 0, 1, 0, 1, 1, 0, 1],
      indices: [0, 1, 2, 0, 2, 3],
    });
    super(square, material);
    this.castsShadows = false;
  }

  protected override cloneDrawable(): Drawable {
    return Object.assign(new Sprite(this.material), { geometry: this.geometry });
  }
}
