import { type Frame, UploadJob, UploadList } from "../generated/records.ts";
import { FIRST_UPLOAD_STAGE, type Stage, UPLOAD_STAGE_COUNT } from "../kernels/scene/constants.ts";
import type { Block, Heap } from "../memory/heap.ts";

export type UploadPlan = Pick<UploadJob, "kind" | "target" | "first" | "count"> & Partial<UploadJob>;

/** Work on uploaded data, for the first stages of a frame. */
export class Uploads {
  readonly #plans = Array.from({ length: UPLOAD_STAGE_COUNT }, (): UploadPlan[] => []);

  add(stage: Stage, plan: UploadPlan): void {
    this.#plans[stage - FIRST_UPLOAD_STAGE].push(plan);
  }

  /** Adds the plan in pieces of at most `size`, for several threads to share. */
  addInPieces(stage: Stage, plan: UploadPlan, size: number): void {
    for (let done = 0; done < plan.count; done += size) {
      this.add(stage, { ...plan, first: plan.first + done, count: Math.min(size, plan.count - done) });
    }
  }

  /** Writes them as `UploadJob` records, and points the frame at them. */
  write(heap: Heap, frame: Frame): Block {
    const [block, at] = heap.allocateParts("a frame", {
      lists: UPLOAD_STAGE_COUNT * UploadList.BYTES,
      jobs: this.#plans.reduce((sum, { length }) => sum + length * UploadJob.BYTES, 0),
    });
    const [list, record] = [new UploadList(heap, at.lists), new UploadJob(heap, at.jobs)];
    for (const plans of this.#plans) {
      Object.assign(list, { jobs: record.address, jobCount: plans.length }).address += UploadList.BYTES;
      for (const plan of plans) Object.assign(record, plan).address += UploadJob.BYTES;
    }
    frame.uploads = at.lists;
    return block;
  }
}
