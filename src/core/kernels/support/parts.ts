// The build has each `// @optional` function call `requirePart` first. A frame that did not ask for a part that it
// needs then fails wherever it is drawn, and not only on a page that happens to lack that part.

let allowedParts = 0;

/** `parts` are bits of `KernelPart`. It returns those that were allowed. */
export function allowParts(parts: i32): i32 {
  const former = allowedParts;
  allowedParts = parts;
  return former;
}

// @global
// @inline
export function requirePart(part: i32): void {
  if (!(allowedParts & part)) unreachable();
}
