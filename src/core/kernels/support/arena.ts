// A frame's working memory. Threads take it in large pieces, with one atomic addition each, and nothing is freed.
import { Frame } from "../records";
import { Failure } from "../scene/constants";
import { addressOf } from "./arrays";
import { frame, lane, reserve, root } from "./context";

export const PIECE_BYTES: usize = 1 << 16;

const dump = reserve(PIECE_BYTES);

/** Returns 0, and fails the frame, if there is no room. */
export function tryAllocate(bytes: u64): usize {
  const padded = (bytes + 63) & ~63;
  const start = atomic.add<u64>(addressOf(root) + offsetof<Frame>("arenaUsed"), padded);
  if (start + padded <= u64(root.arenaBytes)) return root.arena + usize(start);
  root.failure = frame.failure = Failure.ArenaFull;
  return 0;
}

function takePiece(): void {
  const piece = tryAllocate(PIECE_BYTES);
  lane.cursor = piece ? piece : dump;
  lane.end = lane.cursor + PIECE_BYTES;
}

/**
 * For up to a piece of output that only a later stage reads. When the arena is full, the output goes to a dump: the
 * stage runs to its end without a check, and so measures how much the next attempt needs.
 */
// @inline
export function allocate(bytes: usize): usize {
  if (lane.end - lane.cursor < bytes) takePiece();
  const address = lane.cursor;
  lane.cursor = address + bytes;
  return address;
}
