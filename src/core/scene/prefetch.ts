import { PART_IMPORTS } from "../generated/kernel-parts.ts";

let prefetched = 0;

/**
 * Starts to download parts of the kernels, as bits of `KernelPart`, that a frame is likely to ask for. If that fails,
 * the frame tries again and reports it.
 */
export function prefetchParts(parts: number): void {
  if (!(parts & ~prefetched)) return;
  prefetched |= parts;
  for (const [index, importPart] of Object.values(PART_IMPORTS).entries())
    if (parts & (1 << index)) importPart().catch(() => {});
}
