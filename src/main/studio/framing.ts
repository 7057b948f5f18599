// Places a camera so that an outline fills the picture and sits in its middle.
//
// In the camera's axes, with z toward the viewer, an eye at e sees a point p between two side planes of slope s if
// |p.x - e.x| <= s (e.z - p.z). So e.x + s e.z must reach max(p.x + s p.z), and s e.z - e.x must reach
// max(s p.z - p.x). Added, these give the nearest e.z; subtracted, its e.x. The same goes for y.
import type { Box3 } from "../../core/math/box3.ts";
import { tan } from "../../core/math/trig.ts";
import type { Vec3 } from "../../core/math/vec3.ts";
import { OrthographicCamera, type PerspectiveCamera } from "../../core/scene/cameras.ts";
import { dot, type Point, reach } from "./outline.ts";

export type StudioCamera = PerspectiveCamera | OrthographicCamera;

/** The share of the picture's width or height that the outline takes. */
const FILL = 0.86;
const CENTERING_ROUNDS = 3;
const [X, Y, Z] = [0, 1, 2];

/** The middle of the points' measures, and half of their spread. */
function span(points: readonly Point[], measure: (point: Point) => number): { middle: number; half: number } {
  let [low, high] = [Infinity, -Infinity];
  for (const point of points) {
    const value = measure(point);
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { middle: (high + low) / 2, half: (high - low) / 2 };
}

function perspectiveEye(points: readonly Point[], fov: number, aspect: number, radius: number): number[] {
  const slopeY = FILL * tan((fov * Math.PI) / 360);
  const sides = [slopeY * aspect, slopeY].map((slope, axis) => {
    const [high, low] = [1, -1].map((sign) => reach(points, axis === X ? [sign, 0, slope] : [0, sign, slope]));
    return { offset: (high - low) / 2, distance: (high + low) / (2 * slope) };
  });
  const front = reach(points, [0, 0, 1]);
  const eye = [sides[X].offset, sides[Y].offset, Math.max(sides[X].distance, sides[Y].distance, front + radius / 10)];
  // Along the axis that has room to spare, near points lie further out than that sum allows for.
  for (let round = 0; round < CENTERING_ROUNDS; round++) {
    for (const axis of [X, Y]) {
      const { middle } = span(points, (point) => (point[axis] - eye[axis]) / (eye[Z] - point[Z]));
      eye[axis] += middle * (eye[Z] - front);
    }
  }
  return eye;
}

function orthographicEye(
  points: readonly Point[],
  camera: OrthographicCamera,
  aspect: number,
  radius: number,
): number[] {
  const [across, upward] = [X, Y].map((axis) => span(points, (point) => point[axis]));
  camera.height = (2 * Math.max(upward.half, across.half / aspect) || radius) / FILL;
  return [across.middle, upward.middle, 4 * radius];
}

/** Keeps the camera's direction. Gives the point to orbit: the one in the middle of the picture, at the model's depth. */
export function fit(camera: StudioCamera, outline: readonly Point[], bounds: Box3, aspect: number): Vec3 {
  const { center } = bounds;
  const radius = bounds.size.length() / 2;
  const { right, up, forward } = camera;
  const axes = [right, up, forward.clone().scale(-1)].map(({ x, y, z }): Point => [x, y, z]);
  const origin = axes.map((axis) => dot([center.x, center.y, center.z], axis));
  const points = outline.map(
    (point): Point => [
      dot(point, axes[X]) - origin[X],
      dot(point, axes[Y]) - origin[Y],
      dot(point, axes[Z]) - origin[Z],
    ],
  );
  const eye =
    camera instanceof OrthographicCamera
      ? orthographicEye(points, camera, aspect, radius)
      : perspectiveEye(points, camera.fov, aspect, radius);
  const target = center.clone().addScaled(right, eye[X]).addScaled(up, eye[Y]);
  camera.position = target.clone().addScaled(forward, -eye[Z]);
  camera.near = radius / 1000;
  camera.far = camera instanceof OrthographicCamera ? 100 * radius : Infinity;
  return target;
}
