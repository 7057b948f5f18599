import { Chore } from "../generated/records.ts";
import type { Block, Heap } from "../memory/heap.ts";

export type ChorePlan = Pick<Chore, "kind" | "target" | "first" | "count"> & Partial<Chore>;

/** Work on uploaded data, for the first two stages of a frame. */
export class Chores {
  readonly unpack: ChorePlan[] = [];
  readonly mipmap: ChorePlan[] = [];

  /** Adds the plan in pieces of at most `size`, for several threads to share. */
  unpackInPieces(plan: ChorePlan, size: number): void {
    for (let done = 0; done < plan.count; done += size) {
      this.unpack.push({ ...plan, first: plan.first + done, count: Math.min(size, plan.count - done) });
    }
  }

  /** `unpack` and then `mipmap`, as `Chore` records. */
  upload(heap: Heap): Block {
    const plans = [...this.unpack, ...this.mipmap];
    const block = heap.allocate("a frame", plans.length * Chore.BYTES);
    for (const [index, plan] of plans.entries())
      Object.assign(new Chore(heap, block.address + index * Chore.BYTES), plan);
    return block;
  }
}
