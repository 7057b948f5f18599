// A sprite keeps the place and the size that its matrix gives it, and takes the camera's axes.
import { element, rowTimesPoint, setRow } from "../../support/affine";
import { floatAt, tripleAt } from "../../support/arrays";
import { LEAST_SPRITE_DEPTH } from "../constants";
import { Instances } from "../records/geometry";

export function columnLengthOf(matrix: usize, column: i32): f64 {
  const x = element(matrix, 0, column);
  const y = element(matrix, 1, column);
  const z = element(matrix, 2, column);
  return sqrt(x * x + y * y + z * z);
}

/** Its depth does not matter, and may be 0. */
export function faceCamera(viewFromSprite: usize): void {
  const width = columnLengthOf(viewFromSprite, 0);
  const height = columnLengthOf(viewFromSprite, 1);
  const depth = max(columnLengthOf(viewFromSprite, 2), width * LEAST_SPRITE_DEPTH);
  setRow(viewFromSprite, 0, width, 0, 0, element(viewFromSprite, 0, 3));
  setRow(viewFromSprite, 1, 0, height, 0, element(viewFromSprite, 1, 3));
  setRow(viewFromSprite, 2, 0, 0, depth, element(viewFromSprite, 2, 3));
}

/** The cosine and the sine, to 1e-7: their Taylor series at an eighth of the angle, which is then doubled three times. */
// @inline
function cosineAndSine(angle: f64): v128 {
  const turns = angle * (0.5 / Math.PI);
  const x = (turns - nearest(turns)) * (Math.PI / 4);
  const square = x * x;
  let cosine = 1 - square * (0.5 - square * (1.0 / 24 - square * (1.0 / 720 - square * (1.0 / 40320))));
  let sine = x * (1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040))));
  // @unroll
  for (let doubling = 0; doubling < 3; doubling++) {
    const product = cosine * sine;
    cosine = cosine * cosine - sine * sine;
    sine = product + product;
  }
  return f64x2(cosine, sine);
}

/** `facing` is `viewFromNode` after `faceCamera`, and so holds the node's scale. */
// @optional sprites
export function placeSprite(
  viewFromSprite: usize,
  viewFromNode: usize,
  facing: usize,
  sprites: Instances,
  index: i32,
): void {
  const position = tripleAt(sprites.positions, index);
  const size = f64(abs(floatAt(sprites.sizes, index)));
  const width = size * element(facing, 0, 0);
  const height = size * element(facing, 1, 1);
  const turn = sprites.rotations ? cosineAndSine(floatAt(sprites.rotations, index)) : f64x2(1, 0);
  const cosine = f64x2.extract_lane(turn, 0);
  const sine = f64x2.extract_lane(turn, 1);
  setRow(viewFromSprite, 0, cosine * width, -sine * height, 0, rowTimesPoint(viewFromNode, 0, position));
  setRow(viewFromSprite, 1, sine * width, cosine * height, 0, rowTimesPoint(viewFromNode, 1, position));
  setRow(viewFromSprite, 2, 0, 0, size * element(facing, 2, 2), rowTimesPoint(viewFromNode, 2, position));
}
