import type { Block } from "./heap.ts";

const NOTHING: never[] = [];

/** Things in the heap, by the id of what they were made from. It owns one reference to the block of each. */
export class CacheMap<Entry extends { readonly block: Block }> {
  readonly #entries = new Map<number, Entry[]>();

  get(id: number): readonly Entry[] {
    return this.#entries.get(id) ?? NOTHING;
  }

  add(id: number, entry: Entry): Entry {
    this.#entries.set(id, [...this.get(id), entry]);
    return entry;
  }

  /** Frames that use them keep them until they end. Returns whether there were any. */
  drop(id: number): boolean {
    for (const { block } of this.get(id)) block.release();
    return this.#entries.delete(id);
  }

  clear(): void {
    for (const id of this.#entries.keys()) this.drop(id);
  }

  /** Frees what nothing else refers to and was last used before `age`. */
  evict(age: number): void {
    const isKept = ({ block }: Entry): boolean => block.isPinned || block.lastUsed >= age;
    for (const [id, entries] of this.#entries) {
      if (entries.every(isKept)) continue;
      const kept = entries.filter(isKept);
      for (const entry of entries) if (!kept.includes(entry)) entry.block.release();
      if (kept.length > 0) this.#entries.set(id, kept);
      else this.#entries.delete(id);
    }
  }
}
