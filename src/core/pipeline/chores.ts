import { Chore, type Frame } from "../generated/records.ts";
import type { Block, Heap } from "../memory/heap.ts";

export type ChorePlan = Pick<Chore, "kind" | "target" | "first" | "count"> & Partial<Chore>;

const STAGES = ["deform", "unpack", "mipmap"] as const;

/** Work on uploaded data, for the first stages of a frame. */
export class Chores {
  readonly deform: ChorePlan[] = [];
  readonly unpack: ChorePlan[] = [];
  readonly mipmap: ChorePlan[] = [];

  /** Adds the plan in pieces of at most `size`, for several threads to share. */
  addInPieces(stage: (typeof STAGES)[number], plan: ChorePlan, size: number): void {
    for (let done = 0; done < plan.count; done += size) {
      this[stage].push({ ...plan, first: plan.first + done, count: Math.min(size, plan.count - done) });
    }
  }

  /** Writes them as `Chore` records, and points the frame at them. */
  upload(heap: Heap, frame: Frame): Block {
    const block = heap.allocate(
      "a frame",
      STAGES.reduce((sum, stage) => sum + this[stage].length * Chore.BYTES, 0),
    );
    const record = new Chore(heap, block.address);
    for (const stage of STAGES) {
      frame[`${stage}Chores`] = record.address;
      frame[`${stage}ChoreCount`] = this[stage].length;
      for (const plan of this[stage]) Object.assign(record, plan).address += Chore.BYTES;
    }
    return block;
  }
}
