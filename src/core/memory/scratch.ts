// Large working memory is kept between frames. If it were freed, small blocks would come to split its place, and the
// heap would have to grow for the next.
import type { Cache } from "./cache.ts";
import type { Block } from "./heap.ts";

/** Each use has a class of its own that extends this, under which the cache keeps its blocks. */
export class Scratch {
  readonly block: Block;

  constructor(block: Block) {
    this.block = block;
  }
}

const ANY_ID = 0;

/** An idle block of at least `least` bytes, to be released after use. A new one has `wanted`, or as near as fits. */
export function takeScratch(cache: Cache, Kind: typeof Scratch, purpose: string, least: number, wanted: number): Block {
  const kept = cache.of(Kind);
  const idle = kept.get(ANY_ID).find(({ block }) => !block.isPinned && block.bytes >= least);
  if (idle) return idle.block.retain();
  kept.evict(Infinity);
  let block: Block | undefined;
  for (let bytes = wanted; !block && bytes > least; bytes = Math.floor(bytes * 0.8))
    block = cache.heap.tryAllocate(bytes);
  return kept.add(ANY_ID, new Kind(block ?? cache.heap.allocate(purpose, least))).block.retain();
}
