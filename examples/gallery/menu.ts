import { createRenderer, type Pixels } from "rastile";
import type { Demo, View } from "./demo.ts";
import { element, showPixels } from "./dom.ts";

/** About twice the size of a card, so that the browser's scaling smooths the edges. */
const POSTER_SIZE = { width: 896, height: 560 };

async function drawView({ scene, camera }: View): Promise<Pixels> {
  const renderer = await createRenderer({ ...POSTER_SIZE, workers: 0 });
  try {
    return await renderer.capture(scene, camera);
  } finally {
    scene.dispose();
    await renderer.dispose();
  }
}

async function drawPoster(canvas: HTMLCanvasElement, poster: View | Pixels): Promise<void> {
  showPixels(canvas, "scene" in poster ? await drawView(poster) : poster);
  canvas.classList.add("drawn");
}

function heading(): HTMLElement {
  const cores = navigator.hardwareConcurrency;
  const threads = crossOriginIsolated
    ? `This machine has ${cores} ${cores === 1 ? "core" : "cores"} to draw with.`
    : "This page is not cross-origin isolated, so it draws on one thread.";
  const pitch = "A 3D renderer that needs no GPU: WebAssembly SIMD tiles on every core.";
  return element("header", {}, element("h1", {}, "rastile"), element("p", {}, pitch, element("br"), threads));
}

function keyGuide(demoCount: number): HTMLElement {
  const guide = (keys: string[], action: string): HTMLElement =>
    element("span", {}, ...keys.map((key) => element("kbd", {}, key)), action);
  return element(
    "footer",
    { className: "for-keys" },
    guide(["←", "→"], "choose"),
    guide(["Enter"], "open"),
    guide([`1–${Math.min(demoCount, 9)}`], "open by number"),
    guide(["Esc"], "come back"),
  );
}

/** A card for each demo. The cards are links, and the chosen one has the focus. */
export class Menu {
  readonly #cards: HTMLAnchorElement[] = [];
  readonly #missingPosters = new Map<HTMLCanvasElement, NonNullable<Demo["poster"]>>();
  readonly #page: HTMLElement;
  #chosen = 0;
  #hiding: AbortController | undefined;

  constructor(demos: Map<string, Demo>) {
    for (const [id, demo] of demos) this.#addCard(id, demo);
    const list = element("nav", { ariaLabel: "Demos" }, ...this.#cards);
    this.#page = element("div", { className: "menu" }, heading(), list, keyGuide(demos.size));
  }

  /** Makes that demo's card the chosen one, if there is one. */
  select(id: string): void {
    const index = this.#cards.findIndex((card) => card.hash === `#${id}`);
    if (index >= 0) this.#chosen = index;
  }

  show(): void {
    this.#hiding = new AbortController();
    const { signal } = this.#hiding;
    document.body.append(this.#page);
    this.#cards[this.#chosen].focus();
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    void this.#drawPosters(signal);
  }

  hide(): void {
    this.#hiding?.abort();
    this.#page.remove();
  }

  #addCard(id: string, { title, summary, poster }: Demo): void {
    const index = this.#cards.length;
    const canvas = element("canvas", POSTER_SIZE);
    const name = element(
      "h2",
      {},
      ...(index < 9 ? [element("kbd", { className: "for-keys" }, `${index + 1}`)] : []),
      title,
    );
    const card = element("a", { href: `#${id}` }, canvas, name, element("p", {}, summary));
    card.addEventListener("pointermove", () => card.focus({ preventScroll: true }));
    card.addEventListener("focus", () => this.select(id));
    this.#cards.push(card);
    if (poster) this.#missingPosters.set(canvas, poster);
  }

  async #drawPosters(signal: AbortSignal): Promise<void> {
    for (const [canvas, poster] of this.#missingPosters) {
      await new Promise(requestAnimationFrame);
      if (signal.aborted) return;
      this.#missingPosters.delete(canvas);
      await poster(POSTER_SIZE)
        .then((made) => drawPoster(canvas, made))
        .catch(reportError);
    }
  }

  #onKey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (/^[1-9]$/.test(event.key)) this.#cards[Number(event.key) - 1]?.click();
    const step = this.#stepOf(event.key);
    if (step === undefined) return;
    event.preventDefault();
    this.#cards.at((this.#chosen + step) % this.#cards.length)?.focus();
  }

  /** Up and down move by a row, or by a card while there is only one row. */
  #stepOf(key: string): number | undefined {
    const columns = this.#cards.filter((card) => card.offsetTop === this.#cards[0].offsetTop).length;
    const row = columns < this.#cards.length ? columns : 1;
    return { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[key];
  }
}
