import { checkNumber } from "../check.ts";
import { KernelPart } from "../generated/kernel-parts.ts";
import type { Box3 } from "../math/box3.ts";
import { Mat4 } from "../math/mat4.ts";
import { toVec3, Vec3, type Vec3Like } from "../math/vec3.ts";
import type { TrackedArray } from "../memory/tracked-array.ts";
import type { Drawable } from "./drawables.ts";
import { Instanced } from "./instanced.ts";
import type { Material } from "./material.ts";
import { isShownBy } from "./placement.ts";
import { prefetchParts } from "./prefetch.ts";
import { includeSprite, turnSprite, unitSquare } from "./sprite.ts";

/**
 * Particles: many sprites of one material, each with its own position, size, rotation, colour, opacity and visibility.
 * They start as unit squares at the node's origin. A size of 0 hides one, as does a NaN in its transform.
 *
 * @example
 * const smoke = new InstancedSprite(new Material({ map, shading: "unlit", blending: "alpha" }), 10_000);
 * smoke.setPositions(positions).setSizes(sizes).setOpacities(opacities);
 */
export class InstancedSprite extends Instanced {
  /** @internal */
  override readonly facesCamera: boolean = true;
  /** @internal */
  readonly positions: TrackedArray["data"];
  /** @internal */
  readonly sizes: TrackedArray["data"];

  constructor(material: Material, count: number) {
    super(unitSquare(), material, count);
    this.castsShadows = false;
    this.positions = this.edit("positions", 0, 0);
    this.sizes = this.edit("sizes", 0, 0);
    prefetchParts(KernelPart.sprites);
  }

  /** Within the node. It is kept in single precision. */
  setPositionAt(index: number, position: Vec3Like): this {
    return this.writeRow("positions", index, toVec3(position, "position").toArray());
  }

  getPositionAt(index: number): Vec3 {
    return new Vec3(this.read("positions", index), this.read("positions", index, 1), this.read("positions", index, 2));
  }

  /** x, y and z for each sprite. */
  setPositions(positions: ArrayLike<number>, first = 0): this {
    return this.writeRows("positions", positions, first);
  }

  /** Its width and height, which the node's scale multiplies. */
  setSizeAt(index: number, size: number): this {
    return this.writeRow("sizes", index, [checkNumber("size", size)]);
  }

  getSizeAt(index: number): number {
    return this.read("sizes", index);
  }

  setSizes(sizes: ArrayLike<number>, first = 0): this {
    return this.writeRows("sizes", sizes, first);
  }

  /** In radians, counter-clockwise on the screen. */
  setRotationAt(index: number, rotation: number): this {
    return this.writeRow("rotations", index, [checkNumber("rotation", rotation)]);
  }

  getRotationAt(index: number): number {
    return this.read("rotations", index);
  }

  setRotations(rotations: ArrayLike<number>, first = 0): this {
    return this.writeRows("rotations", rotations, first);
  }

  /** @internal The world matrix of a `Sprite` with that instance's place and size. */
  spriteMatrix(index: number, worldFromNode: Mat4): Mat4 {
    const size = this.sizes[index];
    return worldFromNode.clone().multiply(new Mat4().compose(this.getPositionAt(index), undefined, [size, size, size]));
  }

  protected override showsAt(worldFromNode: Mat4): boolean {
    return super.showsAt(turnSprite(worldFromNode));
  }

  protected override cloneDrawable(): Drawable {
    const copy = this.copyInstancesTo(new InstancedSprite(this.material, this.capacity));
    return Object.assign(copy, { geometry: this.geometry });
  }

  protected override includeContent(bounds: Box3, worldFromNode: Mat4): void {
    const own = this.ownBounds();
    for (let index = 0; index < this.count; index++) {
      if (!this.getVisibleAt(index) || !Number.isFinite(this.getRotationAt(index))) continue;
      const worldFromSprite = this.spriteMatrix(index, worldFromNode);
      if (isShownBy(turnSprite(worldFromSprite))) includeSprite(bounds, own, worldFromSprite);
    }
  }
}
