import { checkInteger, checkNumbers, checkOptions, refuse } from "../check.ts";
import { RastileError } from "../errors.ts";
import { PAGE_SHIFT } from "../kernels/scene/constants.ts";
import type { Box3 } from "../math/box3.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { takeOver } from "../memory/hand-over.ts";
import { clock, TrackedArray } from "../memory/tracked-array.ts";
import {
  ATTRIBUTE_NAMES,
  type Attribute,
  type Attributes,
  boundsOf,
  inOrder,
  STRIDES,
  toAttribute,
  toFloats,
  toIndices,
} from "./attributes.ts";
import { type Bonds, joinTargets, type MorphTarget, toBonds } from "./deformation.ts";
import type { PointLevels } from "./point-levels.ts";
import { buildTopology, type Reading, type Topology } from "./topology.ts";
import { vertexNormals } from "./triangles.ts";

export interface VertexArrays {
  /** x, y, z for each vertex. */
  positions?: ArrayLike<number> | undefined;
  /** x, y, z for each vertex. Without them, shading is flat. */
  normals?: ArrayLike<number> | undefined;
  /**
   * x, y, z and w for each vertex, for a normal map: its red runs along the tangent, and its green along the cross
   * product of the normal and the tangent, times w (1 or -1). Without them, both come from each triangle's UVs.
   */
  tangents?: ArrayLike<number> | undefined;
  /** u, v for each vertex. */
  uvs?: ArrayLike<number> | undefined;
  /** A second set, for the maps that a material's `uvTransforms` point to it. */
  uvs2?: ArrayLike<number> | undefined;
  /** Linear red, green, blue and, if it has four for each vertex, alpha. */
  colors?: ArrayLike<number> | undefined;
  /** For `Points`: what the material's `pointSize` is multiplied by, for each vertex. 0 or less hides a point. */
  sizes?: ArrayLike<number> | undefined;
}

export interface GeometryOptions extends VertexArrays {
  positions: ArrayLike<number>;
  /** Without them, the vertices are taken in order. */
  indices?: ArrayLike<number> | undefined;
  /** Four places in a skin's list of joints for each vertex. */
  joints?: ArrayLike<number> | undefined;
  /** How much each of those counts. They are scaled to add up to 1. */
  weights?: ArrayLike<number> | undefined;
  /** Offsets, which a node's `morphWeights` mix in before its skin applies. */
  morphTargets?: readonly MorphTarget[] | undefined;
}

/**
 * Vertices, and the order in which meshes, lines and points read them. It keeps copies of its arrays.
 *
 * @example
 * const triangle = new Geometry({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
 */
export class Geometry {
  readonly vertexCount: number;
  /** For reading; they cannot be changed. */
  readonly indices: Readonly<Uint32Array> | undefined;
  /** @internal */
  readonly attributes: Attributes & { readonly positions: Attribute };
  /** @internal Simplified triangles, finest first. */
  levels: readonly Topology[] = [];
  /** @internal Set it through `setPointLevels`. */
  pointLevels: PointLevels | undefined;
  /** @internal The ways in which nodes have read it. */
  readonly readings = new Set<Reading>();
  /** @internal */
  readonly bonds: Bonds | undefined;
  /** @internal */
  readonly morphCount: number;
  /** @internal The morph targets' offsets, for the attributes that have any. */
  readonly morphs: Attributes;
  /** @internal How many nodes use it. */
  users = 0;
  /** What follows the positions. Parts share it with their whole. */
  readonly #extent: { exact?: Box3; culling: Box3; editCount: number };
  readonly #isPart: boolean;
  readonly #topologies = new Map<Reading, Topology>();

  constructor(options: GeometryOptions);
  /** @internal */
  constructor(options: GeometryOptions, whole: Geometry);
  constructor(options: GeometryOptions, whole?: Geometry) {
    this.#isPart = whole !== undefined;
    if (whole) {
      ({ vertexCount: this.vertexCount, attributes: this.attributes, bonds: this.bonds } = whole);
      ({ morphCount: this.morphCount, morphs: this.morphs } = whole);
      this.indices = toIndices(options.indices ?? [], this.vertexCount);
      this.#extent = whole.#extent;
      return;
    }
    checkOptions("Geometry", options, [...ATTRIBUTE_NAMES, "indices", "joints", "weights", "morphTargets"]);
    const { positions, indices, joints, weights, morphTargets = [] } = options;
    if (checkNumbers("positions", positions).length % 3 !== 0)
      refuse("positions", "3 numbers for each vertex", positions);
    this.vertexCount = positions.length / 3;
    const attributes: Partial<Record<keyof VertexArrays, Attribute>> = {};
    const handed = takeOver(positions);
    if (handed) attributes.positions = new TrackedArray(positions as Float32Array, 3, PAGE_SHIFT);
    for (const name of ATTRIBUTE_NAMES) {
      if (options[name] !== undefined)
        attributes[name] ??= toAttribute(name, options[name], STRIDES[name], this.vertexCount);
    }
    this.attributes = attributes as Geometry["attributes"];
    this.indices = indices === undefined ? undefined : toIndices(indices, this.vertexCount);
    this.bonds = toBonds(joints, weights, this.vertexCount);
    this.morphs = joinTargets(morphTargets, this.attributes, this.vertexCount);
    this.morphCount = morphTargets.length;
    const exact = handed?.bounds ?? boundsOf(this.attributes.positions.data);
    this.#extent = { exact, culling: exact, editCount: 0 };
  }

  /** @internal Holds every vertex, though after a small edit it may no longer be tight. */
  get cullingBounds(): Box3 {
    return this.#extent.culling;
  }

  /** @internal How many times its positions were edited. */
  get editCount(): number {
    return this.#extent.editCount;
  }

  /** @internal Other indices into the same vertices, which it follows and does not own. */
  part(indices: ArrayLike<number>): Geometry {
    return new Geometry({ positions: this.positions, indices }, this);
  }

  /** For reading, as are the other arrays. Change them with `update`. */
  get positions(): Readonly<Float32Array> {
    return this.attributes.positions.data;
  }

  get normals(): Readonly<Float32Array> | undefined {
    return this.attributes.normals?.data;
  }

  get tangents(): Readonly<Float32Array> | undefined {
    return this.attributes.tangents?.data;
  }

  get uvs(): Readonly<Float32Array> | undefined {
    return this.attributes.uvs?.data;
  }

  get uvs2(): Readonly<Float32Array> | undefined {
    return this.attributes.uvs2?.data;
  }

  get joints(): Readonly<Uint16Array> | undefined {
    return this.bonds?.joints.data;
  }

  get weights(): Readonly<Float32Array> | undefined {
    return this.bonds?.weights.data;
  }

  get colors(): Readonly<Float32Array> | undefined {
    return this.attributes.colors?.data;
  }

  get sizes(): Readonly<Float32Array> | undefined {
    return this.attributes.sizes?.data;
  }

  /** The box around the vertices. */
  getBounds(): Box3 {
    this.#extent.exact ??= boundsOf(this.attributes.positions.data);
    return this.#extent.exact.clone();
  }

  /**
   * Overwrites vertices from `firstVertex` on. Only they are uploaded again. If any array is refused, nothing changes.
   *
   * @example
   * geometry.update({ colors: [1, 0, 0] }, 7);
   */
  update(arrays: VertexArrays, firstVertex = 0): this {
    checkOptions("Geometry.update", arrays, ATTRIBUTE_NAMES);
    checkInteger("firstVertex", firstVertex, 0, this.vertexCount);
    const edits = ATTRIBUTE_NAMES.flatMap((name) =>
      arrays[name] === undefined ? [] : [this.#checkEdit(name, arrays[name], firstVertex)],
    );
    for (const { name, attribute, values } of edits) {
      attribute.data.set(values, firstVertex * attribute.stride);
      attribute.touchRange(firstVertex, values.length / attribute.stride);
      if (!this.pointLevels?.follow(name, firstVertex, values.length / attribute.stride)) this.setPointLevels();
      if (attribute !== this.attributes.positions) continue;
      this.#extent.exact = undefined;
      this.#extent.editCount++;
      const isSmall = values.length < attribute.data.length / 4;
      this.#extent.culling = isSmall ? boundsOf(values).include(this.cullingBounds) : this.getBounds();
    }
    clock.lastEdit = clock.now;
    return this;
  }

  /**
   * Gives it normals, or new ones, that shade smoothly across the triangles which share a vertex through `indices`.
   *
   * @example
   * terrain.update({ positions }).computeVertexNormals();
   */
  computeVertexNormals(): this {
    this.checkReading("triangles");
    const normals = vertexNormals(this);
    if (this.normals) return this.update({ normals });
    Object.assign(this.attributes, { normals: toAttribute("normals", normals, STRIDES.normals, this.vertexCount) });
    this.setPointLevels();
    return this;
  }

  /** Frees the renderers' copies. If it is drawn again, it is uploaded again. */
  dispose(): void {
    const moving = [this.bonds?.joints, this.bonds?.weights, ...Object.values(this.morphs)];
    for (const array of [...Object.values(this.attributes), ...moving])
      if (array && !this.#isPart) announceDisposal(array.id);
    for (const { indices } of [...this.#topologies.values(), ...this.levels]) announceDisposal(indices.id);
    this.#disposeOfPointLevels();
  }

  /** @internal */
  setPointLevels(levels?: PointLevels): void {
    this.#disposeOfPointLevels();
    this.pointLevels = levels;
    clock.lastEdit = clock.now;
  }

  /** @internal Throws if the vertices do not divide into such primitives. */
  checkReading(reading: Reading): void {
    const count = this.indices?.length ?? this.vertexCount;
    const corners = reading === "triangles" ? 3 : reading === "pairs" ? 2 : 1;
    if (count % corners === 0) return;
    const counted = this.indices ? "indices" : "vertices";
    refuse(`The number of ${counted} in a geometry read as ${reading}`, `a multiple of ${corners}`, count);
  }

  /** @internal Built when first asked for. */
  topology(reading: Reading): Topology {
    let topology = this.#topologies.get(reading);
    if (!topology) {
      this.checkReading(reading);
      const list = (this.indices as Uint32Array) ?? inOrder(this.vertexCount);
      topology = buildTopology(reading, list, this.vertexCount);
      this.#topologies.set(reading, topology);
    }
    return topology;
  }

  #disposeOfPointLevels(): void {
    for (const { id } of Object.values(this.pointLevels?.attributes ?? {})) announceDisposal(id);
  }

  #checkEdit(
    name: keyof VertexArrays,
    values: ArrayLike<number>,
    firstVertex: number,
  ): { name: keyof VertexArrays; attribute: Attribute; values: Float32Array } {
    const attribute = this.attributes[name];
    if (!attribute) throw new RastileError("invalid-argument", `This geometry was made without ${name} to update`);
    const { stride } = attribute;
    const room = this.vertexCount - firstVertex;
    if (checkNumbers(name, values).length % stride !== 0) refuse(name, `${stride} numbers for each vertex`, values);
    if (values.length > room * stride) {
      refuse(
        name,
        `at most ${room * stride} numbers (${room} vertices from ${firstVertex} on)`,
        values,
        "out-of-range",
      );
    }
    return { name, attribute, values: toFloats(name, values) };
  }
}
