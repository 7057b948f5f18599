// Places a camera so that an outline fills the picture and sits in its middle.
//
// In the camera's axes, with z toward the viewer, a camera at e sees a point p between two side planes of slope s if
// |p.x - e.x| <= s (e.z - p.z). So e.x + s e.z must reach max(p.x + s p.z), and s e.z - e.x must reach
// max(s p.z - p.x). Added, these give the nearest e.z; subtracted, its e.x. The same goes for y.
import type { Box3 } from "../../core/math/box3.ts";
import { tan } from "../../core/math/trig.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { OrthographicCamera, type PerspectiveCamera } from "../../core/scene/cameras.ts";
import { support } from "./hull.ts";

export type StudioCamera = PerspectiveCamera | OrthographicCamera;

export interface Frame {
  aspect: number;
  /** The share of the picture's width or height that the outline takes. */
  fill: number;
  /** The camera stays at least this far off, as `Fit` measures it. */
  leastReach: number;
}

export interface Fit {
  /** The point to orbit: the one in the middle of the picture, at the model's depth. */
  target: Vec3;
  /** The camera's distance from there or, if it is orthographic, its height. Equal reaches give equal scales. */
  reach: number;
}

const CENTERING_ROUNDS = 3;
const PICTURE_AXES = ["x", "y"] as const;

/** The middle of the points' measures, and half of their spread. */
function span(points: readonly Vec3[], measure: (point: Vec3) => number): { middle: number; half: number } {
  let [low, high] = [Infinity, -Infinity];
  for (const point of points) {
    const value = measure(point);
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { middle: (high + low) / 2, half: (high - low) / 2 };
}

function perspectivePosition(points: readonly Vec3[], fov: number, frame: Frame, radius: number): Vec3 {
  const { aspect, fill, leastReach } = frame;
  const slopeY = fill * tan((fov * Math.PI) / 360);
  const [across, upward] = PICTURE_AXES.map((axis) => {
    const slope = axis === "x" ? slopeY * aspect : slopeY;
    const [high, low] = [1, -1].map((sign) => support(points, Object.assign(new Vec3(0, 0, slope), { [axis]: sign })));
    return { offset: (high - low) / 2, distance: (high + low) / (2 * slope) };
  });
  const front = support(points, Vec3.Z);
  const eye = new Vec3(
    across.offset,
    upward.offset,
    Math.max(across.distance, upward.distance, front + radius / 10, leastReach),
  );
  // Along the axis that has room to spare, near points lie further out than that sum allows for.
  for (let round = 0; round < CENTERING_ROUNDS; round++) {
    for (const axis of PICTURE_AXES) {
      const { middle } = span(points, (point) => (point[axis] - eye[axis]) / (eye.z - point.z));
      eye[axis] += middle * (eye.z - front);
    }
  }
  return eye;
}

/** Also sets the camera's height. */
function orthographicPosition(
  points: readonly Vec3[],
  camera: OrthographicCamera,
  { aspect, fill, leastReach }: Frame,
  radius: number,
): Vec3 {
  const [across, upward] = PICTURE_AXES.map((axis) => span(points, (point) => point[axis]));
  camera.height = Math.max((2 * Math.max(upward.half, across.half / aspect) || radius) / fill, leastReach);
  return new Vec3(across.middle, upward.middle, 4 * radius);
}

/** Keeps the camera's direction. */
export function fit(camera: StudioCamera, outline: readonly Vec3[], bounds: Box3, frame: Frame): Fit {
  const { center } = bounds;
  const radius = bounds.size.length() / 2;
  const { right, up, forward } = camera;
  const inCameraAxes = (point: Vec3): Vec3 => new Vec3(point.dot(right), point.dot(up), -point.dot(forward));
  const origin = inCameraAxes(center);
  const points = outline.map((point) => inCameraAxes(point).subtract(origin));
  const eye =
    camera instanceof OrthographicCamera
      ? orthographicPosition(points, camera, frame, radius)
      : perspectivePosition(points, camera.fov, frame, radius);
  const target = center.clone().addScaled(right, eye.x).addScaled(up, eye.y);
  camera.position = target.clone().addScaled(forward, -eye.z);
  camera.near = radius / 1000;
  camera.far = camera instanceof OrthographicCamera ? 100 * radius : Infinity;
  return { target, reach: camera instanceof OrthographicCamera ? camera.height : eye.z };
}
