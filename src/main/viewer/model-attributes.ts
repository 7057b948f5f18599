import { RastileError } from "../../core/errors.ts";
import type { Model } from "../loaders/index.ts";
import type { StudioOptions } from "../studio/options.ts";
import { choose, variantsOf } from "../studio/studio.ts";
import { fromAttributes } from "./attributes.ts";

const MODEL_ATTRIBUTES = ["up", "clip", "time", "camera", "variant"];

/** Looks after the attributes that may suit one model and not the next. */
export class ModelAttributes {
  readonly #element: Element;
  /** The values that the user chose in the toolbar, for the model on show. */
  readonly #chosen = new Map<string, string>();
  /** Those that the page set before it changed `src`. It is no error if the new model lacks what they name. */
  #inherited = new Set<string>();

  constructor(element: Element) {
    this.#element = element;
  }

  /** Sets any attribute on the user's behalf. */
  choose(name: string, value: string): void {
    if (MODEL_ATTRIBUTES.includes(name)) this.#chosen.set(name, value);
    this.#element.setAttribute(name, value);
  }

  /** `changed` are the attributes that were set in one task. If `src` is among them, it may replace another. */
  onChange(changed: ReadonlySet<string>, replacesSource: boolean): void {
    if (replacesSource) {
      this.#inherited = new Set(MODEL_ATTRIBUTES);
      for (const [name, value] of this.#chosen) {
        if (!changed.has(name) && this.#element.getAttribute(name) === value) this.#element.removeAttribute(name);
      }
      this.#chosen.clear();
    }
    for (const name of changed) this.#inherited.delete(name);
  }

  /** For a file that the user opens in place of the page's own. */
  removeAll(): void {
    for (const name of MODEL_ATTRIBUTES) this.#element.removeAttribute(name);
  }

  /** The studio's options for a model. What is wrong is reported and left out, so that the model still shows. */
  optionsFor(model: Model, path: string, report: (error: unknown) => void): StudioOptions {
    const options: StudioOptions = { background: null, ...fromAttributes(this.#element, report) };
    const choices = { clip: model.clips, camera: model.cameras, variant: variantsOf(model) };
    for (const name of ["clip", "camera", "variant"] as const) {
      try {
        if (options[name] !== undefined) choose<{ name: string }>(name, choices[name], options[name]);
      } catch (error) {
        delete options[name];
        if (!this.#inherited.has(name))
          report(new RastileError("invalid-argument", `${path}: ${(error as Error).message}`));
      }
    }
    return options;
  }
}
