// Reads a texture's image as RGBA bytes, in the order of rows that WebGL would give it.
import {
  DataUtils,
  FloatType,
  HalfFloatType,
  RedFormat,
  RGBAFormat,
  RGFormat,
  type Texture,
  UnsignedByteType,
} from "three";
import { readBitmap } from "../loaders/browser/decode-pixels.ts";

type Bytes = Uint8Array | Uint8ClampedArray;

interface Image {
  data?: ArrayLike<number> | null;
  width: number;
  height: number;
  [measure: string]: unknown;
}

/** Older versions of three.js do not export it. */
const RGB_FORMAT = 1022;

const CHANNEL_COUNTS = new Map<number, number>([
  [RedFormat, 1],
  [RGFormat, 2],
  [RGB_FORMAT, 3],
  [RGBAFormat, 4],
]);

const BYTE_READERS = new Map<number, (value: number) => number>([
  [UnsignedByteType, (value) => value],
  [FloatType, (value) => 255 * value],
  [HalfFloatType, (value) => 255 * DataUtils.fromHalfFloat(value)],
]);

const UNREADABLE_KINDS = {
  isRenderTargetTexture: "A render target's texture",
  isCompressedTexture: "A compressed texture",
  isCubeTexture: "A cube texture",
  isData3DTexture: "A 3D texture",
  isDataArrayTexture: "An array texture",
  isDepthTexture: "A depth texture",
  isFramebufferTexture: "A framebuffer texture",
  isExternalTexture: "An external texture",
  isHTMLTexture: "An HTML texture",
};

/** Names the kind of texture, if it is one whose texels cannot be read. */
export function unreadableKind(texture: Texture): string | undefined {
  for (const [flag, kind] of Object.entries(UNREADABLE_KINDS)) if (Reflect.get(texture, flag)) return kind;
  if (!(texture.image as Image | null)?.data) return undefined;
  return CHANNEL_COUNTS.has(texture.format) && BYTE_READERS.has(texture.type)
    ? undefined
    : `A data texture of format ${texture.format} and type ${texture.type}`;
}

/** Gives nothing while the image is still loading. */
export function sizeOf(texture: Texture): { width: number; height: number } | undefined {
  const image = texture.image as Image | null;
  if (!image || image.complete === false || image.data === null) return undefined;
  const width = (image.naturalWidth ?? image.videoWidth ?? image.displayWidth ?? image.width) as number;
  const height = (image.naturalHeight ?? image.videoHeight ?? image.displayHeight ?? image.height) as number;
  return width > 0 && height > 0 ? { width, height } : undefined;
}

function readData({ image, format, type }: Texture, texelCount: number): Bytes {
  const data = (image as Image).data as Bytes;
  if (format === RGBAFormat && type === UnsignedByteType) return data.subarray(0, 4 * texelCount);
  const channels = CHANNEL_COUNTS.get(format) as number;
  const toByte = BYTE_READERS.get(type) as (value: number) => number;
  const bytes = new Uint8ClampedArray(4 * texelCount);
  for (let texel = 0; texel < texelCount; texel++) {
    bytes[4 * texel + 3] = 255;
    for (let channel = 0; channel < channels; channel++) {
      bytes[4 * texel + channel] = toByte(data[channels * texel + channel]);
    }
  }
  return bytes;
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
  if ((image as Image).data) return oriented(readData(texture, width * height));
  // WebGL ignores flipY for bitmaps.
  if (image instanceof ImageBitmap) return readBitmap(image);
  if ((image as Image).naturalWidth) return readImageElement(image as HTMLImageElement).then(oriented);
  return oriented(readCanvasSource(image as CanvasImageSource, width, height));
}
