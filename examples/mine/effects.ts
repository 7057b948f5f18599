import type { Vec3 } from "rastile";
import { Bloom, ChromaticAberration, ColorGrading, CustomEffect, Retro, Scanlines, Vignette } from "rastile/effects";
import type { Stage } from "../gallery/stage.ts";
import { addSwitch } from "../gallery/switches.ts";
import sonarUrl from "./sonar.ts?worker&url";

const SONAR_RANGE = 110;
const SONAR_SPEED = 60;

/** The post effects, each with its switch, and the sonar. */
export class Effects {
  readonly #sonar = new CustomEffect({
    url: sonarUrl,
    enabled: false,
    parameters: { origin: [0, 0, 0], radius: 0, strength: 1 },
  });

  constructor({ renderer, pane }: Stage) {
    const switched = {
      Bloom: new Bloom({ threshold: 0.6, intensity: 0.8 }),
      "Colour grading": new ColorGrading({ enabled: false, contrast: 1.15, saturation: 1.2, temperature: 0.25 }),
      Aberration: new ChromaticAberration({ enabled: false, amount: 0.008 }),
      Vignette: new Vignette(),
      Retro: new Retro({ enabled: false }),
      Scanlines: new Scanlines({ enabled: false }),
    };
    renderer.effects = [this.#sonar, ...Object.values(switched)];
    const folder = pane.addFolder({ title: "Effects" });
    for (const [label, effect] of Object.entries(switched)) {
      addSwitch(folder, label, effect.enabled, (isOn) => (effect.enabled = isOn));
    }
  }

  ping(origin: Vec3): void {
    Object.assign(this.#sonar.parameters, { origin: origin.toArray(), radius: 0 });
    this.#sonar.enabled = true;
  }

  update(dt: number): void {
    const { parameters } = this.#sonar;
    parameters.radius += SONAR_SPEED * dt;
    parameters.strength = 1 - parameters.radius / SONAR_RANGE;
    if (parameters.strength <= 0) this.#sonar.enabled = false;
  }
}
