// Where a call's pixels come from or go to: a typed array, a pixel buffer, or an image or the like.
import * as GL from "../../gl-enums/index.ts";
import { type ClientPixels, clientTypeOf } from "../../texture/client-pixels.ts";
import type { AlphaConversion } from "../../texture/transfer.ts";
import type { Context } from "../context/context.ts";
import type { SourcePixels } from "../context/host.ts";
import type { Extent, PixelStore } from "../context/pixel-store.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command } from "../idl/entry.ts";
import { bytesOf, classOf, elementBytesOf, GLenum, GLint } from "../idl/types.ts";
import type { Buffer } from "../objects/buffer.ts";
import { checkSinglyBound } from "./buffers.ts";

type StoreField = Exclude<keyof PixelStore, "locate">;

export const STORE_MODES = new Map<number, [store: "pack" | "unpack", field: StoreField]>([
  [GL.PACK_ALIGNMENT, ["pack", "alignment"]],
  [GL.PACK_ROW_LENGTH, ["pack", "rowLength"]],
  [GL.PACK_SKIP_PIXELS, ["pack", "skipPixels"]],
  [GL.PACK_SKIP_ROWS, ["pack", "skipRows"]],
  [GL.UNPACK_ALIGNMENT, ["unpack", "alignment"]],
  [GL.UNPACK_ROW_LENGTH, ["unpack", "rowLength"]],
  [GL.UNPACK_IMAGE_HEIGHT, ["unpack", "imageHeight"]],
  [GL.UNPACK_SKIP_PIXELS, ["unpack", "skipPixels"]],
  [GL.UNPACK_SKIP_ROWS, ["unpack", "skipRows"]],
  [GL.UNPACK_SKIP_IMAGES, ["unpack", "skipImages"]],
]);

/** The pixel buffer of a call that was given an offset into one. */
export function pixelBuffer(gl: Context, target: number, offset: number, alignment = 1): Buffer {
  const buffer = gl.buffers.get(target);
  if (!buffer) throw invalidOperation("there is an offset, but no pixel buffer is bound");
  checkSinglyBound(gl, buffer);
  checkRange("the offset", offset, 0);
  if (offset % alignment) throw invalidOperation(`the offset must be a multiple of ${alignment}`);
  if (offset > buffer.size) throw invalidOperation("the offset is beyond the pixel buffer");
  return buffer;
}

export function checkNoPixelBuffer(gl: Context, target: number): void {
  if (gl.buffers.get(target)) throw invalidOperation("a pixel buffer is bound, so the last argument must be an offset");
}

/** The bytes of a typed array that holds pixels of `type`, from an element on. */
export function pixelBytesOf(view: ArrayBufferView, type: number, offset: number): Uint8Array {
  const { array } = clientTypeOf(type);
  if (classOf(view)?.replace("Clamped", "") !== array) {
    throw invalidOperation(array ? `pixels of this type must be in a ${array}` : "no array holds pixels of this type");
  }
  return bytesOf(view).subarray(offset * elementBytesOf(view));
}

/** Pixels to upload, and what is to be done with their alpha. */
export interface Unpacking {
  readonly pixels: ClientPixels;
  readonly alpha: AlphaConversion;
}

function upsideDown(pixels: ClientPixels, height: number): ClientPixels {
  return { ...pixels, offset: pixels.offset + (height - 1) * pixels.rowBytes, rowBytes: -pixels.rowBytes };
}

export function unpackingOfView(gl: Context, pixels: ClientPixels, { height }: Extent): Unpacking {
  return {
    pixels: gl.flipsY ? upsideDown(pixels, height) : pixels,
    alpha: gl.premultipliesAlpha ? "premultiply" : undefined,
  };
}

export function readSource(gl: Context, source: object, type: number): SourcePixels {
  const colorSpace = gl.colorSpaceConversion === GL.NONE ? undefined : gl.setup.unpackColorSpace;
  const { isFloat, ones } = clientTypeOf(type);
  const isDeep = isFloat === true || ones[0] > 255;
  return gl.setup.host.readSource(source, { premultiplies: gl.premultipliesAlpha, colorSpace, isDeep });
}

/** The source is flipped as a whole, and the part that `pixelStorei` selects is then taken from that. */
export function unpackingOfSource(gl: Context, source: SourcePixels, extent: Extent, is3D: boolean): Unpacking {
  const { skipPixels, skipRows } = gl.unpack;
  const imageHeight = (is3D && gl.unpack.imageHeight) || extent.height;
  const firstRow = skipRows + (is3D ? gl.unpack.skipImages * imageHeight : 0);
  const endRow = firstRow + Math.max(extent.depth - 1, 0) * imageHeight + extent.height;
  if (skipPixels + extent.width > source.width || endRow > source.height || extent.height > imageHeight) {
    throw invalidOperation("the region reaches beyond the source");
  }
  const { data, isBitmap, isPremultiplied } = source;
  const step = 4 * data.BYTES_PER_ELEMENT;
  const type = step === 4 ? GL.UNSIGNED_BYTE : GL.FLOAT;
  const upright = {
    bytes: bytesOf(data),
    layout: GL.RGBA,
    type,
    offset: 0,
    rowBytes: step * source.width,
    layerBytes: 0,
  };
  const whole = gl.flipsY && !isBitmap ? upsideDown(upright, source.height) : upright;
  const offset = whole.offset + firstRow * whole.rowBytes + skipPixels * step;
  const pixels = { ...whole, offset, layerBytes: imageHeight * whole.rowBytes };
  if (isPremultiplied === gl.premultipliesAlpha) return { pixels, alpha: undefined };
  return { pixels, alpha: isPremultiplied ? "unpremultiply" : "premultiply" };
}

function pixelStorei(gl: Context, name: number, value: number): void {
  if (name === GL.UNPACK_FLIP_Y_WEBGL) gl.flipsY = value !== 0;
  else if (name === GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL) gl.premultipliesAlpha = value !== 0;
  else if (name === GL.UNPACK_COLORSPACE_CONVERSION_WEBGL) {
    gl.colorSpaceConversion = checkEnum("conversion", value, [GL.NONE, GL.BROWSER_DEFAULT_WEBGL]);
  } else {
    const [store, field] = STORE_MODES.get(name) ?? [];
    if (!store || !field || (gl.version === 1 && field !== "alignment")) throw invalidEnum("parameter", name);
    if (field === "alignment" && ![1, 2, 4, 8].includes(value))
      throw invalidValue("the alignment must be 1, 2, 4 or 8");
    gl[store][field] = checkRange("the value", value, 0);
  }
}

export const pixelStoreCalls = { webgl1: { pixelStorei: command([GLenum, GLint], pixelStorei) } } satisfies Calls;
