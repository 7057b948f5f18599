// Between the world and a picture of it. Both ways go through the projection matrix, so they serve any camera.
import { checkInstance, checkNumber, checkPositive } from "../check.ts";
import type { Mat4 } from "../math/mat4.ts";
import { toPoint, Vec3, type Vec3Like } from "../math/vec3.ts";
import { Camera, checkViewport } from "../scene/cameras.ts";
import { Ray } from "./ray.ts";

/** Where a picture lies, in any unit, with y downward. A renderer is one, in device pixels. */
export interface ScreenRect {
  left?: number | undefined;
  top?: number | undefined;
  width: number;
  height: number;
}

export interface ScreenPoint {
  x: number;
  y: number;
  /** How far the point is in front of the camera's plane. */
  depth: number;
}

function viewOf(camera: Camera, rect: ScreenRect): Required<ScreenRect> & { clipFromView: Mat4 } {
  checkInstance("camera", camera, Camera, "a PerspectiveCamera or an OrthographicCamera");
  const share = checkViewport(camera.viewport ?? { left: 0, top: 0, width: 1, height: 1 });
  const width = share.width * checkPositive("The viewport's width", rect?.width);
  const height = share.height * checkPositive("The viewport's height", rect.height);
  const left = share.left * rect.width + checkNumber("The viewport's left", rect.left ?? 0);
  const top = share.top * rect.height + checkNumber("The viewport's top", rect.top ?? 0);
  return { left, top, width, height, clipFromView: camera.projectionMatrix(width / height) };
}

export function rayThrough(camera: Camera, x: number, y: number, rect: ScreenRect): Ray {
  const { left, top, width, height, clipFromView } = viewOf(camera, rect);
  const clipX = (2 * (checkNumber("x", x) - left)) / width - 1;
  const clipY = 1 - (2 * (checkNumber("y", y) - top)) / height;
  const isPerspective = clipFromView.elements[11] !== 0;
  const onNearPlane = new Vec3(clipX, clipY, -1).transform(clipFromView.invert()).rotate(camera.worldRotation);
  const eye = camera.worldPosition;
  return isPerspective ? new Ray(eye, onNearPlane) : new Ray(eye.add(onNearPlane), camera.forward);
}

export function project(camera: Camera, point: Vec3Like, rect: ScreenRect): ScreenPoint | null {
  const { left, top, width, height, clipFromView } = viewOf(camera, rect);
  const inView = toPoint(point, "The point").subtract(camera.worldPosition).rotate(camera.worldRotation.invert());
  const depth = -inView.z;
  if (!(depth >= camera.near)) return null;
  const { x, y } = inView.transform(clipFromView);
  return { x: left + ((1 + x) * width) / 2, y: top + ((1 - y) * height) / 2, depth };
}
