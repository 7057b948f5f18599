type Triple = [number, number, number];

/** A model this many of its own sizes from the origin has lost 8 of a float's 24 bits. */
const FAR = 256;

/**
 * Moves a model that lies far away, as surveys and maps do, to around the origin, where floats keep its detail.
 * Returns where it was, for its nodes' positions, which are doubles.
 */
export function recenter(positions: Float64Array): Triple {
  const center: Triple = [0, 0, 0];
  let size = 0;
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let index = axis; index < positions.length; index += 3) {
      if (positions[index] < low) low = positions[index];
      if (positions[index] > high) high = positions[index];
    }
    center[axis] = (low + high) / 2;
    size = Math.max(size, high - low);
  }
  if (size === 0 || center.every((distance) => Math.abs(distance) <= FAR * size)) return [0, 0, 0];
  for (let index = 0; index < positions.length; index++) positions[index] -= center[index % 3];
  return center;
}
