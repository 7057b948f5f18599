import { checkChoice, checkInstance, checkInteger, checkOptions } from "../check.ts";
import { Geometry } from "../geometry/geometry.ts";
import type { Reading } from "../geometry/topology.ts";
import type { Box3 } from "../math/box3.ts";
import { type Color, packColor, writeLinear } from "../math/color.ts";
import type { Mat4 } from "../math/mat4.ts";
import { Material } from "./material.ts";
import { SceneNode } from "./node.ts";
import { nodeColumns } from "./node-table.ts";

const MAX_RENDER_ORDER = 1_000_000;

/** Whether a box can be added to others: a NaN transform hides its object from bounds as it does from frames. */
function isFiniteBox(box: Box3): boolean {
  return Number.isFinite(box.max.clone().subtract(box.min).length());
}

/** A node that draws a geometry with a material. */
export abstract class Drawable extends SceneNode {
  /** @internal */
  readonly reading: Reading;
  #geometry: Geometry;
  #material: Material;
  #tint: Color = 0xffffff;
  #renderOrder = 0;

  /** @internal */
  constructor(geometry: Geometry, material: Material, reading: Reading) {
    super();
    this.reading = reading;
    this.#geometry = this.#checkGeometry(geometry);
    this.#material = checkInstance("material", material, Material, "a Material");
    geometry.users++;
    material.retain();
  }

  get geometry(): Geometry {
    return this.#geometry;
  }
  set geometry(geometry: Geometry) {
    if (geometry === this.#geometry) return;
    this.checkAlive();
    this.#checkGeometry(geometry).users++;
    this.#geometry.users--;
    this.#geometry = geometry;
    this.restructure();
  }

  get material(): Material {
    return this.#material;
  }
  set material(material: Material) {
    if (material === this.#material) return;
    this.checkAlive();
    checkInstance("material", material, Material, "a Material").retain();
    this.#material.release();
    this.#material = material;
    this.restructure();
  }

  /** Multiplies the material's colour for this node alone. White at first. */
  get tint(): Color {
    return this.#tint;
  }
  set tint(color: Color) {
    writeLinear(packColor("tint", color), nodeColumns.tints.data, this.slot.row * 3);
    nodeColumns.tints.touch(this.slot.row);
    this.#tint = color;
  }

  /** An integer, 0 at first. Higher orders are drawn later; blended nodes still come after all others. */
  get renderOrder(): number {
    return this.#renderOrder;
  }
  set renderOrder(order: number) {
    if (checkInteger("renderOrder", order, -MAX_RENDER_ORDER, MAX_RENDER_ORDER) === this.#renderOrder) return;
    this.#renderOrder = order;
    this.restructure();
  }

  protected abstract cloneDrawable(): Drawable;

  protected cloneContent(): SceneNode {
    return Object.assign(this.cloneDrawable(), { tint: this.#tint, renderOrder: this.#renderOrder });
  }

  protected override includeContent(bounds: Box3, worldFromNode: Mat4): void {
    const box = this.#geometry.getBounds().transform(worldFromNode);
    if (isFiniteBox(box)) bounds.include(box);
  }

  protected override releaseContent(): void {
    if (--this.#geometry.users === 0) this.#geometry.dispose();
    this.#material.release()?.dispose();
  }

  #checkGeometry(geometry: Geometry): Geometry {
    checkInstance("geometry", geometry, Geometry, "a Geometry").topology(this.reading);
    return geometry;
  }
}

/** Triangles: each three indices, or vertices, of the geometry. */
export class Mesh extends Drawable {
  constructor(geometry: Geometry, material: Material = new Material()) {
    super(geometry, material, "triangles");
  }

  protected cloneDrawable(): Drawable {
    return new Mesh(this.geometry, this.material);
  }
}

export interface LinesOptions {
  /** `"pairs"` (the default) joins each two vertices, `"strip"` each to the next, and `"loop"` the last to the first too. */
  mode?: "pairs" | "strip" | "loop";
}

/** Lines of the material's `lineWidth`. They are lit only if the geometry has normals. */
export class Lines extends Drawable {
  constructor(geometry: Geometry, material: Material = new Material(), options: LinesOptions = {}) {
    const { mode = "pairs" } = checkOptions("Lines", options, ["mode"]);
    super(geometry, material, checkChoice("mode", mode, ["pairs", "strip", "loop"]));
  }

  get mode(): NonNullable<LinesOptions["mode"]> {
    return this.reading as Lines["mode"];
  }

  protected cloneDrawable(): Drawable {
    return new Lines(this.geometry, this.material, { mode: this.mode });
  }
}

/** A square of the material's `pointSize` on each vertex. They are lit only if the geometry has normals. */
export class Points extends Drawable {
  constructor(geometry: Geometry, material: Material = new Material()) {
    super(geometry, material, "points");
  }

  protected cloneDrawable(): Drawable {
    return new Points(this.geometry, this.material);
  }
}
