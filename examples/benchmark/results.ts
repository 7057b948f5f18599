import { element } from "../gallery/dom.ts";
import { download } from "../gallery/files.ts";
import { type Row, toCsv } from "./save.ts";

interface Figure {
  element: HTMLElement;
  dispose(): void;
}

export interface ResultsOptions {
  title: string;
  /** The line under the title. */
  summary: string;
  /** What all rows have in common. It is saved with them. */
  conditions: Row;
  headings: string[];
  charts?: Figure[];
}

const tableRow = (tag: "th" | "td", texts: string[]): HTMLElement =>
  element("tr", {}, ...texts.map((text) => element(tag, {}, text)));

/** The panel in which a run's table grows, and from which it is saved. */
export class Results {
  readonly element = element("section", { className: "results", ariaLabel: "Results", hidden: true });
  #options: ResultsOptions | undefined;
  #rows: Row[] = [];
  readonly #body = element("tbody");
  readonly #saveButtons = (["JSON", "CSV"] as const).map((format) =>
    element("button", { onclick: () => this.#save(format) }, `Save ${format}`),
  );
  /** Closing is off while a run goes on. */
  readonly closeButton = element("button", { onclick: () => this.dispose() }, "Close");

  /** Replaces what it showed. */
  open(options: ResultsOptions): void {
    this.dispose();
    this.#options = options;
    const { title, summary, headings, charts = [] } = options;
    this.element.append(
      element("header", {}, element("h2", {}, title), ...this.#saveButtons, this.closeButton),
      element("p", {}, summary),
      element("div", { className: "charts" }, ...charts.map((chart) => chart.element)),
      element("table", {}, element("thead", {}, tableRow("th", headings)), this.#body),
    );
    for (const button of this.#saveButtons) button.disabled = true;
    this.element.hidden = false;
  }

  /** `row` is saved, and `texts` are shown. */
  add(row: Row, texts: string[]): void {
    this.#rows.push(row);
    this.#body.append(tableRow("td", texts));
    for (const button of this.#saveButtons) button.disabled = false;
  }

  dispose(): void {
    for (const chart of this.#options?.charts ?? []) chart.dispose();
    this.#options = undefined;
    this.#rows = [];
    this.#body.replaceChildren();
    this.element.replaceChildren();
    this.element.hidden = true;
  }

  #save(format: "JSON" | "CSV"): void {
    if (!this.#options) return;
    const { title, conditions } = this.#options;
    const name = `rastile-${title.toLowerCase().replaceAll(" ", "-")}`;
    const text =
      format === "CSV"
        ? toCsv(this.#rows.map((row) => ({ ...row, ...conditions })))
        : JSON.stringify({ ...conditions, results: this.#rows }, null, 2);
    download(`${name}.${format.toLowerCase()}`, new Blob([text]));
  }
}
