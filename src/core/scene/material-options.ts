import {
  checkBoolean,
  checkChoice,
  checkInstance,
  checkNumber,
  checkPositive,
  checkString,
  type Filled,
  refuse,
} from "../check.ts";
import { MAX_STROKE } from "../kernels/scene/constants.ts";
import { type Color, toLinear } from "../math/color.ts";
import { type ClippingPlane, checkPlanes } from "./clipping.ts";
import type { PhysicalOptions } from "./physical-material.ts";
import { Texture } from "./texture.ts";
import { checkUvTransforms, MAP_NAMES, type MapName, type UvTransforms } from "./uv-transform.ts";

// In the order of the kernels' enums.
export const SHADINGS = ["unlit", "flat", "lambert", "phong", "pbr", "normal", "shadow"] as const;
export const BLENDINGS = ["opaque", "alpha", "additive"] as const;
export const SIDES = ["front", "back", "double"] as const;
const SORTS = ["triangle", "submitted"] as const;

export interface MaterialOptions extends PhysicalOptions {
  name?: string | undefined;
  /** White by default. It is multiplied by the map, the vertex colours, the instance's colour and the tint. */
  color?: Color | undefined;
  map?: Texture | null | undefined;
  /** Whether the geometry's colours count; true by default. */
  vertexColors?: boolean | undefined;
  /**
   * `"lambert"` by default. `"phong"` adds highlights, and `"pbr"` is glTF's metallic-roughness. Geometry without
   * normals is flat in all of them. `"normal"` shows view-space normals, and `"shadow"` only the shadows that fall on it.
   */
  shading?: (typeof SHADINGS)[number] | undefined;
  /** Ignores the geometry's normals, whatever the shading. */
  flatShading?: boolean | undefined;
  /** Of `"pbr"`, from 0 (the default) to 1. It is multiplied by the blue of `metalnessMap`. */
  metalness?: number | undefined;
  metalnessMap?: Texture | null | undefined;
  /** Of `"pbr"`, from 0 to 1 (the default). It is multiplied by the green of `roughnessMap`. */
  roughness?: number | undefined;
  roughnessMap?: Texture | null | undefined;
  /** The colour of `"phong"` highlights; 0x111111 by default. They are multiplied by the red of `specularMap`. */
  specular?: Color | undefined;
  specularMap?: Texture | null | undefined;
  /** The exponent of `"phong"` highlights; 30 by default. */
  shininess?: number | undefined;
  /** Tangent-space normals: red along u, and green along v, or along the geometry's `tangents` if it has them. */
  normalMap?: Texture | null | undefined;
  normalScale?: number | readonly [x: number, y: number] | undefined;
  /** For geometry without `tangents`: keeps stretched UVs from flattening the normal map along the stretch. */
  unitTangents?: boolean | undefined;
  /** Heights in its red, which tilt the normals if there is no `normalMap`. */
  bumpMap?: Texture | null | undefined;
  bumpScale?: number | undefined;
  /** Baked light, which counts as ambient light does. An unlit material is multiplied by it. */
  lightMap?: Texture | null | undefined;
  lightMapIntensity?: number | undefined;
  /** Its red dims ambient, hemisphere and environment light, as far as `occlusionStrength` (1 by default) says. */
  occlusionMap?: Texture | null | undefined;
  occlusionStrength?: number | undefined;
  /** Light of its own, added to what the lights give. Black by default. */
  emissive?: Color | undefined;
  emissiveMap?: Texture | null | undefined;
  emissiveIntensity?: number | undefined;
  /** For each map, which UVs it reads and how they are moved. Assign a new object to change them. */
  uvTransforms?: UvTransforms | undefined;
  /** From 0 to 1. Under 1, `"opaque"` blending becomes `"alpha"`. It is multiplied by the green of `alphaMap`. */
  opacity?: number | undefined;
  alphaMap?: Texture | null | undefined;
  /** Pixels whose alpha is under this are left out, depth included. */
  alphaTest?: number | undefined;
  blending?: (typeof BLENDINGS)[number] | undefined;
  /** Which faces show; `"front"` by default. */
  side?: (typeof SIDES)[number] | undefined;
  /** Which faces, as a light sees them, cast shadows; `"double"` by default. */
  shadowSide?: (typeof SIDES)[number] | undefined;
  /** Draws a mesh's edges in place of its faces. */
  wireframe?: boolean | undefined;
  /** True by default. If false, a wireframe's faces hide what is behind them, in the background's colour. */
  hiddenLines?: boolean | undefined;
  /** Of lines and wireframes, in pixels; 1 by default. */
  lineWidth?: number | undefined;
  /** The side of a point's square, in pixels; 1 by default. */
  pointSize?: number | undefined;
  /** If true, `pointSize` is in the world's units, though no point gets smaller than a pixel. */
  sizeAttenuation?: boolean | undefined;
  /** True by default. */
  depthTest?: boolean | undefined;
  /** By default, true unless the material blends. */
  depthWrite?: boolean | undefined;
  /** Blended triangles go back to front one by one (`"triangle"`, the default), or object by object as submitted. */
  sort?: (typeof SORTS)[number] | undefined;
  /** Up to 8, which cut it besides the scene's. The list and the planes may be edited in place. */
  clippingPlanes?: ClippingPlane[] | null | undefined;
  /** If true, they cut only what lies behind all of them, and not what lies behind any. */
  clipIntersection?: boolean | undefined;
  /** Whether what they cut away also stops casting shadows; false by default. */
  clipShadows?: boolean | undefined;
  /** Whether the scene's fog covers it; true by default. */
  fog?: boolean | undefined;
  /** Whether the scene's tone mapping applies to it; true by default. */
  toneMapped?: boolean | undefined;
}

export type MaterialSettings = Filled<Omit<MaterialOptions, "depthWrite">> & Pick<MaterialOptions, "depthWrite">;

/** A default, and a check that gives what is kept. */
export type Rule<Value> = [initial: Value, check: (name: string, value: NonNullable<Value>) => Value];

type Pair = readonly [number, number];

const flag = (initial: boolean): Rule<boolean> => [initial, checkBoolean];
const amount = (initial: number, most = Infinity): Rule<number> => [
  initial,
  (name, value) => checkNumber(name, value, 0, most),
];
const choice = <Choice>(initial: NoInfer<Choice>, choices: readonly Choice[]): Rule<Choice> => [
  initial,
  (name, value) => checkChoice(name, value, choices),
];
const color = (initial: Color): Rule<Color> => [
  initial,
  (name, value) => (typeof value === "object" ? toLinear(name, value) : toLinear(name, value) && value),
];
const texture: Rule<Texture | null> = [
  null,
  (name, value) => (value === null ? null : checkInstance(name, value, Texture, "a Texture or null")),
];

function checkPair(name: string, pair: Pair, allowed: string, least?: number): Pair {
  if (!Array.isArray(pair) || pair.length !== 2) refuse(name, allowed, pair);
  return [checkNumber(`${name}[0]`, pair[0], least), checkNumber(`${name}[1]`, pair[1], least)];
}

const scale: Rule<number | Pair> = [
  1,
  (name, value) =>
    Array.isArray(value) ? checkPair(name, value as Pair, "a number or [x, y]") : checkNumber(name, value as number),
];

const MAP_RULES = Object.fromEntries(MAP_NAMES.map((name) => [name, texture])) as Record<MapName, typeof texture>;

export const RULES: { [Name in keyof MaterialOptions]-?: Rule<MaterialSettings[Name]> } = {
  name: ["", checkString],
  color: color(0xffffff),
  ...MAP_RULES,
  vertexColors: flag(true),
  shading: choice("lambert", SHADINGS),
  flatShading: flag(false),
  bumpScale: [1, (name, scale) => checkNumber(name, scale)],
  lightMapIntensity: amount(1),
  metalness: amount(0, 1),
  roughness: amount(1, 1),
  specular: color(0x111111),
  shininess: amount(30),
  normalScale: scale,
  unitTangents: flag(false),
  occlusionStrength: amount(1, 1),
  emissive: color(0x000000),
  emissiveIntensity: amount(1),
  uvTransforms: [Object.freeze({}), checkUvTransforms],
  opacity: amount(1, 1),
  alphaTest: amount(0, 1),
  blending: choice("opaque", BLENDINGS),
  side: choice("front", SIDES),
  shadowSide: choice("double", SIDES),
  wireframe: flag(false),
  hiddenLines: flag(true),
  lineWidth: amount(1, MAX_STROKE),
  pointSize: amount(1, MAX_STROKE),
  sizeAttenuation: flag(false),
  depthTest: flag(true),
  depthWrite: [undefined, checkBoolean],
  sort: choice("triangle", SORTS),
  clippingPlanes: [null, (name, planes) => (planes === null ? null : checkPlanes(name, planes))],
  clipIntersection: flag(false),
  clipShadows: flag(false),
  fog: flag(true),
  toneMapped: flag(true),
  ior: [1.5, (name, ior) => checkNumber(name, ior, 1)],
  specularIntensity: amount(1, 1),
  specularColor: color(0xffffff),
  transmission: amount(0, 1),
  thickness: amount(0),
  attenuationColor: color(0xffffff),
  attenuationDistance: [
    Infinity,
    (name, distance) => (distance === Infinity ? distance : checkPositive(name, distance)),
  ],
  dispersion: amount(0),
  clearcoat: amount(0, 1),
  clearcoatRoughness: amount(0, 1),
  clearcoatNormalScale: scale,
  sheen: amount(0, 1),
  sheenColor: color(0x000000),
  sheenRoughness: amount(1, 1),
  iridescence: amount(0, 1),
  iridescenceIOR: [1.3, (name, ior) => checkNumber(name, ior, 1)],
  iridescenceThicknessRange: [
    Object.freeze([100, 400] as const),
    (name, range) => checkPair(name, range, "[least, most]", 0),
  ],
  anisotropy: amount(0, 1),
  anisotropyRotation: [0, (name, angle) => checkNumber(name, angle)],
};
