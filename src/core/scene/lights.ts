import {
  assignOptions,
  checkBoolean,
  checkInstance,
  checkInteger,
  checkNumber,
  checkPositive,
  orDefault,
  refuse,
} from "../check.ts";
import { MAX_TARGET_SIZE } from "../kernels/raster/constants.ts";
import { MAX_SHADOW_SOFTNESS } from "../kernels/scene/material-constants.ts";
import { Box3 } from "../math/box3.ts";
import { type Color, toLight } from "../math/color.ts";
import { toDirection, Vec3, type Vec3Like } from "../math/vec3.ts";
import { SceneNode } from "./node.ts";
import { Texture } from "./texture.ts";

export interface LightOptions {
  /** White by default. */
  color?: Color | undefined;
  /** At 1, the default, a surface that faces the light shows its own colour. */
  intensity?: number | undefined;
}

const LIGHT_OPTIONS = ["color", "intensity"] as const;

const LIGHT_DEFAULTS = { color: 0xffffff, intensity: 1 } as const;

export abstract class Light extends SceneNode {
  #color: Color = LIGHT_DEFAULTS.color;
  #linearColor = [1, 1, 1];
  #intensity: number = LIGHT_DEFAULTS.intensity;
  #optionNames: readonly string[] = [];

  get color(): Color {
    return this.#color;
  }
  set color(value: Color | undefined) {
    const color = orDefault(value, LIGHT_DEFAULTS.color);
    this.#linearColor = toLight("color", color);
    this.#color = color;
  }

  get intensity(): number {
    return this.#intensity;
  }
  set intensity(intensity: number | undefined) {
    this.#intensity = checkNumber("intensity", orDefault(intensity, LIGHT_DEFAULTS.intensity), 0);
  }

  /** @internal Linear colour times intensity. */
  get radiance(): number[] {
    return this.#linearColor.map((channel) => channel * this.#intensity);
  }

  protected configure<Options extends object>(
    owner: string,
    options: Options,
    names: readonly (keyof Options & string)[],
  ): void {
    this.#optionNames = names;
    assignOptions(this as unknown as Options, owner, options, names);
  }

  /** @internal As they are now. */
  protected get options(): object {
    return Object.fromEntries(this.#optionNames.map((name) => [name, this[name as keyof this]]));
  }

  protected cloneContent(): SceneNode {
    return new (this.constructor as new (options: object) => Light)(this.options);
  }
}

/** Lights every surface alike. */
export class AmbientLight extends Light {
  constructor(options: LightOptions = {}) {
    super();
    this.configure("AmbientLight", options, LIGHT_OPTIONS);
  }
}

export interface EnvironmentLightOptions extends LightOptions {
  /** An equirectangular picture, with +X at its centre. By default `null`, which is a photographer's studio. */
  map?: Texture | null | undefined;
}

/**
 * Light from a picture all around the scene, which `"pbr"` surfaces also reflect. It turns with the node.
 *
 * @example
 * scene.add(new EnvironmentLight({ map: await loadTexture("sunset.hdr") }));
 */
export class EnvironmentLight extends Light {
  #map: Texture | null = null;

  constructor(options: EnvironmentLightOptions = {}) {
    super();
    this.configure("EnvironmentLight", options, ["map", ...LIGHT_OPTIONS]);
  }

  get map(): Texture | null {
    return this.#map;
  }
  set map(value: Texture | null | undefined) {
    const map = value ?? null;
    this.#map = map === null ? null : checkInstance("map", map, Texture, "a Texture or null");
  }
}

function checkDirection(value: Vec3Like | undefined): Vec3Like {
  const direction = orDefault(value, Vec3.Y);
  toDirection(direction, "direction");
  return direction;
}

export interface HemisphereLightOptions extends LightOptions {
  /** The light from below; black by default. */
  groundColor?: Color | undefined;
  /** Points at the sky; straight up by default. */
  direction?: Vec3Like | undefined;
}

/** `color` from the sky, fading into `groundColor`. */
export class HemisphereLight extends Light {
  readonly #direction = new Vec3(0, 1, 0);
  #groundColor: Color = 0x000000;

  constructor(options: HemisphereLightOptions = {}) {
    super();
    this.configure("HemisphereLight", options, [...LIGHT_OPTIONS, "groundColor", "direction"]);
  }

  /** It turns with the node and its parents. */
  get direction(): Vec3 {
    return this.#direction;
  }
  set direction(value: Vec3Like | undefined) {
    this.#direction.copy(checkDirection(value));
  }

  get groundColor(): Color {
    return this.#groundColor;
  }
  set groundColor(value: Color | undefined) {
    const color = orDefault(value, 0x000000);
    toLight("groundColor", color);
    this.#groundColor = color;
  }
}

export interface ShadowOptions extends LightOptions {
  /** False by default. */
  castsShadows?: boolean | undefined;
  /** The side of each shadow map, in texels: by default 1024 for a directional light, and 512 for the others. */
  shadowMapSize?: number | undefined;
  /** How far a shadow's edge is blurred each way, in texels: from 1 to 8, and 2 by default. */
  shadowSoftness?: number | undefined;
}

const SHADOW_OPTIONS = [...LIGHT_OPTIONS, "castsShadows", "shadowMapSize", "shadowSoftness"] as const;

const SHADOW_DEFAULTS = { castsShadows: false, shadowSoftness: 2, shadowBounds: null } as const;

/** A light that can cast shadows. */
export abstract class DirectLight extends Light {
  readonly #defaultMapSize: number;
  #castsShadows: boolean = SHADOW_DEFAULTS.castsShadows;
  #shadowMapSize: number;
  #shadowSoftness: number = SHADOW_DEFAULTS.shadowSoftness;

  protected constructor(defaultMapSize: number) {
    super();
    this.#shadowMapSize = this.#defaultMapSize = defaultMapSize;
  }

  get castsShadows(): boolean {
    return this.#castsShadows;
  }
  set castsShadows(casts: boolean | undefined) {
    this.#castsShadows = checkBoolean("castsShadows", orDefault(casts, SHADOW_DEFAULTS.castsShadows));
  }

  get shadowMapSize(): number {
    return this.#shadowMapSize;
  }
  set shadowMapSize(texels: number | undefined) {
    this.#shadowMapSize = checkInteger("shadowMapSize", orDefault(texels, this.#defaultMapSize), 64, MAX_TARGET_SIZE);
  }

  get shadowSoftness(): number {
    return this.#shadowSoftness;
  }
  set shadowSoftness(texels: number | undefined) {
    this.#shadowSoftness = checkNumber(
      "shadowSoftness",
      orDefault(texels, SHADOW_DEFAULTS.shadowSoftness),
      1,
      MAX_SHADOW_SOFTNESS,
    );
  }
}

export interface DirectionalLightOptions extends ShadowOptions {
  /** Points at the light; straight up by default. */
  direction?: Vec3Like | undefined;
  /** The box that gets shadows, in the light's own space. By default all that is in view does. */
  shadowBounds?: Box3 | null | undefined;
}

/** Light from far away, as from the sun. */
export class DirectionalLight extends DirectLight {
  readonly #direction = new Vec3(0, 1, 0);
  #shadowBounds: Box3 | null = SHADOW_DEFAULTS.shadowBounds;

  constructor(options: DirectionalLightOptions = {}) {
    super(1024);
    this.configure("DirectionalLight", options, ["direction", ...SHADOW_OPTIONS, "shadowBounds"]);
  }

  /** It turns with the node and its parents. */
  get direction(): Vec3 {
    return this.#direction;
  }
  set direction(value: Vec3Like | undefined) {
    this.#direction.copy(checkDirection(value));
  }

  get shadowBounds(): Box3 | null {
    return this.#shadowBounds;
  }
  set shadowBounds(value: Box3 | null | undefined) {
    const box = orDefault(value, SHADOW_DEFAULTS.shadowBounds);
    this.#shadowBounds = box === null ? null : checkInstance("shadowBounds", box, Box3, "a Box3 or null").clone();
  }
}

export type Falloff = "linear" | "inverse-square" | number;

export interface PointLightOptions extends ShadowOptions {
  /** The distance at which the light ends; `Infinity` by default. */
  range?: number | undefined;
  /**
   * `"linear"`, the default, fades evenly from full at the light to nothing at its range. A number is the power of the
   * distance that the light is divided by, as three.js's `decay`; `"inverse-square"` is 2.
   */
  falloff?: Falloff | undefined;
}

export const POINT_LIGHT_OPTIONS: readonly (keyof PointLightOptions)[] = [...SHADOW_OPTIONS, "range", "falloff"];

const RANGE_DEFAULTS = { range: Infinity, falloff: "linear" } as const;

/** Light from the node's position. */
export abstract class LocalLight extends DirectLight {
  #range: number = RANGE_DEFAULTS.range;
  #falloff: Falloff = RANGE_DEFAULTS.falloff;

  protected constructor() {
    super(512);
  }

  get range(): number {
    return this.#range;
  }
  set range(value: number | undefined) {
    const range = orDefault(value, RANGE_DEFAULTS.range);
    this.#range = range === Infinity ? range : checkPositive("range", range);
  }

  get falloff(): Falloff {
    return this.#falloff;
  }
  set falloff(value: Falloff | undefined) {
    const falloff = orDefault(value, RANGE_DEFAULTS.falloff);
    if (typeof falloff === "number") checkNumber("falloff", falloff, 0);
    else if (falloff !== "linear" && falloff !== "inverse-square") {
      refuse("falloff", 'one of "linear", "inverse-square", or a number', falloff);
    }
    this.#falloff = falloff;
  }
}

/** Shines from the node's position in all directions. */
export class PointLight extends LocalLight {
  constructor(options: PointLightOptions = {}) {
    super();
    this.configure("PointLight", options, POINT_LIGHT_OPTIONS);
  }
}

export interface SpotLightOptions extends PointLightOptions {
  /** From the axis to the cone's edge, in radians up to pi / 2; pi / 4 by default. */
  angle?: number | undefined;
  /** The share of that angle over which the light fades; 0 by default. */
  penumbra?: number | undefined;
}

const CONE_DEFAULTS = { angle: Math.PI / 4, penumbra: 0 } as const;

/** Shines from the node's position along its `forward`. */
export class SpotLight extends LocalLight {
  #angle: number = CONE_DEFAULTS.angle;
  #penumbra: number = CONE_DEFAULTS.penumbra;

  constructor(options: SpotLightOptions = {}) {
    super();
    this.configure("SpotLight", options, [...POINT_LIGHT_OPTIONS, "angle", "penumbra"]);
  }

  get angle(): number {
    return this.#angle;
  }
  set angle(radians: number | undefined) {
    this.#angle = checkNumber("angle", orDefault(radians, CONE_DEFAULTS.angle), 0, Math.PI / 2);
  }

  get penumbra(): number {
    return this.#penumbra;
  }
  set penumbra(share: number | undefined) {
    this.#penumbra = checkNumber("penumbra", orDefault(share, CONE_DEFAULTS.penumbra), 0, 1);
  }
}
