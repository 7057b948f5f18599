import { CacheMap } from "./cache-map.ts";
import { Copy } from "./copy.ts";
import { disposalListeners } from "./disposal.ts";
import type { Block, Heap } from "./heap.ts";
import type { TrackedArray } from "./tracked-array.ts";

interface Cached {
  readonly block: Block;
}

/** A class whose objects are cached. Those that `pinOthers` hold the blocks of other kinds, and go before any of those. */
interface Kind<Entry> {
  readonly prototype: Entry;
  readonly pinOthers?: boolean;
}

/** What no frame has used for this many frames makes way before the memory grows. */
const STALE_AFTER = 32;

/** All that a pool keeps between frames. Any of it can be made again from the scene. */
export class Cache {
  readonly heap: Heap;
  /** A running total. */
  uploadedBytes = 0;
  readonly #maps = new Map<Kind<Cached>, CacheMap<Cached>>();
  readonly #copies = this.of(Copy);

  readonly #onPressure = (isAtLimit: boolean): void => {
    const age = isAtLimit ? Infinity : this.heap.age - STALE_AFTER;
    for (const map of [...this.#mapsThat(true), ...this.#mapsThat(false)]) map.evict(age);
  };
  /** Drops whatever was made from the array or scene with this id. */
  readonly #onDisposal = (id: number): void => {
    const dropped = this.#mapsThat(false).filter((map) => map.drop(id));
    if (dropped.length > 0) for (const map of this.#mapsThat(true)) map.clear();
  };

  constructor(heap: Heap) {
    this.heap = heap;
    heap.pressureListeners.add(this.#onPressure);
    disposalListeners.add(this.#onDisposal);
  }

  /** The cached objects of one class. */
  of<Entry extends Cached>(kind: Kind<Entry>): CacheMap<Entry> {
    if (!this.#maps.has(kind)) this.#maps.set(kind, new CacheMap());
    return this.#maps.get(kind) as CacheMap<Entry>;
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
    for (const map of this.#maps.values()) map.clear();
  }

  #mapsThat(pinOthers: boolean): CacheMap<Cached>[] {
    return [...this.#maps].flatMap(([kind, map]) => (Boolean(kind.pinOthers) === pinOthers ? map : []));
  }
}
