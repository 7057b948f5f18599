// The arrays by which skins and morph targets move a geometry's vertices.
import { checkInteger, checkNumber, checkNumbers, checkOptions, refuse } from "../check.ts";
import { PAGE_SHIFT } from "../kernels/scene/constants.ts";
import { TrackedArray } from "../memory/tracked-array.ts";
import { toAttribute } from "./attributes.ts";

/** What one unit of its weight adds to each vertex: three numbers each. */
export interface MorphTarget {
  positions?: ArrayLike<number>;
  normals?: ArrayLike<number>;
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

/** One attribute of all targets, one target after another, unless none has it. */
export function joinTargets(
  targets: readonly MorphTarget[],
  name: keyof MorphTarget,
  vertexCount: number,
): TrackedArray<Float32Array> | undefined {
  if (!Array.isArray(targets)) refuse("morphTargets", "an array of { positions, normals }", targets);
  let joined: Float32Array | undefined;
  targets.forEach((target: MorphTarget, index) => {
    const offsets = checkOptions(`morphTargets[${index}]`, target, ["positions", "normals"])[name];
    if (offsets === undefined) return;
    joined ??= new Float32Array(3 * vertexCount * targets.length);
    joined.set(toAttribute(`morphTargets[${index}].${name}`, offsets, [3], vertexCount).data, 3 * vertexCount * index);
  });
  return joined && new TrackedArray(joined, 3, PAGE_SHIFT);
}
