import * as THREE from "three";
import { AllowList, flagsOf, isIdle, needsWebGL, once } from "./list.ts";

/** Every property of every kind of object that draws. Those that its own kind lacks are undefined. */
export type AnyObject = THREE.Mesh & Record<`is${string}`, boolean | undefined>;

// biome-ignore format: by subject
export const OBJECT_PROPERTIES = [
  "uuid", "name", "type", "userData", "animations", "parent", "children",
  "up", "position", "rotation", "quaternion", "scale", "pivot", "static",
  "matrix", "matrixWorld", "matrixAutoUpdate", "matrixWorldAutoUpdate", "matrixWorldNeedsUpdate",
  "layers", "visible", "frustumCulled", "renderOrder",
  "castShadow", "receiveShadow", "customDepthMaterial", "customDistanceMaterial",
];

// biome-ignore format: by subject
const DRAWABLE_PROPERTIES = [
  "geometry", "material", "boundingBox", "boundingSphere", "center",
  "morphTargetDictionary", "morphTargetInfluences",
  "count", "instanceMatrix", "instanceColor",
  "bindMode", "bindMatrix", "bindMatrixInverse", "skeleton",
];

/** Subclasses come before their bases. */
const CLASSES = {
  isInstancedMesh: THREE.InstancedMesh,
  isSkinnedMesh: THREE.SkinnedMesh,
  isSprite: THREE.Sprite,
  isMesh: THREE.Mesh,
  isLineSegments: THREE.LineSegments,
  isLineLoop: THREE.LineLoop,
  isLine: THREE.Line,
  isPoints: THREE.Points,
};

export type ObjectKind = keyof typeof CLASSES;

const KINDS = Object.keys(CLASSES) as ObjectKind[];

const listOf = once((kind: ObjectKind) => {
  const pristine = new (CLASSES[kind] as new () => THREE.Object3D)();
  const list = new AllowList("object", pristine, [...OBJECT_PROPERTIES, ...DRAWABLE_PROPERTIES]);
  return { list, flags: [...flagsOf(pristine), "isSkeletonHelper", "isTransformControlsPlane"] };
});

/** A subclass, such as `GridHelper` or an app's own, counts as its base unless it has a flag of its own. */
export function kindOf(object: AnyObject): { kind: ObjectKind; list: AllowList } {
  const kind = KINDS.find((flag) => object[flag]) as ObjectKind;
  const { list, flags } = listOf(kind);
  if (object.constructor !== CLASSES[kind]) {
    for (const flag of flagsOf(object)) if (!flags.includes(flag)) needsWebGL(flag.slice(2));
  }
  return { kind, list };
}

/** Comparing with these is quicker than reading a callback's source. */
const [IDLE_BEFORE, IDLE_AFTER, IDLE_BEFORE_SHADOW, IDLE_AFTER_SHADOW] = (
  ["onBeforeRender", "onAfterRender", "onBeforeShadow", "onAfterShadow"] as const
).map((name) => [THREE.Object3D.prototype[name]].find(isIdle));

export function checkCallbacks({ onBeforeRender, onAfterRender }: THREE.Object3D): void {
  if (onBeforeRender !== IDLE_BEFORE && !isIdle(onBeforeRender)) needsWebGL("onBeforeRender");
  if (onAfterRender !== IDLE_AFTER && !isIdle(onAfterRender)) needsWebGL("onAfterRender");
}

export function checkCaster({ isMesh, customDepthMaterial, onBeforeShadow, onAfterShadow }: AnyObject): void {
  if (!isMesh) needsWebGL("castShadow on lines or points");
  if (customDepthMaterial) needsWebGL("customDepthMaterial");
  if (onBeforeShadow !== IDLE_BEFORE_SHADOW && !isIdle(onBeforeShadow)) needsWebGL("onBeforeShadow");
  if (onAfterShadow !== IDLE_AFTER_SHADOW && !isIdle(onAfterShadow)) needsWebGL("onAfterShadow");
}
