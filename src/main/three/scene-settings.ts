// What a scene has besides its objects: background, fog, and the way that light becomes pixels.
import * as THREE from "three";
import type { Scene, SceneFog } from "../../core/scene/scene.ts";
import { needsWebGL } from "./allowed/list.ts";
import { checkScene } from "./allowed/scenes.ts";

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

/** `source` is undefined where a plain object is drawn. Returns whether the background is opaque. */
export function followSceneSettings(
  scene: Scene,
  source: THREE.Scene | undefined,
  renderer: THREE.WebGLRenderer,
): boolean {
  if (source) checkScene(source);
  scene.toneMapping = TONE_MAPPINGS.get(renderer.toneMapping) ?? needsWebGL("renderer.toneMapping");
  scene.exposure = renderer.toneMappingExposure;
  scene.colorSpace = renderer.outputColorSpace === THREE.LinearSRGBColorSpace ? "linear" : "srgb";
  scene.fog = source?.fog ? fogOf(source.fog) : null;

  const background = source?.background as THREE.Color | null | undefined;
  const color = background ?? renderer.getClearColor(clearColor);
  const alpha = Math.round(255 * THREE.MathUtils.clamp(background ? 1 : renderer.getClearAlpha(), 0, 1));
  scene.background = alpha === 0 ? null : `#${color.getHexString()}${alpha.toString(16).padStart(2, "0")}`;
  return alpha === 255;
}
