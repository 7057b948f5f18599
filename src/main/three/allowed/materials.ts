import * as THREE from "three";
import type { MaterialOptions } from "../../../core/scene/material.ts";
import { ATTRIBUTE_BITS } from "./geometries.ts";
import { AllowList, HAS_PRESENT_LIGHTING, isIdle, needsWebGL, once } from "./list.ts";

/** Every property of every kind of material. Those that its own kind lacks are undefined. */
export type AnyMaterial = THREE.MeshPhysicalMaterial &
  Pick<THREE.MeshPhongMaterial, "specular" | "shininess" | "specularMap"> &
  Pick<THREE.PointsMaterial, "size" | "sizeAttenuation"> &
  Record<`is${string}`, boolean | undefined>;

/** A bit for each kind of object that a material can be drawn on. */
export const Primitive = { Triangles: 1, Lines: 2, Points: 4, Sprite: 8 } as const;

/** The engine's name for each map, and three's. */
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

/** What `MaterialMirror` and the translator follow, where a material has it. */
// biome-ignore format: by subject
const FOLLOWED = [
  "visible", "allowOverride", "side", "shadowSide", "forceSinglePass", "depthTest", "depthWrite",
  "blending", "transparent", "opacity", "_alphaTest", "fog", "toneMapped", "wireframe", "flatShading",
  "color", "vertexColors", "emissive", "emissiveIntensity", "specular", "shininess", "metalness", "roughness",
  "normalScale", "bumpScale", "aoMapIntensity", "lightMapIntensity", ...Object.values(MAP_NAMES),
  "size", "sizeAttenuation", "rotation",
];

/** What changes no pixel, or does so only along with something that is not allowed. */
// biome-ignore format: by subject
const WITHOUT_EFFECT = [
  "uuid", "name", "userData", "version", "precision",
  "linewidth", "linecap", "linejoin", "wireframeLinewidth", "wireframeLinecap", "wireframeLinejoin",
  "blendSrc", "blendDst", "blendEquation", "blendSrcAlpha", "blendDstAlpha", "blendEquationAlpha", "blendColor", "blendAlpha",
  "stencilWriteMask", "stencilFunc", "stencilRef", "stencilFuncMask", "stencilFail", "stencilZFail", "stencilZPass",
  "clipIntersection", "clipShadows", "polygonOffsetFactor", "polygonOffsetUnits", "displacementScale", "displacementBias",
  "envMapRotation", "envMapIntensity", "combine", "reflectivity", "refractionRatio",
  "anisotropyRotation", "clearcoatRoughness", "clearcoatNormalScale", "sheenColor", "sheenRoughness",
  "iridescenceIOR", "iridescenceThicknessRange", "iridescenceThicknessMinimum", "iridescenceThicknessMaximum",
  "thickness", "attenuationDistance", "attenuationColor",
];

export interface MaterialKind {
  shading: NonNullable<MaterialOptions["shading"]>;
  primitives: number;
}

type MaterialClass = new () => THREE.Material;

export const MATERIAL_KINDS = new Map<MaterialClass, MaterialKind>([
  [THREE.MeshBasicMaterial, { shading: "unlit", primitives: Primitive.Triangles | Primitive.Lines }],
  [THREE.MeshLambertMaterial, { shading: "lambert", primitives: Primitive.Triangles }],
  [THREE.MeshPhongMaterial, { shading: "phong", primitives: Primitive.Triangles }],
  [THREE.MeshStandardMaterial, { shading: "pbr", primitives: Primitive.Triangles }],
  [THREE.MeshPhysicalMaterial, { shading: "pbr", primitives: Primitive.Triangles }],
  [THREE.MeshNormalMaterial, { shading: "normal", primitives: Primitive.Triangles }],
  [THREE.LineBasicMaterial, { shading: "unlit", primitives: Primitive.Triangles | Primitive.Lines }],
  [THREE.PointsMaterial, { shading: "unlit", primitives: Primitive.Points }],
  [THREE.SpriteMaterial, { shading: "unlit", primitives: Primitive.Sprite }],
]);

/** Properties that three.js reads from any material, though only some classes have them. */
const SHARED = [...Object.values(MAP_NAMES), "envMap", "displacementMap", "wireframe", "transmission"];

const listOf = once((Class: MaterialClass) => {
  const pristine = new Class();
  return { pristine, list: new AllowList("material", pristine, [...FOLLOWED, ...WITHOUT_EFFECT, "defines"]) };
});

/** A subclass is not on the list, since its accessors could hide any change. */
export function kindOfMaterial(material: THREE.Material): MaterialKind {
  const kind = MATERIAL_KINDS.get(material.constructor as MaterialClass);
  if (!kind) {
    const isSubclass = [...MATERIAL_KINDS.keys()].some((Class) => material.type === listOf(Class).pristine.type);
    needsWebGL(isSubclass ? `A subclass of ${material.type}` : material.type);
  }
  if (kind.shading === "pbr" && !HAS_PRESENT_LIGHTING) needsWebGL(`${material.type} in r${THREE.REVISION}`);
  return kind;
}

const isFraction = (value = 0): boolean => value >= 0 && value <= 1;

const { onBeforeCompile: IDLE_COMPILE, onBeforeRender: IDLE_RENDER } = THREE.Material.prototype;

export function listOfMaterial(material: THREE.Material): AllowList {
  return listOf(material.constructor as MaterialClass).list;
}

/** For each frame: whatever is not followed must be at its default. `checkShaders` watches the prototypes. */
export function checkDefaults(material: THREE.Material, list: AllowList): void {
  const { onBeforeCompile, onBeforeRender } = material;
  list.check(material);
  if (onBeforeCompile !== IDLE_COMPILE && !isIdle(onBeforeCompile)) needsWebGL("material.onBeforeCompile");
  if (onBeforeRender !== IDLE_RENDER && !isIdle(onBeforeRender)) needsWebGL("material.onBeforeRender");
}

/** For when a followed value has changed, or `needsUpdate` was set, without which three.js reads no new `defines`. */
export function checkValues(material: AnyMaterial, { shading }: MaterialKind): void {
  const { pristine } = listOf(material.constructor as MaterialClass);
  if (`${Object.keys(material.defines ?? {})}` !== `${Object.keys(pristine.defines ?? {})}`)
    needsWebGL("material.defines");
  for (const name of SHARED) if (!(name in pristine) && Reflect.get(material, name)) needsWebGL(`material.${name}`);
  const { blending, opacity, map, alphaMap, vertexColors } = material;
  if (blending !== THREE.NormalBlending && blending !== THREE.AdditiveBlending) needsWebGL("material.blending");
  // three.js clamps these after their maps, and the engine before.
  if (opacity > 1 && (map || alphaMap || vertexColors)) needsWebGL("material.opacity above 1");
  if (material.roughness > 1 && material.roughnessMap) needsWebGL("material.roughness above 1");
  if (material.aoMap && !isFraction(material.aoMapIntensity)) needsWebGL("material.aoMapIntensity outside 0 to 1");
  if (material.alphaTest > Math.min(Math.max(opacity, 0), 1)) needsWebGL("material.alphaTest above the opacity");
  if (material.alphaTest > 0 && material.isLineBasicMaterial) needsWebGL("material.alphaTest");
  if (material.isPointsMaterial && alphaMap) needsWebGL("material.alphaMap on points");
  const showsBack = material.side !== THREE.FrontSide;
  if (material.bumpMap && showsBack) needsWebGL("material.bumpMap on back faces");
  if (material.normalMap && showsBack && !HAS_PRESENT_LIGHTING) needsWebGL("material.normalMap on back faces");
  if (!material.wireframe) return;
  // three.js draws each edge once for each of its triangles, and has no face to take a side or a slope from.
  if (material.transparent) needsWebGL("material.wireframe with transparent");
  if (shading !== "unlit" && (showsBack || material.normalMap || material.bumpMap || material.flatShading)) {
    needsWebGL("material.wireframe with normals that depend on the face");
  }
}

export function checkMaterial(material: THREE.Material): void {
  checkValues(material as AnyMaterial, kindOfMaterial(material));
  checkDefaults(material, listOfMaterial(material));
}

/** The bits of the attributes that a geometry must have for it. */
export function attributesNeededBy(material: AnyMaterial, { shading, primitives }: MaterialKind): number {
  const turnsFlat = HAS_PRESENT_LIGHTING && shading !== "normal" && !material.normalMap && !material.wireframe;
  const isLit = shading !== "unlit";
  let bits = isLit && !material.flatShading && !turnsFlat ? ATTRIBUTE_BITS.normal : 0;
  if (material.vertexColors) bits |= ATTRIBUTE_BITS.color;
  for (const name of Object.values(MAP_NAMES)) {
    const channel = material[name]?.channel;
    if (channel === undefined || primitives === Primitive.Points) continue;
    if (channel > 1) needsWebGL(`material.${name}.channel above 1`);
    bits |= channel === 0 ? ATTRIBUTE_BITS.uv : ATTRIBUTE_BITS.uv1;
  }
  return bits;
}

/** three.js draws every caster's depth, and tests the alpha of its maps alone. */
export function castsAsInThree(material: AnyMaterial): boolean {
  const { blending, wireframe, alphaTest, opacity, vertexColors } = material;
  const testsOtherAlpha = alphaTest > 0 && (opacity !== 1 || vertexColors);
  return blending === THREE.NormalBlending && !wireframe && !testsOtherAlpha;
}
