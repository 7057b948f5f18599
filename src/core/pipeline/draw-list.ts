import { Draw } from "../generated/records.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { Reading } from "../geometry/topology.ts";
import { newId } from "../memory/tracked-array.ts";
import { Drawable } from "../scene/drawables.ts";
import { InstancedMesh } from "../scene/instanced-mesh.ts";
import { Light } from "../scene/lights.ts";
import { type Material, materialWiring } from "../scene/material.ts";
import type { SceneNode } from "../scene/node.ts";
import type { Scene } from "../scene/scene.ts";
import type { Texture } from "../scene/texture.ts";

export interface ShapeSource {
  geometry: Geometry;
  reading: Reading;
}

const lists = new WeakMap<Scene, DrawList>();

function ancestorsOf(node: SceneNode): SceneNode[] {
  const ancestors: SceneNode[] = [];
  for (let above = node.parent; above; above = above.parent) ancestors.unshift(above);
  return ancestors;
}

/** The number of `key` in `numbers`, which counts keys in the order of their first use. */
function numberOf<Key>(numbers: Map<Key, number>, key: Key): number {
  return numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
}

/** A scene's tree, flattened. It is made again when the structure changes, and not when things move. */
export class DrawList {
  readonly id: number = newId();
  /** The visible nodes, depth first: the row of each, and its parent's place in this list or -1. */
  readonly nodeRows: number[] = [];
  readonly nodeParents: number[] = [];
  readonly lights: Light[] = [];
  /** `Draw` records, in the order of submission. */
  readonly draws: { view: DataView };
  drawCount = 0;
  triangleCount = 0;
  // What draws refer to by number.
  readonly shapes: ShapeSource[] = [];
  readonly textures = new Map<Texture, number>();
  readonly instanced = new Map<InstancedMesh, number>();
  readonly #shapeNumbers = new Map<unknown, number>();
  /** The lowest layer of each material, if there is more than one layer. */
  readonly #lowestLayers = new Map<Material, number>();
  readonly #ancestors: SceneNode[];
  readonly #structureVersion: number;
  readonly #wiringVersion = materialWiring.version;

  static of(scene: Scene): DrawList {
    let list = lists.get(scene);
    if (list === undefined || !list.#isCurrent(scene)) {
      list = new DrawList(scene);
      lists.set(scene, list);
    }
    return list;
  }

  private constructor(scene: Scene) {
    this.#structureVersion = scene.structureVersion;
    this.#ancestors = ancestorsOf(scene);
    const nodes = this.#flatten(scene);
    const places: number[] = [];
    const orders = new Set<number>();
    nodes.forEach((node, place) => {
      if (node instanceof Light) this.lights.push(node);
      if (!(node instanceof Drawable)) return;
      places.push(place + this.#ancestors.length);
      orders.add(node.renderOrder);
    });
    const drawableAt = (place: number): Drawable => nodes[place - this.#ancestors.length] as Drawable;
    if (orders.size > 1) places.sort((a, b) => drawableAt(a).renderOrder - drawableAt(b).renderOrder);

    // A wireframe may take two draws.
    this.draws = { view: new DataView(new ArrayBuffer(2 * places.length * Draw.BYTES)) };
    const record = new Draw(this.draws, 0);
    const layers = new Map<number, number>();
    for (const place of places) {
      const drawable = drawableAt(place);
      const { material, reading } = drawable;
      const layer = numberOf(layers, drawable.renderOrder);
      if (orders.size > 1 && !this.#lowestLayers.has(material)) this.#lowestLayers.set(material, layer);
      const isWireframe = material.wireframe && reading === "triangles";
      if (isWireframe && !material.hiddenLines) this.#addDraw(record, drawable, place, layer, reading);
      this.#addDraw(record, drawable, place, layer, isWireframe ? "edges" : reading);
    }
  }

  /** The lowest layer with an opaque draw that skips the depth test or write: later layers must be drawn after it. */
  get firstOrderedLayer(): number {
    for (const [material, layer] of this.#lowestLayers) {
      if (material.blending === "opaque" && !(material.depthTest && material.depthWrite)) return layer;
    }
    return this.drawCount;
  }

  #isCurrent(scene: Scene): boolean {
    if (scene.structureVersion !== this.#structureVersion || materialWiring.version !== this.#wiringVersion)
      return false;
    const ancestors = ancestorsOf(scene);
    return ancestors.length === this.#ancestors.length && ancestors.every((node, at) => node === this.#ancestors[at]);
  }

  /** Lists the scene's ancestors, which move it, and then its own nodes. Returns the latter. */
  #flatten(scene: Scene): SceneNode[] {
    for (const { slot } of this.#ancestors) this.nodeParents.push(this.nodeRows.push(slot.row) - 2);
    const nodes: SceneNode[] = [];
    const pending: SceneNode[] = [scene];
    const pendingParents = [this.nodeRows.length - 1];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const parent = pendingParents.pop() as number;
      if (!node.visible) continue;
      nodes.push(node);
      this.nodeParents.push(parent);
      const place = this.nodeRows.push(node.slot.row) - 1;
      const { children } = node;
      for (let index = children.length - 1; index >= 0; index--) {
        pending.push(children[index]);
        pendingParents.push(place);
      }
    }
    return nodes;
  }

  #addDraw(record: Draw, drawable: Drawable, place: number, layer: number, reading: Reading): void {
    const { geometry, material } = drawable;
    const topology = geometry.topology(reading);
    const copies = drawable instanceof InstancedMesh ? drawable.count : 1;
    if (topology.primitiveCount * copies === 0) return;
    if (reading === "triangles") this.triangleCount += topology.primitiveCount * copies;
    record.address = this.drawCount++ * Draw.BYTES;
    record.node = place;
    record.row = drawable.slot.row;
    record.shape = numberOf(this.#shapeNumbers, topology);
    this.shapes[record.shape] ??= { geometry, reading };
    record.material = material.slot.row;
    record.map = material.map ? numberOf(this.textures, material.map) : -1;
    record.instances = drawable instanceof InstancedMesh ? numberOf(this.instanced, drawable) : -1;
    record.layer = layer;
    record.isMask = material.wireframe && reading === "triangles";
  }
}
