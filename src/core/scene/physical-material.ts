// What a `"pbr"` material may have beyond metallic-roughness: glTF's material extensions, under three.js's names.
import type { Filled } from "../check.ts";
import type { MaterialRecord } from "../generated/records.ts";
import { Layer } from "../kernels/scene/material-constants.ts";
import { type Color, toLinear } from "../math/color.ts";
import { cos, sin } from "../math/trig.ts";
import type { Texture } from "./texture.ts";

export interface PhysicalOptions {
  /** The index of refraction of what is not metal, which also sets how much it reflects. From 1 up; 1.5 by default. */
  ior?: number | undefined;
  /** Dims that reflection, from 0 to 1 (the default). It is multiplied by the alpha of `specularIntensityMap`. */
  specularIntensity?: number | undefined;
  specularIntensityMap?: Texture | null | undefined;
  /** Tints that reflection, where it is seen head on. White by default. */
  specularColor?: Color | undefined;
  specularColorMap?: Texture | null | undefined;
  /**
   * The share of light that passes through what is not metal, tinted by `color` and blurred by `roughness`. From 0 (the
   * default) to 1. It is multiplied by the red of `transmissionMap`.
   */
  transmission?: number | undefined;
  transmissionMap?: Texture | null | undefined;
  /**
   * How far that light goes inside, in the geometry's units. At 0, the default, it is a thin wall that bends nothing.
   * It is multiplied by the green of `thicknessMap`.
   */
  thickness?: number | undefined;
  thicknessMap?: Texture | null | undefined;
  /** What is left of white light after `attenuationDistance` inside. That is in the world's units, and infinite by default. */
  attenuationColor?: Color | undefined;
  attenuationDistance?: number | undefined;
  /** How much more blue light is bent than red: 20 over the Abbe number. 0 by default, and 0.36 for crown glass. */
  dispersion?: number | undefined;
  /** A layer of varnish, from 0 (the default) to 1. It is multiplied by the red of `clearcoatMap`. */
  clearcoat?: number | undefined;
  clearcoatMap?: Texture | null | undefined;
  /** From 0 (the default) to 1. It is multiplied by the green of `clearcoatRoughnessMap`. */
  clearcoatRoughness?: number | undefined;
  clearcoatRoughnessMap?: Texture | null | undefined;
  /** As `normalMap` and `normalScale`, which the coat does not follow. */
  clearcoatNormalMap?: Texture | null | undefined;
  clearcoatNormalScale?: number | readonly [x: number, y: number] | undefined;
  /** The glow of cloth at its edges, from 0 (the default) to 1. It multiplies `sheenColor`, which is black by default. */
  sheen?: number | undefined;
  sheenColor?: Color | undefined;
  sheenColorMap?: Texture | null | undefined;
  /** From 0 to 1 (the default). It is multiplied by the alpha of `sheenRoughnessMap`. */
  sheenRoughness?: number | undefined;
  sheenRoughnessMap?: Texture | null | undefined;
  /** A thin film, as of soap or oil, from 0 (the default) to 1. It is multiplied by the red of `iridescenceMap`. */
  iridescence?: number | undefined;
  iridescenceMap?: Texture | null | undefined;
  /** The film's index of refraction; 1.3 by default. */
  iridescenceIOR?: number | undefined;
  /** In nanometres; `[100, 400]` by default. The green of `iridescenceThicknessMap` picks between them. With no map, it is the most. */
  iridescenceThicknessRange?: readonly [least: number, most: number] | undefined;
  iridescenceThicknessMap?: Texture | null | undefined;
  /** Stretches reflections along the tangent, as on brushed metal. From 0 (the default) to 1. */
  anisotropy?: number | undefined;
  /** Turns that direction toward the normal map's +y, in radians. A negative y of `normalScale` mirrors it too. */
  anisotropyRotation?: number | undefined;
  /** Its red and green are the direction, as a normal map's are, and its blue multiplies the strength. */
  anisotropyMap?: Texture | null | undefined;
}

type PhysicalSettings = Filled<PhysicalOptions>;

/** As `Layer` bits. */
export function layersOf(settings: PhysicalSettings): number {
  const hasOwnSpecular =
    settings.ior !== 1.5 ||
    settings.specularIntensity < 1 ||
    settings.specularIntensityMap ||
    settings.specularColorMap ||
    toLinear("specularColor", settings.specularColor).some((channel) => channel !== 1);
  return (
    (hasOwnSpecular ? Layer.Specular : 0) |
    (settings.transmission && Layer.Transmission) |
    (settings.clearcoat && Layer.Clearcoat) |
    (settings.sheen && Layer.Sheen) |
    (settings.iridescence && Layer.Iridescence) |
    (settings.anisotropy && Layer.Anisotropy)
  );
}

/** What even the clearest glass takes from a light, by reflecting it and by bending it aside. */
const GLASS_SHADOW = 0.3;

/**
 * The share of a light that the shadow of a transmitting material lets through, where its maps are clearest.
 */
export function clearnessOf(
  settings: PhysicalSettings & { color: Color; metalness: number; metalnessMap: unknown },
): number {
  const [red, green, blue] = toLinear("color", settings.color);
  const dielectric = settings.metalnessMap ? 1 : 1 - settings.metalness;
  return (1 - GLASS_SHADOW) * settings.transmission * dielectric * Math.min((red + green + blue) / 3, 1);
}

export function writeLayers(
  record: MaterialRecord,
  settings: PhysicalSettings & { side: string; roughness: number; roughnessMap: unknown },
): void {
  const { sheen, clearcoatNormalScale: scale, anisotropyRotation: angle } = settings;
  record.specularColor = [...toLinear("specularColor", settings.specularColor), settings.specularIntensity];
  record.sheen = [...toLinear("sheenColor", settings.sheenColor).map((part) => part * sheen), settings.sheenRoughness];
  record.attenuation = [...toLinear("attenuationColor", settings.attenuationColor), 1 / settings.attenuationDistance];
  record.refraction = [settings.transmission, settings.thickness, settings.ior, settings.dispersion];
  // A volume's thickness stands for all that lies behind its front.
  record.hasFarWall = settings.side === "double" && settings.thickness === 0;
  record.leastBlur = settings.roughnessMap ? 0 : settings.roughness * Math.min(2 * settings.ior - 2, 1);
  record.clearcoat = [
    settings.clearcoat,
    settings.clearcoatRoughness,
    ...(typeof scale === "number" ? [scale, scale] : scale),
  ];
  record.iridescence = [settings.iridescence, settings.iridescenceIOR, ...settings.iridescenceThicknessRange];
  record.anisotropy = [settings.anisotropy, cos(angle), sin(angle)];
}
