import {
  Deformation,
  DeformedAttribute,
  Instances,
  MapRecord,
  SceneRecord,
  Shape,
  TopologyRecord,
} from "../generated/records.ts";
import { ATTRIBUTE_NAMES, type AttributeName, roundedBox } from "../geometry/attributes.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { PointLevels } from "../geometry/point-levels.ts";
import type { Topology } from "../geometry/topology.ts";
import { Stage, UploadKind } from "../kernels/scene/constants.ts";
import { MAP_COUNT } from "../kernels/scene/material-constants.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block } from "../memory/heap.ts";
import { clock, type TrackedArray } from "../memory/tracked-array.ts";
import type { Deformer } from "../scene/deformer.ts";
import { COLUMN_NAMES } from "../scene/instanced.ts";
import type { Material } from "../scene/material.ts";
import type { Scene } from "../scene/scene.ts";
import type { Texture } from "../scene/texture.ts";
import { MAP_NAMES, matrixOf } from "../scene/uv-transform.ts";
import type { DrawList, ShapeSource } from "./draw-list.ts";
import { Layout } from "./layout.ts";
import { Meshlets } from "./meshlets.ts";
import { PosedVertices } from "./posed-vertices.ts";
import { leastMinifiedOf, TextureCopy } from "./texture-copy.ts";
import type { Uploads } from "./uploads.ts";

/** A shape is remote if it lies this many times its own size from its origin. */
const REMOTE_RATIO = 16;
/** Its attributes follow it. */
const DEFORMATION_BYTES = Deformation.BYTES + ATTRIBUTE_NAMES.length * DeformedAttribute.BYTES;

/** Something that the kernels derive from a copy. It knows the version that it was made from, which is 0 until it is. */
export interface Product {
  version: number;
}

/** A product, the version that it is to show, and the work that brings it there. */
interface Derivation {
  product: Product;
  version: number;
  plan(uploads: Uploads): void;
}

/** Where the kernels read a shape's vertices. */
interface Vertices {
  positions: { address: number; versionsAddress: number; version: number };
  /** The arrays of a posed node that take the place of its geometry's. */
  posed?: PosedVertices["addresses"];
}

function pointLevelsOf({ geometry, reading, deformer }: ShapeSource): PointLevels | undefined {
  return reading === "points" && !deformer ? geometry.pointLevels : undefined;
}

function attributesOf(source: ShapeSource): Geometry["attributes"] | PointLevels["attributes"] {
  return (pointLevelsOf(source) ?? source.geometry).attributes;
}

function levelsOf({ geometry, reading, deformer }: ShapeSource): Topology[] {
  return [geometry.topology(reading), ...(reading === "triangles" && !deformer ? geometry.levels : [])];
}

/** All that bindings of this list would be made from now. If two such arrays are equal, so are the bindings. */
export function inputsOf(list: DrawList): unknown[] {
  const inputs: unknown[] = [];
  const add = (array: TrackedArray | undefined): void => void (array && inputs.push(array, array.version));
  for (const source of list.shapes) {
    for (const array of Object.values(attributesOf(source))) add(array);
    for (const { indices } of levelsOf(source)) add(indices);
  }
  for (const { parameters } of list.deformers) add(parameters);
  for (const material of list.mapSets.keys()) {
    inputs.push(material.uvTransforms);
    for (const name of material.mapNames) inputs.push(name, material[name], material[name]?.texels.version);
  }
  for (const { textures } of list.shaders.keys()) for (const { texels } of textures) add(texels);
  for (const { columns, count } of list.instanced.keys()) {
    inputs.push(count);
    for (const column of Object.values(columns)) add(column);
  }
  return inputs;
}

/**
 * Ties a draw list to copies of the geometry, textures and instances that it uses. Frames share it until any of those
 * is edited. Its block starts with its `SceneRecord`.
 */
export class Bindings {
  static readonly pinOthers = true;
  readonly block: Block;
  readonly layout: Layout;
  readonly inputs: readonly unknown[];
  /** For each shape whose points are drawn in another order, the number of each in its geometry. */
  readonly pointOrders: (Readonly<Uint32Array> | undefined)[];
  readonly #cache: Cache;
  readonly #lastEdit = clock.lastEdit;
  readonly #derivations: Derivation[] = [];
  /** The addresses of the `Shape`s whose boxes the kernels fit. */
  readonly #posedShapes: number[] = [];
  readonly #textures = new Map<Texture, number>();
  /** The newest version of any shape's positions. */
  #boundsVersion = 0;
  #products: Set<Product> | undefined;

  static of(cache: Cache, scene: Scene, list: DrawList, effectTextures: readonly Texture[]): Bindings {
    const [known] = cache.of(Bindings).get(scene.id);
    const isCurrent = known?.layout.listId === list.id && known.#lastEdit === clock.lastEdit;
    if (isCurrent && effectTextures.every((texture) => known.#textures.has(texture))) return known;
    cache.of(Bindings).drop(scene.id);
    if (cache.of(Layout).get(scene.id)[0]?.listId !== list.id) cache.of(Layout).drop(scene.id);
    return cache.of(Bindings).add(scene.id, new Bindings(cache, scene.id, list, effectTextures));
  }

  private constructor(cache: Cache, sceneId: number, list: DrawList, effectTextures: readonly Texture[]) {
    const { heap } = cache;
    const levels = list.shapes.map(levelsOf);
    const sampled = [...list.shaders.keys()].flatMap(({ textures }) => textures);
    const [block, at] = heap.allocateParts("the scene's tables", {
      record: SceneRecord.BYTES,
      shapes: Shape.BYTES * levels.length,
      levels: TopologyRecord.BYTES * levels.flat().length,
      maps: MapRecord.BYTES * MAP_COUNT * list.mapSets.size,
      samplers: 4 * sampled.length,
      deformations: DEFORMATION_BYTES * list.deformers.size,
      instances: Instances.BYTES * list.instanced.size,
    });
    this.#cache = cache;
    this.block = block;
    this.inputs = inputsOf(list);
    this.pointOrders = list.shapes.map((source) => pointLevelsOf(source)?.order);
    this.layout = block.fillWith(() => {
      const layout = cache.of(Layout).get(sceneId)[0] ?? cache.of(Layout).add(sceneId, new Layout(heap, list));
      block.hold(layout.block);
      const posed = new Map<Deformer | undefined, Vertices>();
      for (const deformer of list.deformers) {
        posed.set(
          deformer,
          this.#bindPose(new Deformation(heap, at.deformations + posed.size * DEFORMATION_BYTES), deformer, list),
        );
      }
      let nextLevel = at.levels;
      list.shapes.forEach((source, index) => {
        const shape = new Shape(heap, at.shapes + index * Shape.BYTES);
        const vertices = posed.get(source.deformer) ?? this.#verticesOf(source);
        this.#bindShape(shape, source, vertices);
        this.#bindLevels(shape, source, vertices, levels[index], nextLevel);
        nextLevel += TopologyRecord.BYTES * levels[index].length;
      });
      heap.clear(at.maps, MapRecord.BYTES * MAP_COUNT * list.mapSets.size);
      for (const [material, index] of list.mapSets)
        this.#bindMaps(at.maps + index * MAP_COUNT * MapRecord.BYTES, material);
      heap.write(
        at.samplers,
        Uint32Array.from(sampled, (texture) => this.textureAt(texture)),
      );
      for (const [{ columns }, index] of list.instanced) {
        const record = new Instances(heap, at.instances + index * Instances.BYTES);
        for (const name of COLUMN_NAMES) record[name] = this.#addressOf(columns[name], "instances");
        const { matrices, positions, sizes } = columns;
        record.matrixVersions = matrices ? cache.copyOf(matrices, "instances", block).versionsAddress : 0;
        record.spriteVersion = Math.max(positions?.version ?? 0, sizes?.version ?? 0);
      }
      for (const texture of effectTextures) this.textureAt(texture);
      return layout;
    });
    const { shapes, maps, samplers, instances } = at;
    const boundsVersion = this.#boundsVersion;
    Object.assign(new SceneRecord(heap, at.record), this.layout.fields, {
      shapes,
      maps,
      samplers,
      instances,
      boundsVersion,
    });
  }

  /** What a frame would first derive anew. */
  get outdatedProducts(): Product[] {
    return this.#outdated().map(({ product }) => product);
  }

  uses(product: Product): boolean {
    this.#products ??= new Set(this.#derivations.map((derivation) => derivation.product));
    return this.#products.has(product);
  }

  /** Plans what must be derived before a frame can draw. Call the result once the uploads are sure to run. */
  plan(uploads: Uploads): () => void {
    const outdated = this.#outdated();
    for (const { plan } of outdated) plan(uploads);
    for (const target of this.#posedShapes)
      uploads.add(Stage.FitShapes, { kind: UploadKind.FitShape, target, first: 0, count: 1 });
    return () => {
      for (const { product, version } of outdated) product.version = version;
    };
  }

  #outdated(): Derivation[] {
    return this.#derivations.filter(({ product, version }) => product.version !== version);
  }

  #addressOf(array: TrackedArray | undefined, purpose: string): number {
    return array ? this.#cache.copyOf(array, purpose, this.block).address : 0;
  }

  #verticesOf(source: ShapeSource): Vertices {
    return { positions: this.#cache.copyOf(attributesOf(source).positions, "a geometry", this.block) };
  }

  #bindPose(record: Deformation, { geometry, parameters, jointCount, shaders }: Deformer, list: DrawList): Vertices {
    const cache = this.#cache;
    // It may have gained normals since it was last posed.
    if (geometry.normals && !cache.of(PosedVertices).get(parameters.id)[0]?.addresses.normals)
      cache.of(PosedVertices).drop(parameters.id);
    const posed =
      cache.of(PosedVertices).get(parameters.id)[0] ??
      cache.of(PosedVertices).add(parameters.id, new PosedVertices(cache.heap, geometry));
    this.block.hold(posed.block);
    const { attributes, bonds, morphs, vertexCount, morphCount } = geometry;
    Object.assign(record, { vertexCount, jointCount, morphCount, attributes: record.address + Deformation.BYTES });
    record.mapSet = (shaders && list.shaders.get(shaders)) ?? -1;
    record.joints = this.#addressOf(bonds?.joints, "a geometry");
    record.weights = this.#addressOf(bonds?.weights, "a geometry");
    record.parameters = this.#addressOf(parameters, "a geometry");
    let { version } = parameters;
    ATTRIBUTE_NAMES.forEach((name, index) => {
      const source = posed.addresses[name] || shaders ? attributes[name] : undefined;
      Object.assign(new DeformedAttribute(cache.heap, record.attributes + index * DeformedAttribute.BYTES), {
        source: this.#addressOf(source, "a geometry"),
        offsets: this.#addressOf(morphs[name], "a geometry"),
        result: posed.addresses[name] ?? 0,
        floatsPerVertex: source?.stride ?? 0,
      });
      version = Math.max(version, source?.version ?? 0);
    });
    this.#derivations.push({ product: posed, version, plan: (uploads) => posed.plan(uploads, record.address) });
    const address = posed.addresses.positions as number;
    return { positions: { address, versionsAddress: 0, version }, posed: posed.addresses };
  }

  #bindShape(shape: Shape, source: ShapeSource, { positions, posed }: Vertices): void {
    const { geometry, deformer, isPart } = source;
    const attributes = attributesOf(source);
    const { center, size } = geometry.cullingBounds;
    Object.assign(shape, roundedBox(geometry.cullingBounds));
    shape.isRemote = isPart || center.length() > REMOTE_RATIO * size.length();
    shape.positions = positions.address;
    const addressOf = (name: AttributeName): number => posed?.[name] ?? this.#addressOf(attributes[name], "a geometry");
    shape.normals = addressOf("normals");
    shape.tangents = addressOf("tangents");
    shape.uvs = addressOf("uvs");
    shape.secondUvs = addressOf("uvs2");
    shape.colors = addressOf("colors");
    shape.colorBytes = 4 * (attributes.colors?.stride ?? 0);
    shape.sizes = addressOf("sizes");
    shape.mergeLevels = this.#addressOf(pointLevelsOf(source)?.attributes.mergeLevels, "a geometry");
    this.#boundsVersion = Math.max(this.#boundsVersion, positions.version);
    if (deformer) this.#posedShapes.push(shape.address);
  }

  #bindLevels(shape: Shape, source: ShapeSource, { positions }: Vertices, levels: Topology[], address: number): void {
    const cache = this.#cache;
    shape.levels = address;
    shape.levelCount = levels.length;
    levels.forEach((topology, index) => {
      const record = new TopologyRecord(cache.heap, address + index * TopologyRecord.BYTES);
      record.primitiveCount = topology.primitiveCount;
      record.primitive = topology.primitive;
      record.error = topology.error && topology.error / (source.geometry.cullingBounds.size.length() / 2);
      const clusters = pointLevelsOf(source)?.attributes.clusters;
      record.indices = clusters ? 0 : this.#addressOf(topology.indices, "a geometry");
      record.meshlets = this.#addressOf(clusters, "a geometry");
      if (clusters) return;
      const id = source.deformer?.meshletId(source.reading) ?? topology.indices.id;
      const meshlets = cache.of(Meshlets).get(id)[0] ?? cache.of(Meshlets).add(id, new Meshlets(cache.heap, topology));
      this.block.hold(meshlets.block);
      record.meshlets = meshlets.block.address;
      const plan = (uploads: Uploads): void => meshlets.plan(uploads, positions, record.address);
      this.#derivations.push({ product: meshlets, version: positions.version, plan });
    });
  }

  #bindMaps(address: number, material: Material): void {
    for (const name of material.mapNames) {
      const record = new MapRecord(this.#cache.heap, address + MAP_NAMES.indexOf(name) * MapRecord.BYTES);
      if (material.samples(name)) record.texture = this.textureAt(material[name] as Texture);
      const transform = material.uvTransforms[name];
      const matrix = matrixOf(transform);
      record.matrix = matrix;
      [record.offsetU, record.offsetV] = matrix.slice(4);
      record.uvSet = transform?.uvSet ?? 0;
      record.isTransformed = transform !== undefined;
    }
    const { map } = material;
    if (!map) return;
    const textures = material.mapNames.map((name) => material[name] as Texture);
    const limits = textures.map(
      (texture) => (leastMinifiedOf(texture) * (map.width * map.width)) / (texture.width * texture.width),
    );
    new MapRecord(this.#cache.heap, address).leastMinified = Math.min(...limits);
  }

  /** The address of its `TextureRecord`. */
  textureAt(texture: Texture): number {
    return this.#textures.get(texture) ?? this.#bindTexture(texture);
  }

  #bindTexture(texture: Texture): number {
    const copy = TextureCopy.of(this.#cache, texture, this.block);
    this.#derivations.push({ product: copy.mipmaps, version: copy.version, plan: (uploads) => copy.plan(uploads) });
    this.#textures.set(texture, copy.block.address);
    return copy.block.address;
  }
}
