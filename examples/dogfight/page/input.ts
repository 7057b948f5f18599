// Keys, and a stick and two buttons for fingers.
import { element } from "../../gallery/dom.ts";
import { onKeyPress } from "../../gallery/keyboard.ts";
import { clamp, easing, lerp } from "../numbers.ts";
import type { Controls } from "../rules/aircraft.ts";

type Action = "left" | "right" | "up" | "down" | "fire" | "boost";

// biome-ignore format: a table
const KEYS: Record<string, Action> = {
  ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down",
  KeyA: "left", KeyD: "right", KeyW: "up", KeyS: "down",
  Space: "fire", KeyF: "fire", ShiftLeft: "boost", ShiftRight: "boost",
};

/** How far a finger moves for the stick's full throw, in CSS pixels. */
const STICK_REACH = 55;

export class Input {
  /** Whether up dives, as pushing a real stick does. */
  isInverted = false;
  readonly #knob = element("div");
  readonly #base = element("div", { className: "stick", hidden: true }, this.#knob);
  readonly #pad = element("div", { className: "pad" }, this.#base);
  readonly element = element(
    "div",
    { className: "touch" },
    this.#pad,
    this.#button("Boost", "boost"),
    this.#button("Fire", "fire"),
  );
  /** By the key's code or the pointer's id. */
  readonly #held = new Map<string | number, Action>();
  /** A press counts for one frame at least, however soon it ends. */
  readonly #pressed = new Set<Action>();
  #stick: { pointerId: number; startX: number; startY: number; x: number; y: number } | undefined;
  #keyTurn = 0;

  constructor(signal: AbortSignal) {
    onKeyPress(signal, (code) => code in KEYS && this.#hold(code, KEYS[code]));
    addEventListener("keyup", ({ code }) => this.#held.delete(code), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
    this.#pad.addEventListener("pointerdown", (event) => this.#grabStick(event));
    addEventListener("pointermove", (event) => this.#moveStick(event), { signal });
    for (const type of ["pointerup", "pointercancel"] as const) {
      addEventListener(type, (event) => this.#lift(event), { signal });
    }
  }

  /** Call it once in each frame. */
  read(dt: number): Controls {
    const actions = new Set([...this.#held.values(), ...this.#pressed]);
    this.#pressed.clear();
    const axis = (less: Action, more: Action): number => Number(actions.has(more)) - Number(actions.has(less));
    // A key is all or nothing, so it eases in: a tap then corrects the aim by a little.
    this.#keyTurn = lerp(this.#keyTurn, axis("left", "right"), easing(12, dt));
    const { x = 0, y = 0 } = this.#stick ?? {};
    return {
      turn: clamp(this.#keyTurn + x * Math.sqrt(Math.abs(x))),
      climb: clamp(axis("down", "up") - y * Math.abs(y)) * (this.isInverted ? -1 : 1),
      isFiring: actions.has("fire"),
      isBoosting: actions.has("boost"),
    };
  }

  #hold(source: string | number, action: Action): void {
    this.#held.set(source, action);
    this.#pressed.add(action);
  }

  #button(label: string, action: Action): HTMLElement {
    return element("div", {
      className: action,
      role: "button",
      textContent: label,
      onpointerdown: ({ pointerId }) => this.#hold(pointerId, action),
      oncontextmenu: (event) => event.preventDefault(),
    });
  }

  /** The stick comes to wherever the finger lands. */
  #grabStick(event: PointerEvent): void {
    if (this.#stick || event.button !== 0) return;
    this.#stick = { pointerId: event.pointerId, startX: event.clientX, startY: event.clientY, x: 0, y: 0 };
    this.#base.style.translate = `${event.offsetX}px ${event.offsetY}px`;
    this.#base.hidden = false;
    this.#moveStick(event);
  }

  #moveStick({ pointerId, clientX, clientY }: PointerEvent): void {
    const stick = this.#stick;
    if (stick?.pointerId !== pointerId) return;
    stick.x = clamp((clientX - stick.startX) / STICK_REACH);
    stick.y = clamp((clientY - stick.startY) / STICK_REACH);
    this.#knob.style.translate = `${stick.x * 70}% ${stick.y * 70}%`;
  }

  #lift({ pointerId }: PointerEvent): void {
    this.#held.delete(pointerId);
    if (this.#stick?.pointerId !== pointerId) return;
    this.#stick = undefined;
    this.#base.hidden = true;
  }
}
