import { Instances, SceneRecord, Shape, TopologyRecord } from "../generated/records.ts";
import type { Topology } from "../geometry/topology.ts";
import type { Copy } from "../memory/copy.ts";
import type { Block } from "../memory/heap.ts";
import { clock, type TrackedArray } from "../memory/tracked-array.ts";
import type { Scene } from "../scene/scene.ts";
import type { Texture } from "../scene/texture.ts";
import type { Cache } from "./cache.ts";
import type { Chores } from "./chores.ts";
import type { DrawList, ShapeSource } from "./draw-list.ts";
import { Layout } from "./layout.ts";
import { Meshlets } from "./meshlets.ts";
import { Mipmaps } from "./mipmaps.ts";

/** A shape is remote if it lies this many times its own size from its origin. */
const REMOTE_RATIO = 16;

/** Something that the kernels derive from a copy, and must derive again if it was made from another version. */
interface Derivation {
  product: Meshlets | Mipmaps;
  source: Copy;
  /** A meshlet set's `TopologyRecord`. */
  target: number;
}

function levelsOf({ geometry, reading }: ShapeSource): Topology[] {
  return [geometry.topology(reading), ...(reading === "triangles" ? geometry.levels : [])];
}

/**
 * Ties a draw list to copies of the geometry, textures and instances that it uses. Frames share it until any of those
 * is edited. Its block starts with its `SceneRecord`.
 */
export class Bindings {
  readonly block: Block;
  readonly layout: Layout;
  readonly #cache: Cache;
  readonly #lastEdit = clock.lastEdit;
  readonly #derivations: Derivation[] = [];

  static of(cache: Cache, scene: Scene, list: DrawList): Bindings {
    const [known] = cache.bindings.get(scene.id);
    if (known?.layout.listId === list.id && known.#lastEdit === clock.lastEdit) return known;
    cache.bindings.drop(scene.id);
    if (cache.layouts.get(scene.id)[0]?.listId !== list.id) cache.layouts.drop(scene.id);
    return cache.bindings.add(scene.id, new Bindings(cache, scene.id, list));
  }

  private constructor(cache: Cache, sceneId: number, list: DrawList) {
    const { heap } = cache;
    const levels = list.shapes.map(levelsOf);
    const [block, at] = heap.allocateParts("the scene's tables", {
      record: SceneRecord.BYTES,
      shapes: Shape.BYTES * levels.length,
      levels: TopologyRecord.BYTES * levels.flat().length,
      textures: 4 * list.textures.size,
      instances: Instances.BYTES * list.instanced.size,
    });
    this.#cache = cache;
    this.block = block;
    this.layout = block.fillWith(() => {
      const layout = cache.layouts.get(sceneId)[0] ?? cache.layouts.add(sceneId, new Layout(heap, list));
      block.hold(layout.block);
      let nextLevel = at.levels;
      list.shapes.forEach((source, index) => {
        this.#bindShape(new Shape(heap, at.shapes + index * Shape.BYTES), source, levels[index], nextLevel);
        nextLevel += TopologyRecord.BYTES * levels[index].length;
      });
      for (const [texture, index] of list.textures) this.#bindTexture(at.textures + 4 * index, texture);
      for (const [mesh, index] of list.instanced) {
        const record = new Instances(heap, at.instances + index * Instances.BYTES);
        const matrices = cache.copyOf(mesh.matrices, "instances", block);
        record.matrices = matrices.address;
        record.matrixVersions = matrices.versionsAddress;
        record.colors = this.#addressOf(mesh.colors, "instances");
      }
      return layout;
    });
    const boundsVersion = list.shapes.reduce((newest, { geometry }) => {
      return Math.max(newest, geometry.attributes.positions.version);
    }, 0);
    const { shapes, textures, instances } = at;
    Object.assign(new SceneRecord(heap, at.record), this.layout.fields, { shapes, textures, instances, boundsVersion });
  }

  /** Whether a frame would first rewrite a texture, which the tiles of an earlier frame may still be reading. */
  get rewritesTextures(): boolean {
    return this.#outdated().some(({ product }) => product instanceof Mipmaps && product.version > 0);
  }

  /** Plans what must be derived before a frame can draw. Call the result once the chores are sure to run. */
  plan(chores: Chores): () => void {
    const outdated = this.#outdated();
    for (const { product, source, target } of outdated) product.plan(chores, source, target);
    return () => {
      for (const { product, source } of outdated) product.version = source.version;
    };
  }

  #outdated(): Derivation[] {
    return this.#derivations.filter(({ product, source }) => product.version !== source.version);
  }

  #addressOf(array: TrackedArray | undefined, purpose: string): number {
    return array ? this.#cache.copyOf(array, purpose, this.block).address : 0;
  }

  #bindShape(shape: Shape, { geometry }: ShapeSource, levels: Topology[], levelsAddress: number): void {
    const cache = this.#cache;
    const { attributes, cullingBounds } = geometry;
    const positions = cache.copyOf(attributes.positions, "a geometry", this.block);
    const { center, size } = cullingBounds;
    // The centre is rounded to single precision, and the box must hold every vertex all the same.
    const rounded = center.toArray().map(Math.fround);
    const drift = center.distance(rounded);
    shape.center = rounded;
    shape.extent = size.toArray().map((length) => length / 2 + drift);
    shape.isRemote = center.length() > REMOTE_RATIO * size.length();
    shape.positions = positions.address;
    shape.normals = this.#addressOf(attributes.normals, "a geometry");
    shape.uvs = this.#addressOf(attributes.uvs, "a geometry");
    shape.colors = this.#addressOf(attributes.colors, "a geometry");
    shape.colorBytes = 4 * (attributes.colors?.stride ?? 0);
    shape.levels = levelsAddress;
    shape.levelCount = levels.length;
    levels.forEach((topology, index) => {
      const { id } = topology.indices;
      const meshlets = cache.meshlets.get(id)[0] ?? cache.meshlets.add(id, new Meshlets(cache.heap, topology));
      this.block.hold(meshlets.block);
      const record = new TopologyRecord(cache.heap, levelsAddress + index * TopologyRecord.BYTES);
      record.indices = this.#addressOf(topology.indices, "a geometry");
      record.meshlets = meshlets.block.address;
      record.primitiveCount = topology.primitiveCount;
      record.primitive = topology.primitive;
      record.error = topology.error / (size.length() / 2);
      this.#derivations.push({ product: meshlets, source: positions, target: record.address });
    });
  }

  #bindTexture(tableEntry: number, texture: Texture): void {
    const cache = this.#cache;
    const { id } = texture.texels;
    const mipmaps = cache.mipmaps.get(id)[0] ?? cache.mipmaps.add(id, new Mipmaps(cache.heap, texture));
    this.block.hold(mipmaps.block);
    const source = cache.copyOf(texture.texels, `a texture of ${texture.width}x${texture.height}`, this.block);
    this.#derivations.push({ product: mipmaps, source, target: 0 });
    cache.heap.view.setUint32(tableEntry, mipmaps.block.address, true);
  }
}
