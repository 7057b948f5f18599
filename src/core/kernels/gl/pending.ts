// Stamps that have passed their tests wait here, over many draws, and are shaded only when they must be. By then later
// opaque stamps have often covered them. Going through the list backwards, with a mask of what is covered, takes those
// samples out. That needs no ids, and holds for any depth function, for stencilling and for 2D drawing alike.
import { STAMP_SHIFT, STAMPS_ACROSS } from "../raster/buffers";
import { Stamp } from "../raster/stamp";
import { addressOf, bytesOf } from "../support/arrays";
import { reserve } from "../support/context";
import { Tests } from "./constants";
import { cover } from "./cover";
import { Covered } from "./masks";
import { DrawCommand } from "./records";
import { shadeStamps } from "./shade";

const CAPACITY = 8192;
const list = reserve((CAPACITY + 1) * bytesOf<Covered>());
let end = list;
/** Whether any of them is opaque. */
let mayHide = false;

const HIDDEN_BYTES = 8 * STAMPS_ACROSS * STAMPS_ACROSS;
const hidden = reserve(HIDDEN_BYTES);

/** What is left moves to the end of the list. Returns its start. */
function removeHidden(): usize {
  const masks = hidden;
  memory.fill(masks, 0, HIDDEN_BYTES);
  let kept = end - bytesOf<Covered>();
  for (let address = kept, start = list; address >= start; address -= bytesOf<Covered>()) {
    const stamp = changetype<Covered>(address);
    const place = masks + 8 * ((i32(stamp.y) >> STAMP_SHIFT) * STAMPS_ACROSS + (i32(stamp.x) >> STAMP_SHIFT));
    const covered = load<u64>(place);
    const mask = stamp.mask & ~covered;
    store<u64>(place, covered | (mask & -u64(stamp.isOpaque)));
    v128.store(kept, i64x2.replace_lane(v128.load(address), 0, mask));
    kept -= i32(mask !== 0) * bytesOf<Covered>();
  }
  return kept + bytesOf<Covered>();
}

export function shadePending(): void {
  if (end > list) shadeStamps(changetype<Covered>(mayHide ? removeHidden() : list), changetype<Covered>(end));
  end = list;
  mayHide = false;
}

export function drawStamps(draw: DrawCommand, first: Stamp, last: Stamp): void {
  if (end + addressOf(last) - addressOf(first) > list + CAPACITY * bytesOf<Covered>()) shadePending();
  const newEnd = cover(draw, first, last, end);
  if (newEnd > end && draw.query && draw.tests !== u8(Tests.Late)) store<u8>(draw.query, 1);
  if (!draw.fragmentModule) return;
  end = newEnd;
  if (draw.isOpaque) mayHide = true;
}
