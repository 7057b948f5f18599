import type { OcclusionQuery } from "../device/state.ts";
import { GLObject, type Owner } from "./object.ts";

/** A point in the device's work. It is signalled only between tasks, so that no app can wait for it in a loop. */
export interface Fence {
  isSignaled: boolean;
}

/** One run of a query, from its beginning to its end. */
export class Measurement implements OcclusionQuery {
  anyPassed = false;
  primitivesWritten = 0;
  fence: Fence | undefined;
}

export class Query extends GLObject {
  /** Its first use decides this for good. */
  target = 0;
  measurement = new Measurement();

  constructor(owner: Owner) {
    super(owner, "WebGLQuery");
  }
}

export class Sync extends GLObject {
  readonly fence: Fence;
  override wasBound = true;

  constructor(owner: Owner, fence: Fence) {
    super(owner, "WebGLSync");
    this.fence = fence;
  }
}
