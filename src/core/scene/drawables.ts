import {
  checkBoolean,
  checkChoice,
  checkInstance,
  checkInteger,
  checkNumber,
  checkNumbers,
  checkOptions,
  orDefault,
  refuse,
} from "../check.ts";
import { boundsOf } from "../geometry/attributes.ts";
import { Geometry } from "../geometry/geometry.ts";
import type { Reading } from "../geometry/topology.ts";
import { Box3 } from "../math/box3.ts";
import { type Color, toLight, toRgba } from "../math/color.ts";
import type { Mat4 } from "../math/mat4.ts";
import { Deformer } from "./deformer.ts";
import { Material } from "./material.ts";
import { SceneNode } from "./node.ts";
import { nodeColumns, writeQuadruple, writeTriple } from "./node-table.ts";
import { Skin } from "./skin.ts";

const MAX_RENDER_ORDER = 1_000_000;

/** Whether a box can be added to others: a NaN in a pose hides its object from bounds as it does from frames. */
function isFiniteBox(box: Box3): boolean {
  return Number.isFinite(box.max.clone().subtract(box.min).length());
}

function checkJoints({ bonds }: Geometry, skin: Skin | null): void {
  if (!bonds || !skin || skin.joints.length >= bonds.jointCount) return;
  refuse(
    "The number of a skin's joints",
    `at least the geometry's ${bonds.jointCount}`,
    skin.joints.length,
    "out-of-range",
  );
}

const DEFAULTS = {
  tint: 0xffffff,
  flash: 0x000000,
  renderOrder: 0,
  castsShadows: true,
  receivesShadows: true,
} as const;

/** A node that draws a geometry with a material. */
export abstract class Drawable extends SceneNode {
  /** @internal */
  readonly reading: Reading;
  /** @internal */
  readonly facesCamera: boolean = false;
  #geometry: Geometry;
  #material: Material;
  #tint: Color = DEFAULTS.tint;
  #flash: Color = DEFAULTS.flash;
  #renderOrder: number = DEFAULTS.renderOrder;
  #castsShadows: boolean = DEFAULTS.castsShadows;
  #receivesShadows: boolean = DEFAULTS.receivesShadows;
  #skin: Skin | null = null;
  #morphWeights: number[] | undefined;
  #deformer: Deformer | undefined;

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
    checkJoints(this.#checkGeometry(geometry), this.#skin);
    geometry.users++;
    this.#geometry.users--;
    this.#geometry = geometry;
    this.#dropDeformer();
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

  /** Multiplies the material's colour and opacity for this node alone. White at first. */
  get tint(): Color {
    return this.#tint;
  }
  set tint(value: Color | undefined) {
    const color = orDefault(value, DEFAULTS.tint);
    writeQuadruple(nodeColumns.tints, this.slot.row, ...toRgba("tint", color));
    this.#tint = color;
  }

  /** Light that this node alone adds to its material's `emissive`, as when it is hit. Black at first. */
  get flash(): Color {
    return this.#flash;
  }
  set flash(value: Color | undefined) {
    const color = orDefault(value, DEFAULTS.flash);
    writeTriple(nodeColumns.flashes, this.slot.row, ...toLight("flash", color));
    this.#flash = color;
  }

  /** Whether its triangles block the lights that cast shadows. True at first, as is `receivesShadows`. */
  get castsShadows(): boolean {
    return this.#castsShadows;
  }
  set castsShadows(value: boolean | undefined) {
    const casts = orDefault(value, DEFAULTS.castsShadows && !this.facesCamera);
    if (checkBoolean("castsShadows", casts) === this.#castsShadows) return;
    this.#castsShadows = casts;
    this.restructure();
  }

  get receivesShadows(): boolean {
    return this.#receivesShadows;
  }
  set receivesShadows(value: boolean | undefined) {
    const receives = orDefault(value, DEFAULTS.receivesShadows);
    if (checkBoolean("receivesShadows", receives) === this.#receivesShadows) return;
    this.#receivesShadows = receives;
    this.restructure();
  }

  /** Moves the vertices of a geometry that has `joints`. */
  get skin(): Skin | null {
    return this.#skin;
  }
  set skin(skin: Skin | null | undefined) {
    if ((skin ?? null) === this.#skin) return;
    checkJoints(
      this.#geometry,
      skin === null || skin === undefined ? null : checkInstance("skin", skin, Skin, "a Skin or null"),
    );
    this.#skin = skin ?? null;
    this.#dropDeformer();
  }

  /** How much of each of the geometry's morph targets is mixed in. Edit it in place, or assign another list. */
  get morphWeights(): number[] {
    this.#morphWeights ??= new Array(this.#geometry.morphCount).fill(0);
    return this.#morphWeights;
  }
  set morphWeights(weights: ArrayLike<number> | undefined) {
    const check = (weight: number, target: number): number => checkNumber(`morphWeights[${target}]`, weight);
    this.#morphWeights = weights === undefined ? undefined : Array.from(checkNumbers("morphWeights", weights), check);
  }

  /** @internal It has one if a skin, morph targets or a vertex shader move its vertices. */
  get deformer(): Deformer | undefined {
    const geometry = this.#geometry;
    const skin = geometry.bonds ? this.#skin : null;
    const shaders = this.#material.shaders?.program.vertex && this.#material.shaders;
    if (this.#deformer && this.#deformer.shaders !== shaders) {
      this.#deformer.dispose();
      this.#deformer = undefined;
    }
    if (skin || geometry.morphCount > 0 || shaders) this.#deformer ??= new Deformer(this, geometry, skin, shaders);
    return this.#deformer;
  }

  /** @internal In the node's own space. If it has a `deformer`, this is a new array whenever they have moved. */
  posedPositions(): Readonly<Float32Array> {
    return this.deformer?.positions() ?? this.#geometry.positions;
  }

  /** An integer, 0 at first. Higher orders are drawn later; blended nodes still come after all others. */
  get renderOrder(): number {
    return this.#renderOrder;
  }
  set renderOrder(value: number | undefined) {
    const order = orDefault(value, DEFAULTS.renderOrder);
    if (checkInteger("renderOrder", order, -MAX_RENDER_ORDER, MAX_RENDER_ORDER) === this.#renderOrder) return;
    this.#renderOrder = order;
    this.restructure();
  }

  protected abstract cloneDrawable(): Drawable;

  protected cloneContent(): SceneNode {
    const { tint, flash, renderOrder, castsShadows, receivesShadows } = this;
    const copy = Object.assign(this.cloneDrawable(), { tint, flash, renderOrder, castsShadows, receivesShadows });
    copy.#morphWeights = this.#morphWeights?.slice();
    return copy;
  }

  protected override relinkClone(copy: this, copies: ReadonlyMap<SceneNode | null, SceneNode>): void {
    if (!this.#skin) return;
    const { joints, inverseBindMatrices } = this.#skin;
    copy.skin = new Skin({ joints: joints.map((joint) => copies.get(joint) ?? joint), inverseBindMatrices });
  }

  /** A new box around the posed vertices, in the node's own space. */
  protected ownBounds(): Box3 {
    const box = this.deformer ? boundsOf(this.deformer.positions()) : this.#geometry.getBounds();
    return isFiniteBox(box) ? box : new Box3();
  }

  protected override includeContent(bounds: Box3, worldFromNode: Mat4): void {
    bounds.include(this.ownBounds().transform(worldFromNode));
  }

  protected override releaseContent(): void {
    if (--this.#geometry.users === 0) this.#geometry.dispose();
    for (const texture of this.#material.release()) texture.dispose();
    this.#deformer?.dispose();
  }

  #dropDeformer(): void {
    this.#deformer?.dispose();
    this.#deformer = undefined;
    this.restructure();
  }

  #checkGeometry(geometry: Geometry): Geometry {
    checkInstance("geometry", geometry, Geometry, "a Geometry").checkReading(this.reading);
    geometry.readings.add(this.reading);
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
  mode?: "pairs" | "strip" | "loop" | undefined;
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

/** A square of the material's `pointSize`, times the geometry's `sizes`, on each vertex. They are lit only if the geometry has normals. */
export class Points extends Drawable {
  constructor(geometry: Geometry, material: Material = new Material()) {
    super(geometry, material, "points");
  }

  protected cloneDrawable(): Drawable {
    return new Points(this.geometry, this.material);
  }
}
