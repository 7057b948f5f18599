import { element } from "../../gallery/dom.ts";

/** What shows while nobody flies: a heading, a line of text, and buttons. */
export class Card {
  readonly element = element("div", { className: "card" });

  show(heading: string, text: string, actions: Record<string, () => void>): void {
    const buttons = Object.entries(actions).map(([label, onclick]) => element("button", { onclick }, label));
    this.element.replaceChildren(
      element("h2", {}, heading),
      element("p", {}, text),
      element("div", {}, ...buttons),
      element(
        "small",
        { className: "for-keys" },
        `Enter to ${Object.keys(actions)[0].toLowerCase()} · arrows steer · Space fires`,
      ),
      element("small", { className: "for-touch" }, "Drag anywhere to steer"),
    );
  }

  hide(): void {
    this.element.replaceChildren();
  }

  /** Presses the first button, if there is one. */
  choose(): void {
    this.element.querySelector("button")?.click();
  }
}
