import { claimPointer } from "./claim-pointer.ts";

const RIGHT_BUTTON = 2;

/** Gathers how far the user wants to turn: by a drag with the right button or a finger, or by a captured mouse. */
export class PointerLook {
  readonly #element: HTMLElement;
  readonly #captures: boolean;
  #drag: { pointerId: number; x: number; y: number } | undefined;
  #right = 0;
  #down = 0;

  /** With `captures`, a click on the element captures the mouse, and Esc releases it. */
  constructor(element: HTMLElement, { captures }: { captures: boolean }) {
    this.#element = element;
    this.#captures = captures;
  }

  get isCaptured(): boolean {
    // Inside a shadow tree, the document would report the tree's host instead.
    return (this.#element.getRootNode() as Document).pointerLockElement === this.#element;
  }

  /** Listens until the signal is aborted, and then releases the mouse. */
  listen(signal: AbortSignal): void {
    const element = this.#element;
    const page = element.ownerDocument;
    const endDrag = (): void => {
      this.#drag = undefined;
    };
    const lift = ({ pointerId }: PointerEvent): void => {
      if (pointerId === this.#drag?.pointerId) endDrag();
    };
    claimPointer(element, signal);
    element.addEventListener("pointerdown", (event) => this.#press(event), { signal });
    page.addEventListener("pointermove", (event) => this.#move(event), { signal });
    page.addEventListener("pointerup", lift, { signal });
    page.addEventListener("pointercancel", lift, { signal });
    page.defaultView?.addEventListener("blur", endDrag, { signal });
    if (this.#captures) {
      element.addEventListener("click", (event) => this.#capture(event as PointerEvent), { signal });
      page.addEventListener("keydown", (event) => this.#releaseOnEscape(event), { signal });
    }
    signal.addEventListener("abort", () => {
      endDrag();
      this.read();
      if (this.#captures && this.isCaptured) page.exitPointerLock();
    });
  }

  /** The CSS pixels that the pointer has moved since the last reading. */
  read(): { right: number; down: number } {
    const motion = { right: this.#right, down: this.#down };
    this.#right = this.#down = 0;
    return motion;
  }

  #press({ pointerId, pointerType, button, clientX, clientY }: PointerEvent): void {
    if (this.isCaptured || (pointerType === "mouse" && button !== RIGHT_BUTTON)) return;
    this.#drag ??= { pointerId, x: clientX, y: clientY };
  }

  #move({ pointerId, clientX, clientY, movementX, movementY }: PointerEvent): void {
    if (this.#captures && this.isCaptured) {
      this.#right += movementX;
      this.#down += movementY;
    } else if (this.#drag?.pointerId === pointerId) {
      this.#right += clientX - this.#drag.x;
      this.#down += clientY - this.#drag.y;
      this.#drag = { pointerId, x: clientX, y: clientY };
    }
  }

  #capture({ pointerType }: PointerEvent): void {
    if (pointerType === "touch" || this.isCaptured) return;
    // Browsers refuse for a moment after Esc. The next click asks again.
    this.#element.requestPointerLock()?.catch(() => {});
  }

  #releaseOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.isCaptured) return;
    event.preventDefault();
    this.#element.ownerDocument.exitPointerLock();
  }
}
