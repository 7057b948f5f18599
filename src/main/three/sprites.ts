import { type Camera, Matrix4, type Sprite, Vector3 } from "three";
import { cos, sin } from "../../core/math/trig.ts";

/** The shader drops the z of its geometry. It keeps this share of its size, since placing a flat node takes longer. */
const THICKNESS = 1e-5;

const origin = new Vector3();
const column = new Vector3();
const matrix = new Matrix4();
const worldFromView = new Matrix4();

/** The world matrix that puts a sprite's square where three's shader does: flat in the view, turned about its centre. */
export function spriteMatrix({ matrixWorld, center, material }: Sprite, camera: Camera): number[] {
  const { x, y, z } = origin.setFromMatrixPosition(matrixWorld).applyMatrix4(camera.matrixWorldInverse);
  const keepsItsSize = !material.sizeAttenuation && camera.projectionMatrix.elements[11] !== 0;
  const width = column.setFromMatrixColumn(matrixWorld, 0).length() * (keepsItsSize ? -z : 1);
  const height = column.setFromMatrixColumn(matrixWorld, 1).length() * (keepsItsSize ? -z : 1);
  const [cosine, sine] = [cos(material.rotation ?? 0), sin(material.rotation ?? 0)];
  const [shiftX, shiftY] = [(0.5 - center.x) * width, (0.5 - center.y) * height];
  const depth = THICKNESS * (width + height);
  // biome-ignore format: a matrix, row by row
  matrix.set(
    cosine * width, -sine * height, 0,     x + cosine * shiftX - sine * shiftY,
    sine * width,   cosine * height, 0,     y + sine * shiftX + cosine * shiftY,
    0,              0,               depth, z,
    0,              0,               0,     1,
  );
  return matrix.premultiply(worldFromView.copy(camera.matrixWorldInverse).invert()).elements;
}
