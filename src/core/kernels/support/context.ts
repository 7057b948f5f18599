// Each thread has its own instance of the kernels, so a module's variables and scratch memory are the thread's own.
import { SAMPLE_WORKSPACE_BYTES, WORKSPACE_BYTES } from "./constants";

/** The address of this thread's scratch memory, given at instantiation. */
declare const workspace: usize;

let reservedBytes: usize = 0;

/** Sets scratch memory aside for good. Modules call this as they start. */
export function reserve(bytes: usize): usize {
  const address = workspace + reservedBytes;
  reservedBytes += (bytes + 63) & ~63;
  if (reservedBytes > usize(WORKSPACE_BYTES + (MULTISAMPLED ? SAMPLE_WORKSPACE_BYTES : 0))) unreachable();
  return address;
}
