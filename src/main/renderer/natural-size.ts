/**
 * Left alone, a canvas is laid out as large as its pixels. It would then grow with each frame on a dense screen, and
 * shrink with the resolution. So it gets a natural size of its own, which the page's CSS still overrides.
 */
export class NaturalSize {
  readonly #element: HTMLCanvasElement;
  #ratio = "";
  /** The inline `aspect-ratio` that was set here, as the browser spells it. */
  #ownRatio: string | undefined;
  #lastSeen: string | undefined;
  #wasConnected = false;

  constructor(element: HTMLCanvasElement) {
    this.#element = element;
    this.set([element.width, element.height]);
  }

  /** Whether it was outside the page at the last review, where no style sheet applies. */
  get isUnchecked(): boolean {
    return !this.#wasConnected;
  }

  set([width, height]: readonly [number, number]): void {
    this.#element.style.contain = "size";
    this.#element.style.containIntrinsicSize = `${width}px ${height}px`;
    this.#ratio = `auto ${width} / ${height}`;
    this.#lastSeen = undefined;
    this.review();
  }

  /**
   * Containment also takes the natural aspect ratio away, so that is set inline, unless the page has chosen one. Asking
   * costs a layout, and is done when the element has joined the page, changed its classes, or changed its width.
   */
  review(): void {
    const { style, isConnected, className } = this.#element;
    const seen = `${isConnected} ${className} ${getComputedStyle(this.#element).width}`;
    if (seen === this.#lastSeen) return;
    this.#lastSeen = seen;
    this.#wasConnected = isConnected;
    if (style.aspectRatio === this.#ownRatio) style.aspectRatio = "";
    if (!/^(auto|$)/.test(getComputedStyle(this.#element).aspectRatio || style.aspectRatio)) return;
    style.aspectRatio = this.#ratio;
    this.#ownRatio = style.aspectRatio;
  }
}
