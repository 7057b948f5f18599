// Reading the read framebuffer into a typed array or a pixel buffer.
import * as GL from "../../gl-enums/index.ts";
import { type ClientPixels, clientTypeOf, pixelBytes } from "../../texture/client-pixels.ts";
import { type Format, isLuminance } from "../../texture/formats.ts";
import { packPixels } from "../../texture/transfer.ts";
import type { Context } from "../context/context.ts";
import type { Image } from "../device/resources.ts";
import type { Corners, Rectangle } from "../device/state.ts";
import { checkEnum, checkRange, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, type Entry } from "../idl/entry.ts";
import {
  type Converter,
  elementBytesOf,
  GLenum,
  GLint,
  GLintptr,
  GLsizei,
  GLuint64,
  nullable,
  View,
} from "../idl/types.ts";
import { uploadsOf } from "../objects/format-support.ts";
import { type Attached, surfaceOf } from "../objects/framebuffer.ts";
import type { Surface } from "../objects/surface.ts";
import { checkNoPixelBuffer, pixelBuffer, pixelBytesOf } from "./pixel-data.ts";
import { boxOf } from "./texture-targets.ts";

export interface ReadBuffer {
  readonly attached: Attached;
  readonly surface: Surface;
}

/** The colour attachment that calls read. Only the canvas's own may be multisampled, and is then resolved. */
export function readBufferOf(gl: Context): ReadBuffer {
  const { readFramebuffer } = gl;
  if (gl.targetOf(readFramebuffer).isMultisampled && !readFramebuffer.isDefault) {
    throw invalidOperation("the framebuffer is multisampled: resolve it with blitFramebuffer first");
  }
  const attached = readFramebuffer.points[readFramebuffer.readPoint];
  if (!attached) throw invalidOperation("the framebuffer has no colour buffer to read");
  return { attached, surface: surfaceOf(attached) as Surface };
}

/** The part of a rectangle that lies within a surface, if any does. */
export function clip({ x, y, width, height }: Rectangle, surface: Surface): Corners | undefined {
  const [left, bottom] = [Math.max(x, 0), Math.max(y, 0)];
  const [right, top] = [Math.min(x + width, surface.width), Math.min(y + height, surface.height)];
  return left < right && bottom < top ? [left, bottom, right, top] : undefined;
}

type Pair = readonly [layout: number, type: number];

/** What every implementation can read a format as. */
function standardPair({ kind }: Format): Pair {
  if (kind === "int" || kind === "uint") return [GL.RGBA_INTEGER, kind === "int" ? GL.INT : GL.UNSIGNED_INT];
  return [GL.RGBA, kind === "float" ? GL.FLOAT : GL.UNSIGNED_BYTE];
}

/** IMPLEMENTATION_COLOR_READ_FORMAT and its type: those that hold the format exactly. */
export function ownPair(gl: Context, { id, layout, types: [type] }: Format): Pair {
  return [id === GL.RGB8 ? GL.RGBA : layout, type === GL.HALF_FLOAT && gl.version === 1 ? GL.HALF_FLOAT_OES : type];
}

function checkLayoutAndType(gl: Context, layout: number, type: number): void {
  const colors = uploadsOf(gl).filter(({ format }) => format.kind !== "depth-stencil" && !isLuminance(format));
  const layouts = gl.version === 1 ? [GL.ALPHA, GL.RGB, GL.RGBA] : colors.map((upload) => upload.layout);
  checkEnum("format", layout, layouts);
  const hasHalves = gl.extensions.has("OES_texture_half_float");
  checkEnum("type", type, [...colors.map((upload) => upload.type), ...(hasHalves ? [GL.FLOAT] : [])]);
}

/** Pixels outside the framebuffer are left as they were. */
function pack(gl: Context, { attached, surface }: ReadBuffer, rectangle: Rectangle, pixels: ClientPixels): void {
  const corners = clip(rectangle, surface);
  if (!corners) return;
  const [left, bottom, right, top] = corners;
  const image = gl.readFramebuffer.isDefault ? gl.drawingBuffer.resolve(corners) : (surface.image as Image);
  const skipped =
    (bottom - rectangle.y) * pixels.rowBytes + (left - rectangle.x) * pixelBytes(pixels.layout, pixels.type);
  const box = boxOf(left, bottom, attached.layer, right - left, top - bottom, 1);
  packPixels(gl.device.readImage(image), surface.format, box, { ...pixels, offset: pixels.offset + skipped });
}

type Destination = ArrayBufferView | number | null;

function readPixels(
  gl: Context,
  rectangle: Rectangle,
  layout: number,
  type: number,
  data: Destination,
  offset: number,
): void {
  const { width, height } = rectangle;
  if (typeof data !== "number") checkNoPixelBuffer(gl, GL.PIXEL_PACK_BUFFER);
  if (data === null) throw invalidValue("there is no array to read into");
  checkRange("width", width, 0);
  checkRange("height", height, 0);
  checkLayoutAndType(gl, layout, type);
  const source = readBufferOf(gl);
  const { format } = source.surface;
  if (![standardPair(format), ownPair(gl, format)].some((pair) => pair[0] === layout && pair[1] === type)) {
    throw invalidOperation("the framebuffer cannot be read with this format and type");
  }
  const locate = (bytes: Uint8Array): ClientPixels =>
    gl.pack.locate(bytes, layout, type, { width, height, depth: 1 }, false);
  if (typeof data !== "number") {
    checkRange("the offset", offset, 0, data.byteLength / elementBytesOf(data));
    pack(gl, source, rectangle, locate(pixelBytesOf(data, type, offset)));
    return;
  }
  const buffer = pixelBuffer(gl, GL.PIXEL_PACK_BUFFER, data, clientTypeOf(type).bytes);
  const pixels = locate(buffer.read().subarray(data));
  const bytes = pixels.bytes.slice(0, pixels.offset + height * pixels.rowBytes);
  pack(gl, source, rectangle, { ...pixels, bytes });
  buffer.write(data, bytes);
}

function reader(...tail: [Converter<Destination>, ...Converter<number>[]]): Entry {
  return command<[number, number, number, number, number, number, Destination, ...number[]]>(
    [GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, ...tail],
    (gl, x, y, width, height, layout, type, data, offset = 0) =>
      readPixels(gl, { x, y, width, height }, layout, type, data, offset),
  );
}

const ViewOrOffset = nullable((value) => (ArrayBuffer.isView(value) ? value : GLintptr(value)));

export const readCalls = {
  webgl1: { readPixels: reader(nullable(View)) },
  webgl2: { readPixels: [reader(ViewOrOffset), reader(View, GLuint64)] },
} satisfies Calls;
