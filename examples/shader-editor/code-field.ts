import { element } from "../gallery/dom.ts";

interface Problem {
  isError: boolean;
  /** From 1. A linker's message has none. */
  line: number | undefined;
  message: string;
}

function parseLog(log: string): Problem[] {
  return (log.match(/.+/g) ?? []).map((text) => {
    const [, severity, line, message] = /^(?:(ERROR|WARNING): )?(?:\d+:(\d+): )?(?:'' : )?(.*)/.exec(text) as string[];
    return { isError: severity !== "WARNING", line: line ? Number(line) : undefined, message };
  });
}

/** A text area with line numbers, and under it the compiler's messages. */
export class CodeField {
  readonly #input = element("textarea", {
    ariaLabel: "Fragment shader",
    wrap: "off",
    spellcheck: false,
    autocapitalize: "off",
  });
  readonly #numbers = element("pre", { ariaHidden: "true" });
  readonly #problems = element("div", { className: "problems", role: "status" });
  readonly elements = [element("div", { className: "code" }, this.#numbers, this.#input), this.#problems];

  constructor(onEdit: (text: string) => void) {
    const input = this.#input;
    input.addEventListener("input", () => {
      this.#numberLines();
      onEdit(input.value);
    });
    input.addEventListener("scroll", () => (this.#numbers.scrollTop = input.scrollTop));
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      const line = input.value.slice(0, input.selectionStart).split("\n").pop() as string;
      // No other way of inserting text can be undone.
      if (document.execCommand("insertText", false, `\n${/^[ \t]*/.exec(line)}`)) event.preventDefault();
    });
  }

  get text(): string {
    return this.#input.value;
  }

  set text(text: string) {
    this.#input.value = text;
    this.#numberLines();
  }

  showLog(log: string): void {
    const problems = parseLog(log);
    const rows = problems.map(({ isError, line, message }) => {
      const className = isError ? "error" : "warning";
      if (line === undefined) return element("p", { className }, message);
      return element("button", { className, onclick: () => this.#goTo(line) }, `Line ${line}: ${message}`);
    });
    this.#problems.replaceChildren(...(rows.length > 0 ? rows : [element("p", {}, "No errors")]));
    this.#input.style.setProperty("--error-line", `${problems.find(({ isError }) => isError)?.line ?? -1}`);
  }

  #numberLines(): void {
    this.#numbers.textContent = this.text
      .split("\n")
      .map((_, index) => index + 1)
      .join("\n");
    this.#numbers.scrollTop = this.#input.scrollTop;
  }

  #goTo(line: number): void {
    const input = this.#input;
    const end = this.text.split("\n", line).join("\n").length;
    input.setSelectionRange(end, end);
    input.focus();
    input.scrollTop = line * Number.parseFloat(getComputedStyle(input).lineHeight) - input.clientHeight / 2;
  }
}
