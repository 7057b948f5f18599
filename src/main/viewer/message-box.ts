import { withoutResolveAdvice } from "../studio/messages.ts";
import { make } from "./dom.ts";

/** The box in which a viewer shows an error, or else a model's warnings. */
export class MessageBox {
  readonly #text = make("span", { role: "alert" });
  readonly #close = make("button", { type: "button", "aria-label": "Close the message" });
  readonly element = make("div", { part: "message", hidden: "" }, this.#text, this.#close);
  #errors: string[] = [];
  #warnings: readonly string[] = [];

  constructor() {
    this.#close.onclick = () => this.clear();
  }

  addError(message: string): void {
    if (!this.#errors.includes(message)) this.#errors.push(message);
    this.#update();
  }

  setWarnings(warnings: readonly string[]): void {
    this.#warnings = warnings;
    this.#update();
  }

  clearErrors(): void {
    this.#errors = [];
    this.#update();
  }

  clear(): void {
    this.#warnings = [];
    this.clearErrors();
  }

  #update(): void {
    const lines = this.#errors.length > 0 ? this.#errors : this.#warnings;
    this.element.hidden = lines.length === 0;
    this.#text.textContent = lines.map((line) => withoutResolveAdvice(line)).join("\n");
  }
}
