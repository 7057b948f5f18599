// What games put on and under their picture.
import { element } from "./dom.ts";
import { onKeyPress } from "./keyboard.ts";
import type { StageLayout } from "./layout.ts";

/** A line of text at the top left. It shows only while it says something. */
export function addCaption({ view }: StageLayout): HTMLElement {
  return view.appendChild(element("p", { className: "caption" }));
}

/** A crosshair for aiming, or a prompt while waiting for a click. Returns the function that chooses between them. */
export function addCrosshair({ view }: StageLayout): (state: "aiming" | "waiting" | "off") => void {
  const crosshair = view.appendChild(element("div", { className: "crosshair" }));
  const prompt = view.appendChild(element("p", { className: "prompt" }, "Click to look around"));
  // A finger looks around by a drag, and has nothing to capture.
  const hasMouse = matchMedia("(any-pointer: fine)").matches;
  return (wanted) => {
    const state = wanted === "waiting" && !hasMouse ? "aiming" : wanted;
    crosshair.toggleAttribute("hidden", state !== "aiming");
    prompt.toggleAttribute("hidden", state !== "waiting");
  };
}

export interface Slot {
  name: string;
  /** As in CSS. */
  background: string;
}

/** A row of up to nine things, of which a click or a number key chooses one. */
export class Hotbar {
  readonly #buttons: HTMLButtonElement[];
  #chosen = 0;

  constructor({ tools }: StageLayout, slots: readonly Slot[], signal: AbortSignal, onChoose?: (index: number) => void) {
    const choose = (index: number): void => {
      this.chosen = index;
      onChoose?.(index);
    };
    this.#buttons = slots.map(({ name, background }, index) => {
      const button = element("button", { role: "radio", ariaLabel: name, title: name }, `${index + 1}`);
      button.style.background = background;
      button.addEventListener("click", () => choose(index));
      return button;
    });
    onKeyPress(signal, (code) => {
      const index = Number(/^Digit(\d)$/.exec(code)?.[1]) - 1;
      if (slots[index]) choose(index);
    });
    tools.append(element("div", { className: "hotbar", role: "radiogroup" }, ...this.#buttons));
    this.chosen = 0;
  }

  /** It wraps around. */
  get chosen(): number {
    return this.#chosen;
  }
  set chosen(index: number) {
    this.#chosen = (index + this.#buttons.length) % this.#buttons.length;
    for (const [place, button] of this.#buttons.entries()) button.ariaChecked = String(place === this.#chosen);
  }
}
