import { type Camera, Matrix4, Quaternion, Vector3 } from "three";
import type { MatrixCamera } from "../../core/scene/cameras.ts";
import { needsWebGL } from "./allowed/list.ts";
import { checkCamera } from "./allowed/scenes.ts";
import type { Placement } from "./placement.ts";

const UNIT_SCALE = new Vector3(1, 1, 1);
/** What rounding leaves of a scale of 1. */
const SCALE_TOLERANCE = 1e-5;

const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();
const pose = new Matrix4();
const projection = new Matrix4();

/**
 * `across` and `up` are the viewport's size over the canvas's. It returns false, and changes nothing, for a camera that
 * sees nothing, as one does that got an aspect of 0 / 0 from a hidden container.
 */
export function followCamera(camera: Placement<MatrixCamera>, source: Camera, across: number, up: number): boolean {
  projection.makeScale(across, up, 1).setPosition(across - 1, up - 1, 0);
  const determinant = projection.multiply(source.projectionMatrix).determinant() * source.matrixWorld.determinant();
  if (!Number.isFinite(determinant) || determinant === 0) return false;
  checkCamera(source);
  pose.copy(source.matrixWorldInverse).invert().decompose(position, rotation, scale);
  // Older versions of three.js keep a camera's scale in its view, where it changes lights and fog.
  if (scale.distanceTo(UNIT_SCALE) > SCALE_TOLERANCE) needsWebGL("A scaled camera");
  camera.node.matrix = projection.elements;
  camera.moveTo(pose.compose(position, rotation.normalize(), UNIT_SCALE).elements);
  return true;
}
