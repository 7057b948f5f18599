// Which objects a pass with a `selection` draws.
import { pass } from "../context";
import { Draw } from "../records/geometry";

function isListed(key: u64): bool {
  let found = 0;
  for (let step = 1 << (31 - clz(pass.selectionCount)); step > 0; step >>= 1) {
    if (found + step < pass.selectionCount && load<u64>(pass.selection + 8 * (found + step)) <= key) found += step;
  }
  return load<u64>(pass.selection + 8 * found) === key;
}

/** A draw without instances counts as its instance 0. */
export function isSelected(draw: Draw, instance: i32): bool {
  const whole = u64(u32(draw.nodeId)) << 32;
  return isListed(whole) || isListed(whole + u64(instance + 1));
}
