import * as THREE from "three";
import { AllowList, flagsOf, needsWebGL, once } from "./list.ts";
import { OBJECT_PROPERTIES } from "./objects.ts";

const PROPERTIES = ["color", "intensity", "groundColor", "target", "distance", "decay", "angle", "penumbra", "shadow"];

// biome-ignore format: by subject
const SHADOW_PROPERTIES = [
  "camera", "mapSize", "radius", "bias", "normalBias",
  "blurSamples", "needsUpdate", "map", "mapPass", "matrix", "_frustum", "_frameExtents", "_viewports",
];

const CLASSES = {
  isAmbientLight: THREE.AmbientLight,
  isHemisphereLight: THREE.HemisphereLight,
  isDirectionalLight: THREE.DirectionalLight,
  isSpotLight: THREE.SpotLight,
  isPointLight: THREE.PointLight,
};

export type LightKind = keyof typeof CLASSES;

/** The engine chooses its own bias. One of up to this many texels only keeps acne away, and a larger one moves shadows. */
const MOST_BIAS_TEXELS = 4;

const listOf = once((kind: LightKind) => {
  const pristine = new CLASSES[kind]();
  return { list: new AllowList("light", pristine, [...OBJECT_PROPERTIES, ...PROPERTIES]), flags: flagsOf(pristine) };
});

const shadowListOf = once(() => new AllowList("light.shadow", new THREE.DirectionalLight().shadow, SHADOW_PROPERTIES));

export function kindOfLight(light: THREE.Light): { kind: LightKind; list: AllowList } {
  const kind = (Object.keys(CLASSES) as LightKind[]).find((flag) => flag in light) ?? needsWebGL(light.type);
  const { list, flags } = listOf(kind);
  if (light.constructor !== CLASSES[kind]) {
    for (const flag of flagsOf(light)) if (!flags.includes(flag)) needsWebGL(flag.slice(2));
  }
  return { kind, list };
}

export function checkShadow({ shadow }: THREE.DirectionalLight, { type, autoUpdate }: THREE.WebGLShadowMap): void {
  if (type !== THREE.PCFShadowMap && type !== THREE.PCFSoftShadowMap) needsWebGL("shadowMap.type");
  if (!autoUpdate) needsWebGL("shadowMap.autoUpdate");
  shadowListOf(undefined).check(shadow);
  const { camera, mapSize, bias, normalBias } = shadow;
  if (!camera.isOrthographicCamera || camera.layers.mask > 1) needsWebGL("light.shadow.camera");
  if (mapSize.x !== mapSize.y) needsWebGL("light.shadow.mapSize that is not square");
  const texel = Math.max(camera.right - camera.left, camera.top - camera.bottom) / (camera.zoom * mapSize.x);
  if (Math.abs(bias) * (camera.far - camera.near) > MOST_BIAS_TEXELS * texel) needsWebGL("light.shadow.bias");
  if (Math.abs(normalBias) > MOST_BIAS_TEXELS * texel) needsWebGL("light.shadow.normalBias");
}
