// Each thread has its own instance of the kernels, so a module's variables and scratch memory are the thread's own.
import { LANE_BYTES } from "../raster/constants";
import { Frame, Lane } from "../records";
import { WORKSPACE_BYTES } from "./constants";

/** The address of this thread's scratch memory, given at instantiation. */
declare const workspace: usize;

let reservedBytes: usize = 0;

/** Sets scratch memory aside for good. Modules call this as they start. */
export function reserve(bytes: usize): usize {
  const address = workspace + reservedBytes;
  reservedBytes += (bytes + 63) & ~63;
  if (reservedBytes > usize(WORKSPACE_BYTES)) unreachable();
  return address;
}

/** The frame, and its pass that this thread works on: itself, or a shadow's. */
export let root: Frame = changetype<Frame>(0);
export let frame: Frame = changetype<Frame>(0);
export let lane: Lane = changetype<Lane>(0);
export let thread: i32 = 0;

export function laneOfThread(index: i32): Lane {
  return changetype<Lane>(frame.lanes + index * LANE_BYTES);
}

export function enterPass(pass: Frame): void {
  frame = pass;
  lane = laneOfThread(thread);
}

export function enterFrame(entered: Frame, threadIndex: i32): void {
  root = entered;
  thread = threadIndex;
  enterPass(entered);
}
