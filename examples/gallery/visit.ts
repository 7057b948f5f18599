import type { Demo, DemoContext } from "./demo.ts";
import { element } from "./dom.ts";
import { blurFieldsOnEscape } from "./keyboard.ts";
import { Notice } from "./notice.ts";

function titleBar({ title, hint = "", touchHint = hint }: Demo): HTMLElement {
  const escapeKey = element("kbd", { className: "for-keys" }, "Esc");
  return element(
    "header",
    {},
    element(
      "a",
      { href: "#", className: "back" },
      escapeKey,
      element("span", { className: "for-touch" }, "←"),
      "Gallery",
    ),
    element("h1", {}, title),
    element("p", { className: "for-keys" }, hint),
    element("p", { className: "for-touch" }, touchHint),
  );
}

/** A demo on the page, from its start until the user leaves it. */
export class Visit {
  readonly #leaving = new AbortController();
  readonly #notice = new Notice();
  readonly #page: HTMLElement;
  readonly #started: Promise<void>;
  readonly #owned: { dispose(): unknown }[] = [];
  /** Esc tries these in turn, until one closes something. */
  readonly #closers = [(): boolean => this.#notice.close()];
  #unsavedWork = (): string | undefined => undefined;

  constructor(demo: Demo) {
    const { signal } = this.#leaving;
    const root = element("main");
    this.#page = element("div", { className: "demo" }, titleBar(demo), this.#notice.element, root);
    document.body.append(this.#page);
    blurFieldsOnEscape(this.#page);
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    addEventListener("beforeunload", (event) => this.#unsavedWork() && event.preventDefault(), { signal });
    this.#started = this.#attempt(() => demo.start(this.#createContext(root)));
  }

  /** Asks the user, if there is unsaved work. */
  mayDiscard(): boolean {
    const work = this.#unsavedWork();
    return !work || confirm(`Discard ${work}?`);
  }

  /** Removes the demo from the page at once, and then frees what it owns. */
  async leave(): Promise<void> {
    this.#leaving.abort();
    this.#page.remove();
    // A demo that is still starting may create more resources, which depend on the earlier ones.
    await this.#started;
    for (const resource of this.#owned.reverse()) await Promise.resolve(resource.dispose()).catch(reportError);
  }

  #createContext(root: HTMLElement): DemoContext {
    return {
      root,
      signal: this.#leaving.signal,
      own: (resource) => {
        this.#owned.push(resource);
        return resource;
      },
      report: (error) => this.#report(error),
      warn: (warnings) => void (warnings.length > 0 && this.#notice.show("warning", warnings.join("\n"))),
      attempt: (action) => this.#attempt(action),
      guard: (unsavedWork) => (this.#unsavedWork = unsavedWork),
      mayDiscard: () => this.mayDiscard(),
      onEscape: (close) => this.#closers.push(close),
    };
  }

  #report(error: unknown): () => void {
    if (!this.#leaving.signal.aborted) console.error(error);
    return this.#notice.show("error", error instanceof Error ? error.message : String(error));
  }

  async #attempt(action: () => unknown): Promise<void> {
    this.#notice.close();
    try {
      await action();
    } catch (error) {
      this.#report(error);
    }
  }

  #onKey({ key, repeat, defaultPrevented }: KeyboardEvent): void {
    if (key !== "Escape" || repeat || defaultPrevented) return;
    if (!this.#closers.some((close) => close())) location.hash = "";
  }
}
