import { onKeyPress } from "../../gallery/keyboard.ts";
import type { StageLayout } from "../../gallery/layout.ts";
import { TouchControls } from "../../gallery/touch.ts";
import { clamp, easing, lerp } from "../numbers.ts";
import type { Controls } from "../rules/aircraft.ts";

type Action = "left" | "right" | "up" | "down" | "fire" | "boost";

// biome-ignore format: a table
const KEYS: Record<string, Action> = {
  ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down",
  KeyA: "left", KeyD: "right", KeyW: "up", KeyS: "down",
  Space: "fire", KeyF: "fire", ShiftLeft: "boost", ShiftRight: "boost",
};

/** Works the player's controls by keys, or by a stick and two buttons. */
export class Input {
  /** Whether up dives, as pushing a real stick does. */
  isInverted = false;
  readonly touch: TouchControls;
  /** The codes of keys. */
  readonly #held = new Set<string>();
  /** A press counts for one frame at least, however soon it ends. */
  readonly #pressed = new Set<string>();
  #keyTurn = 0;

  constructor(layout: StageLayout, signal: AbortSignal) {
    this.touch = new TouchControls(layout, signal, { Fire: "Space", Boost: "ShiftLeft" }, { isAnalog: true });
    onKeyPress(signal, (code) => {
      this.#held.add(code);
      this.#pressed.add(code);
    });
    addEventListener("keyup", ({ code }) => this.#held.delete(code), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
  }

  /** Call it once in each frame. */
  read(dt: number): Controls {
    const actions = new Set([...this.#held, ...this.#pressed].map((code) => KEYS[code]));
    this.#pressed.clear();
    const axis = (less: Action, more: Action): number => Number(actions.has(more)) - Number(actions.has(less));
    // A key is all or nothing, so it eases in: a tap then corrects the aim by a little.
    this.#keyTurn = lerp(this.#keyTurn, axis("left", "right"), easing(12, dt));
    const { x, y } = this.touch.stick;
    return {
      turn: clamp(this.#keyTurn + x * Math.sqrt(Math.abs(x))),
      climb: clamp(axis("down", "up") - y * Math.abs(y)) * (this.isInverted ? -1 : 1),
      isFiring: actions.has("fire"),
      isBoosting: actions.has("boost"),
    };
  }
}
