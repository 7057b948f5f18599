import { element } from "./dom.ts";

/** A strip under the title bar for one error or warning at a time. */
export class Notice {
  readonly #text = element("p", { role: "alert" });
  readonly element = element(
    "div",
    { className: "notice", hidden: true },
    this.#text,
    element("button", { ariaLabel: "Close message", onclick: () => this.close() }, "×"),
  );

  /** Returns a function that closes it, unless another message has replaced this one by then. */
  show(kind: "error" | "warning", message: string): () => void {
    const text = new Text(message);
    this.#text.replaceChildren(text);
    this.element.dataset.kind = kind;
    this.element.hidden = false;
    return () => void (text.parentNode && this.close());
  }

  /** Returns whether it was open. */
  close(): boolean {
    const wasOpen = !this.element.hidden;
    this.element.hidden = true;
    this.#text.replaceChildren();
    return wasOpen;
  }
}
