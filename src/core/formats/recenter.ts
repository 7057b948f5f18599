type Triple = [number, number, number];

/** A model this many of its own sizes from the origin has lost 8 of a float's 24 bits. */
const FAR = 256;

/**
 * Moves a model that lies far away, as surveys and maps do, to around the origin, where floats keep its detail.
 * Returns where it was, for its nodes' positions, which are doubles.
 */
export function recenter(positions: Float64Array | Float32Array): Triple {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  let size = 0;
  for (let vertex = 0; vertex < positions.length; vertex += 3) {
    let reach = 0;
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], positions[vertex + axis]);
      high[axis] = Math.max(high[axis], positions[vertex + axis]);
      size = Math.max(size, high[axis] - low[axis]);
      reach = Math.max(reach, Math.abs(positions[vertex + axis]));
    }
    // The size only grows, so most models are known to be near after a few vertices.
    if (size > 0 && reach <= FAR * size) return [0, 0, 0];
  }
  if (size === 0) return [0, 0, 0];
  const center = low.map((least, axis) => (least + high[axis]) / 2) as Triple;
  for (let index = 0; index < positions.length; index++) positions[index] -= center[index % 3];
  return center;
}
