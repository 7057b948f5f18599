import type { Pixels } from "rastile";

/** A new element. Strings among its children stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function showPixels(canvas: HTMLCanvasElement, { width, height, data }: Pixels): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(data, width), 0, 0);
}

const TAP_PIXELS = 5;

/** Handles a click of the left button or a tap, but not the end of a drag. */
export function onTap(target: HTMLElement, handle: (event: PointerEvent) => void): void {
  let [startX, startY] = [0, 0];
  target.addEventListener("pointerdown", ({ clientX, clientY }) => {
    [startX, startY] = [clientX, clientY];
  });
  target.addEventListener("pointerup", (event) => {
    if (event.button === 0 && Math.hypot(event.clientX - startX, event.clientY - startY) < TAP_PIXELS) handle(event);
  });
}

export function formatNumber(value: number, decimals = 0): string {
  return value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** Labelled figures, which show a dash until they are set. */
export class Readouts<Label extends string> {
  readonly element = element("dl", { className: "readouts" });
  readonly #values = new Map<Label, HTMLElement>();

  constructor(labels: readonly Label[]) {
    for (const label of labels) {
      const value = element("dd", {}, "–");
      this.#values.set(label, value);
      this.element.append(element("div", {}, element("dt", {}, label), value));
    }
  }

  set(texts: Record<Label, string>): void {
    for (const [label, value] of this.#values) value.textContent = texts[label];
  }
}
