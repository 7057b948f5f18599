import type { Vec3Like } from "../../core/math/vec3.ts";
import type { Ray } from "../../core/queries/ray.ts";
import { project, rayThrough, type ScreenPoint, type ScreenRect } from "../../core/queries/screen.ts";
import type { Camera } from "../../core/scene/cameras.ts";

/**
 * What a screen point is measured in. For an element, points are an event's `clientX` and `clientY`. For a rectangle,
 * they are in its own unit; a renderer is one, in device pixels.
 */
export type Viewport = HTMLElement | ScreenRect;

/** An element shows its picture within its border and padding, which a CSS transform scales with it. */
function rectOf(viewport: Viewport): ScreenRect {
  const element = viewport as HTMLElement;
  if (!element?.ownerDocument) return viewport as ScreenRect;
  const outer = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const [left, right, top, bottom] = (["Left", "Right", "Top", "Bottom"] as const).map(
    (side) => Number.parseFloat(style[`border${side}Width`]) + Number.parseFloat(style[`padding${side}`]),
  );
  const [scaleX, scaleY] = [outer.width / element.offsetWidth || 1, outer.height / element.offsetHeight || 1];
  return {
    left: outer.left + left * scaleX,
    top: outer.top + top * scaleY,
    width: outer.width - (left + right) * scaleX,
    height: outer.height - (top + bottom) * scaleY,
  };
}

/**
 * The ray that shows at a point of the picture. It starts at a perspective camera, or on the near plane of an
 * orthographic one.
 *
 * @example
 * const { origin, direction } = screenToRay(camera, event.clientX, event.clientY, canvas);
 */
export function screenToRay(camera: Camera, x: number, y: number, viewport: Viewport): Ray {
  return rayThrough(camera, x, y, rectOf(viewport));
}

/** Where a point of the world shows, which may be outside the picture; `null` if it is short of the near plane. */
export function worldToScreen(camera: Camera, point: Vec3Like, viewport: Viewport): ScreenPoint | null {
  return project(camera, point, rectOf(viewport));
}
