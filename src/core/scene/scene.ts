import { checkBoolean, checkChoice, checkNumber, checkOptions, orDefault, refuse } from "../check.ts";
import { type Color, packColor } from "../math/color.ts";
import { Vec3, type Vec3Like } from "../math/vec3.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { type ClippingPlane, checkPlanes } from "./clipping.ts";
import { SceneNode } from "./node.ts";
import { Texture } from "./texture.ts";

/** In the order of the kernels' enum. */
export const TONE_MAPPINGS = ["none", "linear", "reinhard", "aces", "agx", "neutral"] as const;
export type ToneMapping = (typeof TONE_MAPPINGS)[number];

/** Fog that sets in smoothly between two view depths. */
export interface LinearFog {
  color: Color;
  near: number;
  far: number;
}

/** Fog of 1 - exp(-(density * depth)^2). */
export interface ExponentialFog {
  color: Color;
  density: number;
}

export type SceneFog = LinearFog | ExponentialFog;

/** Run at assignment and again for each frame, since the fog's properties are writable. */
export function checkFog(fog: SceneFog): SceneFog {
  checkOptions("scene.fog", fog as LinearFog & ExponentialFog, ["color", "near", "far", "density"]);
  const { color, near, far, density } = fog as LinearFog & Partial<ExponentialFog>;
  packColor("fog.color", color);
  if (density === undefined) {
    checkNumber("fog.near", near);
    if (checkNumber("fog.far", far) <= near) refuse("fog.far", `above fog.near (${near})`, far, "out-of-range");
  } else {
    checkNumber("fog.density", density, 0);
    if (near !== undefined || far !== undefined) refuse("Fog with a density", "without near and far", near ?? far);
  }
  return fog;
}

const DEFAULTS = { background: 0x000000, toneMapping: "none", exposure: 1, colorSpace: "srgb" } as const;

/** The root of what a renderer draws. It needs no renderer, and works with several. */
export class Scene extends SceneNode {
  /** @internal */
  backgroundPixel: number = packColor("background", DEFAULTS.background);
  #background: Color | Texture | null = DEFAULTS.background;
  #backgroundBlurriness = 0;
  #backgroundIntensity = 1;
  readonly #backgroundRotation = new Vec3();
  /** @internal How long the unit of an `attenuationDistance` is in the world. The studio scales it with its model. */
  unitLength = 1;
  /**
   * @internal As in three.js, multisampling averages encoded bytes, fog covers light before it is clamped, and
   * sunlight that grazes a receiver of shadows does not fade.
   */
  followsThree = false;
  #clippingPlanes: ClippingPlane[] = [];
  #clipShadows = false;
  #fog: SceneFog | null = null;
  #toneMapping: ToneMapping = DEFAULTS.toneMapping;
  #exposure: number = DEFAULTS.exposure;
  #colorSpace: "srgb" | "linear" = DEFAULTS.colorSpace;

  /** Black at first; `null` is transparent. A texture is an equirectangular picture, infinitely far away. */
  get background(): Color | Texture | null {
    return this.#background;
  }
  set background(value: Color | Texture | null | undefined) {
    const background = orDefault(value, DEFAULTS.background);
    const color = background instanceof Texture ? DEFAULTS.background : background;
    this.backgroundPixel = color === null ? 0 : packColor("scene.background", color);
    this.#background = background;
  }

  /** From 0 to 1. Like the next two, it is for a texture. */
  get backgroundBlurriness(): number {
    return this.#backgroundBlurriness;
  }
  set backgroundBlurriness(blurriness: number | undefined) {
    this.#backgroundBlurriness = checkNumber("scene.backgroundBlurriness", orDefault(blurriness, 0), 0, 1);
  }

  get backgroundIntensity(): number {
    return this.#backgroundIntensity;
  }
  set backgroundIntensity(intensity: number | undefined) {
    this.#backgroundIntensity = checkNumber("scene.backgroundIntensity", orDefault(intensity, 1), 0);
  }

  /** Angles about x, y and z in radians, as in a node's `rotation`. */
  get backgroundRotation(): Vec3 {
    return this.#backgroundRotation;
  }
  set backgroundRotation(angles: Vec3Like | undefined) {
    this.#backgroundRotation.copy(orDefault(angles, Vec3.ZERO));
  }

  get fog(): SceneFog | null {
    return this.#fog;
  }
  set fog(fog: SceneFog | null | undefined) {
    this.#fog = fog === null || fog === undefined ? null : checkFog(fog);
  }

  /** Up to 8, which cut all that it draws. The list and the planes may be edited in place. */
  get clippingPlanes(): ClippingPlane[] {
    return this.#clippingPlanes;
  }
  set clippingPlanes(planes: ClippingPlane[] | undefined) {
    this.#clippingPlanes = checkPlanes("scene.clippingPlanes", orDefault(planes, []));
  }

  /** Whether what those cut away also stops casting shadows; false at first. */
  get clipShadows(): boolean {
    return this.#clipShadows;
  }
  set clipShadows(clips: boolean | undefined) {
    this.#clipShadows = checkBoolean("scene.clipShadows", orDefault(clips, false));
  }

  /** How light above 1 is brought into the picture's range. It leaves colours of the background and the fog as they are. */
  get toneMapping(): ToneMapping {
    return this.#toneMapping;
  }
  set toneMapping(curve: ToneMapping | undefined) {
    this.#toneMapping = checkChoice("scene.toneMapping", orDefault(curve, DEFAULTS.toneMapping), TONE_MAPPINGS);
  }

  /** Multiplies the light before it is tone mapped. With `"none"`, it does nothing. */
  get exposure(): number {
    return this.#exposure;
  }
  set exposure(exposure: number | undefined) {
    this.#exposure = checkNumber("scene.exposure", orDefault(exposure, DEFAULTS.exposure), 0);
  }

  /** Of the picture's bytes. */
  get colorSpace(): "srgb" | "linear" {
    return this.#colorSpace;
  }
  set colorSpace(space: "srgb" | "linear" | undefined) {
    this.#colorSpace = checkChoice("scene.colorSpace", orDefault(space, DEFAULTS.colorSpace), ["srgb", "linear"]);
  }

  protected cloneContent(): SceneNode {
    const { background, fog, toneMapping, exposure, colorSpace } = this;
    const { backgroundBlurriness, backgroundIntensity, backgroundRotation } = this;
    const ofTexture = { backgroundBlurriness, backgroundIntensity, backgroundRotation };
    return Object.assign(
      new Scene(),
      { background, fog: fog && { ...fog }, toneMapping, exposure, colorSpace },
      ofTexture,
      { clippingPlanes: [...this.#clippingPlanes], clipShadows: this.#clipShadows },
    );
  }

  protected override releaseContent(): void {
    announceDisposal(this.id);
  }
}
