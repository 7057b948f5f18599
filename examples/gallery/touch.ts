// A stick and buttons over the picture, for those who have fingers and no keys.
import { element } from "./dom.ts";
import type { StageLayout } from "./layout.ts";

/** How far a finger moves for the stick's full throw, in CSS pixels. */
const STICK_REACH = 55;
/** The share of the throw from which the stick holds a key down. */
const KEY_THROW = 0.4;

/** The controls' `sensitivity`. A finger has less room to move in than a mouse. */
export const LOOK_SENSITIVITY = matchMedia("(pointer: coarse)").matches ? 0.006 : 0.0025;

/** By each button's label, the `code` of the key that it stands for, or what to do. The first is nearest the thumb. */
export type TouchButtons = Record<string, string | (() => void)>;

/** Demos and controls hear it as they hear the keyboard, so they need no code for touch. */
function sendKey(code: string, isDown: boolean): void {
  document.body.dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code, bubbles: true }));
}

/** Calls `press` as a pointer lands on the target, and then the handlers that it returns. Others wait until it lifts. */
function followPointer(
  target: HTMLElement,
  signal: AbortSignal,
  press: (event: PointerEvent) => { move?(event: PointerEvent): void; lift(): void },
): void {
  let held: ({ pointerId: number } & ReturnType<typeof press>) | undefined;
  target.addEventListener("pointerdown", (event) => {
    if (held || event.button !== 0) return;
    held = { pointerId: event.pointerId, ...press(event) };
    const holding = new AbortController();
    const options = { signal: AbortSignal.any([signal, holding.signal]) };
    const lift = ({ pointerId }: PointerEvent): void => {
      if (pointerId !== held?.pointerId) return;
      held.lift();
      held = undefined;
      holding.abort();
    };
    // On the window, since the target may be hidden or replaced by then.
    addEventListener("pointermove", (moved) => moved.pointerId === held?.pointerId && held.move?.(moved), options);
    addEventListener("pointerup", lift, options);
    addEventListener("pointercancel", lift, options);
  });
}

/** They show on a screen that can be touched. */
export class TouchControls {
  /** From -1 to 1, rightward and downward. */
  readonly stick = { x: 0, y: 0 };
  readonly #knob = element("div");
  readonly #base = element("div", { className: "stick" }, this.#knob);
  readonly #pad = element("div", { className: "pad" }, this.#base);
  readonly #buttons = element("div", { className: "buttons" });
  readonly element = element("div", { className: "touch" }, this.#pad, this.#buttons);
  readonly #signal: AbortSignal;
  readonly #pressesKeys: boolean;
  readonly #keysDown = new Set<string>();

  /** The stick presses WASD, unless it `isAnalog`. Then the demo reads `stick`, and a drag anywhere moves it. */
  constructor({ view }: StageLayout, signal: AbortSignal, buttons: TouchButtons, { isAnalog = false } = {}) {
    this.#signal = signal;
    this.#pressesKeys = !isAnalog;
    this.buttons = buttons;
    this.#pad.classList.toggle("analog", isAnalog);
    // A long press would open it.
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
    followPointer(this.#pad, signal, ({ offsetX, offsetY, clientX: startX, clientY: startY }) => {
      // The stick comes to wherever the finger lands.
      this.#base.style.cssText = `display: block; left: ${offsetX}px; top: ${offsetY}px`;
      return {
        move: ({ clientX, clientY }) => this.#push((clientX - startX) / STICK_REACH, (clientY - startY) / STICK_REACH),
        lift: () => {
          this.#base.style.cssText = "";
          this.#push(0, 0);
        },
      };
    });
    view.append(this.element);
  }

  set buttons(buttons: TouchButtons) {
    const made = Object.entries(buttons).map(([label, action]) => {
      const button = element("div", { role: "button" }, label);
      followPointer(button, this.#signal, () => {
        if (typeof action === "string") sendKey(action, true);
        else action();
        return { lift: () => typeof action === "string" && sendKey(action, false) };
      });
      return button;
    });
    this.#buttons.replaceChildren(...made);
  }

  #push(right: number, down: number): void {
    const [x, y] = [right, down].map((share) => Math.min(Math.max(share, -1), 1));
    Object.assign(this.stick, { x, y });
    this.#knob.style.translate = `${x * 70}% ${y * 70}%`;
    if (!this.#pressesKeys) return;
    for (const [code, share] of Object.entries({ KeyW: -y, KeyA: -x, KeyS: y, KeyD: x })) {
      const isDown = share > KEY_THROW;
      if (isDown === this.#keysDown.has(code)) continue;
      this.#keysDown[isDown ? "add" : "delete"](code);
      sendKey(code, isDown);
    }
  }
}
