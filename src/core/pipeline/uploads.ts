import { UploadJob, type UploadLists } from "../generated/records.ts";
import type { Block, Heap } from "../memory/heap.ts";

export type UploadPlan = Pick<UploadJob, "kind" | "target" | "first" | "count"> & Partial<UploadJob>;

const STAGES = ["deform", "unpack", "mipmap"] as const;

/** Work on uploaded data, for the first stages of a frame. */
export class Uploads {
  readonly deform: UploadPlan[] = [];
  readonly unpack: UploadPlan[] = [];
  readonly mipmap: UploadPlan[] = [];

  /** Adds the plan in pieces of at most `size`, for several threads to share. */
  addInPieces(stage: (typeof STAGES)[number], plan: UploadPlan, size: number): void {
    for (let done = 0; done < plan.count; done += size) {
      this[stage].push({ ...plan, first: plan.first + done, count: Math.min(size, plan.count - done) });
    }
  }

  /** Writes them as `UploadJob` records, and points the lists at them. */
  write(heap: Heap, lists: UploadLists): Block {
    const block = heap.allocate(
      "a frame",
      STAGES.reduce((sum, stage) => sum + this[stage].length * UploadJob.BYTES, 0),
    );
    const record = new UploadJob(heap, block.address);
    for (const stage of STAGES) {
      lists[`${stage}Jobs`] = record.address;
      lists[`${stage}JobCount`] = this[stage].length;
      for (const plan of this[stage]) Object.assign(record, plan).address += UploadJob.BYTES;
    }
    return block;
  }
}
