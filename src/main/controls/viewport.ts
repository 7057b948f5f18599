import { checkNumber } from "../../core/check.ts";
import type { Vec3Like } from "../../core/math/vec3.ts";
import type { Ray } from "../../core/queries/ray.ts";
import { project, rayThrough, type ScreenPoint, type ScreenRect } from "../../core/queries/screen.ts";
import type { Camera } from "../../core/scene/cameras.ts";
import { layoutOf } from "./element-layout.ts";

/**
 * What a screen point is measured in. For an element, points are an event's `clientX` and `clientY`. For a rectangle,
 * they are in its own unit; a renderer is one, in device pixels.
 */
export type Viewport = HTMLElement | ScreenRect;

const isElement = (viewport: Viewport): viewport is HTMLElement => Boolean((viewport as HTMLElement)?.ownerDocument);

/**
 * The ray that shows at a point of the picture. It starts at a perspective camera, or on the near plane of an
 * orthographic one.
 *
 * @example
 * const { origin, direction } = screenToRay(camera, event.clientX, event.clientY, canvas);
 */
export function screenToRay(camera: Camera, x: number, y: number, viewport: Viewport): Ray {
  if (!isElement(viewport)) return rayThrough(camera, x, y, viewport);
  const { content, clientFromBox } = layoutOf(viewport);
  const inBox = clientFromBox.inverse().transformPoint({ x: checkNumber("x", x), y: checkNumber("y", y) });
  return rayThrough(camera, inBox.x, inBox.y, content);
}

/** Where a point of the world shows, which may be outside the picture; `null` if it is short of the near plane. */
export function worldToScreen(camera: Camera, point: Vec3Like, viewport: Viewport): ScreenPoint | null {
  if (!isElement(viewport)) return project(camera, point, viewport);
  const { content, clientFromBox } = layoutOf(viewport);
  const inBox = project(camera, point, content);
  if (!inBox) return null;
  const { x, y } = clientFromBox.transformPoint(inBox);
  return { x, y, depth: inBox.depth };
}
