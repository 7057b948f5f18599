import { checkBoolean, checkChoice, checkInstance, checkInteger, checkNumber } from "../../core/check.ts";
import { type Color, packColor } from "../../core/math/color.ts";
import { TONE_MAPPINGS, type ToneMapping } from "../../core/scene/scene.ts";
import { Texture } from "../../core/scene/texture.ts";
import { LIGHT_PRESETS, type LightPreset } from "./lighting.ts";

export const UP_AXES = ["x", "y", "z", "-x", "-y", "-z"] as const;

export type UpAxis = (typeof UP_AXES)[number];

/** How a model is shown, by the command, `renderFile` and the viewer alike. Angles are in degrees. */
export interface StudioOptions {
  /** The camera's angle around the model, from its front (+Z) toward +X; 30 by default. */
  azimuth?: number | undefined;
  /** The camera's angle above the ground. By default 18, and up to 40 for a model that lies flat. */
  elevation?: number | undefined;
  /** The vertical field of view; 28 by default. */
  fov?: number | undefined;
  orthographic?: boolean | undefined;
  /** The least room between the model and each edge, as a share of the picture up to 0.45; 0.07 by default. */
  margin?: number | undefined;
  /** Looks through one of the file's own cameras, by its name or its number from 0. */
  camera?: string | number | undefined;
  /** The file's axis that points up. By default `"z"` for STL and 3MF, and `"y"` for the rest. */
  up?: UpAxis | undefined;
  /** A colour, white by default, or `"transparent"` or `null`. `"environment"` shows that picture. */
  background?: Color | null | undefined;
  /** Of the environment as the background, from 0 (the default) to 1. */
  backgroundBlurriness?: number | undefined;
  /** An equirectangular picture that lights the model. It is the only light, unless `light` is given too. */
  environment?: Texture | undefined;
  /** Turns that picture about the vertical, as `azimuth` turns the camera. */
  environmentRotation?: number | undefined;
  /** `"studio"` by default. `"file"` uses the model's own lights. */
  light?: LightPreset | undefined;
  /** Multiplies all light; 1 by default. */
  exposure?: number | undefined;
  /** `"neutral"` by default, which keeps a product's colours. */
  toneMapping?: ToneMapping | undefined;
  /** Whether there are shadows, on the ground and on the model; true by default. */
  shadow?: boolean | undefined;
  /** One of the model's `variants`, by its name or its number from 0. */
  variant?: string | number | undefined;
  /** For what the file gives no colour, such as a bare STL. */
  color?: Color | undefined;
  /** Whether meshes without normals are shaded smoothly between their creases; true by default. */
  smooth?: boolean | undefined;
  /** Draws the edges that can be seen. */
  wireframe?: boolean | undefined;
  /** The animation, by its name or its number from 0; the first by default. */
  clip?: string | number | undefined;
  /** Seconds into the clip. Without it or `clip`, the model is at rest. */
  time?: number | undefined;
}

export type Angles = Pick<StudioOptions, "azimuth" | "elevation">;

const checkNameOrNumber = (name: string, key: string | number): unknown =>
  typeof key === "string" || checkInteger(name, key, 0);

const CHECKS: { [Name in keyof StudioOptions]-?: (name: string, value: Required<StudioOptions>[Name]) => unknown } = {
  azimuth: checkNumber,
  elevation: (name, degrees) => checkNumber(name, degrees, -90, 90),
  fov: (name, degrees) => checkNumber(name, degrees, 1, 160),
  orthographic: checkBoolean,
  margin: (name, share) => checkNumber(name, share, 0, 0.45),
  camera: checkNameOrNumber,
  up: (name, axis) => checkChoice(name, axis, UP_AXES),
  background: (name, color) =>
    color === null || color === "transparent" || color === "environment" || packColor(name, color),
  backgroundBlurriness: (name, blurriness) => checkNumber(name, blurriness, 0, 1),
  environment: (name, picture) => checkInstance(name, picture, Texture, "a Texture"),
  environmentRotation: checkNumber,
  light: (name, preset) => checkChoice(name, preset, LIGHT_PRESETS),
  exposure: (name, factor) => checkNumber(name, factor, 0),
  toneMapping: (name, curve) => checkChoice(name, curve, TONE_MAPPINGS),
  shadow: checkBoolean,
  variant: checkNameOrNumber,
  color: packColor,
  smooth: checkBoolean,
  wireframe: checkBoolean,
  clip: checkNameOrNumber,
  time: (name, seconds) => checkNumber(name, seconds, 0),
};

export const STUDIO_OPTION_NAMES = Object.keys(CHECKS) as (keyof StudioOptions)[];

/** Gives the studio's own among these options, each of them checked. */
export function checkStudioOptions(options: StudioOptions): StudioOptions {
  const given = STUDIO_OPTION_NAMES.filter((name) => options[name] !== undefined);
  for (const name of given) CHECKS[name](name, options[name] as never);
  return Object.fromEntries(given.map((name) => [name, options[name]]));
}
