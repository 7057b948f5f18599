import { element } from "../gallery/dom.ts";
import type { BenchmarkScene } from "./scene.ts";

export interface ToolbarActions {
  chooseScene(index: number): void;
  setLoad(load: number): void;
  chooseFiles(): void;
  autoRun(): void;
  threadSweep(): void;
  webglSweep(): void;
  stop(): void;
}

/** The scene, its load, and the buttons that start and stop runs. */
export class Toolbar {
  readonly element: HTMLElement;
  readonly #scenes = element("select", { ariaLabel: "Scene" });
  /** Its value is the load's logarithm, since loads run over several orders of magnitude. */
  readonly #slider = element("input", { type: "range", step: "any", ariaLabel: "Load slider" });
  readonly #load = element("input", { type: "number", min: "1", ariaLabel: "Load" });
  readonly #unit = element("span", { className: "unit" });
  readonly #status = element("output");
  readonly #controls = element("fieldset", { disabled: true });
  readonly #running = element("div", { hidden: true });

  constructor(actions: ToolbarActions) {
    const setLoad = (load: number): void =>
      actions.setLoad(Math.min(Math.max(Math.round(load) || 1, 1), Number(this.#load.max)));
    this.#scenes.onchange = () => actions.chooseScene(this.#scenes.selectedIndex);
    this.#slider.oninput = () => setLoad(Math.exp(this.#slider.valueAsNumber));
    this.#load.onchange = () => setLoad(this.#load.valueAsNumber);
    // The second click of a double click is ignored: it would land on Stop, or after Stop on the button under it.
    const button = (label: string, act: () => void, className = ""): HTMLElement =>
      element("button", { onclick: ({ detail }) => void (detail < 2 && act()), className }, label);
    this.#controls.append(
      this.#scenes,
      button("Open a file…", actions.chooseFiles),
      element("div", { className: "load" }, this.#slider, this.#load, this.#unit),
      button("Auto run", actions.autoRun, "primary"),
      button("Thread sweep", actions.threadSweep, "primary"),
      button("WebGL sweep", actions.webglSweep, "primary"),
    );
    this.#running.append(this.#status, button("Stop", actions.stop, "primary"));
    this.element = element("div", { className: "toolbar" }, this.#controls, this.#running);
  }

  showScenes(scenes: readonly BenchmarkScene[], chosen: BenchmarkScene): void {
    this.#scenes.replaceChildren(
      ...scenes.map((scene) => element("option", { selected: scene === chosen }, scene.name)),
    );
    this.#slider.max = `${Math.log(chosen.maxLoad)}`;
    this.#load.max = `${chosen.maxLoad}`;
    this.#unit.textContent = chosen.unit;
  }

  showLoad(load: number): void {
    this.#load.valueAsNumber = load;
    // Snapping the slider to each whole load would undo the arrow keys' small steps at its low end.
    if (Math.round(Math.exp(this.#slider.valueAsNumber)) !== load) this.#slider.valueAsNumber = Math.log(load);
  }

  /** A status covers the controls, and leaves the toolbar its size; `null` brings them back. */
  showStatus(status: string | null): void {
    this.#controls.disabled = status !== null;
    this.#running.hidden = status === null;
    this.#status.textContent = status;
  }
}
