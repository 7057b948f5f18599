import { type BufferAttribute, BufferGeometry, FloatType } from "three";
import { AllowList, needsWebGL, once } from "./list.ts";

/** A bit for each attribute whose presence decides how a material is drawn. */
export const ATTRIBUTE_BITS = { normal: 1, color: 2, uv: 4, uv1: 8, tangent: 16 } as const;

// biome-ignore format: by subject
const PROPERTIES = [
  "uuid", "name", "type", "userData", "boundingBox", "boundingSphere", "_transformed",
  "index", "attributes", "morphAttributes", "morphTargetsRelative", "groups", "drawRange",
];

/** What rounding four weights to bytes can add up to. */
const WEIGHT_TOLERANCE = 2 / 255;

const listOf = once(() => new AllowList("geometry", new BufferGeometry(), PROPERTIES));

export function checkGeometry(geometry: BufferGeometry): void {
  if ("isInstancedBufferGeometry" in geometry) needsWebGL("InstancedBufferGeometry");
  listOf(undefined).check(geometry);
}

/** It must hold plain numbers for each vertex. */
export function checkAttribute(name: string, attribute: object, vertexCount: number): void {
  const { data = attribute } = attribute as { data?: object };
  const { gpuType = FloatType, count, array } = attribute as BufferAttribute;
  const isPlain = array && !("meshPerAttribute" in data) && gpuType === FloatType;
  if (!isPlain || count < vertexCount) needsWebGL(`geometry.attributes.${name}`);
}

/** The engine scales each vertex's weights to add up to 1, and three.js does not. */
export function checkSkinWeights(weights: ArrayLike<number>): void {
  for (let at = 0; at < weights.length; at += 4) {
    const sum = weights[at] + weights[at + 1] + weights[at + 2] + weights[at + 3];
    if (Math.abs(sum - 1) > WEIGHT_TOLERANCE) needsWebGL("Skin weights that do not add up to 1");
  }
}

/** three.js morphs normals and colours only along with positions. */
export function checkMorphTargets({ morphAttributes: { position = [], normal, color } }: BufferGeometry): void {
  const isRagged = [normal, color].some((targets) => targets && targets.length !== position.length);
  if (isRagged) needsWebGL("Morph targets without positions");
}

export function attributeBitsOf({ attributes }: BufferGeometry): number {
  return Object.entries(ATTRIBUTE_BITS).reduce((bits, [name, bit]) => bits | (attributes[name] ? bit : 0), 0);
}
