// Where an element's content lies on the page. Browsers give only the upright rectangle around an element, so its
// turn is read from the styles, and its place and scale from that rectangle.
import type { ScreenRect } from "../../core/queries/screen.ts";

export interface Layout {
  /** Within the border and padding, in the element's own CSS pixels, from the centre of its border box. */
  content: ScreenRect;
  /** From there to an event's `clientX` and `clientY`. */
  clientFromBox: DOMMatrix;
}

/** The element that lays this one out, across shadow trees. */
const layoutParent = (element: Element): Element | undefined =>
  element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;

/** The properties `rotate`, `scale` and `transform` as one matrix, in the order in which CSS applies them. */
function ownTransform({ rotate, scale, transform }: CSSStyleDeclaration): DOMMatrix {
  const matrix = new DOMMatrix();
  if (rotate && rotate !== "none") {
    // It is an angle in degrees, after an axis's name or three numbers, or alone.
    const axis = rotate.split(" ");
    const degrees = Number.parseFloat(axis.pop() as string);
    const [x, y, z] = axis.length === 3 ? axis.map(Number) : [..."xyz"].map((name) => +(name === (axis[0] ?? "z")));
    matrix.rotateAxisAngleSelf(x, y, z, degrees);
  }
  if (scale && scale !== "none") matrix.scaleSelf(...scale.split(" ").map(Number));
  return matrix.multiplySelf(new DOMMatrix(transform));
}

/** How the element and its ancestors turn, mirror, shear and scale it, in the plane of the page. */
function linearTransform(element: Element): DOMMatrix {
  const total = new DOMMatrix();
  for (let next: Element | undefined = element; next; next = layoutParent(next)) {
    const style = getComputedStyle(next);
    const isTransformable = next === element || !["inline", "contents"].includes(style.display);
    const { a, b, c, d } = isTransformable ? ownTransform(style) : new DOMMatrix();
    total.preMultiplySelf(new DOMMatrix([a, b, c, d, 0, 0]));
    // A modal dialog, a popover and what is in full screen are laid out apart from their ancestors.
    if (next.matches(":is(:modal, :popover-open, :fullscreen)")) break;
  }
  return total;
}

export function layoutOf(element: HTMLElement): Layout {
  const style = getComputedStyle(element);
  const [left, right, top, bottom] = (["Left", "Right", "Top", "Bottom"] as const).map(
    (side) => Number.parseFloat(style[`border${side}Width`]) + Number.parseFloat(style[`padding${side}`]),
  );
  // `offsetWidth` is rounded to a whole pixel, and the computed style is not.
  const sizeOf = (computed: string, edges: number, rounded: number): number => {
    const exact = Number.parseFloat(computed) + (style.boxSizing === "border-box" ? 0 : edges);
    return Math.abs(exact - rounded) <= 1 ? exact : rounded;
  };
  const width = sizeOf(style.width, left + right, element.offsetWidth);
  const height = sizeOf(style.height, top + bottom, element.offsetHeight);
  const content = {
    left: left - width / 2,
    top: top - height / 2,
    width: width - left - right,
    height: height - top - bottom,
  };

  // The bounding rectangle has the box's centre. Its size also tells of scales that no transform shows, such as `zoom`.
  const linear = linearTransform(element);
  const bounds = element.getBoundingClientRect();
  const scaleX = bounds.width / (Math.abs(linear.a) * width + Math.abs(linear.c) * height) || 1;
  const scaleY = bounds.height / (Math.abs(linear.b) * width + Math.abs(linear.d) * height) || 1;
  const placed = new DOMMatrix([scaleX, 0, 0, scaleY, bounds.x + bounds.width / 2, bounds.y + bounds.height / 2]);
  return { content, clientFromBox: placed.multiplySelf(linear) };
}
