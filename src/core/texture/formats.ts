// The one table of GL's formats: what each means to an app, and the storage that holds it.
import * as GL from "../gl-enums/index.ts";
import { layoutOf } from "./client-pixels.ts";
import { Storage, type TexelFormat } from "./image.ts";

export type NumberKind = "unorm" | "srgb" | "snorm" | "float" | "int" | "uint" | "depth-stencil";

/** The block codecs of S3TC and RGTC, by their Direct3D names. "bc1a" has a bit of alpha. */
export type Compression = "bc1" | "bc1a" | "bc2" | "bc3" | "bc4" | "bc5";

export interface Format extends TexelFormat {
  /** The sized internal format. Luminance and alpha formats have none, and this is their `layout`. */
  readonly id: number;
  /** The `format` and the `type`s of the pixels that it takes. The first type holds it exactly. */
  readonly layout: number;
  readonly types: readonly number[];
  readonly kind: NumberKind;
  /** Of red, green, blue, alpha, depth and stencil, as GL reports them. The storage may have more. */
  readonly bits: readonly number[];
  /** It is decoded as it is uploaded. */
  readonly compression?: Compression;
}

export const DEPTH_BITS = 4;
export const STENCIL_BITS = 5;

function storageOf(kind: NumberKind, channels: number, bits: number): Storage {
  if (kind === "int" || kind === "uint") return Storage.Integer;
  if (kind === "float" || kind === "snorm") return channels === 1 ? Storage.RedFloat : Storage.Float;
  return kind === "srgb" || bits > 8 ? Storage.Unorm15 : Storage.Unorm8;
}

/** `size` is the bits of every channel, or of each. */
function color(id: number, layout: number, kind: NumberKind, size: number | number[], ...types: number[]): Format {
  const { channels } = layoutOf(layout);
  const bits = [0, 1, 2, 3, 4, 5].map((at) => ((channels >> at) & 1 ? (Array.isArray(size) ? size[at] : size) : 0));
  const widest = Math.max(...bits);
  const format = { id, layout, types, kind, bits, channels, storage: storageOf(kind, channels, widest) };
  return kind === "float" && widest < 32 ? { ...format, precision: widest < 16 ? "unsigned-half" : "half" } : format;
}

/** Formats of one to four channels that differ in nothing else. */
function family(ids: number[], kind: NumberKind, bits: number, ...types: number[]): Format[] {
  const isInteger = kind === "int" || kind === "uint";
  const layouts = isInteger
    ? [GL.RED_INTEGER, GL.RG_INTEGER, GL.RGB_INTEGER, GL.RGBA_INTEGER]
    : [GL.RED, GL.RG, GL.RGB, GL.RGBA];
  return ids.map((id, index) => color(id, layouts[index], kind, bits, ...types));
}

/** A format with both is held as two images: one of this format, and one of STENCIL_INDEX8. */
function depthStencil(id: number, depth: number, stencil: number, ...types: number[]): Format {
  const layout = stencil ? GL.DEPTH_STENCIL : GL.DEPTH_COMPONENT;
  const storage = depth ? Storage.Depth : Storage.Stencil;
  const bits = [0, 0, 0, 0, depth, stencil];
  return { id, layout, types, kind: "depth-stencil", bits, channels: 1, storage, isFloatDepth: depth === 32 };
}

function compressed(id: number, layout: number, kind: NumberKind, compression: Compression): Format {
  return { ...color(id, layout, kind, 8), compression };
}

const TABLE: readonly Format[] = [
  ...family([GL.R8, GL.RG8, GL.RGB8, GL.RGBA8], "unorm", 8, GL.UNSIGNED_BYTE),
  ...family([GL.R8_SNORM, GL.RG8_SNORM, GL.RGB8_SNORM, GL.RGBA8_SNORM], "snorm", 8, GL.BYTE),
  ...family([GL.R16F, GL.RG16F, GL.RGB16F, GL.RGBA16F], "float", 16, GL.HALF_FLOAT, GL.FLOAT),
  ...family([GL.R32F, GL.RG32F, GL.RGB32F, GL.RGBA32F], "float", 32, GL.FLOAT),
  ...family([GL.R8UI, GL.RG8UI, GL.RGB8UI, GL.RGBA8UI], "uint", 8, GL.UNSIGNED_BYTE),
  ...family([GL.R16UI, GL.RG16UI, GL.RGB16UI, GL.RGBA16UI], "uint", 16, GL.UNSIGNED_SHORT),
  ...family([GL.R32UI, GL.RG32UI, GL.RGB32UI, GL.RGBA32UI], "uint", 32, GL.UNSIGNED_INT),
  ...family([GL.R8I, GL.RG8I, GL.RGB8I, GL.RGBA8I], "int", 8, GL.BYTE),
  ...family([GL.R16I, GL.RG16I, GL.RGB16I, GL.RGBA16I], "int", 16, GL.SHORT),
  ...family([GL.R32I, GL.RG32I, GL.RGB32I, GL.RGBA32I], "int", 32, GL.INT),
  color(GL.SRGB8, GL.RGB, "srgb", 8, GL.UNSIGNED_BYTE),
  color(GL.SRGB8_ALPHA8, GL.RGBA, "srgb", 8, GL.UNSIGNED_BYTE),
  color(GL.RGB565, GL.RGB, "unorm", [5, 6, 5], GL.UNSIGNED_SHORT_5_6_5, GL.UNSIGNED_BYTE),
  color(GL.RGBA4, GL.RGBA, "unorm", 4, GL.UNSIGNED_SHORT_4_4_4_4, GL.UNSIGNED_BYTE),
  color(
    GL.RGB5_A1,
    GL.RGBA,
    "unorm",
    [5, 5, 5, 1],
    GL.UNSIGNED_SHORT_5_5_5_1,
    GL.UNSIGNED_BYTE,
    GL.UNSIGNED_INT_2_10_10_10_REV,
  ),
  color(GL.RGB10_A2, GL.RGBA, "unorm", [10, 10, 10, 2], GL.UNSIGNED_INT_2_10_10_10_REV),
  color(GL.RGB10_A2UI, GL.RGBA_INTEGER, "uint", [10, 10, 10, 2], GL.UNSIGNED_INT_2_10_10_10_REV),
  color(GL.R11F_G11F_B10F, GL.RGB, "float", [11, 11, 10], GL.UNSIGNED_INT_10F_11F_11F_REV, GL.HALF_FLOAT, GL.FLOAT),
  color(GL.RGB9_E5, GL.RGB, "float", 9, GL.UNSIGNED_INT_5_9_9_9_REV, GL.HALF_FLOAT, GL.FLOAT),

  depthStencil(GL.DEPTH_COMPONENT16, 16, 0, GL.UNSIGNED_SHORT, GL.UNSIGNED_INT),
  depthStencil(GL.DEPTH_COMPONENT24, 24, 0, GL.UNSIGNED_INT),
  depthStencil(GL.DEPTH_COMPONENT32F, 32, 0, GL.FLOAT),
  depthStencil(GL.DEPTH24_STENCIL8, 24, 8, GL.UNSIGNED_INT_24_8),
  depthStencil(GL.DEPTH32F_STENCIL8, 32, 8, GL.FLOAT_32_UNSIGNED_INT_24_8_REV),
  depthStencil(GL.STENCIL_INDEX8, 0, 8),

  compressed(GL.COMPRESSED_RGB_S3TC_DXT1_EXT, GL.RGB, "unorm", "bc1"),
  compressed(GL.COMPRESSED_RGBA_S3TC_DXT1_EXT, GL.RGBA, "unorm", "bc1a"),
  compressed(GL.COMPRESSED_RGBA_S3TC_DXT3_EXT, GL.RGBA, "unorm", "bc2"),
  compressed(GL.COMPRESSED_RGBA_S3TC_DXT5_EXT, GL.RGBA, "unorm", "bc3"),
  compressed(GL.COMPRESSED_SRGB_S3TC_DXT1_EXT, GL.RGB, "srgb", "bc1"),
  compressed(GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, GL.RGBA, "srgb", "bc1a"),
  compressed(GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL.RGBA, "srgb", "bc2"),
  compressed(GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, GL.RGBA, "srgb", "bc3"),
  compressed(GL.COMPRESSED_RED_RGTC1_EXT, GL.RED, "unorm", "bc4"),
  compressed(GL.COMPRESSED_SIGNED_RED_RGTC1_EXT, GL.RED, "snorm", "bc4"),
  compressed(GL.COMPRESSED_RED_GREEN_RGTC2_EXT, GL.RG, "unorm", "bc5"),
  compressed(GL.COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT, GL.RG, "snorm", "bc5"),
];

/** By sized internal format. */
export const SIZED_FORMATS: ReadonlyMap<number, Format> = new Map(TABLE.map((format) => [format.id, format]));

export function sizedFormat(id: number): Format {
  return SIZED_FORMATS.get(id) as Format;
}

/** An unsized internal format is also the `layout` of its pixels, whose `type` decides the size. */
export type UnsizedFormat = readonly [layout: number, type: number, format: Format, extension?: string];

export const UNSIZED_FORMATS: readonly UnsizedFormat[] = [
  [GL.RGBA, GL.UNSIGNED_BYTE, sizedFormat(GL.RGBA8)],
  [GL.RGBA, GL.UNSIGNED_SHORT_4_4_4_4, sizedFormat(GL.RGBA4)],
  [GL.RGBA, GL.UNSIGNED_SHORT_5_5_5_1, sizedFormat(GL.RGB5_A1)],
  [GL.RGBA, GL.FLOAT, sizedFormat(GL.RGBA32F), "OES_texture_float"],
  [GL.RGBA, GL.HALF_FLOAT_OES, sizedFormat(GL.RGBA16F), "OES_texture_half_float"],
  [GL.RGB, GL.UNSIGNED_BYTE, sizedFormat(GL.RGB8)],
  [GL.RGB, GL.UNSIGNED_SHORT_5_6_5, sizedFormat(GL.RGB565)],
  [GL.RGB, GL.FLOAT, sizedFormat(GL.RGB32F), "OES_texture_float"],
  [GL.RGB, GL.HALF_FLOAT_OES, sizedFormat(GL.RGB16F), "OES_texture_half_float"],
  ...[GL.ALPHA, GL.LUMINANCE, GL.LUMINANCE_ALPHA].flatMap((id): UnsizedFormat[] => [
    [id, GL.UNSIGNED_BYTE, color(id, id, "unorm", 8, GL.UNSIGNED_BYTE)],
    [id, GL.FLOAT, color(id, id, "float", 32, GL.FLOAT), "OES_texture_float"],
    [id, GL.HALF_FLOAT_OES, color(id, id, "float", 16, GL.HALF_FLOAT), "OES_texture_half_float"],
  ]),
  [GL.SRGB, GL.UNSIGNED_BYTE, sizedFormat(GL.SRGB8), "EXT_sRGB"],
  [GL.SRGB_ALPHA_EXT, GL.UNSIGNED_BYTE, sizedFormat(GL.SRGB8_ALPHA8), "EXT_sRGB"],
  [GL.DEPTH_COMPONENT, GL.UNSIGNED_SHORT, sizedFormat(GL.DEPTH_COMPONENT16), "WEBGL_depth_texture"],
  [GL.DEPTH_COMPONENT, GL.UNSIGNED_INT, sizedFormat(GL.DEPTH_COMPONENT24), "WEBGL_depth_texture"],
  [GL.DEPTH_STENCIL, GL.UNSIGNED_INT_24_8, sizedFormat(GL.DEPTH24_STENCIL8), "WEBGL_depth_texture"],
];

export function isLuminance({ layout }: Format): boolean {
  return layout === GL.LUMINANCE || layout === GL.LUMINANCE_ALPHA;
}

/** What a shader reads it and writes it as. */
export function scalarTypeOf({ kind }: Format): "float" | "int" | "uint" {
  return kind === "int" || kind === "uint" ? kind : "float";
}
