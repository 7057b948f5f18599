import { RastileError } from "../errors.ts";
import { Draw } from "../generated/records.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { Reading } from "../geometry/topology.ts";
import { Layer, type LightingModule, MAX_MAP_SETS } from "../kernels/scene/material-constants.ts";
import { newId } from "../memory/tracked-array.ts";
import type { Deformer } from "../scene/deformer.ts";
import { Drawable } from "../scene/drawables.ts";
import { Instanced } from "../scene/instanced.ts";
import { type Material, MaterialReads, materialWiring } from "../scene/material.ts";
import type { MaterialShaders } from "../scene/material-shaders.ts";
import type { SceneNode } from "../scene/node.ts";
import type { Part } from "../scene/producer.ts";
import type { VoxelSource } from "../scene/voxel-source.ts";
import type { NodeList } from "./node-list.ts";
import { drawTheSame, type Productions } from "./productions.ts";

export interface ShapeSource {
  geometry: Geometry;
  reading: Reading;
  deformer?: Deformer;
  /** It shares edges with the other parts of a producer, so all of them must be transformed alike. */
  isPart: boolean;
}

const lists = new WeakMap<NodeList, DrawList>();

/** The number of `key` in `numbers`, which counts keys in the order of their first use. */
function numberOf<Key>(numbers: Map<Key, number>, key: Key): number {
  return numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
}

const orderOf = (node: SceneNode): number => (node instanceof Drawable ? node.renderOrder : 0);

/** What a scene draws. It is made again when the structure changes, and not when things move. */
export class DrawList {
  readonly id: number = newId();
  readonly nodes: NodeList;
  /** `Draw` records, in the order of submission, and the node of each. */
  readonly draws: { view: DataView };
  readonly owners: SceneNode[] = [];
  triangleCount = 0;
  /** Lines and points. */
  strokeCount = 0;
  hasDetails = false;
  hasCastingSprites = false;
  /** The materials that transmit. */
  readonly glass = new Set<Material>();
  readonly lightingModules = new Set<LightingModule>();
  // What draws refer to by number.
  readonly shapes: ShapeSource[] = [];
  readonly mapSets = new Map<Material, number>();
  /** The materials that have clipping planes. A draw counts them from 1. */
  readonly clipSets = new Map<Material, number>();
  /** Each with its material's map set. */
  readonly shaders = new Map<MaterialShaders, number>();
  readonly instanced = new Map<Instanced, number>();
  readonly deformers = new Set<Deformer>();
  readonly voxels: VoxelSource[] = [];
  readonly #shapeNumbers = new Map<unknown, number>();
  /** The lowest layer of each material, if there is more than one layer. */
  readonly #lowestLayers = new Map<Material, number>();
  readonly #productions: Productions;
  readonly #wiringVersion = materialWiring.version;

  #materials: Material[] | undefined;

  static of(nodes: NodeList, productions: Productions): DrawList {
    let list = lists.get(nodes);
    if (!list || list.#wiringVersion !== materialWiring.version || !drawTheSame(list.#productions, productions)) {
      list = new DrawList(nodes, productions);
      lists.set(nodes, list);
    }
    return list;
  }

  private constructor(nodes: NodeList, productions: Productions) {
    this.nodes = nodes;
    this.#productions = productions;
    const isLayered = nodes.drawn.some(({ node }) => orderOf(node) !== orderOf(nodes.drawn[0].node));
    const drawn = isLayered ? nodes.drawn.toSorted((a, b) => orderOf(a.node) - orderOf(b.node)) : nodes.drawn;
    const partCount = [...productions.parts.values()].reduce((sum, parts) => sum + parts.length, 0);
    // A wireframe may take two draws.
    this.draws = { view: new DataView(new ArrayBuffer(2 * (drawn.length + partCount) * Draw.BYTES)) };
    const record = new Draw(this.draws, 0);
    const layers = new Map<number, number>();
    for (const { node, place } of drawn) {
      const layer = numberOf(layers, orderOf(node));
      const reading = node instanceof Drawable ? node.reading : "triangles";
      for (const part of node instanceof Drawable ? [node] : (productions.parts.get(node) ?? [])) {
        const { material } = part;
        if (isLayered && !this.#lowestLayers.has(material)) this.#lowestLayers.set(material, layer);
        const isWireframe = material.wireframe && reading === "triangles";
        if (isWireframe && !material.hiddenLines) this.#addDraw(record, node, part, place, layer, reading);
        this.#addDraw(record, node, part, place, layer, isWireframe ? "edges" : reading);
      }
    }
    if (this.mapSets.size > MAX_MAP_SETS) {
      const kind = "materials with maps, an alpha test or a shading beyond Lambert's";
      throw new RastileError(
        "limit-exceeded",
        `A scene can have no more than ${MAX_MAP_SETS} ${kind}, not ${this.mapSets.size}`,
      );
    }
  }

  get drawCount(): number {
    return this.owners.length;
  }

  /** The lowest layer with an opaque draw that skips the depth test or write: later layers must be drawn after it. */
  get firstOrderedLayer(): number {
    for (const [material, layer] of this.#lowestLayers) {
      if (material.blending === "opaque" && !(material.depthTest && material.depthWrite)) return layer;
    }
    return this.drawCount;
  }

  /** Whether something that takes light shows through walls, so that even a light behind them matters. */
  get isLitBehindWalls(): boolean {
    this.#materials ??= [
      ...new Set(this.nodes.drawn.flatMap(({ node }) => (node instanceof Drawable ? node.material : []))),
    ];
    return this.#materials.some(({ depthTest, shading }) => !depthTest && shading !== "unlit");
  }

  /** Whether a draw's primitives are those of its node's own geometry. */
  isAsListed(draw: number): boolean {
    const source = this.shapes[new Draw(this.draws, draw * Draw.BYTES).shape];
    return source !== undefined && !source.isPart && source.reading !== "edges";
  }

  #addNeedsOf(material: Material): void {
    const { lightingModule } = material;
    if (material.reads === MaterialReads.Detailed) this.hasDetails = true;
    if (lightingModule !== undefined) this.lightingModules.add(lightingModule);
    if (material.layers & Layer.Transmission) this.glass.add(material);
  }

  #addDraw(
    record: Draw,
    node: SceneNode,
    { geometry, material, voxels }: Part,
    place: number,
    layer: number,
    reading: Reading,
  ): void {
    const topology = geometry.topology(reading);
    const copies = node instanceof Instanced ? node.count : 1;
    if (topology.primitiveCount * copies === 0) return;
    if (!voxels) this[reading === "triangles" ? "triangleCount" : "strokeCount"] += topology.primitiveCount * copies;
    const drawable = node instanceof Drawable ? node : undefined;
    const deformer = drawable?.deformer;
    const { reads } = material;
    if (deformer) this.deformers.add(deformer);
    for (const own of voxels?.materials ?? [material]) this.#addNeedsOf(own);
    record.address = (this.owners.push(node) - 1) * Draw.BYTES;
    record.node = place;
    record.row = node.slot.row;
    record.shape = numberOf(this.#shapeNumbers, deformer?.meshletId(reading) ?? topology);
    this.shapes[record.shape] ??= { geometry, reading, deformer, isPart: !drawable };
    record.material = material.slot.row;
    record.mapSet = reads === MaterialReads.None ? -1 : numberOf(this.mapSets, material);
    if (material.shaders) this.shaders.set(material.shaders, record.mapSet);
    record.instances = node instanceof Instanced ? numberOf(this.instanced, node) : -1;
    record.nodeId = node.id;
    record.layerMask = node.layerMask;
    record.clipSet = material.clippingPlanes ? 1 + numberOf(this.clipSets, material) : 0;
    record.layer = layer;
    record.isDepthOnly = material.wireframe && reading === "triangles";
    record.procedural = voxels ? this.voxels.push(voxels) : 0;
    for (const own of voxels?.materials ?? []) numberOf(this.mapSets, own);
    record.isPart = !drawable;
    record.facesCamera = drawable?.facesCamera ?? false;
    record.castsShadows =
      reading === "triangles" && !material.wireframe && ((drawable ?? voxels)?.castsShadows ?? true);
    record.receivesShadows = drawable?.receivesShadows ?? true;
    if (drawable?.facesCamera && drawable.castsShadows) this.hasCastingSprites = true;
  }
}
