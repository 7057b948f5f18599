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

export type RunStatus = "running" | "complete" | "stopped" | "failed";

/** One run's table and charts, and the buttons that save them. */
export class ResultTable {
  readonly element: HTMLElement;
  readonly #options: ResultsOptions;
  readonly #rows: Row[] = [];
  readonly #body = element("tbody");
  readonly #heading = element("h2");
  readonly #saveButtons = (["JSON", "CSV"] as const).map((format) =>
    element("button", { onclick: () => this.#save(format), disabled: true }, `Save ${format}`),
  );
  readonly #closeButton: HTMLButtonElement;
  #status!: RunStatus;
  #isSaved = true;

  constructor(options: ResultsOptions, close: () => void) {
    const { summary, headings, charts = [] } = options;
    this.#options = options;
    this.#closeButton = element("button", { onclick: close }, "Close");
    this.element = element(
      "article",
      {},
      element("header", {}, this.#heading, ...this.#saveButtons, this.#closeButton),
      element("p", {}, summary),
      element("table", {}, element("thead", {}, tableRow("th", headings)), this.#body),
      element("div", { className: "charts" }, ...charts.map((chart) => chart.element)),
    );
    this.status = "running";
  }

  get isSaved(): boolean {
    return this.#isSaved;
  }

  get status(): RunStatus {
    return this.#status;
  }
  set status(status: RunStatus) {
    const note = status === "running" ? "running…" : `${status}, so incomplete`;
    this.#status = status;
    this.#heading.replaceChildren(this.#options.title, status === "complete" ? "" : element("mark", {}, ` ${note}`));
    this.#closeButton.disabled = status === "running";
  }

  /** `row` is saved, and `texts` are shown. */
  add(row: Row, texts: string[]): void {
    this.#rows.push(row);
    this.#body.append(tableRow("td", texts));
    this.#isSaved = false;
    for (const button of this.#saveButtons) button.disabled = false;
  }

  dispose(): void {
    for (const chart of this.#options.charts ?? []) chart.dispose();
    this.element.remove();
  }

  #save(format: "JSON" | "CSV"): void {
    const { title, conditions } = this.#options;
    const common = { status: this.#status, ...conditions };
    const name = `rastile-${title.toLowerCase().replaceAll(" ", "-")}${this.#status === "complete" ? "" : "-incomplete"}`;
    const text =
      format === "CSV"
        ? toCsv(this.#rows.map((row) => ({ ...row, ...common })))
        : JSON.stringify({ ...common, results: this.#rows }, null, 2);
    download(`${name}.${format.toLowerCase()}`, new Blob([text]));
    this.#isSaved = true;
  }
}

/** The tables of all runs, newest first. Each stays until it is closed. */
export class Results {
  readonly element = element("section", { className: "results", ariaLabel: "Results" });
  readonly #tables = new Set<ResultTable>();

  get hasUnsavedRows(): boolean {
    return [...this.#tables].some(({ isSaved }) => !isSaved);
  }

  open(options: ResultsOptions): ResultTable {
    const table = new ResultTable(options, () => this.#tables.delete(table) && table.dispose());
    this.#tables.add(table);
    this.element.prepend(table.element);
    this.element.scrollTop = 0;
    return table;
  }

  /** Records how the present run ended. */
  end(status: RunStatus): void {
    for (const table of this.#tables) if (table.status === "running") table.status = status;
  }

  dispose(): void {
    for (const table of this.#tables) table.dispose();
  }
}
