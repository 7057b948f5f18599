import { Copy } from "../memory/copy.ts";
import { disposalListeners } from "../memory/disposal.ts";
import type { Block, Heap } from "../memory/heap.ts";
import { Shelf } from "../memory/shelf.ts";
import type { TrackedArray } from "../memory/tracked-array.ts";
import type { Bindings } from "./bindings.ts";
import type { Layout } from "./layout.ts";
import type { Meshlets } from "./meshlets.ts";
import type { Mipmaps } from "./mipmaps.ts";
import type { PosedVertices } from "./posed-vertices.ts";

/** What no frame has used for this many frames makes way before the memory grows. */
const STALE_AFTER = 32;

/** All that a pool keeps between frames. Any of it can be made again from the scene. */
export class Cache {
  readonly heap: Heap;
  readonly bindings = new Shelf<Bindings>();
  readonly layouts = new Shelf<Layout>();
  readonly meshlets = new Shelf<Meshlets>();
  readonly mipmaps = new Shelf<Mipmaps>();
  readonly posed = new Shelf<PosedVertices>();
  /** The meshes of each voxel world. */
  readonly voxels = new Shelf<{ block: Block }>();
  readonly arenas = new Shelf<{ block: Block }>();
  /** A running total. */
  uploadedBytes = 0;
  readonly #copies = new Shelf<Copy>();

  readonly #onPressure = (isAtLimit: boolean): void => {
    for (const shelf of this.#shelves()) shelf.evict(isAtLimit ? Infinity : this.heap.age - STALE_AFTER);
  };
  /** Drops whatever was made from the array or scene with this id. */
  readonly #onDisposal = (id: number): void => {
    const shelves = [this.layouts, this.meshlets, this.mipmaps, this.posed, this.voxels, this.#copies];
    if (shelves.map((shelf) => shelf.drop(id)).includes(true)) this.bindings.clear();
  };

  constructor(heap: Heap) {
    this.heap = heap;
    heap.pressureListeners.add(this.#onPressure);
    disposalListeners.add(this.#onDisposal);
  }

  /**
   * A copy of the array as it is now, which `holder` keeps from changing. A copy that nothing holds is brought up to
   * date page by page; while frames in flight hold them all, another is made.
   */
  copyOf(array: TrackedArray, purpose: string, holder: Block): Copy {
    if (this.#copies.get(array.id)[0]?.byteLength !== array.data.byteLength) this.#copies.drop(array.id);
    const copies = this.#copies.get(array.id);
    const copy =
      copies.find(({ version }) => version === array.version) ??
      copies.find(({ block }) => !block.isPinned) ??
      this.#copies.add(array.id, new Copy(this.heap, purpose, array));
    if (copy.version !== array.version) this.uploadedBytes += copy.catchUp(array);
    holder.hold(copy.block);
    return copy;
  }

  dispose(): void {
    this.heap.pressureListeners.delete(this.#onPressure);
    disposalListeners.delete(this.#onDisposal);
    for (const shelf of this.#shelves()) shelf.clear();
  }

  /** Bindings pin the rest, so they come first. */
  #shelves(): Shelf<{ block: Block }>[] {
    return [
      this.bindings,
      this.layouts,
      this.meshlets,
      this.mipmaps,
      this.posed,
      this.voxels,
      this.arenas,
      this.#copies,
    ];
  }
}
