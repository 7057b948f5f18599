// WebGLRenderingContext and WebGL2RenderingContext, put together from the calls of every subject.
import * as GL from "../../gl-enums/index.ts";
import * as WEBGL1_CONSTANTS from "../../gl-enums/webgl1.ts";
import * as WEBGL2_CONSTANTS from "../../gl-enums/webgl2.ts";
import { sizedFormat } from "../../texture/formats.ts";
import { bufferCalls } from "../calls/buffers.ts";
import { clearCalls } from "../calls/clears.ts";
import { compressedUploadCalls } from "../calls/compressed-uploads.ts";
import { copyCalls } from "../calls/copies.ts";
import { drawCalls } from "../calls/draws.ts";
import { framebufferCalls } from "../calls/framebuffers.ts";
import { parameterCalls } from "../calls/parameters.ts";
import { pixelStoreCalls } from "../calls/pixel-data.ts";
import { programCalls } from "../calls/programs.ts";
import { queryCalls } from "../calls/queries.ts";
import { rasterCalls } from "../calls/raster.ts";
import { readCalls } from "../calls/read-pixels.ts";
import { reflectionCalls } from "../calls/reflection.ts";
import { renderbufferCalls } from "../calls/renderbuffers.ts";
import { textureCalls } from "../calls/textures.ts";
import { transformFeedbackCalls } from "../calls/transform-feedback.ts";
import { uniformCalls } from "../calls/uniforms.ts";
import { uploadCalls } from "../calls/uploads.ts";
import { vertexArrayCalls } from "../calls/vertex-arrays.ts";
import type { Context } from "../context/context.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation } from "../errors.ts";
import { type Calls, command, evenWhenLost, getter } from "../idl/entry.ts";
import { defineConstants, defineMethods } from "../idl/methods.ts";
import { createReceiver, holderOf, Receiver } from "../idl/receiver.ts";
import { GLenum, GLuint } from "../idl/types.ts";
import { MAX_SIZE } from "../limits.ts";
import { renderbufferFormat } from "../objects/format-support.ts";
import { nameInterface } from "../objects/handles.ts";
import type { Surface } from "../objects/surface.ts";
import { extensionCalls } from "./extensions.ts";
import type { Session } from "./session.ts";

function drawingBufferStorage(gl: Context, format: number, width: number, height: number): void {
  if (!gl.setup.attributes.alpha) throw invalidOperation("the context was made without alpha");
  checkEnum("format", format, [GL.RGBA8, GL.SRGB8_ALPHA8, GL.RGBA16F]);
  if (format !== GL.RGBA8 && !renderbufferFormat(gl, format)) throw invalidEnum("format", format);
  checkRange("width", width, 0, MAX_SIZE);
  checkRange("height", height, 0, MAX_SIZE);
  gl.drawingBuffer.format = sizedFormat(format);
  gl.drawingBuffer.allocate(width, height);
}

const canvasCalls: Calls = {
  webgl1: {
    isContextLost: evenWhenLost(getter([], (gl) => gl.isLostOrFailed)),
    getContextAttributes: getter([], (gl) => ({ ...gl.setup.attributes })),
    drawingBufferStorage: command([GLenum, GLuint, GLuint], drawingBufferStorage),
  },
};

const ALL_CALLS: readonly Calls[] = [
  bufferCalls,
  canvasCalls,
  clearCalls,
  compressedUploadCalls,
  copyCalls,
  drawCalls,
  extensionCalls,
  framebufferCalls,
  parameterCalls,
  pixelStoreCalls,
  programCalls,
  queryCalls,
  rasterCalls,
  readCalls,
  reflectionCalls,
  renderbufferCalls,
  textureCalls,
  transformFeedbackCalls,
  uniformCalls,
  uploadCalls,
  vertexArrayCalls,
];

function drawingSurfaceOf({ context }: Session): Surface | undefined {
  try {
    return context.isLost ? undefined : context.drawingBuffer.surface;
  } catch (thrown) {
    context.report("drawingBuffer", thrown);
    return undefined;
  }
}

interface Attribute {
  get(session: Session): unknown;
  set?(session: Session, value: unknown): void;
}

/** As for any attribute that is an enumeration, a value outside it is ignored. */
function colorSpaceAttribute(field: "colorSpace" | "unpackColorSpace"): Attribute {
  return {
    get: (session) => session[field],
    set(session, value) {
      if ((value !== "srgb" && value !== "display-p3") || value === session[field]) return;
      session[field] = value;
      if (field === "colorSpace") session.context.drawingBuffer.reset();
    },
  };
}

const ATTRIBUTES: Readonly<Record<string, Attribute>> = {
  canvas: { get: (session) => session.host.canvas },
  drawingBufferWidth: { get: (session) => drawingSurfaceOf(session)?.width ?? 0 },
  drawingBufferHeight: { get: (session) => drawingSurfaceOf(session)?.height ?? 0 },
  drawingBufferFormat: { get: ({ context }) => (context.isLost ? 0 : context.drawingBuffer.format.id) },
  drawingBufferColorSpace: colorSpaceAttribute("colorSpace"),
  unpackColorSpace: colorSpaceAttribute("unpackColorSpace"),
};

function defineAttributes(prototype: object): void {
  for (const [name, { get, set }] of Object.entries(ATTRIBUTES)) {
    Object.defineProperty(prototype, name, {
      enumerable: true,
      configurable: true,
      get() {
        return get(holderOf(this) as Session);
      },
      set(value) {
        set?.(holderOf(this) as Session, value);
      },
    });
  }
}

function contextClass(name: string, version: 1 | 2): typeof Receiver {
  const Class = nameInterface(name, class extends Receiver {});
  const { prototype } = Class;
  const constants = { ...WEBGL1_CONSTANTS, ...(version === 1 ? { RGB8: GL.RGB8 } : WEBGL2_CONSTANTS) };
  const entries = Object.assign({}, ...ALL_CALLS.flatMap(({ webgl1, webgl2 }) => [webgl1, version === 2 && webgl2]));
  Object.setPrototypeOf(prototype, Object.prototype);
  defineAttributes(prototype);
  defineConstants(Class, constants);
  defineConstants(prototype, constants);
  defineMethods(prototype, entries, version);
  return Class;
}

export const CONTEXT_CLASSES = {
  WebGLRenderingContext: contextClass("WebGLRenderingContext", 1),
  WebGL2RenderingContext: contextClass("WebGL2RenderingContext", 2),
};

/** What `getContext` gives. */
export function createInterface(session: Session): Receiver {
  const { WebGLRenderingContext, WebGL2RenderingContext } = CONTEXT_CLASSES;
  return createReceiver(session.version === 1 ? WebGLRenderingContext : WebGL2RenderingContext, session);
}
