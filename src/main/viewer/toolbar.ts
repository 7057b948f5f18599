import { LIGHT_PRESETS } from "../studio/lighting.ts";
import { UP_AXES } from "../studio/options.ts";
import type { Studio } from "../studio/studio.ts";
import { make } from "./dom.ts";
import type { RastileViewer } from "./element.ts";

/** How long a download has to start before its bytes are let go. */
const DOWNLOAD_GRACE_MS = 60_000;

function button(label: string, onClick: () => unknown): HTMLButtonElement {
  return Object.assign(make("button", { type: "button" }, label), { onclick: onClick });
}

function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}

/** What the `controls` attribute shows. It works the viewer through its attributes and methods, as a page could. */
export class Toolbar {
  readonly element = make("div", { part: "toolbar", role: "group", "aria-label": "Viewer controls" });
  readonly #viewer: RastileViewer;
  readonly #open: HTMLButtonElement;
  readonly #play: HTMLButtonElement;
  readonly #time = make("input", { type: "range", min: "0", step: "any", "aria-label": "Time" });
  readonly #clip = this.#list("Clip", "clip", []);
  readonly #light = this.#list(
    "Light",
    "light",
    LIGHT_PRESETS.map((name) => new Option(`Light: ${name}`, name)),
  );
  readonly #up = this.#list(
    "Up axis",
    "up",
    UP_AXES.map((axis) => new Option(`Up: ${axis.toUpperCase()}`, axis)),
  );
  readonly #toggles = new Map([this.#toggle("Turn", "auto-rotate"), this.#toggle("Wireframe", "wireframe")]);
  readonly #forModel: HTMLElement[];
  #fileName = "";

  constructor(viewer: RastileViewer, report: (error: unknown) => void) {
    this.#viewer = viewer;
    const picker = make("input", { type: "file", multiple: "", hidden: "" });
    picker.onchange = () => {
      // The viewer tells of a failure itself.
      if (picker.files?.length) viewer.open([...picker.files]).catch(() => {});
      picker.value = "";
    };
    this.#open = button("Open", () => picker.click());
    this.#play = button("Play", () => (viewer.paused ? viewer.play() : viewer.pause()));
    this.#time.oninput = () => {
      const seconds = this.#time.valueAsNumber;
      viewer.pause();
      viewer.currentTime = seconds;
    };
    const save = button("Save PNG", () =>
      viewer.toBlob().then((png) => download(png, `${this.#fileName}.png`), report),
    );
    this.#forModel = [
      this.#light,
      this.#up,
      ...this.#toggles.values(),
      button("Reset", () => viewer.resetView()),
      save,
    ];
    this.element.append(picker, this.#open, this.#clip, this.#play, this.#time, ...this.#forModel);
  }

  /** `path` names the pictures that are saved. */
  show(studio: Studio | undefined, path: string): void {
    const viewer = this.#viewer;
    const clips = studio?.model.clips ?? [];
    this.#fileName = path.replace(/^.*\/|\.\w+$/g, "") || "model";
    this.#open.hidden = !viewer.hasAttribute("droppable");
    for (const control of this.#forModel) control.hidden = !studio;
    for (const control of [this.#clip, this.#play, this.#time]) control.hidden = clips.length === 0;
    for (const [attribute, toggle] of this.#toggles) toggle.ariaPressed = String(viewer.hasAttribute(attribute));
    if (!studio) return;
    this.#clip.replaceChildren(...clips.map(({ name }, index) => new Option(name || `Clip ${index}`, String(index))));
    this.#clip.selectedIndex = studio.clip ? clips.indexOf(studio.clip) : 0;
    this.#light.value = viewer.getAttribute("light") || "studio";
    this.#up.value = studio.up;
    this.#play.textContent = viewer.paused ? "Play" : "Pause";
    this.#time.max = String((studio.clip ?? clips[0])?.duration ?? 0);
    this.showTime();
  }

  showTime(): void {
    this.#time.valueAsNumber = this.#viewer.currentTime;
  }

  #list(label: string, attribute: string, options: HTMLOptionElement[]): HTMLSelectElement {
    const list = make("select", { "aria-label": label }, ...options);
    list.onchange = () => this.#viewer.setAttribute(attribute, list.value);
    return list;
  }

  #toggle(label: string, attribute: string): [string, HTMLButtonElement] {
    return [attribute, button(label, () => this.#viewer.toggleAttribute(attribute))];
  }
}
