// The extensions. Most only switch on what the calls already know, and give some of WebGL 2's names a suffix.
import * as GL from "../../gl-enums/index.ts";
import { drawCalls, multiDrawEntries } from "../calls/draws.ts";
import { framebufferCalls } from "../calls/framebuffers.ts";
import { vertexArrayCalls } from "../calls/vertex-arrays.ts";
import type { Context, ContextSetup } from "../context/context.ts";
import { type Calls, command, type Entries, evenWhenLost, getter } from "../idl/entry.ts";
import { defineConstants, defineMethods } from "../idl/methods.ts";
import { type ContextHolder, createReceiver, Receiver } from "../idl/receiver.ts";
import { DOMString } from "../idl/types.ts";
import { nameInterface } from "../objects/handles.ts";

interface Extension {
  /** It is offered by both versions, unless this names one. */
  readonly only?: 1 | 2;
  readonly constants?: Readonly<Record<string, number>>;
  readonly methods?: Entries;
  /** Those that it enables too. */
  readonly implies?: readonly string[];
}

function suffixed<Value>(suffix: string, members: Readonly<Record<string, Value>>): Record<string, Value> {
  return Object.fromEntries(Object.entries(members).map(([name, value]) => [name + suffix, value]));
}

/** Names that count up from 0, as their values do from `first`. */
function series(name: string, first: number): Record<string, number> {
  return Object.fromEntries(Array.from({ length: 16 }, (_, index) => [name + index, first + index]));
}

/** Errors are recorded even though the context is lost. */
function lossCommand(attempt: (setup: ContextSetup) => boolean) {
  return evenWhenLost(
    command([], (gl) => {
      if (!attempt(gl.setup)) gl.errors.add(GL.INVALID_OPERATION);
    }),
  );
}

const { drawArraysInstanced, drawElementsInstanced } = drawCalls.webgl2;
const { vertexAttribDivisor, createVertexArray, deleteVertexArray, isVertexArray, bindVertexArray } =
  vertexArrayCalls.webgl2;

const FLOAT_ATTACHMENTS = {
  FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE_EXT: GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE,
  UNSIGNED_NORMALIZED_EXT: GL.UNSIGNED_NORMALIZED,
};

const EXTENSIONS: Readonly<Record<string, Extension>> = {
  ANGLE_instanced_arrays: {
    only: 1,
    constants: { VERTEX_ATTRIB_ARRAY_DIVISOR_ANGLE: GL.VERTEX_ATTRIB_ARRAY_DIVISOR },
    methods: suffixed("ANGLE", { drawArraysInstanced, drawElementsInstanced, vertexAttribDivisor }),
  },
  EXT_blend_minmax: { only: 1, constants: { MIN_EXT: GL.MIN, MAX_EXT: GL.MAX } },
  EXT_color_buffer_float: { only: 2, implies: ["EXT_float_blend"] },
  EXT_color_buffer_half_float: { constants: { RGBA16F_EXT: GL.RGBA16F, RGB16F_EXT: GL.RGB16F, ...FLOAT_ATTACHMENTS } },
  EXT_float_blend: {},
  EXT_frag_depth: { only: 1 },
  EXT_sRGB: {
    only: 1,
    constants: {
      SRGB_EXT: GL.SRGB,
      SRGB_ALPHA_EXT: GL.SRGB_ALPHA_EXT,
      SRGB8_ALPHA8_EXT: GL.SRGB8_ALPHA8,
      FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING_EXT: GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
    },
  },
  EXT_shader_texture_lod: { only: 1 },
  EXT_texture_compression_rgtc: {
    constants: {
      COMPRESSED_RED_RGTC1_EXT: GL.COMPRESSED_RED_RGTC1_EXT,
      COMPRESSED_SIGNED_RED_RGTC1_EXT: GL.COMPRESSED_SIGNED_RED_RGTC1_EXT,
      COMPRESSED_RED_GREEN_RGTC2_EXT: GL.COMPRESSED_RED_GREEN_RGTC2_EXT,
      COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT: GL.COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT,
    },
  },
  EXT_texture_filter_anisotropic: {
    constants: {
      TEXTURE_MAX_ANISOTROPY_EXT: GL.TEXTURE_MAX_ANISOTROPY_EXT,
      MAX_TEXTURE_MAX_ANISOTROPY_EXT: GL.MAX_TEXTURE_MAX_ANISOTROPY_EXT,
    },
  },
  OES_element_index_uint: { only: 1 },
  OES_fbo_render_mipmap: { only: 1 },
  OES_standard_derivatives: {
    only: 1,
    constants: { FRAGMENT_SHADER_DERIVATIVE_HINT_OES: GL.FRAGMENT_SHADER_DERIVATIVE_HINT },
  },
  OES_texture_float: { only: 1, implies: ["WEBGL_color_buffer_float"] },
  OES_texture_float_linear: {},
  OES_texture_half_float: {
    only: 1,
    constants: { HALF_FLOAT_OES: GL.HALF_FLOAT_OES },
    implies: ["EXT_color_buffer_half_float"],
  },
  OES_texture_half_float_linear: { only: 1 },
  OES_vertex_array_object: {
    only: 1,
    constants: { VERTEX_ARRAY_BINDING_OES: GL.VERTEX_ARRAY_BINDING },
    methods: suffixed("OES", { createVertexArray, deleteVertexArray, isVertexArray, bindVertexArray }),
  },
  WEBGL_color_buffer_float: {
    only: 1,
    constants: { RGBA32F_EXT: GL.RGBA32F, ...FLOAT_ATTACHMENTS },
    implies: ["EXT_float_blend"],
  },
  WEBGL_compressed_texture_s3tc: {
    constants: {
      COMPRESSED_RGB_S3TC_DXT1_EXT: GL.COMPRESSED_RGB_S3TC_DXT1_EXT,
      COMPRESSED_RGBA_S3TC_DXT1_EXT: GL.COMPRESSED_RGBA_S3TC_DXT1_EXT,
      COMPRESSED_RGBA_S3TC_DXT3_EXT: GL.COMPRESSED_RGBA_S3TC_DXT3_EXT,
      COMPRESSED_RGBA_S3TC_DXT5_EXT: GL.COMPRESSED_RGBA_S3TC_DXT5_EXT,
    },
  },
  WEBGL_compressed_texture_s3tc_srgb: {
    constants: {
      COMPRESSED_SRGB_S3TC_DXT1_EXT: GL.COMPRESSED_SRGB_S3TC_DXT1_EXT,
      COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT: GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT,
      COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT: GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT,
      COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT: GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT,
    },
  },
  WEBGL_debug_renderer_info: {
    constants: { UNMASKED_VENDOR_WEBGL: GL.UNMASKED_VENDOR_WEBGL, UNMASKED_RENDERER_WEBGL: GL.UNMASKED_RENDERER_WEBGL },
  },
  WEBGL_depth_texture: { only: 1, constants: { UNSIGNED_INT_24_8_WEBGL: GL.UNSIGNED_INT_24_8 } },
  WEBGL_draw_buffers: {
    only: 1,
    constants: suffixed("_WEBGL", {
      ...series("COLOR_ATTACHMENT", GL.COLOR_ATTACHMENT0),
      ...series("DRAW_BUFFER", GL.DRAW_BUFFER0),
      MAX_COLOR_ATTACHMENTS: GL.MAX_COLOR_ATTACHMENTS,
      MAX_DRAW_BUFFERS: GL.MAX_DRAW_BUFFERS,
    }),
    methods: { drawBuffersWEBGL: framebufferCalls.webgl2.drawBuffers },
  },
  WEBGL_lose_context: {
    methods: {
      loseContext: lossCommand((setup) => setup.lose()),
      restoreContext: lossCommand((setup) => setup.restore()),
    },
  },
  WEBGL_multi_draw: { methods: suffixed("WEBGL", multiDrawEntries), implies: ["ANGLE_instanced_arrays"] },
};

const classes = new Map<string, typeof Receiver>();
/** The extension objects of each context, and of what outlives it. */
const instances = new WeakMap<object, Map<string, Receiver>>();

function classOf(name: string): typeof Receiver {
  let Class = classes.get(name);
  if (!Class) {
    Class = nameInterface(name, class extends Receiver {});
    defineConstants(Class.prototype, EXTENSIONS[name].constants ?? {});
    defineMethods(Class.prototype, EXTENSIONS[name].methods ?? {}, 1);
    classes.set(name, Class);
  }
  return Class;
}

function isOffered({ version }: Context, name: string): boolean {
  return (EXTENSIONS[name].only ?? version) === version;
}

function supportedExtensions(gl: Context): string[] {
  const own = Object.keys(EXTENSIONS).filter((name) => isOffered(gl, name));
  return [...own, ...Object.keys(gl.setup.host.extensions ?? {})];
}

function enable(gl: Context, name: string): void {
  if (isOffered(gl, name)) gl.extensions.add(name);
  for (const implied of EXTENSIONS[name].implies ?? []) enable(gl, implied);
}

/** An extension is lost for good with its context, but for the one that restores it. */
function getExtension(gl: Context, wanted: string): object | null {
  const name = supportedExtensions(gl).find((one) => one.toLowerCase() === wanted.toLowerCase());
  if (!name || !EXTENSIONS[name]) return gl.setup.host.extensions?.[name ?? ""] ?? null;
  enable(gl, name);
  const outlivesLoss = name === "WEBGL_lose_context";
  const holder: ContextHolder = outlivesLoss ? gl.setup : { context: gl };
  const key = outlivesLoss ? gl.setup : gl;
  const objects = instances.get(key) ?? new Map<string, Receiver>();
  const object = objects.get(name) ?? createReceiver(classOf(name), holder);
  instances.set(key, objects.set(name, object));
  return object;
}

export const extensionCalls = {
  webgl1: {
    getSupportedExtensions: getter([], supportedExtensions),
    getExtension: getter([DOMString], getExtension),
  },
} satisfies Calls;
