// `getParameter` and `getError`.
import * as GL from "../../gl-enums/index.ts";
import { LIMITS } from "../../shader/glsl/index.ts";
import type { SamplerType } from "../../shader/ir/environment.ts";
import { DEPTH_BITS, type Format, STENCIL_BITS } from "../../texture/formats.ts";
import type { Context } from "../context/context.ts";
import { MAX_DRAW_BUFFERS, MAX_POINT_SIZE, type Rectangle, SAMPLES } from "../device/state.ts";
import { invalidEnum, invalidOperation } from "../errors.ts";
import { type Calls, evenWhenLost, getter } from "../idl/entry.ts";
import { GLenum } from "../idl/types.ts";
import {
  levelCount,
  MAX_3D_SIZE,
  MAX_ANISOTROPY,
  MAX_INT,
  MAX_LAYERS,
  MAX_SIZE,
  UNIFORM_BUFFER_ALIGNMENT,
  UNIFORM_BUFFER_BINDINGS,
} from "../limits.ts";
import { compressedFormats } from "../objects/format-support.ts";
import { type Framebuffer, surfaceOf } from "../objects/framebuffer.ts";
import type { GLObject } from "../objects/object.ts";
import { colorName } from "./framebuffers.ts";
import { STORE_MODES } from "./pixel-data.ts";
import { CAPABILITIES, isEnabled } from "./raster.ts";
import { ownPair } from "./read-pixels.ts";

/** A constant, or how to find the value. */
type Parameter = number | string | ((gl: Context) => unknown);
type Parameters = Readonly<Record<number, Parameter>>;

const RENDERER = "rastile (WebAssembly SIMD)";
const UNIFORM_COMPONENTS = 4 * LIMITS.uniformVectors;
const COMBINED_UNIFORM_COMPONENTS = UNIFORM_COMPONENTS + (LIMITS.uniformBlocks * LIMITS.uniformBlockBytes) / 4;

function binding(find: (gl: Context) => GLObject | null | undefined): Parameter {
  return (gl) => find(gl)?.handle ?? null;
}

const bufferBinding = (target: number): Parameter => binding((gl) => gl.buffers.get(target));
const textureBinding = (dimension: SamplerType["dimension"]): Parameter =>
  binding((gl) => gl.units[gl.activeUnit].textures[dimension]);
const hint =
  (target: number): Parameter =>
  (gl) =>
    gl.hints.get(target) ?? GL.DONT_CARE;
const boxOf = ({ x, y, width, height }: Rectangle): Int32Array => Int32Array.of(x, y, width, height);

/** Its attachments are then up to date. */
function ready(gl: Context, framebuffer: Framebuffer): Framebuffer {
  if (framebuffer.isDefault) gl.drawingBuffer.prepare();
  return framebuffer;
}

function bits(index: number): Parameter {
  return (gl) => {
    const { points, depth, stencil } = ready(gl, gl.drawFramebuffer);
    const color = points.slice(0, MAX_DRAW_BUFFERS).find((attached) => attached);
    return surfaceOf(index === DEPTH_BITS ? depth : index === STENCIL_BITS ? stencil : color)?.format.bits[index] ?? 0;
  };
}

function samples(gl: Context): number {
  const { isDefault, target } = gl.drawFramebuffer;
  return (isDefault ? gl.setup.attributes.antialias : target?.isMultisampled) ? SAMPLES : 0;
}

function readFormat(gl: Context): Format {
  const { target, points, readPoint } = ready(gl, gl.readFramebuffer);
  const format = target && surfaceOf(points[readPoint])?.format;
  if (!format) throw invalidOperation("the read framebuffer is incomplete, or has no colour buffer to read");
  return format;
}

function storeModes(version: 1 | 2): Parameters {
  const modes = [...STORE_MODES].filter(([, [, field]]) => version === 2 || field === "alignment");
  return Object.fromEntries(modes.map(([name, [store, field]]) => [name, (gl: Context) => gl[store][field]]));
}

const WEBGL1: Parameters = {
  [GL.VENDOR]: "rastile",
  [GL.RENDERER]: RENDERER,
  [GL.VERSION]: (gl) => `WebGL ${gl.version}.0 (rastile)`,
  [GL.SHADING_LANGUAGE_VERSION]: (gl) => `WebGL GLSL ES ${gl.version === 1 ? "1.0" : "3.00"} (rastile)`,

  [GL.ALIASED_LINE_WIDTH_RANGE]: () => Float32Array.of(1, 1),
  [GL.ALIASED_POINT_SIZE_RANGE]: () => Float32Array.of(1, MAX_POINT_SIZE),
  [GL.COMPRESSED_TEXTURE_FORMATS]: (gl) => Uint32Array.from(compressedFormats(gl), ({ id }) => id),
  [GL.MAX_COMBINED_TEXTURE_IMAGE_UNITS]: LIMITS.combinedTextureUnits,
  [GL.MAX_CUBE_MAP_TEXTURE_SIZE]: MAX_SIZE,
  [GL.MAX_FRAGMENT_UNIFORM_VECTORS]: LIMITS.uniformVectors,
  [GL.MAX_RENDERBUFFER_SIZE]: MAX_SIZE,
  [GL.MAX_TEXTURE_IMAGE_UNITS]: LIMITS.textureUnits,
  [GL.MAX_TEXTURE_SIZE]: MAX_SIZE,
  [GL.MAX_VARYING_VECTORS]: LIMITS.varyingVectors,
  [GL.MAX_VERTEX_ATTRIBS]: LIMITS.vertexAttribs,
  [GL.MAX_VERTEX_TEXTURE_IMAGE_UNITS]: LIMITS.textureUnits,
  [GL.MAX_VERTEX_UNIFORM_VECTORS]: LIMITS.uniformVectors,
  [GL.MAX_VIEWPORT_DIMS]: () => Int32Array.of(MAX_SIZE, MAX_SIZE),
  [GL.SUBPIXEL_BITS]: 4,

  [GL.ACTIVE_TEXTURE]: (gl) => GL.TEXTURE0 + gl.activeUnit,
  [GL.ARRAY_BUFFER_BINDING]: bufferBinding(GL.ARRAY_BUFFER),
  [GL.CURRENT_PROGRAM]: binding((gl) => gl.program),
  [GL.ELEMENT_ARRAY_BUFFER_BINDING]: binding((gl) => gl.vertexArray.indices),
  [GL.FRAMEBUFFER_BINDING]: binding((gl) => gl.drawFramebuffer),
  [GL.RENDERBUFFER_BINDING]: binding((gl) => gl.renderbuffer),
  [GL.TEXTURE_BINDING_2D]: textureBinding("2D"),
  [GL.TEXTURE_BINDING_CUBE_MAP]: textureBinding("Cube"),

  [GL.RED_BITS]: bits(0),
  [GL.GREEN_BITS]: bits(1),
  [GL.BLUE_BITS]: bits(2),
  [GL.ALPHA_BITS]: bits(3),
  [GL.DEPTH_BITS]: bits(DEPTH_BITS),
  [GL.STENCIL_BITS]: bits(STENCIL_BITS),
  [GL.SAMPLES]: samples,
  [GL.SAMPLE_BUFFERS]: (gl) => Math.sign(samples(gl)),
  [GL.IMPLEMENTATION_COLOR_READ_FORMAT]: (gl) => ownPair(gl, readFormat(gl))[0],
  [GL.IMPLEMENTATION_COLOR_READ_TYPE]: (gl) => ownPair(gl, readFormat(gl))[1],

  [GL.BLEND_COLOR]: (gl) => gl.raster.blend.color.slice(),
  [GL.BLEND_DST_ALPHA]: (gl) => gl.raster.blend.destinationAlpha,
  [GL.BLEND_DST_RGB]: (gl) => gl.raster.blend.destinationRgb,
  [GL.BLEND_EQUATION_ALPHA]: (gl) => gl.raster.blend.equationAlpha,
  [GL.BLEND_EQUATION_RGB]: (gl) => gl.raster.blend.equationRgb,
  [GL.BLEND_SRC_ALPHA]: (gl) => gl.raster.blend.sourceAlpha,
  [GL.BLEND_SRC_RGB]: (gl) => gl.raster.blend.sourceRgb,
  [GL.COLOR_CLEAR_VALUE]: (gl) => gl.clearColor.slice(),
  [GL.COLOR_WRITEMASK]: (gl) => [1, 2, 4, 8].map((bit) => (gl.raster.colorMask & bit) !== 0),
  [GL.CULL_FACE_MODE]: (gl) => gl.raster.cullFace,
  [GL.DEPTH_CLEAR_VALUE]: (gl) => gl.clearDepth,
  [GL.DEPTH_FUNC]: (gl) => gl.raster.depthFunc,
  [GL.DEPTH_RANGE]: (gl) => Float32Array.of(gl.raster.depthNear, gl.raster.depthFar),
  [GL.DEPTH_WRITEMASK]: (gl) => gl.raster.writesDepth,
  [GL.FRONT_FACE]: (gl) => gl.raster.frontFace,
  [GL.GENERATE_MIPMAP_HINT]: hint(GL.GENERATE_MIPMAP_HINT),
  [GL.LINE_WIDTH]: (gl) => gl.raster.lineWidth,
  [GL.POLYGON_OFFSET_FACTOR]: (gl) => gl.raster.polygonOffsetFactor,
  [GL.POLYGON_OFFSET_UNITS]: (gl) => gl.raster.polygonOffsetUnits,
  [GL.SAMPLE_COVERAGE_INVERT]: (gl) => gl.raster.invertsSampleCoverage,
  [GL.SAMPLE_COVERAGE_VALUE]: (gl) => gl.raster.sampleCoverage,
  [GL.SCISSOR_BOX]: (gl) => boxOf(gl.raster.scissor),
  [GL.VIEWPORT]: (gl) => boxOf(gl.raster.viewport),

  [GL.STENCIL_CLEAR_VALUE]: (gl) => gl.clearStencil,
  [GL.STENCIL_FAIL]: (gl) => gl.raster.stencilFront.fail,
  [GL.STENCIL_FUNC]: (gl) => gl.raster.stencilFront.func,
  [GL.STENCIL_PASS_DEPTH_FAIL]: (gl) => gl.raster.stencilFront.depthFail,
  [GL.STENCIL_PASS_DEPTH_PASS]: (gl) => gl.raster.stencilFront.pass,
  [GL.STENCIL_REF]: (gl) => gl.raster.stencilFront.givenReference,
  [GL.STENCIL_VALUE_MASK]: (gl) => gl.raster.stencilFront.valueMask >>> 0,
  [GL.STENCIL_WRITEMASK]: (gl) => gl.raster.stencilFront.writeMask >>> 0,
  [GL.STENCIL_BACK_FAIL]: (gl) => gl.raster.stencilBack.fail,
  [GL.STENCIL_BACK_FUNC]: (gl) => gl.raster.stencilBack.func,
  [GL.STENCIL_BACK_PASS_DEPTH_FAIL]: (gl) => gl.raster.stencilBack.depthFail,
  [GL.STENCIL_BACK_PASS_DEPTH_PASS]: (gl) => gl.raster.stencilBack.pass,
  [GL.STENCIL_BACK_REF]: (gl) => gl.raster.stencilBack.givenReference,
  [GL.STENCIL_BACK_VALUE_MASK]: (gl) => gl.raster.stencilBack.valueMask >>> 0,
  [GL.STENCIL_BACK_WRITEMASK]: (gl) => gl.raster.stencilBack.writeMask >>> 0,

  ...storeModes(1),
  [GL.UNPACK_COLORSPACE_CONVERSION_WEBGL]: (gl) => gl.colorSpaceConversion,
  [GL.UNPACK_FLIP_Y_WEBGL]: (gl) => gl.flipsY,
  [GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL]: (gl) => gl.premultipliesAlpha,
};

function drawBuffer(point: number): [number, Parameter] {
  const read = ({ drawFramebuffer }: Context): number =>
    (drawFramebuffer.drawBuffers >> point) & 1 ? colorName(drawFramebuffer, point) : GL.NONE;
  return [GL.DRAW_BUFFER0 + point, read];
}

/** By the name of an extension. */
const EXTENSIONS: Readonly<Record<string, Parameters>> = {
  EXT_texture_filter_anisotropic: { [GL.MAX_TEXTURE_MAX_ANISOTROPY_EXT]: MAX_ANISOTROPY },
  OES_standard_derivatives: { [GL.FRAGMENT_SHADER_DERIVATIVE_HINT]: hint(GL.FRAGMENT_SHADER_DERIVATIVE_HINT) },
  OES_vertex_array_object: { [GL.VERTEX_ARRAY_BINDING]: binding((gl) => gl.vertexArray) },
  WEBGL_debug_renderer_info: { [GL.UNMASKED_VENDOR_WEBGL]: "rastile", [GL.UNMASKED_RENDERER_WEBGL]: RENDERER },
  WEBGL_draw_buffers: {
    [GL.MAX_COLOR_ATTACHMENTS]: MAX_DRAW_BUFFERS,
    [GL.MAX_DRAW_BUFFERS]: MAX_DRAW_BUFFERS,
    ...Object.fromEntries(Array.from({ length: MAX_DRAW_BUFFERS }, (_, point) => drawBuffer(point))),
  },
};

const WEBGL2: Parameters = {
  ...WEBGL1,
  ...EXTENSIONS.OES_standard_derivatives,
  ...EXTENSIONS.OES_vertex_array_object,
  ...EXTENSIONS.WEBGL_draw_buffers,
  ...storeModes(2),

  [GL.MAX_3D_TEXTURE_SIZE]: MAX_3D_SIZE,
  [GL.MAX_ARRAY_TEXTURE_LAYERS]: MAX_LAYERS,
  [GL.MAX_CLIENT_WAIT_TIMEOUT_WEBGL]: 0,
  [GL.MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS]: COMBINED_UNIFORM_COMPONENTS,
  [GL.MAX_COMBINED_UNIFORM_BLOCKS]: LIMITS.combinedUniformBlocks,
  [GL.MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS]: COMBINED_UNIFORM_COMPONENTS,
  [GL.MAX_ELEMENT_INDEX]: MAX_INT,
  [GL.MAX_ELEMENTS_INDICES]: MAX_INT,
  [GL.MAX_ELEMENTS_VERTICES]: MAX_INT,
  [GL.MAX_FRAGMENT_INPUT_COMPONENTS]: 4 * LIMITS.varyingVectors,
  [GL.MAX_FRAGMENT_UNIFORM_BLOCKS]: LIMITS.uniformBlocks,
  [GL.MAX_FRAGMENT_UNIFORM_COMPONENTS]: UNIFORM_COMPONENTS,
  [GL.MAX_PROGRAM_TEXEL_OFFSET]: LIMITS.maxTexelOffset,
  [GL.MAX_SAMPLES]: SAMPLES,
  [GL.MAX_SERVER_WAIT_TIMEOUT]: 0,
  [GL.MAX_TEXTURE_LOD_BIAS]: levelCount(MAX_SIZE),
  [GL.MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS]: LIMITS.feedbackInterleavedComponents,
  [GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS]: LIMITS.feedbackSeparateAttribs,
  [GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS]: LIMITS.feedbackSeparateComponents,
  [GL.MAX_UNIFORM_BLOCK_SIZE]: LIMITS.uniformBlockBytes,
  [GL.MAX_UNIFORM_BUFFER_BINDINGS]: UNIFORM_BUFFER_BINDINGS,
  [GL.MAX_VARYING_COMPONENTS]: 4 * LIMITS.varyingVectors,
  [GL.MAX_VERTEX_OUTPUT_COMPONENTS]: 4 * LIMITS.varyingVectors,
  [GL.MAX_VERTEX_UNIFORM_BLOCKS]: LIMITS.uniformBlocks,
  [GL.MAX_VERTEX_UNIFORM_COMPONENTS]: UNIFORM_COMPONENTS,
  [GL.MIN_PROGRAM_TEXEL_OFFSET]: LIMITS.minTexelOffset,
  [GL.UNIFORM_BUFFER_OFFSET_ALIGNMENT]: UNIFORM_BUFFER_ALIGNMENT,

  [GL.COPY_READ_BUFFER_BINDING]: bufferBinding(GL.COPY_READ_BUFFER),
  [GL.COPY_WRITE_BUFFER_BINDING]: bufferBinding(GL.COPY_WRITE_BUFFER),
  [GL.PIXEL_PACK_BUFFER_BINDING]: bufferBinding(GL.PIXEL_PACK_BUFFER),
  [GL.PIXEL_UNPACK_BUFFER_BINDING]: bufferBinding(GL.PIXEL_UNPACK_BUFFER),
  [GL.READ_FRAMEBUFFER_BINDING]: binding((gl) => gl.readFramebuffer),
  [GL.SAMPLER_BINDING]: binding((gl) => gl.units[gl.activeUnit].sampler),
  [GL.TEXTURE_BINDING_2D_ARRAY]: textureBinding("2DArray"),
  [GL.TEXTURE_BINDING_3D]: textureBinding("3D"),
  [GL.TRANSFORM_FEEDBACK_BINDING]: binding((gl) => gl.feedback),
  [GL.TRANSFORM_FEEDBACK_BUFFER_BINDING]: bufferBinding(GL.TRANSFORM_FEEDBACK_BUFFER),
  [GL.UNIFORM_BUFFER_BINDING]: bufferBinding(GL.UNIFORM_BUFFER),

  [GL.READ_BUFFER]: ({ readFramebuffer }) =>
    readFramebuffer.readPoint < 0 ? GL.NONE : colorName(readFramebuffer, readFramebuffer.readPoint),
  [GL.TRANSFORM_FEEDBACK_ACTIVE]: (gl) => gl.feedback.capture !== undefined,
  [GL.TRANSFORM_FEEDBACK_PAUSED]: (gl) => gl.feedback.capture?.isPaused ?? false,
};

function getParameter(gl: Context, name: number): unknown {
  if (name === GL.BLEND || CAPABILITIES.has(name)) return isEnabled(gl, name);
  let parameter: Parameter | undefined = (gl.version === 1 ? WEBGL1 : WEBGL2)[name];
  if (parameter === undefined) for (const extension of gl.extensions) parameter ??= EXTENSIONS[extension]?.[name];
  if (parameter === undefined) throw invalidEnum("parameter", name);
  return typeof parameter === "function" ? parameter(gl) : parameter;
}

export const parameterCalls = {
  webgl1: {
    getParameter: getter([GLenum], getParameter),
    getError: evenWhenLost(
      getter([], ({ errors }) => {
        if (errors.size === 0) return GL.NO_ERROR;
        const [first] = errors;
        errors.delete(first);
        return first;
      }),
    ),
  },
} satisfies Calls;
