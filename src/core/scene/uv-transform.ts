import { checkChoice, checkNumber, checkNumbers, checkOptions, refuse } from "../check.ts";
import { cos, sin } from "../math/trig.ts";

/** In the order of the kernels' `MapSlot`. */
export const MAP_NAMES = [
  "map",
  "alphaMap",
  "normalMap",
  "bumpMap",
  "roughnessMap",
  "metalnessMap",
  "specularMap",
  "occlusionMap",
  "lightMap",
  "emissiveMap",
  "specularIntensityMap",
  "specularColorMap",
  "transmissionMap",
  "thicknessMap",
  "clearcoatMap",
  "clearcoatRoughnessMap",
  "clearcoatNormalMap",
  "sheenColorMap",
  "sheenRoughnessMap",
  "iridescenceMap",
  "iridescenceThicknessMap",
  "anisotropyMap",
] as const;

export type MapName = (typeof MAP_NAMES)[number];

/** As glTF's KHR_texture_transform: scales, then rotates, then moves. */
export interface UvTransform {
  /** 0 (the default) reads the geometry's `uvs`, and 1 its `uvs2`. */
  uvSet?: 0 | 1 | undefined;
  offset?: ArrayLike<number> | undefined;
  /** In radians. It turns the u axis toward -v. */
  rotation?: number | undefined;
  scale?: ArrayLike<number> | undefined;
  /** In place of the three: `[a, b, c, d, x, y]`, for u' = a u + c v + x and v' = b u + d v + y. */
  matrix?: ArrayLike<number> | undefined;
}

export type UvTransforms = { readonly [Name in MapName]?: Readonly<UvTransform> | undefined };

function checkList(name: string, values: ArrayLike<number>, length: number): readonly number[] {
  if (checkNumbers(name, values).length !== length) refuse(name, `${length} numbers`, values);
  return Object.freeze(Array.from(values, (value, index) => checkNumber(`${name}[${index}]`, value)));
}

function checkTransform(name: string, transform: UvTransform): UvTransform {
  const copy = { ...checkOptions(name, transform, ["uvSet", "offset", "rotation", "scale", "matrix"]) };
  const { uvSet = 0, offset, rotation, scale, matrix } = copy;
  checkChoice(`${name}.uvSet`, uvSet, [0, 1]);
  if (offset !== undefined) copy.offset = checkList(`${name}.offset`, offset, 2);
  if (rotation !== undefined) checkNumber(`${name}.rotation`, rotation);
  if (scale !== undefined) copy.scale = checkList(`${name}.scale`, scale, 2);
  if (matrix !== undefined) copy.matrix = checkList(`${name}.matrix`, matrix, 6);
  const part = offset ?? rotation ?? scale;
  if (matrix && part !== undefined) refuse(`${name}, with a matrix,`, "without offset, rotation and scale", part);
  return Object.freeze(copy);
}

/** Gives a frozen copy, so that an edit in place fails loudly and is not silently ignored. */
export function checkUvTransforms(name: string, transforms: UvTransforms): UvTransforms {
  const entries = Object.entries(checkOptions(name, transforms, MAP_NAMES)).filter(([, value]) => value !== undefined);
  return Object.freeze(
    Object.fromEntries(entries.map(([map, value]) => [map, checkTransform(`${name}.${map}`, value as UvTransform)])),
  );
}

export function matrixOf({ offset = [0, 0], rotation = 0, scale = [1, 1], matrix }: UvTransform = {}): number[] {
  if (matrix) return Array.from(matrix);
  const [cosine, sine] = [cos(rotation), sin(rotation)];
  return [cosine * scale[0], -sine * scale[0], sine * scale[1], cosine * scale[1], offset[0], offset[1]];
}
