// What a context can do with each format, by its version and the extensions that are enabled.
import * as GL from "../../gl-enums/index.ts";
import { type Format, isLuminance, SIZED_FORMATS, UNSIZED_FORMATS } from "../../texture/formats.ts";
import type { Owner } from "./object.ts";

const RGB_CHANNELS = 0b0111;

export function isColorRenderable({ version, extensions }: Owner, format: Format): boolean {
  const { kind, channels, bits } = format;
  if (format.compression || isLuminance(format) || format.layout === GL.ALPHA) return false;
  if (kind === "unorm") return true;
  if (kind === "snorm" || kind === "depth-stencil") return false;
  if (kind !== "float") return channels !== RGB_CHANNELS;
  if (version === 1) return extensions.has(bits[0] === 16 ? "EXT_color_buffer_half_float" : "WEBGL_color_buffer_float");
  if (channels === RGB_CHANNELS && format.id !== GL.R11F_G11F_B10F) return false;
  return extensions.has("EXT_color_buffer_float") || (bits[0] === 16 && extensions.has("EXT_color_buffer_half_float"));
}

/** Depth can also be filtered by a sampler that compares. */
export function isFilterable({ version, extensions }: Owner, { kind, precision }: Format): boolean {
  if (kind === "depth-stencil") return version === 1;
  if (kind !== "float") return kind !== "int" && kind !== "uint";
  if (!precision) return extensions.has("OES_texture_float_linear");
  return version === 2 || extensions.has("OES_texture_half_float_linear");
}

function extensionOf({ compression, kind }: Format): string {
  if (compression === "bc4" || compression === "bc5") return "EXT_texture_compression_rgtc";
  return kind === "srgb" ? "WEBGL_compressed_texture_s3tc_srgb" : "WEBGL_compressed_texture_s3tc";
}

export function compressedFormats({ extensions }: Owner): Format[] {
  return [...SIZED_FORMATS.values()].filter((format) => format.compression && extensions.has(extensionOf(format)));
}

const WEBGL1_RENDERBUFFERS: Readonly<Record<number, string>> = {
  [GL.RGBA4]: "",
  [GL.RGB565]: "",
  [GL.RGB5_A1]: "",
  [GL.DEPTH_COMPONENT16]: "",
  [GL.STENCIL_INDEX8]: "",
  [GL.SRGB8_ALPHA8]: "EXT_sRGB",
  [GL.RGBA32F]: "WEBGL_color_buffer_float",
  [GL.RGBA16F]: "EXT_color_buffer_half_float",
  [GL.RGB16F]: "EXT_color_buffer_half_float",
};

export function renderbufferFormat(owner: Owner, internalFormat: number): Format | undefined {
  if (internalFormat === GL.DEPTH_STENCIL) return SIZED_FORMATS.get(GL.DEPTH24_STENCIL8);
  const format = SIZED_FORMATS.get(internalFormat);
  if (owner.version === 2) {
    return format && (format.kind === "depth-stencil" || isColorRenderable(owner, format)) ? format : undefined;
  }
  const extension = WEBGL1_RENDERBUFFERS[internalFormat];
  return extension === "" || owner.extensions.has(extension) ? format : undefined;
}

/** A combination of arguments that `texImage2D` accepts, and the format that it makes. */
export interface Upload {
  readonly internalFormat: number;
  readonly layout: number;
  readonly type: number;
  readonly format: Format;
}

const UNSIZED_UPLOADS = UNSIZED_FORMATS.map(([layout, type, format, extension]) => {
  return { internalFormat: layout, layout, type, format, extension };
});

const WEBGL2_UPLOADS: readonly Upload[] = [
  ...UNSIZED_UPLOADS.filter(({ extension }) => !extension),
  ...[...SIZED_FORMATS.values()].flatMap((format) =>
    format.types.map((type) => ({ internalFormat: format.id, layout: format.layout, type, format })),
  ),
];

export function uploadsOf({ version, extensions }: Owner): readonly Upload[] {
  if (version === 2) return WEBGL2_UPLOADS;
  return UNSIZED_UPLOADS.filter(({ extension }) => !extension || extensions.has(extension));
}
