import { decode } from "fast-png";
import { eventually } from "./demo-page.js";

/** What the screen shows of a page or an element, as RGBA. `style` is CSS that applies meanwhile. */
export async function screenshot(target, style) {
  const { width, height, channels, data } = decode(await target.screenshot({ style }));
  const rgba = new Uint8Array(width * height * 4).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < channels; channel++) rgba[pixel * 4 + channel] = data[pixel * channels + channel];
  }
  return { width, height, data: rgba };
}

/** A demo's picture, without what floats over it. */
export function demoPicture(page) {
  return screenshot(page.locator("canvas.picture"), ".view > :not(.picture) { visibility: hidden }");
}

const packed = ({ data }) => new Uint32Array(Uint8Array.from(data).buffer);

/** The share of pixels that are not exactly the same; 1 if the sizes differ. */
export function difference(first, second) {
  if (first.width !== second.width || first.height !== second.height) return 1;
  const [left, right] = [packed(first), packed(second)];
  return left.filter((pixel, index) => pixel !== right[index]).length / left.length;
}

export function countColors(picture) {
  return new Set(packed(picture)).size;
}

/** A demo's picture, once it has stopped changing. */
export async function stillPicture(page) {
  let picture = await demoPicture(page);
  await eventually(async () => {
    const former = picture;
    picture = await demoPicture(page);
    return difference(former, picture);
  }).toBe(0);
  return picture;
}

/** The `[x, y]` of each pixel whose red, green and blue pass the test. */
export function findPixels({ width, data }, matches) {
  const found = [];
  for (let at = 0; at < data.length; at += 4) {
    if (matches(data[at], data[at + 1], data[at + 2])) found.push([(at / 4) % width, Math.floor(at / 4 / width)]);
  }
  return found;
}
