import { Matrix4, type SkinnedMesh } from "three";
import { Group } from "../../core/scene/node.ts";
import { Skin } from "../../core/scene/skin.ts";
import { Placement } from "./placement.ts";

const IDENTITY = new Matrix4();
const worldFromBound = new Matrix4();
const matrix = new Matrix4();

/** A skeleton as one mesh is bound to it. Each joint is placed by the whole product that three's shader applies. */
export class SkinMirror {
  readonly skin: Skin;
  readonly #joints: Placement[];

  constructor(boneCount: number) {
    this.#joints = Array.from({ length: boneCount }, () => new Placement(new Group()));
    this.skin = new Skin({ joints: this.#joints.map(({ node }) => node) });
  }

  get boneCount(): number {
    return this.#joints.length;
  }

  follow({ matrixWorld, bindMatrix, bindMatrixInverse, skeleton }: SkinnedMesh): void {
    worldFromBound.multiplyMatrices(matrixWorld, bindMatrixInverse);
    this.#joints.forEach((joint, index) => {
      matrix.multiplyMatrices(worldFromBound, skeleton.bones[index]?.matrixWorld ?? IDENTITY);
      joint.moveTo(matrix.multiply(skeleton.boneInverses[index]).multiply(bindMatrix).elements);
    });
  }
}
