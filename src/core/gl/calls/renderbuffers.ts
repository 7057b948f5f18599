import * as GL from "../../gl-enums/index.ts";
import { type Format, scalarTypeOf } from "../../texture/formats.ts";
import type { Context } from "../context/context.ts";
import { SAMPLES } from "../device/state.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation } from "../errors.ts";
import { type Calls, command, getter } from "../idl/entry.ts";
import { GLenum, GLsizei, nullable, WebGLRenderbuffer } from "../idl/types.ts";
import { MAX_SIZE } from "../limits.ts";
import { renderbufferFormat } from "../objects/format-support.ts";
import { Renderbuffer } from "../objects/surface.ts";
import { creator, deleter, tester } from "./lifetimes.ts";

function checkTarget(target: number): void {
  if (target !== GL.RENDERBUFFER) throw invalidEnum("target", target);
}

function boundRenderbuffer(gl: Context, target: number): Renderbuffer {
  checkTarget(target);
  if (!gl.renderbuffer) throw invalidOperation("no renderbuffer is bound");
  return gl.renderbuffer;
}

function formatOf(gl: Context, internalFormat: number): Format {
  const format = renderbufferFormat(gl, internalFormat);
  if (!format) throw invalidEnum("internalformat", internalFormat);
  return format;
}

function maxSamplesOf(format: Format): number {
  return scalarTypeOf(format) === "float" ? SAMPLES : 0;
}

function allocate(
  gl: Context,
  target: number,
  samples: number,
  internalFormat: number,
  width: number,
  height: number,
): void {
  const renderbuffer = boundRenderbuffer(gl, target);
  checkRange("samples", samples, 0);
  checkRange("width", width, 0, MAX_SIZE);
  checkRange("height", height, 0, MAX_SIZE);
  const format = formatOf(gl, internalFormat);
  const most = internalFormat === GL.DEPTH_STENCIL ? 0 : maxSamplesOf(format);
  if (samples > most) throw invalidOperation(`this format has at most ${most} samples`);
  if (gl.version === 2) internalFormat = format.id;
  renderbuffer.allocate({ format, internalFormat, width, height, layers: 1, isMultisampled: samples > 0 });
}

function getRenderbufferParameter(gl: Context, target: number, name: number): number {
  const { surface } = boundRenderbuffer(gl, target);
  if (name === GL.RENDERBUFFER_WIDTH) return surface?.width ?? 0;
  if (name === GL.RENDERBUFFER_HEIGHT) return surface?.height ?? 0;
  if (name === GL.RENDERBUFFER_INTERNAL_FORMAT) return surface?.internalFormat ?? GL.RGBA4;
  if (name === GL.RENDERBUFFER_SAMPLES && gl.version === 2) return surface?.isMultisampled ? SAMPLES : 0;
  if (name < GL.RENDERBUFFER_RED_SIZE || name > GL.RENDERBUFFER_STENCIL_SIZE) throw invalidEnum("parameter", name);
  return surface?.format.bits[name - GL.RENDERBUFFER_RED_SIZE] ?? 0;
}

export const renderbufferCalls = {
  webgl1: {
    createRenderbuffer: creator((gl) => new Renderbuffer(gl)),
    isRenderbuffer: tester(WebGLRenderbuffer),
    deleteRenderbuffer: deleter(WebGLRenderbuffer, (gl, renderbuffer) => {
      if (gl.renderbuffer === renderbuffer) gl.renderbuffer = null;
      gl.drawFramebuffer.detach(renderbuffer);
      gl.readFramebuffer.detach(renderbuffer);
    }),
    bindRenderbuffer: command([GLenum, nullable(WebGLRenderbuffer)], (gl, target, renderbuffer) => {
      gl.checkUsable(renderbuffer);
      checkTarget(target);
      if (renderbuffer) renderbuffer.wasBound = true;
      gl.renderbuffer = renderbuffer;
    }),
    renderbufferStorage: command([GLenum, GLenum, GLsizei, GLsizei], (gl, target, format, width, height) =>
      allocate(gl, target, 0, format, width, height),
    ),
    getRenderbufferParameter: getter([GLenum, GLenum], getRenderbufferParameter),
  },

  webgl2: {
    renderbufferStorageMultisample: command([GLenum, GLsizei, GLenum, GLsizei, GLsizei], allocate),
    getInternalformatParameter: getter([GLenum, GLenum, GLenum], (gl, target, internalFormat, name) => {
      checkTarget(target);
      const isUnsized = internalFormat === GL.RGB || internalFormat === GL.RGBA;
      const samples = isUnsized ? 0 : maxSamplesOf(formatOf(gl, internalFormat));
      checkEnum("parameter", name, [GL.SAMPLES]);
      return Int32Array.from(samples ? [samples] : []);
    }),
  },
} satisfies Calls;
