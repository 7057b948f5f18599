// Framebuffers: binding them, their attachments, and which of those are drawn to and read.
import * as GL from "../../gl-enums/index.ts";
import { DEPTH_BITS, type Format } from "../../texture/formats.ts";
import type { Context } from "../context/context.ts";
import { MAX_DRAW_BUFFERS } from "../device/state.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, evenWhenLost, getter } from "../idl/entry.ts";
import {
  GLenum,
  GLint,
  GLsizei,
  nullable,
  sequence,
  WebGLFramebuffer,
  WebGLRenderbuffer,
  WebGLTexture,
} from "../idl/types.ts";
import { MAX_LAYERS } from "../limits.ts";
import {
  type Attached,
  DEPTH_POINT,
  DEPTH_STENCIL_POINT,
  Framebuffer,
  STENCIL_POINT,
  surfaceOf,
} from "../objects/framebuffer.ts";
import type { SurfaceObject } from "../objects/surface.ts";
import { Texture } from "../objects/texture.ts";
import { creator, deleter, tester } from "./lifetimes.ts";
import { checkLevel, isLayered, splitFace } from "./texture-targets.ts";

/** How many colour attachments GL has names for. */
const NAMED_COLORS = 32;

const COMPONENT_TYPES: Readonly<Record<Format["kind"], number>> = {
  unorm: GL.UNSIGNED_NORMALIZED,
  srgb: GL.UNSIGNED_NORMALIZED,
  "depth-stencil": GL.UNSIGNED_NORMALIZED,
  snorm: GL.SIGNED_NORMALIZED,
  float: GL.FLOAT,
  int: GL.INT,
  uint: GL.UNSIGNED_INT,
};

function framebufferAt(gl: Context, target: number): Framebuffer {
  if (target === GL.FRAMEBUFFER || (target === GL.DRAW_FRAMEBUFFER && gl.version === 2)) return gl.drawFramebuffer;
  if (target === GL.READ_FRAMEBUFFER && gl.version === 2) return gl.readFramebuffer;
  throw invalidEnum("target", target);
}

function isColorName(name: number): boolean {
  return name >= GL.COLOR_ATTACHMENT0 && name < GL.COLOR_ATTACHMENT0 + NAMED_COLORS;
}

function pointOf(gl: Context, name: number): number {
  if (name === GL.DEPTH_ATTACHMENT) return DEPTH_POINT;
  if (name === GL.STENCIL_ATTACHMENT) return STENCIL_POINT;
  if (name === GL.DEPTH_STENCIL_ATTACHMENT) return DEPTH_STENCIL_POINT;
  const point = name - GL.COLOR_ATTACHMENT0;
  if (point >= 0 && point < (gl.supports("WEBGL_draw_buffers") ? MAX_DRAW_BUFFERS : 1)) return point;
  throw invalidEnum("attachment", name);
}

/** Checks what all calls that attach share, and gives the function that attaches. */
function attacher(gl: Context, target: number, name: number, object: SurfaceObject | null) {
  const [framebuffer, point] = [framebufferAt(gl, target), pointOf(gl, name)];
  gl.checkUsable(object);
  return (level: number, face: number, layer: number): void => {
    if (object && !object.wasBound) throw invalidOperation("the object has never been bound");
    if (framebuffer.isDefault) throw invalidOperation("no framebuffer is bound");
    framebuffer.attach(point, object ? { object, level, face, layer } : undefined);
  };
}

function attachedAt(gl: Context, framebuffer: Framebuffer, name: number): Attached | undefined {
  const { points, depth, stencil } = framebuffer;
  if (framebuffer.isDefault) {
    if (gl.version === 1) throw invalidOperation("no framebuffer is bound");
    checkEnum("attachment", name, [GL.BACK, GL.DEPTH, GL.STENCIL]);
    gl.drawingBuffer.prepare();
    return name === GL.BACK ? points[0] : name === GL.DEPTH ? depth : stencil;
  }
  const point = pointOf(gl, name);
  if (point !== DEPTH_STENCIL_POINT || gl.version === 1) return points[point];
  if (depth?.object !== stencil?.object) throw invalidOperation("depth and stencil have different objects");
  return depth;
}

function describeFormat(gl: Context, format: Format | undefined, attachment: number, name: number): number {
  const hasFloats = gl.supports("WEBGL_color_buffer_float") || gl.supports("EXT_color_buffer_half_float");
  if (name === GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE && hasFloats) {
    if (attachment === GL.DEPTH_STENCIL_ATTACHMENT) throw invalidOperation("depth and stencil have different types");
    if (!format) return GL.NONE;
    if (attachment === GL.STENCIL_ATTACHMENT || attachment === GL.STENCIL) return GL.UNSIGNED_INT;
    return format.bits[DEPTH_BITS] === 32 ? GL.FLOAT : COMPONENT_TYPES[format.kind];
  }
  if (name === GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING && gl.supports("EXT_sRGB")) {
    return format?.kind === "srgb" ? GL.SRGB : GL.LINEAR;
  }
  const isSize = name >= GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE && name <= GL.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE;
  if (isSize && gl.version === 2) return format?.bits[name - GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE] ?? 0;
  throw invalidEnum("parameter", name);
}

function getAttachmentParameter(gl: Context, target: number, attachment: number, name: number): unknown {
  const framebuffer = framebufferAt(gl, target);
  const attached = attachedAt(gl, framebuffer, attachment);
  const texture = attached?.object instanceof Texture ? attached.object : undefined;
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
    if (!attached) return GL.NONE;
    return framebuffer.isDefault ? GL.FRAMEBUFFER_DEFAULT : texture ? GL.TEXTURE : GL.RENDERBUFFER;
  }
  if (!attached) {
    if (gl.version === 1) throw invalidEnum("parameter", name);
    if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && !framebuffer.isDefault) return null;
    throw invalidOperation("nothing is attached");
  }
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && !framebuffer.isDefault) return attached.object.handle;
  if (texture && name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) return attached.level;
  if (texture && name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER && gl.version === 2) return attached.layer;
  if (texture && name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) {
    return texture.faceCount > 1 ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + attached.face : 0;
  }
  return describeFormat(gl, surfaceOf(attached)?.format, attachment, name);
}

/** The name of a colour buffer for `drawBuffers` and `readBuffer`. */
export function colorName({ isDefault }: Framebuffer, point: number): number {
  return isDefault ? GL.BACK : GL.COLOR_ATTACHMENT0 + point;
}

function checkColorName(name: number): void {
  if (name !== GL.NONE && name !== GL.BACK && !isColorName(name)) throw invalidEnum("buffer", name);
}

function drawBuffers({ drawFramebuffer }: Context, names: number[]): void {
  if (names.length > MAX_DRAW_BUFFERS) throw invalidValue(`there are at most ${MAX_DRAW_BUFFERS} draw buffers`);
  let mask = 0;
  for (const [point, name] of names.entries()) {
    checkColorName(name);
    if (name === GL.NONE) continue;
    if (name !== colorName(drawFramebuffer, point))
      throw invalidOperation(`buffer ${point} must be NONE or its own name`);
    mask |= 1 << point;
  }
  if (drawFramebuffer.isDefault && names.length !== 1) throw invalidOperation("the canvas has just one draw buffer");
  drawFramebuffer.setDrawBuffers(mask);
}

/** WebGL allows the contents to stay as they are. */
function invalidate(gl: Context, target: number, names: number[]): void {
  const { isDefault } = framebufferAt(gl, target);
  for (const name of names) {
    if (isDefault) checkEnum("attachment", name, [GL.COLOR, GL.DEPTH, GL.STENCIL]);
    else if (!isColorName(name)) pointOf(gl, name);
    else if (name >= GL.COLOR_ATTACHMENT0 + MAX_DRAW_BUFFERS) throw invalidOperation("there is no such attachment");
  }
}

export const framebufferCalls = {
  webgl1: {
    createFramebuffer: creator((gl) => new Framebuffer(gl)),
    isFramebuffer: tester(WebGLFramebuffer),
    deleteFramebuffer: deleter(WebGLFramebuffer, (gl, framebuffer) => {
      if (gl.drawFramebuffer === framebuffer) gl.drawFramebuffer = gl.drawingBuffer.framebuffer;
      if (gl.readFramebuffer === framebuffer) gl.readFramebuffer = gl.drawingBuffer.framebuffer;
    }),
    bindFramebuffer: command([GLenum, nullable(WebGLFramebuffer)], (gl, target, given) => {
      gl.checkUsable(given);
      framebufferAt(gl, target);
      const framebuffer = given ?? gl.drawingBuffer.framebuffer;
      framebuffer.wasBound = true;
      if (target !== GL.READ_FRAMEBUFFER) gl.drawFramebuffer = framebuffer;
      if (target !== GL.DRAW_FRAMEBUFFER) gl.readFramebuffer = framebuffer;
    }),
    checkFramebufferStatus: evenWhenLost(
      getter(
        [GLenum],
        (gl, target) => {
          if (gl.isLost) return GL.FRAMEBUFFER_UNSUPPORTED;
          const framebuffer = framebufferAt(gl, target);
          return framebuffer.isDefault ? GL.FRAMEBUFFER_COMPLETE : framebuffer.status;
        },
        0,
      ),
    ),
    framebufferRenderbuffer: command(
      [GLenum, GLenum, GLenum, nullable(WebGLRenderbuffer)],
      (gl, target, name, renderbufferTarget, renderbuffer) => {
        if (renderbufferTarget !== GL.RENDERBUFFER) throw invalidEnum("renderbuffertarget", renderbufferTarget);
        attacher(gl, target, name, renderbuffer)(0, 0, 0);
      },
    ),
    framebufferTexture2D: command(
      [GLenum, GLenum, GLenum, nullable(WebGLTexture), GLint],
      (gl, target, name, imageTarget, texture, level) => {
        const attach = attacher(gl, target, name, texture);
        const [textureTarget, face] = splitFace(imageTarget);
        if (texture) {
          checkLevel(texture, level);
          if (level > 0 && !gl.supports("OES_fbo_render_mipmap")) throw invalidValue("level must be 0");
          if (texture.target !== textureTarget) throw invalidOperation("the texture has another target");
        }
        attach(level, face, 0);
      },
    ),
    getFramebufferAttachmentParameter: getter([GLenum, GLenum, GLenum], getAttachmentParameter),
  },

  webgl2: {
    framebufferTextureLayer: command(
      [GLenum, GLenum, nullable(WebGLTexture), GLint, GLint],
      (gl, target, name, texture, level, layer) => {
        const attach = attacher(gl, target, name, texture);
        if (texture) {
          if (!isLayered(texture.target)) throw invalidOperation("the texture is neither 3D nor an array");
          checkLevel(texture, level);
          checkRange("layer", layer, 0, MAX_LAYERS - 1);
        }
        attach(level, 0, layer);
      },
    ),
    drawBuffers: command([sequence(GLenum)], drawBuffers),
    readBuffer: command([GLenum], ({ readFramebuffer }, name) => {
      checkColorName(name);
      const point = readFramebuffer.isDefault ? 0 : name - GL.COLOR_ATTACHMENT0;
      const isOwn = name === colorName(readFramebuffer, point) && point >= 0 && point < MAX_DRAW_BUFFERS;
      if (name !== GL.NONE && !isOwn) throw invalidOperation("the framebuffer has no such buffer");
      readFramebuffer.readPoint = isOwn ? point : -1;
    }),
    invalidateFramebuffer: command([GLenum, sequence(GLenum)], invalidate),
    invalidateSubFramebuffer: command(
      [GLenum, sequence(GLenum), GLint, GLint, GLsizei, GLsizei],
      (gl, target, names, _x, _y, width, height) => {
        checkRange("width", width, 0);
        checkRange("height", height, 0);
        invalidate(gl, target, names);
      },
    ),
  },
} satisfies Calls;
