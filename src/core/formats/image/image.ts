import type { Image } from "../format.ts";
import type { Rectangle } from "./encoded-image.ts";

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

/** In place. TGA and BMP writers often leave the fourth byte at zero, which does not mean an invisible image. */
export function fillBlankAlpha(data: Uint8Array): void {
  for (let alpha = ALPHA; alpha < data.length; alpha += 4) if (data[alpha] !== 0) return;
  for (let alpha = ALPHA; alpha < data.length; alpha += 4) data[alpha] = 255;
}

/** A clear image of the given size, with `texels` in the rectangle `frame`. */
export function placeOnCanvas(texels: Uint8Array, frame: Rectangle, { width, height }: Omit<Image, "data">): Image {
  const data = new Uint8Array(width * height * 4);
  for (let row = 0; row < frame.height; row++) {
    data.set(
      texels.subarray(row * frame.width * 4, (row + 1) * frame.width * 4),
      ((frame.y + row) * width + frame.x) * 4,
    );
  }
  return { width, height, data };
}

/** An opaque grey image of one channel, numbered from red to alpha. */
export function channelOf({ width, height, data }: Image, channel: number): Image {
  const grey = new Uint8Array(data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) grey[at] = grey[at + 1] = grey[at + 2] = data[at + channel];
  return { width, height, data: grey };
}

/** A copy of the image with each alpha replaced. */
export function mapAlpha({ width, height, data }: Image, alphaFor: (alpha: number) => number): Image {
  const copy = new Uint8Array(data);
  for (let at = ALPHA; at < copy.length; at += 4) copy[at] = alphaFor(copy[at]);
  return { width, height, data: copy };
}
