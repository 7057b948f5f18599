import type { BufferGeometry } from "three";
import type { MorphTarget } from "../../core/geometry/deformation.ts";
import { Geometry, type GeometryOptions } from "../../core/geometry/geometry.ts";
import { attributeBitsOf, checkAttribute, checkMorphTargets, checkSkinWeights } from "./allowed/geometries.ts";
import { type Attribute, bufferOf, changedSpan, readFloats } from "./attributes.ts";
import { Watch } from "./watch.ts";

/** The engine's name for each attribute that it reads, three's name, and the numbers for each vertex. */
const ATTRIBUTES = [
  { name: "positions", source: "position", size: 3, isEditable: true },
  { name: "normals", source: "normal", size: 3, isEditable: true },
  { name: "tangents", source: "tangent", size: 4, isEditable: true },
  { name: "uvs", source: "uv", size: 2, isEditable: true },
  { name: "uvs2", source: "uv1", size: 2, isEditable: true },
  { name: "colors", source: "color", size: 3, isEditable: true },
  { name: "joints", source: "skinIndex", size: 4, isEditable: false },
  { name: "weights", source: "skinWeight", size: 4, isEditable: false },
] as const;

type Entry = (typeof ATTRIBUTES)[number];

const NO_TARGETS: Attribute[] = [];

/** A stray NaN in a normal or a UV spoils one triangle in WebGL. Here it would be refused, with the whole geometry. */
function withoutNaN(floats: Float32Array): Float32Array {
  return floats.every(Number.isFinite) ? floats : floats.map((value) => (Number.isFinite(value) ? value : 0));
}

function read({ attributes }: BufferGeometry, { name, source, size }: Entry): Float32Array {
  checkAttribute(source, attributes[source], attributes.position.count);
  const hasAlpha = name === "colors" && attributes[source].itemSize === 4;
  const floats = readFloats(attributes[source], hasAlpha ? 4 : size, attributes.position.count);
  return name === "positions" ? floats : withoutNaN(floats);
}

/** The morph attributes that three.js draws, in one list. */
function morphSourcesOf({ morphAttributes }: BufferGeometry): Attribute[] {
  const { position = NO_TARGETS, normal = NO_TARGETS, color = NO_TARGETS } = morphAttributes;
  return position.length + normal.length + color.length === 0 ? NO_TARGETS : [...position, ...normal, ...color];
}

function readMorphTargets(geometry: BufferGeometry, base: GeometryOptions): MorphTarget[] {
  const { position = NO_TARGETS, normal = NO_TARGETS, color = NO_TARGETS } = geometry.morphAttributes;
  checkMorphTargets(geometry);
  const vertexCount = base.positions.length / 3;
  const offsetsOf = (target: Attribute | undefined, values: ArrayLike<number> | undefined) => {
    if (!target || !values) return undefined;
    const size = values.length / vertexCount || 3;
    const floats = withoutNaN(readFloats(target, size, vertexCount));
    if (geometry.morphTargetsRelative) return floats;
    // A target without alpha is opaque.
    return floats.map((value, index) => (index % size < target.itemSize ? value : 1) - values[index]);
  };
  return Array.from({ length: Math.max(position.length, normal.length, color.length) }, (_, index) => ({
    positions: offsetsOf(position[index], base.positions),
    normals: offsetsOf(normal[index], base.normals),
    colors: offsetsOf(color[index], base.colors),
  }));
}

/** The engine's copy of a set of attributes. Geometries that have the same attributes share one. */
export class Vertices {
  readonly geometry: Geometry;
  /** The bits of the attributes that it has. */
  readonly attributes: number;
  readonly #sources: (Attribute | undefined)[];
  readonly #morphSources: Attribute[];
  readonly #versions = new Watch();

  constructor(source: BufferGeometry) {
    const options: GeometryOptions = { positions: [] };
    this.#sources = ATTRIBUTES.map((entry) => source.attributes[entry.source]);
    ATTRIBUTES.forEach((entry, index) => {
      if (this.#sources[index]) options[entry.name] = read(source, entry);
      this.#isEdited(index);
    });
    this.#morphSources = morphSourcesOf(source);
    if (this.#morphSources.length > 0) options.morphTargets = readMorphTargets(source, options);
    if (!options.joints || !options.weights) options.joints = options.weights = undefined;
    if (options.weights) checkSkinWeights(options.weights);
    this.attributes = attributeBitsOf(source);
    this.geometry = new Geometry(options);
  }

  /** Takes over the edits of a geometry. Returns false if it has other attributes, or edits that need a new copy. */
  follow(source: BufferGeometry): boolean {
    if (!this.#hasSourcesOf(source)) return false;
    this.#versions.restart();
    for (let index = 0; index < ATTRIBUTES.length; index++) {
      if (this.#isEdited(index) && !this.#update(source, ATTRIBUTES[index])) return this.#retire();
    }
    return true;
  }

  #hasSourcesOf(source: BufferGeometry): boolean {
    const { attributes } = source;
    for (let index = 0; index < ATTRIBUTES.length; index++) {
      if (attributes[ATTRIBUTES[index].source] !== this.#sources[index]) return false;
    }
    const [known, targets] = [this.#morphSources, morphSourcesOf(source)];
    return known.length === targets.length && known.every((target, index) => target === targets[index]);
  }

  #isEdited(index: number): boolean {
    const attribute = this.#sources[index];
    return this.#versions.differs(attribute && bufferOf(attribute).version);
  }

  #update(source: BufferGeometry, entry: Entry): boolean {
    const { vertexCount } = this.geometry;
    if (!entry.isEditable || source.attributes.position.count !== vertexCount) return false;
    const floats = read(source, entry);
    const size = floats.length / vertexCount;
    const [start, end] = changedSpan(this.geometry[entry.name] as Float32Array, floats, size);
    if (start < end) this.geometry.update({ [entry.name]: floats.subarray(start * size, end * size) }, start);
    return true;
  }

  /** No geometry matches it any more. */
  #retire(): false {
    this.#sources.length = 0;
    return false;
  }
}
