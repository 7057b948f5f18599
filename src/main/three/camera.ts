import { type Camera, Matrix4, Quaternion, Vector3 } from "three";
import type { MatrixCamera } from "../../core/scene/cameras.ts";
import type { Placement } from "./placement.ts";

const UNIT_SCALE = new Vector3(1, 1, 1);
const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();
const pose = new Matrix4();
const projection = new Matrix4();

/** Throws, and changes nothing, for a camera that can see nothing. */
export function followCamera(camera: Placement<MatrixCamera>, source: Camera): void {
  pose.copy(source.matrixWorldInverse).invert().decompose(position, rotation, scale);
  pose.compose(position, rotation.normalize(), UNIT_SCALE);
  // Older versions of three.js keep a camera's scale in its view. The engine ignores it, so it joins the projection.
  projection.multiplyMatrices(source.matrixWorldInverse, pose).setPosition(0, 0, 0);
  camera.node.matrix = projection.premultiply(source.projectionMatrix).elements;
  camera.moveTo(pose.elements);
}
