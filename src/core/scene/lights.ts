import { assignOptions, checkChoice, checkNumber, checkPositive } from "../check.ts";
import { type Color, packColor, writeLinear } from "../math/color.ts";
import { toDirection, Vec3, type Vec3Like } from "../math/vec3.ts";
import { SceneNode } from "./node.ts";

export interface LightOptions {
  /** White by default. */
  color?: Color;
  /** At 1, the default, a surface that faces the light shows its own colour. */
  intensity?: number;
}

export abstract class Light extends SceneNode {
  #color: Color = 0xffffff;
  #packedColor = packColor("color", 0xffffff);
  #intensity = 1;

  get color(): Color {
    return this.#color;
  }
  set color(color: Color) {
    this.#packedColor = packColor("color", color);
    this.#color = color;
  }

  get intensity(): number {
    return this.#intensity;
  }
  set intensity(intensity: number) {
    this.#intensity = checkNumber("intensity", intensity, 0);
  }

  /** @internal Linear colour times intensity. */
  get radiance(): number[] {
    const radiance = [0, 0, 0];
    writeLinear(this.#packedColor, radiance, 0, this.#intensity);
    return radiance;
  }
}

/** Lights every surface alike. */
export class AmbientLight extends Light {
  constructor(options: LightOptions = {}) {
    super();
    assignOptions(this, "AmbientLight", options, ["color", "intensity"]);
  }

  protected cloneContent(): SceneNode {
    return new AmbientLight({ color: this.color, intensity: this.intensity });
  }
}

export interface DirectionalLightOptions extends LightOptions {
  /** Points at the light; straight up by default. */
  direction?: Vec3Like;
}

/** Light from far away, as from the sun. Its direction turns with the node and its parents. */
export class DirectionalLight extends Light {
  readonly #direction = new Vec3(0, 1, 0);

  constructor(options: DirectionalLightOptions = {}) {
    super();
    assignOptions(this, "DirectionalLight", options, ["direction", "color", "intensity"]);
  }

  get direction(): Vec3 {
    return this.#direction;
  }
  set direction(direction: Vec3Like) {
    toDirection(direction, "direction");
    this.#direction.copy(direction);
  }

  protected cloneContent(): SceneNode {
    return new DirectionalLight({ direction: this.#direction, color: this.color, intensity: this.intensity });
  }
}

export type Falloff = "linear" | "inverse-square";

export interface PointLightOptions extends LightOptions {
  /** The distance at which the light ends; `Infinity` by default. */
  range?: number;
  /** `"linear"`, the default, fades evenly from full at the light to nothing at its range. */
  falloff?: Falloff;
}

/** Light from the node's position. */
export class PointLight extends Light {
  #range = Infinity;
  #falloff: Falloff = "linear";

  constructor(options: PointLightOptions = {}) {
    super();
    assignOptions(this, "PointLight", options, ["color", "intensity", "range", "falloff"]);
  }

  get range(): number {
    return this.#range;
  }
  set range(range: number) {
    this.#range = range === Infinity ? range : checkPositive("range", range);
  }

  get falloff(): Falloff {
    return this.#falloff;
  }
  set falloff(falloff: Falloff) {
    this.#falloff = checkChoice("falloff", falloff, ["linear", "inverse-square"]);
  }

  protected cloneContent(): SceneNode {
    return new PointLight({ color: this.color, intensity: this.intensity, range: this.#range, falloff: this.#falloff });
  }
}
