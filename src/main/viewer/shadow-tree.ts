import type { Studio } from "../studio/studio.ts";
import { make } from "./dom.ts";
import { KEY_GUIDE } from "./keyboard.ts";
import { MessageBox } from "./message-box.ts";
import { stylesFor } from "./styles.ts";
import { Toolbar, type ToolbarActions, type ToolbarTarget } from "./toolbar.ts";

/** A viewer's canvas, and all that is around it. */
export class ShadowTree {
  readonly canvas = make("canvas", {
    part: "canvas",
    class: "empty",
    role: "img",
    tabindex: "0",
    "aria-description": KEY_GUIDE,
  });
  readonly messages = new MessageBox();
  readonly #viewer: ToolbarTarget;
  readonly #actions: ToolbarActions;
  readonly #root: ShadowRoot;
  /** The picture, above the toolbar if there is one. */
  readonly #column = make("div", { class: "column" });
  /** The element's children, until there is a picture. */
  readonly #poster = make("slot");
  readonly #progress = make("progress", { part: "progress", "aria-label": "Loading", hidden: "" });
  #toolbar: Toolbar | undefined;

  constructor(viewer: ToolbarTarget, actions: ToolbarActions) {
    this.#viewer = viewer;
    this.#actions = actions;
    this.#root = viewer.attachShadow({ mode: "open", delegatesFocus: true });
    this.#column.append(
      make("div", { class: "picture" }, this.canvas, this.#poster, this.#progress, this.messages.element),
    );
    this.#root.append(this.#column);
    this.adoptStyles();
  }

  /** Is needed again whenever the viewer moves to another document. */
  adoptStyles(): void {
    this.#root.adoptedStyleSheets = stylesFor(this.#viewer.ownerDocument);
  }

  /** Without a share, the bar is indeterminate: as at the start, and once the model's own file is read. */
  showProgress(share?: number): void {
    this.#progress.hidden = false;
    if (share && share < 1) this.#progress.value = share;
    else this.#progress.removeAttribute("value");
  }

  hideProgress(): void {
    this.#progress.hidden = true;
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
    this.canvas.ariaLabel = viewer.getAttribute("alt") || "3D model";
    if (hasControls && !this.#toolbar) {
      this.#toolbar = new Toolbar(viewer, this.#actions);
      this.#column.append(this.#toolbar.element);
    }
    this.#toolbar?.element.toggleAttribute("hidden", !hasControls || !(studio || viewer.hasAttribute("droppable")));
    this.#toolbar?.show(studio);
  }
}
