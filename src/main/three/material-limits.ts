// What a material may ask for that the engine does not draw. docs/three.md has the same list.
import {
  AdditiveBlending,
  LessDepth,
  LessEqualDepth,
  Material,
  type MeshPhysicalMaterial,
  NoBlending,
  NormalBlending,
  type Object3D,
  ObjectSpaceNormalMap,
} from "three";
import type { Warnings } from "./warnings.ts";

/** Every property of every kind of material. Those that its own kind lacks are undefined. */
export type AnyMaterial = MeshPhysicalMaterial &
  Record<`is${string}`, boolean | undefined> & {
    specular: MeshPhysicalMaterial["color"];
    shininess: number;
    specularMap: MeshPhysicalMaterial["map"];
    size: number;
    sizeAttenuation: boolean;
    rotation: number;
    uniforms?: Record<string, { value: unknown }>;
  };

export const MAP_NAMES = {
  map: "map",
  alphaMap: "alphaMap",
  normalMap: "normalMap",
  bumpMap: "bumpMap",
  lightMap: "lightMap",
  emissiveMap: "emissiveMap",
  occlusionMap: "aoMap",
  metalnessMap: "metalnessMap",
  roughnessMap: "roughnessMap",
  specularMap: "specularMap",
} as const;

/** Properties that ask for a feature by being set. */
const IGNORED_PROPERTIES = [
  "envMap",
  "displacementMap",
  "clearcoat",
  "sheen",
  "iridescence",
  "anisotropy",
  "polygonOffset",
  "alphaHash",
  "stencilWrite",
] as const;

const STAND_INS: [flag: `is${string}`, outcome: string][] = [
  ["isShaderMaterial", "It is drawn in one plain colour"],
  ["isNodeMaterial", "Its nodes are ignored"],
  ["isMeshToonMaterial", "It is drawn as a MeshLambertMaterial"],
  ["isMeshMatcapMaterial", "It is drawn in its plain colour"],
  ["isMeshDepthMaterial", "It is drawn in one plain colour"],
  ["isMeshDistanceMaterial", "It is drawn in one plain colour"],
  ["isLineDashedMaterial", "The lines are solid"],
];

const BLENDINGS: number[] = [NoBlending, NormalBlending, AdditiveBlending];

export function warnOfLimits(material: AnyMaterial, owner: Object3D, warnings: Warnings): void {
  const warn = (feature: string, outcome?: string): void => warnings.unsupported(owner, feature, outcome);
  for (const [flag, outcome] of STAND_INS) if (material[flag]) warn(material.type, outcome);
  for (const name of IGNORED_PROPERTIES) if (material[name]) warn(`material.${name}`);
  for (const name of Object.values(MAP_NAMES)) {
    const map = material[name];
    if (map && map.channel > 1) warn(`material.${name}.channel above 1`, "The first UV set is used");
    if (map?.premultiplyAlpha) warn(`material.${name}.premultiplyAlpha`);
  }
  if (material.transmission > 0) warn("material.transmission", "It is drawn as plain transparency");
  if (material.clippingPlanes?.length) warn("material.clippingPlanes");
  if (material.normalMapType === ObjectSpaceNormalMap) warn("An object-space normal map", "The map is left out");
  if (!material.colorWrite) warn("material.colorWrite = false", "The object is left out");
  if (!BLENDINGS.includes(material.blending)) warn("This material.blending", "It blends normally");
  if (material.depthFunc !== LessEqualDepth && material.depthFunc !== LessDepth) warn("material.depthFunc");
  if (material.onBeforeCompile !== Material.prototype.onBeforeCompile) warn("material.onBeforeCompile");
}
