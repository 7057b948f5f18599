import { LIGHT_PRESETS } from "../studio/lighting.ts";
import { UP_AXES } from "../studio/options.ts";
import type { Studio } from "../studio/studio.ts";
import { make } from "./dom.ts";

/** What the toolbar uses of the viewer's public members. */
export interface ToolbarTarget extends HTMLElement {
  readonly paused: boolean;
  currentTime: number;
  play(): void;
  pause(): void;
  resetView(): void;
  open(files: File[]): Promise<void>;
}

export interface ToolbarActions {
  /** Sets an attribute as the user's choice. */
  choose(attribute: string, value: string): void;
  save(): void;
}

function button(label: string, onClick: () => unknown): HTMLButtonElement {
  return Object.assign(make("button", { type: "button" }, label), { onclick: onClick });
}

/** What the `controls` attribute shows. */
export class Toolbar {
  readonly element = make("div", { part: "toolbar", role: "group", "aria-label": "Viewer controls" });
  readonly #viewer: ToolbarTarget;
  readonly #actions: ToolbarActions;
  readonly #open: HTMLButtonElement;
  readonly #play: HTMLButtonElement;
  readonly #time = make("input", { type: "range", min: "0", step: "any", "aria-label": "Time" });
  readonly #clip = this.#list("Clip", "clip", []);
  readonly #variant = this.#list("Variant", "variant", []);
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
  #duration = 0;

  constructor(viewer: ToolbarTarget, actions: ToolbarActions) {
    this.#actions = actions;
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
      // The slider rounds its end, and a time just past the clip's would loop to its start.
      const seconds = Math.min(this.#time.valueAsNumber, this.#duration);
      viewer.pause();
      viewer.currentTime = seconds;
    };
    this.#forModel = [
      this.#light,
      this.#up,
      ...this.#toggles.values(),
      button("Reset", () => viewer.resetView()),
      button("Save PNG", actions.save),
    ];
    this.element.append(picker, this.#open, this.#clip, this.#play, this.#time, this.#variant, ...this.#forModel);
  }

  show(studio: Studio | undefined): void {
    const viewer = this.#viewer;
    const clips = studio?.model.clips ?? [];
    this.#open.hidden = !viewer.hasAttribute("droppable");
    for (const control of this.#forModel) control.hidden = !studio;
    for (const control of [this.#clip, this.#play, this.#time]) control.hidden = clips.length === 0;
    for (const [attribute, toggle] of this.#toggles) toggle.ariaPressed = String(viewer.hasAttribute(attribute));
    this.#variant.hidden = !studio?.model.variants.length;
    if (!studio) return;
    const variants = studio.model.variants.map((name) => new Option(name, name));
    this.#variant.replaceChildren(new Option("Default variant", ""), ...variants);
    this.#variant.value = studio.model.variant ?? "";
    this.#clip.replaceChildren(...clips.map(({ name }, index) => new Option(name || `Clip ${index}`, String(index))));
    this.#clip.selectedIndex = studio.clip ? clips.indexOf(studio.clip) : 0;
    this.#light.value = viewer.getAttribute("light") || "studio";
    this.#up.value = studio.up;
    this.#play.textContent = viewer.paused ? "Play" : "Pause";
    this.#duration = (studio.clip ?? clips[0])?.duration ?? 0;
    this.#time.max = String(this.#duration);
    this.showTime();
  }

  showTime(): void {
    this.#time.valueAsNumber = this.#viewer.currentTime;
  }

  #list(label: string, attribute: string, options: HTMLOptionElement[]): HTMLSelectElement {
    const list = make("select", { "aria-label": label }, ...options);
    list.onchange = () => this.#actions.choose(attribute, list.value);
    return list;
  }

  #toggle(label: string, attribute: string): [string, HTMLButtonElement] {
    return [attribute, button(label, () => this.#viewer.toggleAttribute(attribute))];
  }
}
