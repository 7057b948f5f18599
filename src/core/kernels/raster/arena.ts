// Allocation from the target's arena. Threads take it in large pieces, with one atomic addition each.

import { addressOf } from "../support/arrays";
import { reserve } from "../support/context";
import { Arena } from "./records";
import { ownThread, target } from "./target";

export const PIECE_BYTES: usize = 1 << 16;

const overflow = reserve(PIECE_BYTES);

/** Returns 0, and marks the arena as full, if there is no room. */
export function tryAllocate(bytes: u64): usize {
  const padded = (bytes + 63) & ~63;
  const arena = target.arena;
  const offset = atomic.add<u64>(addressOf(arena) + offsetof<Arena>("used"), padded);
  if (offset + padded <= u64(arena.bytes)) return arena.start + usize(offset);
  arena.isFull = true;
  return 0;
}

function takePiece(): void {
  const piece = tryAllocate(PIECE_BYTES);
  ownThread.cursor = piece ? piece : overflow;
  ownThread.end = ownThread.cursor + PIECE_BYTES;
}

/**
 * For up to a piece of output that only a later step reads. When the arena is full, the output goes to scratch memory:
 * the step runs to its end without a check, and so measures how much the next attempt needs.
 */
// @inline
export function allocate(bytes: usize): usize {
  if (ownThread.end - ownThread.cursor < bytes) takePiece();
  const address = ownThread.cursor;
  ownThread.cursor = address + bytes;
  return address;
}
