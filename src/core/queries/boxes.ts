// Boxes in flat arrays: the least x, y and z, and then the greatest.

export const BOX_LENGTH = 6;

export function clearBox(boxes: Float32Array, at: number): void {
  boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
  boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
}

/** Grows a box to hold the corners that start at `low` and `high` in `source`. For a point, they are the same. */
export function growBox(boxes: Float32Array, at: number, source: Float32Array, low: number, high = low + 3): void {
  for (let axis = 0; axis < 3; axis++) {
    if (source[low + axis] < boxes[at + axis]) boxes[at + axis] = source[low + axis];
    if (source[high + axis] > boxes[at + 3 + axis]) boxes[at + 3 + axis] = source[high + axis];
  }
}

/** Half the surface area, to which the chance that a random ray meets the box is proportional. */
export function boxArea(boxes: Float32Array, at: number): number {
  const width = boxes[at + 3] - boxes[at];
  const height = boxes[at + 4] - boxes[at + 1];
  const depth = boxes[at + 5] - boxes[at + 2];
  return width * height + height * depth + depth * width;
}
