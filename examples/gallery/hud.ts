// What floats over a demo's picture.
import { element } from "./dom.ts";

/** A line of text at the top left. It shows only while it says something. */
export function addCaption(root: HTMLElement): HTMLElement {
  return root.appendChild(element("p", { className: "caption" }));
}

/** It shows while the mouse is captured, and else a prompt to click does. Call the result on each frame. */
export function addCrosshair(root: HTMLElement): (state: "aiming" | "waiting" | "off") => void {
  const crosshair = root.appendChild(element("div", { className: "crosshair" }));
  const prompt = root.appendChild(element("p", { className: "prompt" }, "Click to look around"));
  return (state) => {
    crosshair.toggleAttribute("hidden", state !== "aiming");
    prompt.toggleAttribute("hidden", state !== "waiting");
  };
}

export interface Slot {
  name: string;
  /** Its CSS `background`. */
  look: string;
}

/** A row of up to nine things, of which a click or a number key chooses one. */
export class Hotbar {
  readonly #buttons: HTMLButtonElement[];
  #chosen = 0;

  constructor(root: HTMLElement, slots: readonly Slot[], signal: AbortSignal, onChoose?: (index: number) => void) {
    const choose = (index: number): void => {
      this.chosen = index;
      onChoose?.(index);
    };
    this.#buttons = slots.map(({ name, look }, index) => {
      const button = element("button", { role: "radio", ariaLabel: name, title: name }, `${index + 1}`);
      button.style.background = look;
      button.addEventListener("click", () => choose(index));
      // With the focus, it would take Space from the game.
      button.addEventListener("mousedown", (event) => event.preventDefault());
      return button;
    });
    const onKey = ({ code, target, ctrlKey, metaKey }: KeyboardEvent): void => {
      const index = Number(/^Digit(\d)$/.exec(code)?.[1]) - 1;
      if (slots[index] && !ctrlKey && !metaKey && !(target as Element).matches("input[type=text], select"))
        choose(index);
    };
    addEventListener("keydown", onKey, { signal });
    root.append(element("div", { className: "hotbar", role: "radiogroup" }, ...this.#buttons));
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
