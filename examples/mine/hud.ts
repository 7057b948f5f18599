import { element } from "../gallery/dom.ts";
import type { TouchButtons } from "../gallery/touch.ts";

export type Mode = "fly" | "map" | "edit";

const KEYS: Record<Mode, [keys: string, action: string][]> = {
  fly: [
    ["W A S D", "thrust"],
    ["Space Shift", "rise, sink"],
    ["Mouse ↑ ↓ ← →", "turn"],
    ["Q E", "roll"],
    ["Click F", "fire"],
    ["R", "sonar"],
    ["M", "map"],
    ["B", "edit"],
  ],
  map: [
    ["Drag", "orbit"],
    ["Scroll", "zoom"],
    ["M Esc", "back"],
  ],
  edit: [
    ["Click C", "carve"],
    ["V", "fill"],
    ["T", "retexture"],
    ["N", "next material"],
    ["B Esc", "back"],
  ],
};

const MOVES = { Rise: "Space", Sink: "ShiftLeft", "Roll ↻": "KeyE", "Roll ↺": "KeyQ" };

export const TOUCH_BUTTONS: Record<Mode, TouchButtons> = {
  fly: { Fire: "KeyF", ...MOVES, Sonar: "KeyR", Map: "KeyM", Edit: "KeyB" },
  map: { Back: "KeyM" },
  edit: { Carve: "KeyC", ...MOVES, Fill: "KeyV", Texture: "KeyT", Brush: "KeyN", Back: "KeyB" },
};

const MESSAGE_MS = 3500;
const HURT_MS = 450;

/** The text and gauges over the picture. */
export class Hud {
  readonly #objective = element("p", { className: "objective" });
  readonly #message = element("p", { className: "message", role: "status" });
  readonly #shield = element("meter", { max: 100, low: 30, optimum: 100, ariaLabel: "Shield" });
  readonly #enemies = element("output", { ariaLabel: "Enemies" });
  readonly #sector = element("output", { ariaLabel: "Sector" });
  readonly #damage = element("div", { className: "damage" });
  /** The keys of the present mode, for a row under the picture. */
  readonly keys = element("ul", { className: "mine-keys for-keys" });
  readonly element = element(
    "div",
    { className: "mine-hud" },
    this.#damage,
    element("div", { className: "reticle" }),
    element(
      "section",
      {},
      this.#objective,
      element("p", {}, "Shield", this.#shield),
      element("p", {}, "Enemies", this.#enemies, "Sector", this.#sector),
    ),
    this.#message,
  );

  showMode(mode: Mode): void {
    this.element.dataset.mode = mode;
    const rows = KEYS[mode].map(([keys, action]) => {
      return element("li", {}, ...keys.split(" ").map((key) => element("kbd", {}, key)), action);
    });
    this.keys.replaceChildren(...rows);
  }

  show(state: { objective: string; shield: number; enemies: number; sector: string }): void {
    // Setting the same text again would lay the page out for every frame.
    const write = (target: HTMLElement, text: string): unknown =>
      target.textContent === text || target.replaceChildren(text);
    write(this.#objective, state.objective);
    write(this.#enemies, String(state.enemies));
    write(this.#sector, state.sector);
    if (this.#shield.value !== state.shield) this.#shield.value = state.shield;
  }

  say(message: string): void {
    this.#message.textContent = message;
    this.#message.animate({ opacity: [1, 1, 1, 0] }, MESSAGE_MS);
  }

  hurt(): void {
    this.#damage.animate({ opacity: [1, 0] }, HURT_MS);
  }
}
