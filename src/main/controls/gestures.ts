import { claimPointer } from "./claim-pointer.ts";

/** Distances are shares of the element's height, with y downward, so a gesture feels the same at any size. */
export interface GestureHandlers {
  /** One finger, or the left button. */
  drag(x: number, y: number): void;
  /** Two fingers, another button, or the left one with Shift, Ctrl or Meta. */
  pan(x: number, y: number): void;
  /** A pinch or the wheel, as the logarithm of how much smaller things should look. */
  zoom(amount: number): void;
}

interface Pointer {
  x: number;
  y: number;
  pans: boolean;
}

/** By `WheelEvent.deltaMode`: pixels, lines, pages. */
const PIXELS_PER_WHEEL_UNIT = [1, 33, 800];
const ZOOM_PER_WHEEL_PIXEL = 0.001;
/** A touchpad's pinch arrives as a wheel with Ctrl held, in much smaller steps than a real wheel's. */
const PINCH_GAIN = 10;
const MAX_PINCH_STEP = 25;

/** Turns an element's pointer and wheel events into drags, pans and zooms. */
export class Gestures {
  readonly #element: HTMLElement;
  readonly #handlers: GestureHandlers;
  readonly #pointers = new Map<number, Pointer>();

  /** Listens until the signal is aborted. */
  constructor(element: HTMLElement, signal: AbortSignal, handlers: GestureHandlers) {
    this.#element = element;
    this.#handlers = handlers;
    claimPointer(element, signal);
    const options = { signal, passive: false };
    element.addEventListener("pointerdown", (event) => this.#press(event), options);
    element.addEventListener("wheel", (event) => this.#turnWheel(event), options);
    // A drag goes on outside the element, and may end there.
    const page = element.ownerDocument;
    page.addEventListener("pointermove", (event) => this.#move(event), options);
    page.addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId), options);
    page.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId), options);
    page.addEventListener("selectstart", (event) => this.isActive && event.preventDefault(), options);
    page.defaultView?.addEventListener("blur", () => this.#pointers.clear(), options);
  }

  /** Whether a button or a finger is down. */
  get isActive(): boolean {
    return this.#pointers.size > 0;
  }

  #press(event: PointerEvent): void {
    const pans = event.button !== 0 || event.shiftKey || event.ctrlKey || event.metaKey;
    this.#pointers.set(event.pointerId, { x: event.clientX, y: event.clientY, pans });
  }

  #move(event: PointerEvent): void {
    const pointer = this.#pointers.get(event.pointerId);
    if (!pointer) return;
    const height = this.#element.getBoundingClientRect().height || 1;
    const [x, y] = [(event.clientX - pointer.x) / height, (event.clientY - pointer.y) / height];
    const formerSpread = this.#spread();
    pointer.x = event.clientX;
    pointer.y = event.clientY;
    const fingers = this.#pointers.size;
    if (fingers === 1 && !pointer.pans) this.#handlers.drag(x, y);
    else this.#handlers.pan(x / fingers, y / fingers);
    if (fingers > 1) this.#handlers.zoom(Math.log(formerSpread / this.#spread()));
  }

  /** The distance between the first two fingers; at least a pixel. */
  #spread(): number {
    const [first, second = first] = this.#pointers.values();
    return Math.max(Math.hypot(first.x - second.x, first.y - second.y), 1);
  }

  #turnWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * PIXELS_PER_WHEEL_UNIT[event.deltaMode];
    const isPinch = event.ctrlKey && Math.abs(pixels) < MAX_PINCH_STEP;
    this.#handlers.zoom(pixels * ZOOM_PER_WHEEL_PIXEL * (isPinch ? PINCH_GAIN : 1));
  }
}
