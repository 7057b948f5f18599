import type { Image } from "../format.ts";

const ALPHA = 3;

/** In place. Files start with their top row, and textures with v = 0, which is at the bottom. */
export function flipRows(image: Image): Image {
  const { width, height, data } = image;
  const rowBytes = width * 4;
  const spare = new Uint8Array(rowBytes);
  for (let top = 0, bottom = (height - 1) * rowBytes; top < bottom; top += rowBytes, bottom -= rowBytes) {
    spare.set(data.subarray(top, top + rowBytes));
    data.copyWithin(top, bottom, bottom + rowBytes);
    data.set(spare, bottom);
  }
  return image;
}

/** Turns an image upright. EXIF numbers the eight ways to store one from 1, and those from 5 up swap the axes. */
export function orient(image: Image, orientation: number): Image {
  if (orientation < 2 || orientation > 8) return image;
  const isTransposed = orientation >= 5;
  const isFromRight = [2, 3, 7, 8].includes(orientation);
  const isFromBottom = [3, 4, 6, 7].includes(orientation);
  const [width, height] = isTransposed ? [image.height, image.width] : [image.width, image.height];
  const data = new Uint8Array(image.data.length);
  for (let y = 0, from = 0; y < image.height; y++) {
    const row = isFromBottom ? image.height - 1 - y : y;
    for (let x = 0; x < image.width; x++) {
      const column = isFromRight ? image.width - 1 - x : x;
      const to = (isTransposed ? column * width + row : row * width + column) * 4;
      for (let channel = 0; channel < 4; channel++) data[to + channel] = image.data[from++];
    }
  }
  return { width, height, data };
}

export function isOpaque({ data }: Image): boolean {
  for (let alpha = ALPHA; alpha < data.length; alpha += 4) if (data[alpha] < 255) return false;
  return true;
}

/** A copy of `base`, or a white image, with a mask's alpha or, if another image has none, its brightness. */
export function withAlphaFrom(mask: Image, base?: Image): Image {
  const { width, height } = base ?? mask;
  const data = base ? new Uint8Array(base.data) : new Uint8Array(mask.data.length).fill(255);
  const green = 1;
  const channel = mask !== base && isOpaque(mask) ? green : ALPHA;
  for (let y = 0; y < height; y++) {
    const row = Math.floor(((y + 0.5) * mask.height) / height) * mask.width;
    for (let x = 0; x < width; x++) {
      const column = Math.floor(((x + 0.5) * mask.width) / width);
      data[(y * width + x) * 4 + ALPHA] = mask.data[(row + column) * 4 + channel];
    }
  }
  return { width, height, data };
}

/** A copy of the image with each alpha replaced. */
export function mapAlpha({ width, height, data }: Image, alphaFor: (alpha: number) => number): Image {
  const copy = new Uint8Array(data);
  for (let at = ALPHA; at < copy.length; at += 4) copy[at] = alphaFor(copy[at]);
  return { width, height, data: copy };
}
