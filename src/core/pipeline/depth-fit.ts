// Narrows a huge orthographic depth range to what is in view. See kernels/scene/geometry/depth-range.ts.
import { DepthRange } from "../generated/records.ts";
import type { Block } from "../memory/heap.ts";
import type { Snapshot } from "./snapshot.ts";

/** Slack at both ends: a share of the range that was found, and of its distance, for vertices in single precision. */
const SHARE_OF_RANGE = 0.01;
const SHARE_OF_DISTANCE = 1e-5;

/** One run of `Stage.FitDepth`, for a snapshot whose camera has a `looseRange`. Release its block afterwards. */
export class DepthFit {
  readonly block: Block;
  readonly #snapshot: Snapshot;
  readonly #jobCount: number;

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
    this.#jobCount = snapshot.bindings.layout.fields.cullJobCount ?? 0;
    this.block = snapshot.block.heap.allocate("a frame", this.#jobCount * DepthRange.BYTES);
    Object.assign(snapshot.frame, snapshot.camera.looseRange, { depthRanges: this.block.address });
  }

  /** Gives the snapshot's camera the range that the jobs found. Call `aimSnapshot` again afterwards. */
  apply(): void {
    const { camera, frame } = this.#snapshot;
    let [near, far] = [Infinity, -Infinity];
    const range = new DepthRange(this.block.heap, this.block.address);
    for (let job = 0; job < this.#jobCount; job++, range.address += DepthRange.BYTES) {
      near = Math.min(near, range.near);
      far = Math.max(far, range.far);
    }
    camera.looseRange = undefined;
    frame.depthRanges = 0;
    if (near > far) return;
    const { elements } = camera.clipFromView;
    // The view's height stands in for the range of a scene that is flat.
    const slack =
      SHARE_OF_RANGE * Math.max(far - near, 2 / Math.abs(elements[5])) + SHARE_OF_DISTANCE * Math.max(far, -near);
    [near, far] = [Math.max(near - slack, frame.near), Math.min(far + slack, frame.far)];
    elements[10] = -2 / (far - near);
    elements[14] = -(far + near) / (far - near);
  }
}
