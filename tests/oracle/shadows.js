// Ray-traced shadows, in a world of boxes that are square to its axes. A box is `{ min, max }`, and may be flat.
import { Vec3 } from "rastile";

/** The nearest `{ distance, axis }` within `limit` at which a ray enters a box. */
function firstHit(boxes, origin, direction, limit = Infinity) {
  let hit;
  for (const { min, max } of boxes) {
    let [entry, exit, axis] = [0, hit?.distance ?? limit, -1];
    for (let each = 0; each < 3; each++) {
      const a = (min[each] - origin[each]) / direction[each];
      const b = (max[each] - origin[each]) / direction[each];
      if (Math.min(a, b) > entry) [entry, axis] = [Math.min(a, b), each];
      exit = Math.min(exit, Math.max(a, b));
    }
    if (entry <= exit) hit = { distance: entry, axis };
  }
  return hit;
}

/** For each pixel, the `{ point, axis, side, distance }` that it shows, if any. */
export function surfacesSeen(boxes, camera, { width, height }) {
  const viewFromClip = camera.projectionMatrix(width / height).invert();
  const worldFromView = camera.worldMatrix;
  return Array.from({ length: width * height }, (_, pixel) => {
    const x = (2 * ((pixel % width) + 0.5)) / width - 1;
    const y = 1 - (2 * (Math.floor(pixel / width) + 0.5)) / height;
    const [near, middle] = [-1, 0].map((z) => new Vec3(x, y, z).transform(viewFromClip).transform(worldFromView));
    const direction = middle.subtract(near).normalize().toArray();
    const hit = firstHit(boxes, near.toArray(), direction);
    if (!hit || hit.axis < 0) return undefined;
    const point = near.addScaled(direction, hit.distance).toArray();
    return { ...hit, point, side: -Math.sign(direction[hit.axis]) };
  });
}

/**
 * Whether a light reaches a surface: `undefined` where it grazes it or is behind it, or where that changes within `blur` as the light
 * sees it. `toLight` gives the offset from a point to the light.
 */
export function isLit(boxes, { point, axis, side }, toLight, blur) {
  const cosine = (side * toLight(point)[axis]) / Math.hypot(...toLight(point));
  if (cosine < 0.25) return undefined;
  const answers = new Set();
  for (let step = 0; step < 25; step++) {
    const moved = [...point];
    moved[axis] += side * blur * 1e-3;
    moved[(axis + 1) % 3] += (((step % 5) - 2) * blur) / (2 * cosine);
    moved[(axis + 2) % 3] += ((Math.floor(step / 5) - 2) * blur) / (2 * cosine);
    answers.add(!firstHit(boxes, moved, toLight(moved), 1));
  }
  return answers.size === 1 ? answers.has(true) : undefined;
}
