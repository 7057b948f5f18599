import * as THREE from "three";
import { AllowList, needsWebGL, once } from "./list.ts";
import { checkCallbacks, OBJECT_PROPERTIES } from "./objects.ts";

// biome-ignore format: by subject
const SCENE_PROPERTIES = [
  "background", "fog", "overrideMaterial",
  "backgroundBlurriness", "backgroundIntensity", "backgroundRotation", "environmentIntensity", "environmentRotation",
];

// biome-ignore format: by subject
const CAMERA_PROPERTIES = [
  "matrixWorldInverse", "projectionMatrix", "projectionMatrixInverse", "near", "far", "zoom", "view",
  "fov", "aspect", "focus", "filmGauge", "filmOffset",
];

const sceneListOf = once(() => new AllowList("scene", new THREE.Scene(), [...OBJECT_PROPERTIES, ...SCENE_PROPERTIES]));
const cameraListOf = once(
  () => new AllowList("camera", new THREE.PerspectiveCamera(), [...OBJECT_PROPERTIES, ...CAMERA_PROPERTIES]),
);

export function checkScene(scene: THREE.Scene): void {
  sceneListOf(undefined).check(scene);
  checkCallbacks(scene);
  const { background, fog } = scene;
  if (background && !("isColor" in background)) needsWebGL("A texture as scene.background");
  if (!fog) return;
  const isKnown = "isFogExp2" in fog || (fog.isFog && fog.near <= fog.far);
  if (!isKnown || fog.color.toArray().some((value) => value < 0 || value > 1)) needsWebGL("scene.fog");
}

export function checkCamera(camera: THREE.Camera): void {
  if ("isArrayCamera" in camera) needsWebGL("ArrayCamera");
  cameraListOf(undefined).check(camera);
  // three.js goes by the flags, and the engine by the matrix, for the direction of view and the size of points.
  const isOrthographic = camera.projectionMatrix.elements[11] === 0;
  if (!((isOrthographic ? "isOrthographicCamera" : "isPerspectiveCamera") in camera)) {
    needsWebGL("A camera that is neither perspective nor orthographic");
  }
}
