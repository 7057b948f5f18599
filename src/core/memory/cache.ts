import { CacheMap } from "./cache-map.ts";
import { Copy } from "./copy.ts";
import { disposalListeners } from "./disposal.ts";
import type { Block, Heap } from "./heap.ts";
import type { TrackedArray } from "./tracked-array.ts";

interface Cached {
  readonly block: Block;
}

/** A tracked array as it was at one version, in any layout. */
interface Replica extends Cached {
  readonly version: number;
  /** Returns how many bytes it copied. */
  catchUp(array: TrackedArray): number;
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
  readonly #pinning: CacheMap<Cached>[] = [];
  readonly #plain: CacheMap<Cached>[] = [];
  readonly #copies = this.of(Copy);

  readonly #onPressure = (isAtLimit: boolean): void => {
    const age = isAtLimit ? Infinity : this.heap.age - STALE_AFTER;
    for (const map of [...this.#pinning, ...this.#plain]) map.evict(age);
  };
  /** Drops whatever was made from the array or scene with this id. */
  readonly #onDisposal = (id: number): void => {
    let hasDropped = false;
    for (const map of this.#plain) hasDropped = map.drop(id) || hasDropped;
    if (hasDropped) for (const map of this.#pinning) map.clear();
  };

  constructor(heap: Heap) {
    this.heap = heap;
    heap.pressureListeners.add(this.#onPressure);
    disposalListeners.add(this.#onDisposal);
  }

  /** The cached objects of one class. */
  of<Entry extends Cached>(kind: Kind<Entry>): CacheMap<Entry> {
    if (!this.#maps.has(kind)) {
      const map = new CacheMap();
      this.#maps.set(kind, map);
      (kind.pinOthers ? this.#pinning : this.#plain).push(map);
    }
    return this.#maps.get(kind) as CacheMap<Entry>;
  }

  copyOf(array: TrackedArray, purpose: string, holder: Block): Copy {
    if (this.#copies.get(array.id)[0]?.byteLength !== array.data.byteLength) this.#copies.drop(array.id);
    return this.replicaOf(this.#copies, array, holder, () => new Copy(this.heap, purpose, array));
  }

  /**
   * A replica of the array as it is now, which `holder` keeps from changing. One that nothing holds is brought up to
   * date page by page; while frames in flight hold them all, another is made.
   */
  replicaOf<Entry extends Replica>(map: CacheMap<Entry>, array: TrackedArray, holder: Block, make: () => Entry): Entry {
    const replicas = map.get(array.id);
    const replica =
      replicas.find(({ version }) => version === array.version) ??
      replicas.find(({ block }) => !block.isPinned) ??
      map.add(array.id, make());
    if (replica.version !== array.version) this.uploadedBytes += replica.catchUp(array);
    holder.hold(replica.block);
    return replica;
  }

  dispose(): void {
    this.heap.pressureListeners.delete(this.#onPressure);
    disposalListeners.delete(this.#onDisposal);
    for (const map of this.#maps.values()) map.clear();
  }
}
