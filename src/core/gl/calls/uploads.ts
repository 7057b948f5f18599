// `texImage` and `texSubImage`, in two and three dimensions.
import * as GL from "../../gl-enums/index.ts";
import { type Box, clientTypeOf } from "../../texture/client-pixels.ts";
import type { Format } from "../../texture/formats.ts";
import { unpackPixels, unpackStencil } from "../../texture/transfer.ts";
import type { Context } from "../context/context.ts";
import type { SourcePixels } from "../context/host.ts";
import { invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, type Entry } from "../idl/entry.ts";
import {
  type Converter,
  GLenum,
  GLint,
  GLintptr,
  GLsizei,
  GLuint64,
  ImageSource,
  isBufferSource,
  nullable,
  View,
} from "../idl/types.ts";
import { type Upload, uploadsOf } from "../objects/format-support.ts";
import type { Surface } from "../objects/surface.ts";
import {
  checkNoPixelBuffer,
  pixelBuffer,
  pixelBytesOf,
  readSource,
  type Unpacking,
  unpackingOfSource,
  unpackingOfView,
} from "./pixel-data.ts";
import { boxOf, checkDefinable, type Slot, slotAt, surfaceAround } from "./texture-targets.ts";

/** A call's last argument: nothing, a typed array, an offset into the pixel buffer, or an image or the like. */
type Data = null | ArrayBufferView | number | object;

interface Request {
  readonly target: number;
  readonly level: number;
  readonly is3D: boolean;
  /** Without one, it is all of the image that `data` is. */
  readonly box: Box | undefined;
  readonly layout: number;
  readonly type: number;
  readonly data: Data;
  /** In elements of a typed array. */
  readonly offset: number;
}

function checkLayoutAndType(uploads: readonly Upload[], { layout, type }: Request): void {
  if (!uploads.some((upload) => upload.layout === layout)) throw invalidEnum("format", layout);
  if (!uploads.some((upload) => upload.type === type)) throw invalidEnum("type", type);
}

function isSource(data: Data): data is object {
  return typeof data === "object" && data !== null && !ArrayBuffer.isView(data);
}

/** There is no telling how 8-bit colours should become wider or signed integers, or depth. */
function takesSources({ format: { kind, bits }, type }: Upload): boolean {
  if (kind === "uint") return bits[0] === 8;
  return kind === "unorm" || kind === "srgb" || (kind === "float" && type !== GL.UNSIGNED_INT_5_9_9_9_REV);
}

/** The combinations of arguments that are open to this kind of data. */
function uploadsFor(gl: Context, data: Data): readonly Upload[] {
  if (typeof data !== "number") checkNoPixelBuffer(gl, GL.PIXEL_UNPACK_BUFFER);
  return isSource(data) && gl.version === 2 ? uploadsOf(gl).filter(takesSources) : uploadsOf(gl);
}

/** Checks the data, and gives a function for its pixels, because a view of a pixel buffer does not outlast allocating. */
function checkData(gl: Context, request: Request, box: Box, source?: SourcePixels): (() => Unpacking) | undefined {
  const { data, layout, type, is3D, offset } = request;
  if (data === null) return undefined;
  if (source) {
    const unpacking = unpackingOfSource(gl, source, box, is3D);
    return () => unpacking;
  }
  if ((is3D || typeof data === "number") && (gl.flipsY || gl.premultipliesAlpha)) {
    throw invalidOperation("these pixels cannot be flipped or premultiplied");
  }
  let read: () => Uint8Array;
  if (typeof data === "number") {
    const buffer = pixelBuffer(gl, GL.PIXEL_UNPACK_BUFFER, data, Math.min(clientTypeOf(type).bytes, 4));
    read = () => buffer.read().subarray(data);
  } else {
    read = () => pixelBytesOf(data as ArrayBufferView, type, offset);
  }
  const pixels = gl.unpack.locate(read(), layout, type, box, is3D);
  return () => unpackingOfView(gl, { ...pixels, bytes: read() }, box);
}

function write(gl: Context, { format, image, stencil }: Surface, box: Box, unpacking: () => Unpacking): void {
  if (box.width * box.height * box.depth === 0) return;
  if (image) {
    const texels = gl.device.writeImage(image);
    const { pixels, alpha } = unpacking();
    unpackPixels(pixels, alpha, texels, format, box);
  }
  if (stencil) {
    const texels = gl.device.writeImage(stencil);
    unpackStencil(unpacking().pixels, texels, box);
  }
}

function checkDepthTexture(gl: Context, { texture, level }: Slot, format: Format, data: Data): void {
  if (format.kind !== "depth-stencil") return;
  if (texture.target === GL.TEXTURE_3D) throw invalidOperation("a 3D texture cannot hold depth");
  if (gl.version === 1 && (texture.target !== GL.TEXTURE_2D || level !== 0 || data !== null)) {
    throw invalidOperation("in WebGL 1, depth is only drawn, and only to level 0 of a 2D texture");
  }
}

function texImage(gl: Context, request: Request, internalFormat: number, border: number): void {
  const { layout, type, data } = request;
  const slot = slotAt(gl, request.target, request.level, request.is3D);
  const uploads = uploadsFor(gl, data);
  const named = uploads.filter((upload) => upload.internalFormat === internalFormat);
  if (named.length === 0 && (gl.version === 2 || internalFormat !== layout)) {
    throw invalidValue(`0x${internalFormat.toString(16)} is no valid internalformat here`);
  }
  checkLayoutAndType(uploads, request);
  const source = isSource(data) ? readSource(gl, data, type) : undefined;
  const box = request.box ?? boxOf(0, 0, 0, source?.width ?? 0, source?.height ?? 0, 1);
  checkDefinable(slot, box, border);
  const format = named.find((upload) => upload.layout === layout && upload.type === type)?.format;
  if (!format) throw invalidOperation("internalformat, format and type do not go together");
  checkDepthTexture(gl, slot, format, data);
  const unpacking = checkData(gl, request, box, source);
  const shape = {
    format,
    internalFormat,
    width: box.width,
    height: box.height,
    layers: box.depth,
    isMultisampled: false,
  };
  const surface = slot.texture.define(slot.level, slot.face, shape);
  if (unpacking) write(gl, surface, box, unpacking);
}

function texSubImage(gl: Context, request: Request, x = 0, y = 0): void {
  const { layout, type, data } = request;
  const slot = slotAt(gl, request.target, request.level, request.is3D);
  const uploads = uploadsFor(gl, data);
  checkLayoutAndType(uploads, request);
  if (type === GL.FLOAT_32_UNSIGNED_INT_24_8_REV && typeof data !== "number") throw invalidEnum("type", type);
  const source = isSource(data) ? readSource(gl, data, type) : undefined;
  const box = request.box ?? boxOf(x, y, 0, source?.width ?? 0, source?.height ?? 0, 1);
  const surface = surfaceAround(slot, box);
  const { format, internalFormat } = surface;
  const suits = (upload: Upload): boolean =>
    upload.layout === layout &&
    upload.type === type &&
    (upload.format === format || (gl.version === 2 && upload.internalFormat === internalFormat));
  if (!uploads.some(suits)) throw invalidOperation("format and type do not suit the texture");
  checkDepthTexture(gl, slot, format, data ?? 0);
  const unpacking = checkData(gl, request, box, source);
  if (!unpacking) throw invalidValue("there are no pixels");
  write(gl, surface, box, unpacking);
}

/** The last arguments of an overload. */
type Tail = [data: Converter<Data>] | [data: Converter<Data>, offset: Converter<number>];
type TailValues = [data: Data, offset?: number];

const ViewOrNull: Tail = [nullable(View)];
const ViewAndOffset: Tail = [View, GLuint64];
const AnyData: Tail = [
  nullable((value) => {
    if (isBufferSource(value)) return View(value);
    return typeof value === "object" ? ImageSource(value) : GLintptr(value);
  }),
];

/** `count` integers, and then a format, a type and the tail. */
function uploader(
  count: number,
  tail: Tail,
  run: (gl: Context, numbers: number[], request: Omit<Request, "is3D" | "box">) => void,
): Entry {
  const integers: Converter<number>[] = Array(count).fill(GLsizei);
  return command<unknown[]>([GLenum, GLint, ...integers, GLenum, GLenum, ...tail], (gl, ...values) => {
    const [target, level, ...numbers] = values.slice(0, count + 2) as number[];
    const [layout, type, data, offset = 0] = values.slice(count + 2, count + 4 + tail.length) as [
      number,
      number,
      ...TailValues,
    ];
    run(gl, numbers, { target, level, layout, type, data, offset });
  });
}

const wholeImage2D = uploader(1, [ImageSource], (gl, [internalFormat], request) =>
  texImage(gl, { ...request, is3D: false, box: undefined }, internalFormat, 0),
);

const image2D = (tail: Tail): Entry =>
  uploader(4, tail, (gl, [internalFormat, width, height, border], request) =>
    texImage(gl, { ...request, is3D: false, box: boxOf(0, 0, 0, width, height, 1) }, internalFormat, border),
  );

const image3D = (tail: Tail): Entry =>
  uploader(5, tail, (gl, [internalFormat, width, height, depth, border], request) =>
    texImage(gl, { ...request, is3D: true, box: boxOf(0, 0, 0, width, height, depth) }, internalFormat, border),
  );

const wholeSubImage2D = uploader(2, [ImageSource], (gl, [x, y], request) =>
  texSubImage(gl, { ...request, is3D: false, box: undefined }, x, y),
);

const subImage2D = (tail: Tail): Entry =>
  uploader(4, tail, (gl, [x, y, width, height], request) =>
    texSubImage(gl, { ...request, is3D: false, box: boxOf(x, y, 0, width, height, 1) }),
  );

const subImage3D = (tail: Tail): Entry =>
  uploader(6, tail, (gl, [x, y, z, width, height, depth], request) =>
    texSubImage(gl, { ...request, is3D: true, box: boxOf(x, y, z, width, height, depth) }),
  );

export const uploadCalls = {
  webgl1: {
    texImage2D: [wholeImage2D, image2D(ViewOrNull)],
    texSubImage2D: [wholeSubImage2D, subImage2D(ViewOrNull)],
  },

  webgl2: {
    texImage2D: [wholeImage2D, image2D(AnyData), image2D(ViewAndOffset)],
    texSubImage2D: [wholeSubImage2D, subImage2D(AnyData), subImage2D(ViewAndOffset)],
    texImage3D: [image3D(AnyData), image3D(ViewAndOffset)],
    texSubImage3D: [subImage3D(AnyData), subImage3D([nullable(View), GLuint64])],
  },
} satisfies Calls;
