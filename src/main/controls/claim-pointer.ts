/** Several controls may share an element, and may let go of it in any order. */
const claims = new WeakMap<HTMLElement, { count: number; formerTouchAction: string }>();

/** Keeps fingers from scrolling the page, and the right button from opening its menu, until the signal is aborted. */
export function claimPointer(element: HTMLElement, signal: AbortSignal): void {
  const claim = claims.get(element) ?? { count: 0, formerTouchAction: element.style.touchAction };
  claims.set(element, claim);
  claim.count++;
  element.style.touchAction = "none";
  element.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  signal.addEventListener("abort", () => {
    if (--claim.count > 0) return;
    claims.delete(element);
    element.style.touchAction = claim.formerTouchAction;
  });
}
