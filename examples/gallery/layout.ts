import { element } from "./dom.ts";
import { shareKeysWithDemo } from "./keyboard.ts";

/** On a phone, whichever way it is held, the settings stay closed until they are asked for. */
const ROOM_FOR_SETTINGS = "(width > 600px) and ((height > 500px) or (pointer: fine))";

/** The places around a demo's picture. Each has its own room, so none covers the picture. */
export class StageLayout {
  /** Holds the canvas, and a caption or a crosshair over it. */
  readonly view = element("div", { className: "view" });
  /** A row under the picture, for a hotbar or a list of keys. */
  readonly tools = element("div", { className: "tools" });
  readonly #statusBar = element("div", { className: "status-bar" });
  readonly #root: HTMLElement;

  constructor(root: HTMLElement, canvas: HTMLCanvasElement, readouts: HTMLElement) {
    this.#root = root;
    canvas.className = "picture";
    this.view.append(canvas);
    this.#statusBar.append(readouts);
    root.classList.add("stage");
    root.append(this.view, this.tools, this.#statusBar);
  }

  /** While true, the picture and the settings take no input. */
  set inert(isInert: boolean) {
    this.#root.inert = isInert;
  }

  /** Adds a panel beside or below the picture, and a button that opens and closes it. */
  addSettings(): HTMLElement {
    const panel = this.#root.appendChild(element("aside", { className: "settings", ariaLabel: "Settings" }));
    const button = this.#statusBar.appendChild(element("button", {}, "Settings"));
    const setOpen = (isOpen: boolean): void => {
      panel.hidden = !isOpen;
      button.ariaExpanded = String(isOpen);
    };
    button.addEventListener("click", () => setOpen(button.ariaExpanded !== "true"));
    setOpen(matchMedia(ROOM_FOR_SETTINGS).matches);
    for (const part of [panel, this.#statusBar, this.tools]) shareKeysWithDemo(part);
    return panel;
  }
}
