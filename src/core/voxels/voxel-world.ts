import {
  checkBoolean,
  checkInstance,
  checkInteger,
  checkNumber,
  checkNumbers,
  checkOptions,
  orDefault,
  refuse,
} from "../check.ts";
import { RastileError } from "../errors.ts";
import { KernelPart } from "../generated/kernel-parts.ts";
import { Box3 } from "../math/box3.ts";
import type { Mat4 } from "../math/mat4.ts";
import { toDirection, toVec3, type Vec3Like } from "../math/vec3.ts";
import type { SceneNode } from "../scene/node.ts";
import { prefetchParts } from "../scene/prefetch.ts";
import { Producer, type Production } from "../scene/producer.ts";
import { BlockTable } from "./block-table.ts";
import { type BlockOptions, type BlockType, toBlockType } from "./block-types.ts";
import { cellIndex, MAX_BLOCK_ID } from "./cells.ts";
import { Chunks, forEachIn, type Span, type Triple, volumeOf } from "./chunks.ts";
import { GridRay, type VoxelHit } from "./raycast.ts";
import { readWorld, type WorldContent, writeWorld } from "./world-file.ts";
import { WorldParts } from "./world-parts.ts";

export interface VoxelWorldOptions {
  /** Darkens the corners where blocks meet. True by default. */
  ambientOcclusion?: boolean | undefined;
}

/** Up to here, doubles count blocks exactly, with room to add a size to a corner. */
const REACH = 2 ** 51;
const MAX_BULK = 2 ** 31;

function checkCoordinate(name: string, value: number): number {
  return Number.isInteger(value) ? checkInteger(name, value, -REACH, REACH) : checkInteger(name, value);
}

function toTriple(name: string, vector: Vec3Like, check: (name: string, value: number) => number): Triple {
  const { x, y, z } = toVec3(vector, name);
  return [check(`The x of ${name}`, x), check(`The y of ${name}`, y), check(`The z of ${name}`, z)];
}

/** The span of a bulk call, and where each of its blocks lies in the call's array. */
function toBulk(corner: Vec3Like, size: Vec3Like): [Span, (x: number, y: number, z: number) => number] {
  const min = toTriple("min", corner, checkCoordinate);
  const [width, height, depth] = toTriple("size", size, (name, length) => checkInteger(name, length, 0, MAX_BULK));
  if (width * height * depth > MAX_BULK) refuse("size", `of at most ${MAX_BULK} blocks`, size, "out-of-range");
  const span: Span = { min, max: [min[0] + width, min[1] + height, min[2] + depth] };
  return [span, (x, y, z) => x - min[0] + width * (y - min[1] + height * (z - min[2]))];
}

/**
 * Blocks on a grid without bounds. Block (0, 0, 0) spans 0 to 1, and every method takes and gives these coordinates,
 * wherever the node is placed. Each edit shows in the next frame.
 *
 * @example
 * const world = new VoxelWorld();
 * const grass = world.defineBlock({ color: "olivedrab" });
 * world.fill([-20, -1, -20], [20, 0, 20], grass);
 * scene.add(world);
 */
export class VoxelWorld extends Producer {
  readonly #chunks = new Chunks();
  readonly #table = new BlockTable();
  readonly #types = this.#table.types;
  readonly #parts = new WorldParts(this.#table, this.#chunks);
  /** Read-only, since sorting or shortening the list itself would change what the ids stand for. */
  readonly #shownTypes = new Proxy(this.#types, { set: () => false, deleteProperty: () => false });

  constructor(options: VoxelWorldOptions = {}) {
    super();
    this.ambientOcclusion = checkOptions("VoxelWorld", options, ["ambientOcclusion"]).ambientOcclusion ?? true;
    prefetchParts(KernelPart.voxels | KernelPart.textures);
  }

  /** The world that `save` gave these bytes for. */
  static load(bytes: Uint8Array | ArrayBuffer): VoxelWorld {
    return VoxelWorld.#of(readWorld(bytes));
  }

  /** It takes the chunks' cells as they are. */
  static #of({ ambientOcclusion, types, chunks }: WorldContent): VoxelWorld {
    const world = new VoxelWorld({ ambientOcclusion });
    for (const type of types.slice(1)) world.#table.add(type);
    for (const { x, y, z, cells } of chunks.sorted()) world.#chunks.put(x, y, z, cells);
    return world;
  }

  get ambientOcclusion(): boolean {
    return this.#parts.ambientOcclusion;
  }
  set ambientOcclusion(darkens: boolean | undefined) {
    this.#parts.ambientOcclusion = checkBoolean("ambientOcclusion", orDefault(darkens, true));
  }

  /** How many blocks are not air. */
  get blockCount(): number {
    return this.#chunks.blockCount;
  }

  /** What each id stands for. The first is air. */
  get blockTypes(): readonly BlockType[] {
    return this.#shownTypes;
  }

  /** Adds a kind of block and returns its id. Ids count up from 1. */
  defineBlock(options: BlockOptions = {}): number {
    this.checkAlive();
    if (this.#types.length > MAX_BLOCK_ID) {
      throw new RastileError("limit-exceeded", `A VoxelWorld can have no more than ${MAX_BLOCK_ID} kinds of block`);
    }
    return this.#table.add(toBlockType(options));
  }

  getBlock(x: number, y: number, z: number): number {
    return this.#chunks.get(checkCoordinate("x", x), checkCoordinate("y", y), checkCoordinate("z", z));
  }

  setBlock(x: number, y: number, z: number, id: number): this {
    this.checkAlive();
    this.#chunks.set(checkCoordinate("x", x), checkCoordinate("y", y), checkCoordinate("z", z), this.#checkId(id));
    return this;
  }

  /** Sets every block from `min` up to, but not including, `maxExclusive`. */
  fill(min: Vec3Like, maxExclusive: Vec3Like, id: number): this {
    this.checkAlive();
    const span = {
      min: toTriple("min", min, checkCoordinate),
      max: toTriple("maxExclusive", maxExclusive, checkCoordinate),
    };
    this.#chunks.write(span, this.#checkId(id));
    return this;
  }

  /** The ids of a box of blocks. x counts fastest, then y, then z. */
  getBlocks(min: Vec3Like, size: Vec3Like): Uint16Array {
    const [span, indexOf] = toBulk(min, size);
    const ids = new Uint16Array(volumeOf(span));
    for (const [part, { cells }] of this.#chunks.partsOf(span)) {
      forEachIn(part, (x, y, z) => {
        ids[indexOf(x, y, z)] = cells.get(cellIndex(x, y, z));
      });
    }
    return ids;
  }

  /** Sets a box of blocks, in the order of `getBlocks`. If any id is refused, no block changes. */
  setBlocks(min: Vec3Like, size: Vec3Like, ids: ArrayLike<number>): this {
    this.checkAlive();
    const [span, indexOf] = toBulk(min, size);
    const volume = volumeOf(span);
    if (checkNumbers("ids", ids).length !== volume) refuse("ids", `${volume} ids, one for each block`, ids);
    for (let index = 0, known = this.#types.length; index < volume; index++) {
      const id = ids[index];
      if (!(Number.isInteger(id) && id >= 0 && id < known)) this.#checkId(id, `ids[${index}]`);
    }
    this.#chunks.write(span, { ids, indexOf });
    return this;
  }

  /** The first solid block along a ray. The direction need not have unit length; distances are in blocks. */
  raycast(origin: Vec3Like, direction: Vec3Like, maxDistance: number = Infinity): VoxelHit | null {
    const { x, y, z } = toDirection(direction, "direction");
    if (maxDistance !== Infinity) checkNumber("maxDistance", maxDistance, 0);
    return new GridRay(toTriple("origin", origin, checkNumber), [x, y, z], maxDistance).cast(this.#chunks, this.#types);
  }

  /** Whether any solid block reaches into a box. One that only touches it does not count. */
  overlaps(box: Box3): boolean {
    if (checkInstance("box", box, Box3, "a Box3").isEmpty) return false;
    const span = {
      min: toTriple("box.min", box.min, (_, value) => Math.floor(value)),
      max: toTriple("box.max", box.max, (_, value) => Math.ceil(value)),
    };
    return this.#chunks.partsOf(span).some(([part, { cells }]) => {
      let isSolid = false;
      forEachIn(part, (x, y, z) => {
        isSolid ||= this.#types[cells.get(cellIndex(x, y, z))].solid;
      });
      return isSolid;
    });
  }

  /** @internal For whole numbers, which it does not check. */
  isSolid(x: number, y: number, z: number): boolean {
    return this.#types[this.#chunks.get(x, y, z)].solid;
  }

  /** The blocks, their types and their textures, as compact bytes for `VoxelWorld.load`. */
  save(): Uint8Array {
    this.checkAlive();
    return writeWorld(this.#content);
  }

  /** @internal */
  produce(): Production {
    return { parts: this.#parts.current };
  }

  /** The copy's blocks are its own, though it shares their memory until either world is edited. */
  protected cloneContent(): SceneNode {
    for (const { cells } of this.#chunks.sorted()) cells.readers++;
    return VoxelWorld.#of(this.#content);
  }

  protected override includeContent(bounds: Box3, worldFromNode: Mat4): void {
    bounds.include(this.#chunks.getBounds().clone().transform(worldFromNode));
  }

  protected override releaseContent(): void {
    this.#chunks.clear();
    this.#table.dispose();
    this.#parts.dispose();
  }

  get #content(): WorldContent {
    return { ambientOcclusion: this.ambientOcclusion, types: this.#types, chunks: this.#chunks };
  }

  #checkId(id: number, name = "id"): number {
    if (Number.isInteger(id) && id >= 0 && id < this.#types.length) return id;
    const known = this.#types.length > 1 ? `from 1 to ${this.#types.length - 1}` : "and none is defined yet";
    const code = Number.isInteger(id) ? "out-of-range" : "invalid-argument";
    return refuse(name, `0 for air or a block's id from defineBlock (${known})`, id, code);
  }
}
