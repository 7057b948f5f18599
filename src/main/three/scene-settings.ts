// What a scene has besides its objects: background, fog, and the way that light becomes pixels.
import * as THREE from "three";
import type { Scene, SceneFog } from "../../core/scene/scene.ts";
import type { Warnings } from "./warnings.ts";

/** The properties of a `WebGLRenderer` that decide how a frame looks. */
export interface OutputSettings {
  toneMapping: THREE.ToneMapping;
  toneMappingExposure: number;
  outputColorSpace: string;
  getClearColor(target: THREE.Color): THREE.Color;
  getClearAlpha(): number;
}

const TONE_MAPPINGS = new Map<THREE.ToneMapping, Scene["toneMapping"]>([
  [THREE.NoToneMapping, "none"],
  [THREE.LinearToneMapping, "linear"],
  [THREE.ReinhardToneMapping, "reinhard"],
  [THREE.ACESFilmicToneMapping, "aces"],
  [THREE.AgXToneMapping, "agx"],
  [THREE.NeutralToneMapping, "neutral"],
]);

/** Stands for no distance at all between the start and the end of fog, which the engine refuses. */
const THINNEST_FOG = 1e-6;

const clearColor = new THREE.Color();

function fogOf(fog: THREE.Fog | THREE.FogExp2): SceneFog {
  const color = fog.color.getHex();
  if ("density" in fog) return { color, density: Math.abs(fog.density) };
  const least = fog.near + THINNEST_FOG * (1 + Math.abs(fog.near));
  return { color, near: fog.near, far: Math.min(Math.max(fog.far, least), Number.MAX_VALUE) };
}

export function followSceneSettings(
  scene: Scene,
  source: THREE.Scene,
  output: OutputSettings,
  warnings: Warnings,
): void {
  const toneMapping = TONE_MAPPINGS.get(output.toneMapping);
  if (!toneMapping) warnings.unsupported("the renderer", "This toneMapping", "ACESFilmicToneMapping stands in");
  scene.toneMapping = toneMapping ?? "aces";
  scene.exposure = Math.max(output.toneMappingExposure, 0);

  const isLinear = output.outputColorSpace === THREE.LinearSRGBColorSpace;
  if (!isLinear && output.outputColorSpace !== THREE.SRGBColorSpace)
    warnings.unsupported("the renderer", "This outputColorSpace", "sRGB stands in");
  scene.colorSpace = isLinear ? "linear" : "srgb";
  scene.fog = source.fog ? fogOf(source.fog) : null;

  const { background } = source;
  const hasColor = background && "isColor" in background;
  if (background && !hasColor) warnings.unsupported(source, "A texture as background", "The clear colour shows");
  const color = hasColor ? background : output.getClearColor(clearColor);
  const alpha = Math.round(255 * THREE.MathUtils.clamp(hasColor ? 1 : output.getClearAlpha(), 0, 1));
  scene.background = alpha === 0 ? null : `#${color.getHexString()}${alpha.toString(16).padStart(2, "0")}`;
}
