// The target that this thread works on. Each thread has its own instance of a module, and so its own variables.

import { divideUp } from "../support/arrays";
import { SAMPLE_REACH, TARGET_THREAD_BYTES, TILE_SIZE } from "./constants";
import { Target, TargetThread } from "./records";

export let target: Target = changetype<Target>(0);
export let thread: i32 = 0;
export let ownThread: TargetThread = changetype<TargetThread>(0);

/** How far a pixel's samples lie from its centre, in subpixels. It compiles to a constant in a module that never sets it. */
export let sampleReach: i32 = MULTISAMPLED ? SAMPLE_REACH : 0;

export function setSampleReach(reach: i32): void {
  sampleReach = reach;
}

export function threadAt(index: i32): TargetThread {
  return changetype<TargetThread>(target.threads + index * TARGET_THREAD_BYTES);
}

/** Call at the start of each job: the thread's last job may have been another target's. */
export function enterTarget(entered: Target, threadIndex: i32): void {
  target = entered;
  thread = threadIndex;
  ownThread = threadAt(threadIndex);
}

/** One thread calls this before any of them bins. */
export function layOutTiles(): void {
  target.tilesAcross = divideUp(target.width, TILE_SIZE);
  target.tileCount = target.tilesAcross * divideUp(target.height, TILE_SIZE);
  target.boxLimits = i32x4(i32.MAX_VALUE, i32.MAX_VALUE, target.width - 1, target.height - 1);
}
