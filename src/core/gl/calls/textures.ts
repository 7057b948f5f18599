// Texture and sampler objects: binding them, their parameters, immutable storage and mipmaps.
import * as GL from "../../gl-enums/index.ts";
import { compressedBytes, decompress } from "../../texture/block-compression.ts";
import { type Format, SIZED_FORMATS } from "../../texture/formats.ts";
import { unpackPixels } from "../../texture/transfer.ts";
import type { Context } from "../context/context.ts";
import type { Extent } from "../context/pixel-store.ts";
import type { Image } from "../device/resources.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation } from "../errors.ts";
import { type Calls, command, getter } from "../idl/entry.ts";
import { GLenum, GLfloat, GLint, GLsizei, GLuint, nullable, WebGLSampler, WebGLTexture } from "../idl/types.ts";
import { levelCount, MAX_ANISOTROPY } from "../limits.ts";
import { compressedFormats, isColorRenderable, isFilterable } from "../objects/format-support.ts";
import { Sampler, type SamplerParameters } from "../objects/sampler.ts";
import type { Surface } from "../objects/surface.ts";
import { isPowerOfTwo, Texture } from "../objects/texture.ts";
import { checkBlockShape } from "./compressed-uploads.ts";
import { creator, deleter, tester } from "./lifetimes.ts";
import { COMPARISONS } from "./raster.ts";
import { boundTexture, boxOf, checkDefinable, dimensionOf, isLayered } from "./texture-targets.ts";

const FILTERS = [GL.NEAREST, GL.LINEAR];
const MIPMAP_FILTERS = [
  GL.NEAREST_MIPMAP_NEAREST,
  GL.LINEAR_MIPMAP_NEAREST,
  GL.NEAREST_MIPMAP_LINEAR,
  GL.LINEAR_MIPMAP_LINEAR,
];
const WRAPS = [GL.REPEAT, GL.CLAMP_TO_EDGE, GL.MIRRORED_REPEAT];

type Field = Exclude<keyof SamplerParameters, "compareFunc" | "usesMipmaps" | "blendsTexels">;

/** One without `choices` is a float. */
const SAMPLER_PARAMETERS = new Map<number, { field: Field; since: 1 | 2; choices?: readonly number[] }>([
  [GL.TEXTURE_MIN_FILTER, { field: "minFilter", since: 1, choices: [...FILTERS, ...MIPMAP_FILTERS] }],
  [GL.TEXTURE_MAG_FILTER, { field: "magFilter", since: 1, choices: FILTERS }],
  [GL.TEXTURE_WRAP_S, { field: "wrapS", since: 1, choices: WRAPS }],
  [GL.TEXTURE_WRAP_T, { field: "wrapT", since: 1, choices: WRAPS }],
  [GL.TEXTURE_WRAP_R, { field: "wrapR", since: 2, choices: WRAPS }],
  [GL.TEXTURE_MIN_LOD, { field: "minLod", since: 2 }],
  [GL.TEXTURE_MAX_LOD, { field: "maxLod", since: 2 }],
  [GL.TEXTURE_COMPARE_MODE, { field: "compareMode", since: 2, choices: [GL.NONE, GL.COMPARE_REF_TO_TEXTURE] }],
  [GL.TEXTURE_COMPARE_FUNC, { field: "comparison", since: 2, choices: COMPARISONS }],
  [GL.TEXTURE_MAX_ANISOTROPY_EXT, { field: "maxAnisotropy", since: 1 }],
]);

function samplerParameter(gl: Context, name: number): { field: Field; choices?: readonly number[] } {
  const parameter = SAMPLER_PARAMETERS.get(name);
  const isHidden = name === GL.TEXTURE_MAX_ANISOTROPY_EXT && !gl.extensions.has("EXT_texture_filter_anisotropic");
  if (!parameter || parameter.since > gl.version || isHidden) throw invalidEnum("parameter", name);
  return parameter;
}

function setSamplerParameter(gl: Context, { parameters }: Sampler | Texture, name: number, value: number): void {
  const { field, choices } = samplerParameter(gl, name);
  if (field === "maxAnisotropy") value = Math.min(checkRange("the anisotropy", value, 1), MAX_ANISOTROPY);
  parameters[field] = choices ? checkEnum("value", Math.round(value), choices) : Math.fround(value) || 0;
}

function setTextureParameter(gl: Context, target: number, name: number, value: number): void {
  const texture = boundTexture(gl, target);
  if (gl.version === 2 && (name === GL.TEXTURE_BASE_LEVEL || name === GL.TEXTURE_MAX_LEVEL)) {
    const field = name === GL.TEXTURE_BASE_LEVEL ? "baseLevel" : "maxLevel";
    const level = checkRange("the level", Math.round(value), 0);
    if (texture[field] !== level) texture.revision++;
    texture[field] = level;
  } else {
    setSamplerParameter(gl, texture, name, value);
  }
}

function getTextureParameter(gl: Context, target: number, name: number): unknown {
  const texture = boundTexture(gl, target);
  switch (gl.version === 2 && name) {
    case GL.TEXTURE_BASE_LEVEL:
      return texture.baseLevel;
    case GL.TEXTURE_MAX_LEVEL:
      return texture.maxLevel;
    case GL.TEXTURE_IMMUTABLE_FORMAT:
      return texture.immutableLevels > 0;
    case GL.TEXTURE_IMMUTABLE_LEVELS:
      return texture.immutableLevels;
  }
  return texture.parameters[samplerParameter(gl, name).field];
}

function setParameterOfSampler(gl: Context, sampler: Sampler, name: number, value: number): void {
  gl.checkUsable(sampler);
  setSamplerParameter(gl, sampler, name, value);
}

/** A new texture is as if its data were all zeros, and in BC1 with alpha those are opaque. */
function decodeZeros(gl: Context, { format, width, height, layers, image }: Surface): void {
  const pixels = decompress(new Uint8Array(compressedBytes(format, width, 4, 1)), format, width, 4);
  const box = boxOf(0, 0, 0, width, height, layers);
  unpackPixels({ ...pixels, rowBytes: 0, layerBytes: 0 }, undefined, gl.device.writeImage(image as Image), format, box);
}

function storageFormat(gl: Context, internalFormat: number): Format {
  const format = SIZED_FORMATS.get(internalFormat);
  if (format && (format.types.length > 0 || compressedFormats(gl).includes(format))) return format;
  throw invalidEnum("internalformat", internalFormat);
}

function texStorage(gl: Context, target: number, levels: number, internalFormat: number, extent: Extent): void {
  const texture = boundTexture(gl, target);
  const { width, height, depth } = extent;
  const format = storageFormat(gl, internalFormat);
  checkRange("each size, and levels,", Math.min(levels, width, height, depth), 1);
  checkDefinable({ texture, level: 0, face: 0 }, extent);
  const is3D = target === GL.TEXTURE_3D;
  if (levels > levelCount(Math.max(width, height, is3D ? depth : 1)))
    throw invalidOperation("there are too many levels");
  if (is3D && format.kind === "depth-stencil") throw invalidOperation("a 3D texture cannot hold depth");
  if (format.compression) checkBlockShape({ texture, level: 0, face: 0 }, extent);
  const base = { format, internalFormat, width, height, layers: depth, isMultisampled: false };
  texture.undefineAll();
  try {
    for (let level = 0; level < levels; level++) {
      for (let face = 0; face < texture.faceCount; face++) {
        const surface = texture.define(level, face, texture.mipmapShape(base, level));
        if (format.compression === "bc1a") decodeZeros(gl, surface);
      }
    }
  } catch (error) {
    texture.undefineAll();
    throw error;
  }
  texture.immutableLevels = levels;
}

function canGenerateMipmaps(gl: Context, { format, internalFormat, width, height }: Surface): boolean {
  if (format.compression || format.kind === "depth-stencil" || !isFilterable(gl, format)) return false;
  if (gl.version === 1) return format.kind !== "srgb" && isPowerOfTwo(width) && isPowerOfTwo(height);
  return !SIZED_FORMATS.has(internalFormat) || isColorRenderable(gl, format);
}

function generateMipmap(gl: Context, target: number): void {
  const texture = boundTexture(gl, target);
  const { base, firstLevel, lastLevel } = texture;
  if (!base) throw invalidOperation("the base level is empty, or its faces differ");
  if (!canGenerateMipmaps(gl, base)) throw invalidOperation("a texture of this format or size cannot have them made");
  for (let level = firstLevel + 1; level <= lastLevel; level++) {
    const shape = texture.mipmapShape(base, level - firstLevel);
    for (let face = 0; face < texture.faceCount; face++) {
      if (!texture.hasShape(level, face, shape)) texture.define(level, face, shape);
      const [source, destination] = [level - 1, level].map((at) => texture.surfaceAt(at, face)?.image as Image);
      gl.device.generateMipmap(source, destination, target === GL.TEXTURE_3D);
    }
  }
}

export const textureCalls = {
  webgl1: {
    createTexture: creator((gl) => new Texture(gl)),
    isTexture: tester(WebGLTexture),
    deleteTexture: deleter(WebGLTexture, (gl, texture) => {
      if (!texture.wasBound) return;
      const dimension = dimensionOf(gl, texture.target);
      for (const { textures } of gl.units) if (textures[dimension] === texture) textures[dimension] = null;
      gl.drawFramebuffer.detach(texture);
      gl.readFramebuffer.detach(texture);
    }),
    activeTexture: command([GLenum], (gl, unit) => {
      if (unit < GL.TEXTURE0 || unit >= GL.TEXTURE0 + gl.units.length) throw invalidEnum("texture unit", unit);
      gl.activeUnit = unit - GL.TEXTURE0;
    }),
    bindTexture: command([GLenum, nullable(WebGLTexture)], (gl, target, texture) => {
      gl.checkUsable(texture);
      const dimension = dimensionOf(gl, target);
      if (texture) {
        if (texture.wasBound && texture.target !== target) throw invalidOperation("the texture has another target");
        texture.wasBound = true;
        texture.target = target;
      }
      gl.units[gl.activeUnit].textures[dimension] = texture;
    }),
    texParameteri: command([GLenum, GLenum, GLint], setTextureParameter),
    texParameterf: command([GLenum, GLenum, GLfloat], setTextureParameter),
    getTexParameter: getter([GLenum, GLenum], getTextureParameter),
    generateMipmap: command([GLenum], generateMipmap),
  },

  webgl2: {
    texStorage2D: command([GLenum, GLsizei, GLenum, GLsizei, GLsizei], (gl, target, levels, format, width, height) => {
      if (isLayered(target)) throw invalidEnum("target", target);
      texStorage(gl, target, levels, format, { width, height, depth: 1 });
    }),
    texStorage3D: command(
      [GLenum, GLsizei, GLenum, GLsizei, GLsizei, GLsizei],
      (gl, target, levels, format, width, height, depth) => {
        if (!isLayered(target)) throw invalidEnum("target", target);
        texStorage(gl, target, levels, format, { width, height, depth });
      },
    ),

    createSampler: creator((gl) => new Sampler(gl)),
    isSampler: tester(WebGLSampler),
    deleteSampler: deleter(WebGLSampler, (gl, sampler) => {
      for (const unit of gl.units) if (unit.sampler === sampler) unit.sampler = null;
    }),
    bindSampler: command([GLuint, nullable(WebGLSampler)], (gl, unit, sampler) => {
      gl.checkUsable(sampler);
      gl.units[checkRange("unit", unit, 0, gl.units.length - 1)].sampler = sampler;
    }),
    samplerParameteri: command([WebGLSampler, GLenum, GLint], setParameterOfSampler),
    samplerParameterf: command([WebGLSampler, GLenum, GLfloat], setParameterOfSampler),
    getSamplerParameter: getter([WebGLSampler, GLenum], (gl, sampler, name) => {
      gl.checkUsable(sampler);
      return sampler.parameters[samplerParameter(gl, name).field];
    }),
  },
} satisfies Calls;
