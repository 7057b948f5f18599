// The arrays by which skins and morph targets move a geometry's vertices.
import { checkInteger, checkNumber, checkNumbers, checkOptions, refuse } from "../check.ts";
import { PAGE_SHIFT } from "../kernels/scene/constants.ts";
import { TrackedArray } from "../memory/tracked-array.ts";
import {
  ATTRIBUTE_NAMES,
  type Attribute,
  type AttributeName,
  type Attributes,
  STRIDES,
  toAttribute,
} from "./attributes.ts";

/** What one unit of its weight adds to each vertex, for any of the arrays that the geometry has. */
export interface MorphTarget {
  positions?: ArrayLike<number> | undefined;
  normals?: ArrayLike<number> | undefined;
  /** x, y and z alone: a tangent's w does not change. */
  tangents?: ArrayLike<number> | undefined;
  uvs?: ArrayLike<number> | undefined;
  uvs2?: ArrayLike<number> | undefined;
  /** Three or four for each vertex. Morphed colours are kept between 0 and 1. */
  colors?: ArrayLike<number> | undefined;
  sizes?: ArrayLike<number> | undefined;
}

const BONDS = 4;
const MAX_JOINT = 65535;

export interface Bonds {
  joints: TrackedArray<Uint16Array>;
  /** Each vertex's add up to 1. */
  weights: TrackedArray<Float32Array>;
  /** The highest joint that has any weight, plus one. */
  jointCount: number;
}

export function toBonds(
  joints: ArrayLike<number> | undefined,
  weights: ArrayLike<number> | undefined,
  vertexCount: number,
): Bonds | undefined {
  if (joints === undefined && weights === undefined) return undefined;
  const [jointList, weightList] = Object.entries({ joints, weights }).map(([name, values]) => {
    const list = checkNumbers(name, values as ArrayLike<number>);
    if (list.length === BONDS * vertexCount) return list;
    return refuse(name, `${BONDS * vertexCount} numbers (${BONDS} for each of ${vertexCount} vertices)`, list);
  });
  const keptJoints = new Uint16Array(BONDS * vertexCount);
  const keptWeights = new Float32Array(BONDS * vertexCount);
  let jointCount = 1;
  for (let start = 0; start < keptJoints.length; start += BONDS) {
    let sum = 0;
    for (let bond = start; bond < start + BONDS; bond++) {
      if (!(weightList[bond] >= 0 && weightList[bond] < Infinity)) checkNumber(`weights[${bond}]`, weightList[bond], 0);
      sum += weightList[bond];
    }
    for (let bond = start; bond < start + BONDS; bond++) {
      // A vertex without any weight follows its first joint.
      keptWeights[bond] = sum > 0 ? weightList[bond] / sum : +(bond === start);
      if (keptWeights[bond] === 0) continue;
      keptJoints[bond] = jointList[bond];
      if (keptJoints[bond] !== jointList[bond]) checkInteger(`joints[${bond}]`, jointList[bond], 0, MAX_JOINT);
      jointCount = Math.max(jointCount, keptJoints[bond] + 1);
    }
  }
  return {
    joints: new TrackedArray(keptJoints, BONDS, PAGE_SHIFT),
    weights: new TrackedArray(keptWeights, BONDS, PAGE_SHIFT),
    jointCount,
  };
}

/**
 * For each attribute that any target moves: the offsets of all targets, one after another, with as many numbers for
 * each vertex as the attribute has.
 */
export function joinTargets(targets: readonly MorphTarget[], attributes: Attributes, vertexCount: number): Attributes {
  if (!Array.isArray(targets)) refuse("morphTargets", "an array of { positions, normals, ... }", targets);
  const joined: { [Name in AttributeName]?: Attribute } = {};
  targets.forEach((target: MorphTarget, index) => {
    checkOptions(`morphTargets[${index}]`, target, ATTRIBUTE_NAMES);
    for (const name of ATTRIBUTE_NAMES) {
      if (target[name] === undefined) continue;
      const strides = name === "tangents" ? [3] : STRIDES[name];
      const offsets = toAttribute(`morphTargets[${index}].${name}`, target[name], strides, vertexCount);
      const stride = attributes[name]?.stride;
      if (!stride) continue;
      joined[name] ??= new TrackedArray(new Float32Array(stride * vertexCount * targets.length), stride, PAGE_SHIFT);
      copyRows(offsets, joined[name], vertexCount * index);
    }
  });
  return joined;
}

/** Rows may differ in length: what does not fit is left out, and what is missing stays 0. */
function copyRows(from: Attribute, to: Attribute, firstRow: number): void {
  if (from.stride === to.stride) {
    to.data.set(from.data, firstRow * to.stride);
    return;
  }
  const length = Math.min(from.stride, to.stride);
  for (let row = 0; row < from.rowCount; row++) {
    for (let at = 0; at < length; at++) to.data[(firstRow + row) * to.stride + at] = from.data[row * from.stride + at];
  }
}
