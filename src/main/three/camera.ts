import { type Camera, Matrix4, Quaternion, Vector3 } from "three";
import type { MatrixCamera } from "../../core/scene/cameras.ts";

const UNIT_SCALE = new Vector3(1, 1, 1);
const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();
const matrix = new Matrix4();

export function followCamera(camera: MatrixCamera, source: Camera): void {
  matrix.copy(source.matrixWorldInverse).invert().decompose(position, rotation, scale);
  camera.position.set(position.x, position.y, position.z);
  camera.quaternion.set(...rotation.normalize().toArray());
  // Older versions of three.js keep a camera's scale in its view. The engine ignores it, so it joins the projection.
  matrix.compose(position, rotation, UNIT_SCALE).premultiply(source.matrixWorldInverse);
  camera.matrix = matrix.setPosition(0, 0, 0).premultiply(source.projectionMatrix).elements;
}
