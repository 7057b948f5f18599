// Copies from the read framebuffer: to a texture, or to the draw framebuffer.
import * as GL from "../../gl-enums/index.ts";
import type { Box } from "../../texture/client-pixels.ts";
import {
  DEPTH_BITS,
  type Format,
  isLuminance,
  SIZED_FORMATS,
  STENCIL_BITS,
  scalarTypeOf,
} from "../../texture/formats.ts";
import type { Context } from "../context/context.ts";
import type { Image } from "../device/resources.ts";
import type { Attachment, Corners, RenderTarget } from "../device/state.ts";
import { checkEnum, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command } from "../idl/entry.ts";
import { GLenum, GLint, GLsizei, GLuint } from "../idl/types.ts";
import { MAX_INT } from "../limits.ts";
import { uploadsOf } from "../objects/format-support.ts";
import { attachmentOf, isSameImage, surfaceOf } from "../objects/framebuffer.ts";
import type { Surface } from "../objects/surface.ts";
import { checkBufferMask } from "./clears.ts";
import { clip, type ReadBuffer, readBufferOf } from "./read-pixels.ts";
import { boxOf, checkDefinable, type Slot, slotAt, surfaceAround } from "./texture-targets.ts";

/** A copy may drop channels, but adds none, and keeps the kind of number. */
function checkConvertible(
  { attached, surface }: ReadBuffer,
  { texture, level, face }: Slot,
  layer: number,
  to: Format,
): void {
  const from = surface.format;
  const needed = isLuminance(to) ? to.channels & 0b1001 : to.channels;
  if (to.compression || to.id === GL.RGB9_E5 || to.kind !== from.kind || needed & ~from.channels) {
    throw invalidOperation("the framebuffer's format cannot be copied to the texture's");
  }
  if (isSameImage(attached, { object: texture, level, face, layer })) {
    throw invalidOperation("the image is read and also written, which is a feedback loop");
  }
}

/** Copies what lies within the framebuffer of the rectangle at (x, y). */
function copy(gl: Context, source: ReadBuffer, x: number, y: number, { image, format }: Surface, box: Box): void {
  const from = clip({ x, y, width: box.width, height: box.height }, source.surface);
  if (!from || !image) return;
  const [right, up] = [box.x - x, box.y - y];
  gl.device.blit({
    source: { image: source.surface.image as Image, layer: source.attached.layer },
    from,
    destination: { image, layer: box.z },
    to: [from[0] + right, from[1] + up, from[2] + right, from[3] + up],
    isLinear: false,
    conversion: isLuminance(format) ? "luminance" : undefined,
  });
}

function hasSizesOf(format: Format, source: Format): boolean {
  return format.bits.every((bits, channel) => bits === 0 || bits === source.bits[channel]);
}

function copyTexImage(
  gl: Context,
  slot: Slot,
  internalFormat: number,
  x: number,
  y: number,
  box: Box,
  border: number,
): void {
  const formats = uploadsOf(gl).flatMap((upload) => (upload.internalFormat === internalFormat ? upload.format : []));
  if (formats.length === 0) throw invalidEnum("internalformat", internalFormat);
  checkDefinable(slot, box, border);
  const source = readBufferOf(gl);
  const from = source.surface.format;
  const exact = formats.find((one) => one.kind === from.kind && hasSizesOf(one, from));
  if (!exact && (SIZED_FORMATS.has(internalFormat) || from.id === GL.RGB10_A2)) {
    throw invalidOperation("the channels of internalformat differ from the framebuffer's");
  }
  const format = exact ?? formats[0];
  checkConvertible(source, slot, 0, format);
  const shape = { format, internalFormat, width: box.width, height: box.height, layers: 1, isMultisampled: false };
  copy(gl, source, x, y, slot.texture.define(slot.level, slot.face, shape), box);
}

function copyTexSubImage(gl: Context, slot: Slot, box: Box, x: number, y: number): void {
  const surface = surfaceAround(slot, box);
  const source = readBufferOf(gl);
  checkConvertible(source, slot, box.z, surface.format);
  copy(gl, source, x, y, surface, box);
}

type Transfer = [source: Attachment | undefined, destination: Attachment];

function colorTransfers(gl: Context, { colors }: RenderTarget, isLinear: boolean): Transfer[] {
  const source = attachmentOf(gl.readFramebuffer.points[gl.readFramebuffer.readPoint], "image");
  const from = source?.image.format as Format | undefined;
  if (from && isLinear && scalarTypeOf(from) !== "float") throw invalidOperation("integers cannot be filtered");
  return colors.flatMap((destination): Transfer[] => {
    const to = destination?.image.format as Format;
    if (!destination) return [];
    if (from && scalarTypeOf(from) !== scalarTypeOf(to))
      throw invalidOperation("the buffers hold different kinds of number");
    if (source?.image.isMultisampled && from !== to)
      throw invalidOperation("resolving needs the same format on both sides");
    return [[source, destination]];
  });
}

/** The canvas's own depth or stencil has no format that an app could know, so there only the bits must agree. */
function depthStencilTransfers(
  gl: Context,
  part: "depth" | "stencil",
  read: RenderTarget,
  draw: RenderTarget,
): Transfer[] {
  const framebuffers = [gl.readFramebuffer, gl.drawFramebuffer];
  const [from, to] = framebuffers.map((framebuffer) => surfaceOf(framebuffer[part])?.format);
  const bits = part === "depth" ? DEPTH_BITS : STENCIL_BITS;
  const isLenient = framebuffers.some(({ isDefault }) => isDefault);
  if (from && to && (isLenient ? from.bits[bits] !== to.bits[bits] : from !== to)) {
    throw invalidOperation(`the ${part} buffers have different formats`);
  }
  return draw[part] ? [[read[part], draw[part]]] : [];
}

function blitFramebuffer(gl: Context, from: Corners, to: Corners, mask: number, filter: number): void {
  const isLinear = checkEnum("filter", filter, [GL.NEAREST, GL.LINEAR]) === GL.LINEAR;
  checkBufferMask(mask);
  if (isLinear && mask & ~GL.COLOR_BUFFER_BIT) throw invalidOperation("depth and stencil cannot be filtered");
  const sizes = [from, to].flatMap(([x0, y0, x1, y1]) => [Math.abs(x1 - x0), Math.abs(y1 - y0)]);
  if (Math.max(...sizes) > MAX_INT) throw invalidValue("a rectangle is too large");
  const [read, draw] = [gl.targetOf(gl.readFramebuffer), gl.targetOf(gl.drawFramebuffer)];
  if (draw.isMultisampled) throw invalidOperation("the draw framebuffer is multisampled");
  if (read.isMultisampled && from.some((end, index) => end !== to[index])) {
    throw invalidOperation("resolving needs the same rectangle on both sides");
  }
  const transfers = [
    ...(mask & GL.COLOR_BUFFER_BIT ? colorTransfers(gl, draw, isLinear) : []),
    ...(mask & GL.DEPTH_BUFFER_BIT ? depthStencilTransfers(gl, "depth", read, draw) : []),
    ...(mask & GL.STENCIL_BUFFER_BIT ? depthStencilTransfers(gl, "stencil", read, draw) : []),
  ];
  for (const [source, destination] of transfers) {
    if (!source) throw invalidOperation("the read framebuffer lacks a buffer that the mask names");
    if (source.image === destination.image && source.layer === destination.layer) {
      throw invalidOperation("the image is read and also written, which is a feedback loop");
    }
  }
  if (sizes.includes(0)) return;
  const scissor = gl.raster.testsScissor ? gl.raster.scissor : undefined;
  for (const [source, destination] of transfers) {
    gl.device.blit({ source: source as Attachment, from, destination, to, isLinear, scissor });
  }
  gl.markDrawn();
}

export const copyCalls = {
  webgl1: {
    copyTexImage2D: command(
      [GLenum, GLint, GLenum, GLint, GLint, GLsizei, GLsizei, GLint],
      (gl, target, level, internalFormat, x, y, width, height, border) =>
        copyTexImage(
          gl,
          slotAt(gl, target, level, false),
          internalFormat,
          x,
          y,
          boxOf(0, 0, 0, width, height, 1),
          border,
        ),
    ),
    copyTexSubImage2D: command(
      [GLenum, GLint, GLint, GLint, GLint, GLint, GLsizei, GLsizei],
      (gl, target, level, left, bottom, x, y, width, height) =>
        copyTexSubImage(gl, slotAt(gl, target, level, false), boxOf(left, bottom, 0, width, height, 1), x, y),
    ),
  },

  webgl2: {
    copyTexSubImage3D: command(
      [GLenum, GLint, GLint, GLint, GLint, GLint, GLint, GLsizei, GLsizei],
      (gl, target, level, left, bottom, layer, x, y, width, height) =>
        copyTexSubImage(gl, slotAt(gl, target, level, true), boxOf(left, bottom, layer, width, height, 1), x, y),
    ),
    blitFramebuffer: command(
      [GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLuint, GLenum],
      (gl, x0, y0, x1, y1, toX0, toY0, toX1, toY1, mask, filter) =>
        blitFramebuffer(gl, [x0, y0, x1, y1], [toX0, toY0, toX1, toY1], mask, filter),
    ),
  },
} satisfies Calls;
