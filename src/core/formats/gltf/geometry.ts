// From a mesh's primitive to a geometry.
import { Geometry } from "../../geometry/geometry.ts";
import { handOver } from "../../memory/hand-over.ts";
import type { LoadContext } from "../format.ts";
import { gather, usableNormals, withoutNaN } from "../vertex-arrays.ts";
import { type Accessors, type ElementType, widthOf } from "./accessors.ts";
import type { Entry } from "./entry.ts";
import { heaviestInfluences } from "./influences.ts";
import { DRACO, type Mode, modeOf } from "./modes.ts";

export interface Unpacked {
  indices: Uint32Array | undefined;
  /** Those that were compressed, by name. */
  attributes: Map<string, Float32Array>;
}

export type PrimitiveDecoder = (primitive: Entry, compression: Entry) => Promise<Unpacked>;

/** What a geometry keeps for a vertex, commonly, and for each morph target's offsets of it. */
const VERTEX_BYTES = 32;
const MORPH_BYTES = 24;
const OTHER_MORPH_BYTES = 16;
/** A pass over more vertices takes milliseconds. */
const LARGE_VERTEX_COUNT = 1 << 16;

export class GeometryReader {
  readonly #accessors: Accessors;
  readonly #context: LoadContext;
  readonly #decode: PrimitiveDecoder | undefined;
  readonly #countedPositions = new Set<Entry>();
  /** For each vertex of the file's, 1 more than its new number. It is all zeros between primitives. */
  #newNumbers = new Uint32Array(0);

  constructor(accessors: Accessors, context: LoadContext, decode?: PrimitiveDecoder) {
    this.#accessors = accessors;
    this.#context = context;
    this.#decode = decode;
  }

  /** `uvSets` are the file's numbers for `uvs` and `uvs2`. */
  async read(primitive: Entry, uvSets: readonly number[], needsTangents: boolean): Promise<Geometry> {
    const [attributes, targets] = [primitive.child("attributes"), primitive.list("targets")];
    const vertices = await this.#unpack(primitive);
    const { indices, count } = vertices;
    await this.#pauseIfLarge(count);
    const kept = indices && this.#dropUnusedVertices(indices, count, primitive);
    await this.#pauseIfLarge(count);
    const keptCount = kept?.length ?? count;
    const [firstUvs, secondUvs] = [`TEXCOORD_${uvSets[0]}`, `TEXCOORD_${uvSets[1]}`];
    const otherMorphs = ["TANGENT", "COLOR_0", firstUvs, secondUvs].filter((name) =>
      targets.some((target) => target.has(name)),
    );
    const vertexBytes = VERTEX_BYTES + targets.length * (MORPH_BYTES + otherMorphs.length * OTHER_MORPH_BYTES);
    this.#context.budget.unpackedBytes.spend(keptCount * vertexBytes, primitive.location);

    const read = (owner: Entry, name: string, ...types: ElementType[]): Float32Array | undefined => {
      if (!owner.has(name)) return undefined;
      const accessor = owner.link(name, "accessors");
      const width = widthOf(accessor, ...types);
      const values = (owner === attributes && vertices.attributes.get(name)) || this.#accessors.floats(accessor);
      if (values.length < count * width) owner.fail(`${name} has ${values.length / width} of ${count} vertices`);
      const own = kept ? gather(values, width, kept) : values.subarray(0, count * width);
      return name === "POSITION" ? own : withoutNaN(own);
    };
    const normals = usableNormals(read(attributes, "NORMAL", "VEC3"));
    const tangents = normals && needsTangents ? usableTangents(read(attributes, "TANGENT", "VEC4")) : undefined;
    await this.#pauseIfLarge(count);
    const influences = (name: string) => [0, 1].map((set) => read(attributes, `${name}_${set}`, "VEC4"));
    const checked = indicesFor(modeOf(primitive), indices, count);
    const options = {
      indices: checked && handOver(checked),
      positions: read(attributes, "POSITION", "VEC3") as Float32Array,
      normals,
      tangents,
      uvs: read(attributes, firstUvs, "VEC2"),
      uvs2: read(attributes, secondUvs, "VEC2"),
      colors: read(attributes, "COLOR_0", "VEC3", "VEC4"),
      ...heaviestInfluences(influences("JOINTS"), influences("WEIGHTS")),
      morphTargets: targets.map((target) => ({
        positions: read(target, "POSITION", "VEC3"),
        normals: normals && read(target, "NORMAL", "VEC3"),
        tangents: tangents && read(target, "TANGENT", "VEC3"),
        uvs: read(target, firstUvs, "VEC2"),
        uvs2: read(target, secondUvs, "VEC2"),
        colors: read(target, "COLOR_0", "VEC3", "VEC4"),
      })),
    };
    await this.#pauseIfLarge(count);
    return primitive.build(() => new Geometry(options));
  }

  #pauseIfLarge(vertexCount: number): Promise<void> | undefined {
    return vertexCount > LARGE_VERTEX_COUNT ? this.#context.checkpoint(0) : undefined;
  }

  /** What the accessors claim is counted first. Compressed data is then counted for any more that it holds. */
  async #unpack(primitive: Entry): Promise<Unpacked & { count: number }> {
    const { budget } = this.#context;
    const { countPrimitives } = modeOf(primitive);
    const positions = primitive.child("attributes").link("POSITION", "accessors");
    const indices = primitive.has("indices") ? primitive.link("indices", "accessors") : undefined;
    const claimed = {
      vertices: positions.count("count"),
      triangles: countPrimitives((indices ?? positions).count("count")),
    };
    if (!this.#countedPositions.has(positions)) budget.vertices.spend(claimed.vertices, primitive.location);
    this.#countedPositions.add(positions);
    budget.triangles.spend(claimed.triangles, primitive.location);

    const compression = primitive.extension(DRACO);
    const unpacked = (compression && (await this.#decode?.(primitive, compression))) ?? {
      indices: indices && this.#accessors.indices(indices),
      attributes: new Map(),
    };
    await this.#pauseIfLarge(claimed.vertices);
    const count =
      (unpacked.attributes.get("POSITION") ?? this.#accessors.floats(positions)).length / widthOf(positions, "VEC3");
    budget.vertices.spend(Math.max(count - claimed.vertices, 0), primitive.location);
    budget.triangles.spend(
      Math.max(countPrimitives(unpacked.indices?.length ?? count) - claimed.triangles, 0),
      primitive.location,
    );
    return { ...unpacked, count };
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

/**
 * Zeros throughout are what some programs write for no tangents. glTF's bitangent points up the image, against v, and
 * its materials get a `normalScale` that turns green that way. So w is negated, and one material serves primitives with
 * and without tangents.
 */
function usableTangents(tangents: Float32Array | undefined): Float32Array | undefined {
  if (!tangents?.some((value, at) => at % 4 < 3 && value !== 0)) return undefined;
  return tangents.map((value, at) => (at % 4 < 3 ? value : value < 0 ? 1 : -1));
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
