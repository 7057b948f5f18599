import { checkInstance, checkNumber, checkNumbers, checkOptions, refuse } from "../check.ts";
import { SceneNode } from "./node.ts";

export interface SkinOptions {
  /** The nodes that a geometry's `joints` count in. They need not be in the scene. */
  joints: readonly SceneNode[];
  /** 16 numbers for each joint, from the geometry's space to the joint's at rest. Identities by default. */
  inverseBindMatrices?: ArrayLike<number> | undefined;
}

/**
 * Ties vertices to nodes. As in glTF, a vertex lands at its joints' world matrices times their inverse bind matrices,
 * whatever its mesh's own transform.
 */
export class Skin {
  readonly joints: readonly SceneNode[];
  readonly inverseBindMatrices: Readonly<Float64Array>;

  constructor(options: SkinOptions) {
    const { joints, inverseBindMatrices } = checkOptions("Skin", options, ["joints", "inverseBindMatrices"]);
    if (!Array.isArray(joints) || joints.length === 0) refuse("joints", "an array of at least one node", joints);
    this.joints = Object.freeze(joints.map((joint, at) => checkInstance(`joints[${at}]`, joint, SceneNode, "a node")));
    const length = 16 * joints.length;
    if (
      inverseBindMatrices !== undefined &&
      checkNumbers("inverseBindMatrices", inverseBindMatrices).length !== length
    ) {
      refuse("inverseBindMatrices", `${length} numbers (16 for each joint)`, inverseBindMatrices);
    }
    this.inverseBindMatrices = Float64Array.from({ length }, (_, at) =>
      inverseBindMatrices ? checkNumber(`inverseBindMatrices[${at}]`, inverseBindMatrices[at]) : +((at % 16) % 5 === 0),
    );
  }
}
