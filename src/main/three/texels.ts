// Reads a texture's image as RGBA bytes, in the order of rows that WebGL would give it.
import type { Texture } from "three";
import { readBitmap } from "../loaders/browser/decode-pixels.ts";
import { readImageSource } from "../webgl/image-sources.ts";

type Bytes = Uint8Array | Uint8ClampedArray;

interface Image {
  data?: ArrayLike<number> | null;
  width: number;
  height: number;
  [measure: string]: unknown;
}

/** Gives nothing while the image is still loading. */
export function sizeOf(texture: Texture): { width: number; height: number } | undefined {
  const image = texture.image as Image | null;
  if (!image || image.complete === false || image.data === null) return undefined;
  const width = (image.naturalWidth ?? image.videoWidth ?? image.displayWidth ?? image.width) as number;
  const height = (image.naturalHeight ?? image.videoHeight ?? image.displayHeight ?? image.height) as number;
  return width > 0 && height > 0 ? { width, height } : undefined;
}

function readCanvasSource(image: CanvasImageSource, width: number, height: number): Bytes {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error(`The browser has no canvas of ${width}x${height}`);
  context.drawImage(image, 0, 0, width, height);
  return context.getImageData(0, 0, width, height).data;
}

/** A canvas would apply the file's colour profile and blacken its clear texels, and WebGL does neither. */
async function readImageElement(image: HTMLImageElement): Promise<Bytes> {
  const bitmap = await createImageBitmap(image, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  return readBitmap(bitmap).finally(() => bitmap.close());
}

function flipped(bytes: Bytes, height: number): Bytes {
  const result = new Uint8Array(bytes.length);
  const rowBytes = bytes.length / height;
  for (let start = 0; start < bytes.length; start += rowBytes) {
    result.set(bytes.subarray(start, start + rowBytes), bytes.length - start - rowBytes);
  }
  return result;
}

/** Browsers give the exact texels of images and bitmaps only after a while. */
export function readTexels(texture: Texture, width: number, height: number): Bytes | Promise<Bytes> {
  const { image, flipY } = texture;
  const oriented = (bytes: Bytes): Bytes => (flipY ? flipped(bytes, height) : bytes);
  const { data } = image as Image;
  if (data) return oriented((data as Bytes).subarray(0, 4 * width * height));
  // WebGL ignores flipY for bitmaps.
  if (image instanceof ImageBitmap) return readBitmap(image);
  if ((image as Image).naturalWidth) return readImageElement(image as HTMLImageElement).then(oriented);
  return oriented(readCanvasSource(image as CanvasImageSource, width, height));
}

/** For an image or a bitmap that cannot be waited for, as our WebGL reads them. Faint texels may lose some colour. */
export function readTexelsAtOnce({ image, flipY }: Texture): Bytes {
  const request = { premultiplies: false, colorSpace: undefined, isDeep: false };
  const { data, height, isBitmap } = readImageSource(image as object, request);
  return flipY && !isBitmap ? flipped(data as Bytes, height) : (data as Bytes);
}
