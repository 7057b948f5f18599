// Paints what a page shows behind a transparent canvas: the CSS backgrounds of the elements around it.
import { make } from "./dom.ts";

const IMAGE_PROPERTIES = ["image", "size", "position", "repeat"].map((name) => `background-${name}`);
const CSS_URL = /url\("([^"]*)"\)/g;

/** Outermost first, through slots and shadow roots. */
function ancestorsOf(element: Element): Element[] {
  const ancestors: Element[] = [];
  for (let next: Element | undefined = element; next; ) {
    ancestors.unshift(next);
    next = next.assignedSlot ?? next.parentElement ?? (next.getRootNode() as Partial<ShadowRoot>).host;
  }
  return ancestors;
}

/** The colour of the page under all backgrounds, which is dark in a dark colour scheme. */
function pageColor(root: Element): string {
  const probe = root.appendChild(make("div"));
  probe.style.color = "Canvas";
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

async function toDataUrl(url: string): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(url)).blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return reader.result as string;
}

/** A canvas cannot read CSS gradients, but an SVG picture of an HTML box can. Such a picture loads no URL itself. */
async function rasterize(style: CSSStyleDeclaration, { width, height }: DOMRect): Promise<HTMLImageElement> {
  const box = make("div");
  for (const name of IMAGE_PROPERTIES) box.style.setProperty(name, style.getPropertyValue(name));
  let backgroundImage = style.backgroundImage;
  for (const [, url] of style.backgroundImage.matchAll(CSS_URL)) {
    if (!url.startsWith("data:")) backgroundImage = backgroundImage.replace(`"${url}"`, `"${await toDataUrl(url)}"`);
  }
  Object.assign(box.style, { backgroundImage, height: `${height}px` });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(box)}</foreignObject></svg>`;
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  return image;
}

/** Fills the context's canvas with what is behind `element`. An image that the page may not read is left out. */
export async function paintBackdrop(context: OffscreenCanvasRenderingContext2D, element: Element): Promise<void> {
  const { documentElement, body } = element.ownerDocument;
  const view = element.getBoundingClientRect();
  context.save();
  context.scale(context.canvas.width / view.width, context.canvas.height / view.height);
  context.translate(-view.x, -view.y);
  context.fillStyle = pageColor(documentElement);
  context.fillRect(view.x, view.y, view.width, view.height);
  for (const ancestor of ancestorsOf(element)) {
    const style = getComputedStyle(ancestor);
    const own = ancestor.getBoundingClientRect();
    // The colour of the root or the body covers the whole page.
    const { x, y, width, height } = ancestor === documentElement || ancestor === body ? view : own;
    context.fillStyle = style.backgroundColor;
    context.fillRect(x, y, width, height);
    const image = style.backgroundImage === "none" ? undefined : await rasterize(style, own).catch(() => undefined);
    if (image) context.drawImage(image, own.x, own.y, own.width, own.height);
  }
  context.restore();
}
