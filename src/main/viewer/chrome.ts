import type { Studio } from "../studio/studio.ts";
import { make } from "./dom.ts";
import type { RastileViewer } from "./element.ts";
import { KEY_GUIDE } from "./keyboard.ts";
import { viewerStyles } from "./styles.ts";
import { Toolbar } from "./toolbar.ts";

/** A viewer's shadow tree: the canvas, and all that is laid over it. */
export class Chrome {
  readonly canvas = make("canvas", {
    part: "canvas",
    class: "empty",
    role: "img",
    tabindex: "0",
    "aria-description": KEY_GUIDE,
  });
  readonly #viewer: RastileViewer;
  readonly #report: (error: unknown) => void;
  /** The element's children, until there is a picture. */
  readonly #poster = make("slot");
  readonly #progress = make("progress", { part: "progress", "aria-label": "Loading", hidden: "" });
  readonly #message = make("p", { part: "message", role: "alert" });
  #toolbar: Toolbar | undefined;
  #path = "";
  #error: string | undefined;

  constructor(viewer: RastileViewer, report: (error: unknown) => void) {
    this.#viewer = viewer;
    this.#report = report;
    const root = viewer.attachShadow({ mode: "open", delegatesFocus: true });
    root.adoptedStyleSheets = [viewerStyles()];
    root.append(this.canvas, this.#poster, this.#progress, this.#message);
    this.#message.onclick = () => this.#message.replaceChildren();
  }

  beginLoad(): void {
    this.#message.replaceChildren();
    this.showProgress(undefined);
    this.#progress.hidden = false;
  }

  /** How long the rest takes, after the model's own file is read, is not known. */
  showProgress(share: number | undefined): void {
    if (share && share < 1) this.#progress.value = share;
    else this.#progress.removeAttribute("value");
  }

  /** Warnings are for whoever works with the file, and not for the visitors of a shop. */
  endLoad(path: string, warnings: readonly string[]): void {
    this.#path = path;
    this.#progress.hidden = true;
    if (warnings.length > 0 && this.#viewer.hasAttribute("controls")) this.#message.textContent = warnings.join("\n");
  }

  showError(message: string): void {
    this.#progress.hidden = true;
    this.#message.textContent = this.#error = message;
  }

  /** A model's warnings stay. */
  clearError(): void {
    if (this.#message.textContent === this.#error) this.#message.replaceChildren();
  }

  reveal(hasPicture: boolean): void {
    this.canvas.classList.toggle("empty", !hasPicture);
    this.#poster.hidden = hasPicture;
  }

  showTime(): void {
    this.#toolbar?.showTime();
  }

  refresh(studio: Studio | undefined): void {
    const viewer = this.#viewer;
    const hasControls = viewer.hasAttribute("controls");
    this.canvas.ariaLabel = viewer.alt || "3D model";
    if (hasControls && !this.#toolbar) {
      this.#toolbar = new Toolbar(viewer, this.#report);
      this.#message.after(this.#toolbar.element);
    }
    this.#toolbar?.element.toggleAttribute("hidden", !hasControls || !(studio || viewer.hasAttribute("droppable")));
    this.#toolbar?.show(studio, this.#path);
  }
}
