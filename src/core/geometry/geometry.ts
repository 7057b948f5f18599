import { checkInteger, checkNumbers, checkOptions, refuse } from "../check.ts";
import { RastileError } from "../errors.ts";
import { PAGE_SHIFT } from "../kernels/constants.ts";
import { Box3 } from "../math/box3.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { clock, TrackedArray } from "../memory/tracked-array.ts";
import { buildTopology, type Reading, type Topology } from "./topology.ts";

export interface VertexArrays {
  /** x, y, z for each vertex. */
  positions?: ArrayLike<number>;
  /** x, y, z for each vertex. Without them, shading is flat. */
  normals?: ArrayLike<number>;
  /** u, v for each vertex. */
  uvs?: ArrayLike<number>;
  /** Linear red, green, blue and, if it has four for each vertex, alpha. */
  colors?: ArrayLike<number>;
}

export interface GeometryOptions extends VertexArrays {
  positions: ArrayLike<number>;
  /** Without them, the vertices are taken in order. */
  indices?: ArrayLike<number>;
}

const ATTRIBUTE_NAMES = ["positions", "normals", "uvs", "colors"] as const;
const STRIDES = { positions: [3], normals: [3], uvs: [2], colors: [3, 4] };

type Attribute = TrackedArray<Float32Array>;

function toFloats(name: string, values: ArrayLike<number>, firstIndex = 0): Float32Array {
  const floats = new Float32Array(checkNumbers(name, values));
  for (let index = 0; index < floats.length; index++) {
    if (!Number.isFinite(floats[index])) refuse(`${name}[${firstIndex + index}]`, "a finite number", values[index]);
  }
  return floats;
}

function toAttribute(name: keyof VertexArrays, values: ArrayLike<number>, vertexCount: number): Attribute {
  const strides = STRIDES[name];
  const stride = strides.find((size) => size * vertexCount === checkNumbers(name, values).length);
  if (!stride) {
    const lengths = strides.map((size) => size * vertexCount).join(" or ");
    refuse(name, `${lengths} numbers (${strides.join(" or ")} for each of ${vertexCount} vertices)`, values);
  }
  return new TrackedArray(toFloats(name, values), stride, PAGE_SHIFT);
}

function toIndices(values: ArrayLike<number>, vertexCount: number): Uint32Array {
  const indices = new Uint32Array(checkNumbers("indices", values));
  for (let place = 0; place < indices.length; place++) {
    if (indices[place] !== values[place] || indices[place] >= vertexCount) {
      checkInteger(`indices[${place}]`, values[place], 0, vertexCount - 1);
    }
  }
  return indices;
}

function boundsOf(positions: Float32Array): Box3 {
  const [min, max] = [new Float64Array(3), new Float64Array(3)];
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let index = axis; index < positions.length; index += 3) {
      if (positions[index] < low) low = positions[index];
      if (positions[index] > high) high = positions[index];
    }
    min[axis] = low;
    max[axis] = high;
  }
  return new Box3(min, max);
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
  readonly attributes: { readonly positions: Attribute } & { readonly [Name in keyof VertexArrays]?: Attribute };
  /** @internal Holds every vertex, though after a small edit it may no longer be tight. */
  cullingBounds: Box3;
  /** @internal Simplified triangles, finest first. */
  levels: readonly Topology[] = [];
  /** @internal How many nodes use it. */
  users = 0;
  #bounds: Box3 | undefined;
  readonly #topologies = new Map<Reading, Topology>();

  constructor(options: GeometryOptions) {
    const { positions, indices } = checkOptions("Geometry", options, [...ATTRIBUTE_NAMES, "indices"]);
    if (checkNumbers("positions", positions).length % 3 !== 0)
      refuse("positions", "3 numbers for each vertex", positions);
    this.vertexCount = positions.length / 3;
    const attributes: Partial<Record<keyof VertexArrays, Attribute>> = {};
    for (const name of ATTRIBUTE_NAMES) {
      if (options[name] !== undefined) attributes[name] = toAttribute(name, options[name], this.vertexCount);
    }
    this.attributes = attributes as Geometry["attributes"];
    this.indices = indices === undefined ? undefined : toIndices(indices, this.vertexCount);
    this.cullingBounds = this.getBounds();
  }

  /** For reading, as are `normals`, `uvs` and `colors`. Change them with `update`. */
  get positions(): Readonly<Float32Array> {
    return this.attributes.positions.data;
  }

  get normals(): Readonly<Float32Array> | undefined {
    return this.attributes.normals?.data;
  }

  get uvs(): Readonly<Float32Array> | undefined {
    return this.attributes.uvs?.data;
  }

  get colors(): Readonly<Float32Array> | undefined {
    return this.attributes.colors?.data;
  }

  /** The box around the vertices. */
  getBounds(): Box3 {
    this.#bounds ??= boundsOf(this.attributes.positions.data);
    return this.#bounds.clone();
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
    for (const { attribute, values } of edits) {
      attribute.data.set(values, firstVertex * attribute.stride);
      attribute.touchRange(firstVertex, values.length / attribute.stride);
      if (attribute !== this.attributes.positions) continue;
      this.#bounds = undefined;
      const isSmall = values.length < attribute.data.length / 4;
      this.cullingBounds = isSmall ? boundsOf(values).include(this.cullingBounds) : this.getBounds();
    }
    clock.lastEdit = clock.now;
    return this;
  }

  /** Frees the renderers' copies. If it is drawn again, it is uploaded again. */
  dispose(): void {
    for (const attribute of Object.values(this.attributes)) announceDisposal(attribute.id);
    for (const { indices } of [...this.#topologies.values(), ...this.levels]) announceDisposal(indices.id);
  }

  /** @internal Built when first asked for. Throws if the vertices do not divide into such primitives. */
  topology(reading: Reading): Topology {
    let topology = this.#topologies.get(reading);
    if (!topology) {
      const list = (this.indices as Uint32Array) ?? new Uint32Array(this.vertexCount).map((_, vertex) => vertex);
      const corners = reading === "triangles" ? 3 : reading === "pairs" ? 2 : 1;
      if (list.length % corners !== 0) {
        const counted = this.indices ? "indices" : "vertices";
        refuse(`The number of ${counted} in a geometry read as ${reading}`, `a multiple of ${corners}`, list.length);
      }
      topology = buildTopology(reading, list, this.vertexCount);
      this.#topologies.set(reading, topology);
    }
    return topology;
  }

  #checkEdit(
    name: keyof VertexArrays,
    values: ArrayLike<number>,
    firstVertex: number,
  ): { attribute: Attribute; values: Float32Array } {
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
    return { attribute, values: toFloats(name, values) };
  }
}
