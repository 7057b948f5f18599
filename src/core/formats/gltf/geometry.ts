// From a mesh's primitive to a geometry.
import { Geometry } from "../../geometry/geometry.ts";
import type { LoadContext } from "../format.ts";
import { gather, usableNormals, withoutNaN } from "../vertex-arrays.ts";
import { type Accessors, type ElementType, widthOf } from "./accessors.ts";
import type { Entry } from "./entry.ts";
import { heaviestInfluences } from "./influences.ts";
import { type Mode, modeOf } from "./modes.ts";

export interface DecodedPrimitive {
  indices: Uint32Array;
  attributes: Map<string, Float32Array>;
}

export type PrimitiveDecoder = (primitive: Entry, compression: Entry) => DecodedPrimitive;

export const DRACO = "KHR_draco_mesh_compression";
/** A geometry keeps offsets of position and normal for each vertex and target. */
const MORPH_BYTES = 24;

/** Gives an attribute of a primitive or of one of its morph targets, for the vertices that are kept. */
type AttributeReader = (owner: Entry, name: string, ...types: ElementType[]) => Float32Array | undefined;

export class GeometryReader {
  readonly #accessors: Accessors;
  readonly #context: LoadContext;
  readonly #decode: PrimitiveDecoder | undefined;
  /** For each vertex of the file's, 1 more than its new number. It is all zeros between primitives. */
  #newNumbers = new Uint32Array(0);

  constructor(accessors: Accessors, context: LoadContext, decode?: PrimitiveDecoder) {
    this.#accessors = accessors;
    this.#context = context;
    this.#decode = decode;
  }

  /** `uvSets` are the numbers of the two sets of UVs that its material reads. */
  read(primitive: Entry, uvSets: readonly number[]): Geometry {
    const { budget } = this.#context;
    const [attributes, mode] = [primitive.child("attributes"), modeOf(primitive)];
    const claimed = attributes.link("POSITION", "accessors").count("count");
    const corners = primitive.has("indices") ? primitive.link("indices", "accessors").count("count") : claimed;
    budget.triangles.spend(mode.countPrimitives(corners), primitive.place);
    budget.vertices.check(claimed, primitive.place);

    const compression = primitive.extension(DRACO);
    const decoded = compression && this.#decode?.(primitive, compression);
    const vertexCount = (decoded?.attributes.get("POSITION")?.length ?? claimed * 3) / 3;
    const listed =
      decoded?.indices ??
      (primitive.has("indices") ? this.#accessors.indices(primitive.link("indices", "accessors")) : undefined);
    budget.triangles.spend(
      Math.max(mode.countPrimitives(listed?.length ?? 0) - mode.countPrimitives(corners), 0),
      primitive.place,
    );
    const kept = listed && this.#dropUnusedVertices(listed, vertexCount, primitive);
    const keptCount = kept?.length ?? vertexCount;
    budget.vertices.spend(keptCount, primitive.place);
    budget.unpackedBytes.spend(primitive.list("targets").length * keptCount * MORPH_BYTES, primitive.place);

    const read: AttributeReader = (owner, name, ...types) => {
      if (!owner.has(name)) return undefined;
      const accessor = owner.link(name, "accessors");
      const width = widthOf(accessor, ...types);
      const values = (owner === attributes && decoded?.attributes.get(name)) || this.#accessors.floats(accessor);
      if (values.length < vertexCount * width)
        owner.fail(`${name} has ${values.length / width} of ${vertexCount} vertices`);
      const own = kept ? gather(values, width, kept) : values.subarray(0, vertexCount * width);
      return name === "POSITION" ? own : withoutNaN(own);
    };
    return this.#assemble(primitive, { read, uvSets, indices: indicesFor(mode, listed, vertexCount) });
  }

  #assemble(
    primitive: Entry,
    { read, uvSets, indices }: { read: AttributeReader; uvSets: readonly number[]; indices?: Uint32Array },
  ): Geometry {
    const attributes = primitive.child("attributes");
    const normals = usableNormals(read(attributes, "NORMAL", "VEC3"));
    const influences = (name: string) => [0, 1].map((set) => read(attributes, `${name}_${set}`, "VEC4"));
    const morphTargets = primitive.list("targets").map((target) => ({
      positions: read(target, "POSITION", "VEC3"),
      normals: normals && read(target, "NORMAL", "VEC3"),
    }));
    const options = {
      indices,
      positions: read(attributes, "POSITION", "VEC3") as Float32Array,
      normals,
      uvs: read(attributes, `TEXCOORD_${uvSets[0]}`, "VEC2"),
      uvs2: read(attributes, `TEXCOORD_${uvSets[1]}`, "VEC2"),
      colors: read(attributes, "COLOR_0", "VEC3", "VEC4"),
      ...heaviestInfluences(influences("JOINTS"), influences("WEIGHTS")),
      morphTargets: morphTargets.length > 0 ? morphTargets : undefined,
    };
    return primitive.build(() => new Geometry(options));
  }

  /**
   * Primitives may share one long list of vertices, of which each would otherwise keep a copy. If some are unused, this
   * renumbers `indices` in place, and gives the former number of each vertex that is left.
   */
  #dropUnusedVertices(indices: Uint32Array, vertexCount: number, primitive: Entry): Uint32Array | undefined {
    if (this.#newNumbers.length < vertexCount) this.#newNumbers = new Uint32Array(vertexCount);
    const newNumbers = this.#newNumbers;
    const kept = new Uint32Array(Math.min(indices.length, vertexCount));
    let keptCount = 0;
    for (let corner = 0; corner < indices.length; corner++) {
      const vertex = indices[corner];
      if (vertex >= vertexCount) primitive.fail(`index ${corner} is ${vertex}, past its ${vertexCount} vertices`);
      if (newNumbers[vertex] !== 0) continue;
      kept[keptCount++] = vertex;
      newNumbers[vertex] = keptCount;
    }
    const usesAll = keptCount === vertexCount;
    if (!usesAll)
      for (let corner = 0; corner < indices.length; corner++) indices[corner] = newNumbers[indices[corner]] - 1;
    for (let vertex = 0; vertex < keptCount; vertex++) newNumbers[kept[vertex]] = 0;
    return usesAll ? undefined : kept.subarray(0, keptCount);
  }
}

/** Gives none where the vertices can be taken in order. */
function indicesFor(mode: Mode, listed: Uint32Array | undefined, vertexCount: number): Uint32Array | undefined {
  if (!listed && !mode.cornerOf && vertexCount % mode.step === 0) return undefined;
  const list = listed ?? new Uint32Array(vertexCount).map((_, vertex) => vertex);
  const { cornerOf } = mode;
  // As in OpenGL, corners that make no whole primitive are passed over.
  if (!cornerOf) return list.subarray(0, list.length - (list.length % mode.step));
  return new Uint32Array(mode.countPrimitives(list.length) * 3).map(
    (_, at) => list[cornerOf(Math.floor(at / 3), at % 3)],
  );
}
