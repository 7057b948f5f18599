// `compressedTexImage` and `compressedTexSubImage`. Blocks are decoded as they arrive.
import * as GL from "../../gl-enums/index.ts";
import { BLOCK_SIZE, compressedBytes, decompress } from "../../texture/block-compression.ts";
import type { Box, ClientPixels } from "../../texture/client-pixels.ts";
import type { Format } from "../../texture/formats.ts";
import { unpackPixels } from "../../texture/transfer.ts";
import type { Context } from "../context/context.ts";
import type { Extent } from "../context/pixel-store.ts";
import { invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, type Entry } from "../idl/entry.ts";
import { type Converter, GLenum, GLint, GLintptr, GLsizei, GLuint, View } from "../idl/types.ts";
import { compressedFormats } from "../objects/format-support.ts";
import type { Surface } from "../objects/surface.ts";
import { partOf } from "./buffers.ts";
import { checkNoPixelBuffer, pixelBuffer } from "./pixel-data.ts";
import { boxOf, checkDefinable, type Slot, slotAt, surfaceAround } from "./texture-targets.ts";

/** A typed array with an offset and a length in elements, or a size in bytes with an offset into the pixel buffer. */
type Data = [viewOrSize: ArrayBufferView | number, offset: number, length: number];

function formatOf(gl: Context, id: number): Format {
  const format = compressedFormats(gl).find((one) => one.id === id);
  if (!format) throw invalidEnum("compressed format", id);
  return format;
}

/** Level 0 must be of whole blocks, so a smaller level need be so only when scaled up to that. */
export function checkBlockShape({ texture, level }: Slot, { width, height }: Extent): void {
  if (texture.target === GL.TEXTURE_3D) throw invalidOperation("a 3D texture cannot be compressed");
  if ((width << level) % BLOCK_SIZE || (height << level) % BLOCK_SIZE) {
    throw invalidOperation(`the width and height of level 0 must be multiples of ${BLOCK_SIZE}`);
  }
}

function decode(
  gl: Context,
  [data, offset, length]: Data,
  format: Format,
  { width, height, depth }: Extent,
): ClientPixels {
  let bytes: Uint8Array;
  if (typeof data === "number") {
    if (data < 0) throw invalidValue("imageSize is negative");
    bytes = pixelBuffer(gl, GL.PIXEL_UNPACK_BUFFER, offset)
      .read()
      .subarray(offset, offset + data);
    if (bytes.length < data) throw invalidOperation("the pixel buffer is too small");
  } else {
    checkNoPixelBuffer(gl, GL.PIXEL_UNPACK_BUFFER);
    bytes = partOf(data, offset, length);
  }
  const expected = compressedBytes(format, width, height, depth);
  if (bytes.length !== expected) throw invalidValue(`the data must have ${expected} bytes, not ${bytes.length}`);
  return decompress(bytes, format, width, height);
}

function write(gl: Context, { image, format }: Surface, box: Box, pixels: ClientPixels): void {
  if (image && pixels.bytes.length > 0) unpackPixels(pixels, undefined, gl.device.writeImage(image), format, box);
}

function image(gl: Context, slot: Slot, internalFormat: number, box: Box, border: number, data: Data): void {
  const format = formatOf(gl, internalFormat);
  checkDefinable(slot, box, border);
  const pixels = decode(gl, data, format, box);
  checkBlockShape(slot, box);
  const shape = {
    format,
    internalFormat,
    width: box.width,
    height: box.height,
    layers: box.depth,
    isMultisampled: false,
  };
  write(gl, slot.texture.define(slot.level, slot.face, shape), box, pixels);
}

function subImage(gl: Context, slot: Slot, id: number, box: Box, data: Data): void {
  const format = formatOf(gl, id);
  const former = slot.texture.surfaceAt(slot.level, slot.face);
  if (former && former.format !== format) throw invalidOperation("the level has another format");
  const pixels = decode(gl, data, format, box);
  const surface = surfaceAround(slot, box);
  const isAligned = (start: number, size: number, whole: number): boolean =>
    start % BLOCK_SIZE === 0 && (size % BLOCK_SIZE === 0 || start + size === whole);
  if (!isAligned(box.x, box.width, surface.width) || !isAligned(box.y, box.height, surface.height)) {
    throw invalidOperation("the region must be of whole blocks");
  }
  write(gl, surface, box, pixels);
}

const ViewOrSize: Converter<ArrayBufferView | number> = (value) => (ArrayBuffer.isView(value) ? value : GLsizei(value));

/** The overloads of a call that takes `count` integers between its level and its data. */
function overloads(
  count: number,
  is3D: boolean,
  run: (gl: Context, slot: Slot, numbers: number[], data: Data) => void,
): Entry[] {
  const integers: Converter<number>[] = Array(count).fill(GLint);
  const withData = (...tail: Converter<unknown>[]): Entry =>
    command<unknown[]>([GLenum, GLint, ...integers, ...tail], (gl, target, level, ...values) => {
      const [data, offset = 0, length = 0] = values.slice(count) as Partial<Data>;
      run(gl, slotAt(gl, target as number, level as number, is3D), values as number[], [data ?? 0, offset, length]);
    });
  return [withData(View), withData(ViewOrSize, GLintptr), withData(View, GLintptr, GLuint)];
}

const image2D = overloads(4, false, (gl, slot, [format, width, height, border], data) =>
  image(gl, slot, format, boxOf(0, 0, 0, width, height, 1), border, data),
);

const subImage2D = overloads(5, false, (gl, slot, [x, y, width, height, format], data) =>
  subImage(gl, slot, format, boxOf(x, y, 0, width, height, 1), data),
);

export const compressedUploadCalls = {
  webgl1: { compressedTexImage2D: image2D[0], compressedTexSubImage2D: subImage2D[0] },

  webgl2: {
    compressedTexImage2D: image2D,
    compressedTexSubImage2D: subImage2D,
    compressedTexImage3D: overloads(5, true, (gl, slot, [format, width, height, depth, border], data) =>
      image(gl, slot, format, boxOf(0, 0, 0, width, height, depth), border, data),
    ),
    compressedTexSubImage3D: overloads(7, true, (gl, slot, [x, y, z, width, height, depth, format], data) =>
      subImage(gl, slot, format, boxOf(x, y, z, width, height, depth), data),
    ),
  },
} satisfies Calls;
