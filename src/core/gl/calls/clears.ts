// Clearing the draw framebuffer, within the scissor and the masks.
import * as GL from "../../gl-enums/index.ts";
import type { ScalarType } from "../../shader/ir/environment.ts";
import { type Format, scalarTypeOf } from "../../texture/formats.ts";
import type { Context } from "../context/context.ts";
import { MAX_DRAW_BUFFERS } from "../device/state.ts";
import { checkEnum, checkRange, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, type Entry } from "../idl/entry.ts";
import { GLenum, GLfloat, GLint, GLuint, NumberList, OptionalOffset } from "../idl/types.ts";
import { clampf } from "./raster.ts";

const ALL_DRAW_BUFFERS = 2 ** MAX_DRAW_BUFFERS - 1;

/** What is left out is not cleared. */
interface ClearValues {
  drawBuffers?: number;
  color?: ArrayLike<number>;
  scalar?: ScalarType;
  depth?: number | undefined;
  stencil?: number | undefined;
}

export function checkBufferMask(mask: number): void {
  if (mask & ~(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT)) {
    throw invalidValue("the mask has a bit that names no buffer");
  }
}

function clear(
  gl: Context,
  { drawBuffers = 0, color = gl.clearColor, scalar = "float", depth, stencil }: ClearValues,
): void {
  const { raster } = gl;
  const target = gl.targetOf(gl.drawFramebuffer);
  let present = 0;
  for (const [index, attachment] of target.colors.entries()) {
    if (!attachment || !((drawBuffers >> index) & 1)) continue;
    if (scalarTypeOf(attachment.image.format as Format) !== scalar) {
      throw invalidOperation(`draw buffer ${index} cannot be cleared with values of the type ${scalar}`);
    }
    present |= 1 << index;
  }
  if (raster.discardsPrimitives) return;
  gl.device.clear({
    target,
    scissor: raster.testsScissor ? raster.scissor : undefined,
    drawBuffers: present,
    color,
    colorMask: raster.colorMask,
    depth: target.depth && raster.writesDepth && depth !== undefined ? clampf(depth) : undefined,
    stencil: target.stencil && stencil !== undefined ? stencil & 0xff : undefined,
    stencilMask: raster.stencilFront.writeMask & 0xff,
  });
  gl.markDrawn();
}

function checkDrawBuffer(buffer: number, index: number): void {
  checkRange("drawbuffer", index, 0, buffer === GL.COLOR ? MAX_DRAW_BUFFERS - 1 : 0);
}

/** `buffers` are those that values of this type can clear. */
function clearBuffer(
  scalar: ScalarType,
  List: { from(list: ArrayLike<number>): Int32Array | Uint32Array | Float32Array },
  buffers: number[],
): Entry {
  return command([GLenum, GLint, NumberList, OptionalOffset], (gl, buffer, index, list, offset) => {
    checkEnum("buffer", buffer, [GL.COLOR, GL.DEPTH, GL.STENCIL]);
    checkRange("the length of the list", list.length, offset + (buffer === GL.COLOR ? 4 : 1));
    checkEnum("buffer", buffer, buffers);
    checkDrawBuffer(buffer, index);
    const values = List.from(Array.prototype.slice.call(list, offset, offset + 4));
    if (buffer === GL.COLOR) clear(gl, { drawBuffers: 1 << index, color: values, scalar });
    else clear(gl, buffer === GL.DEPTH ? { depth: values[0] } : { stencil: values[0] });
  });
}

export const clearCalls = {
  webgl1: {
    clearColor: command([GLfloat, GLfloat, GLfloat, GLfloat], ({ clearColor }, red, green, blue, alpha) => {
      clearColor.set([red || 0, green || 0, blue || 0, alpha || 0]);
    }),
    clearDepth: command([GLfloat], (gl, depth) => {
      gl.clearDepth = clampf(depth);
    }),
    clearStencil: command([GLint], (gl, stencil) => {
      gl.clearStencil = stencil;
    }),
    clear: command([GLuint], (gl, mask) => {
      checkBufferMask(mask);
      clear(gl, {
        drawBuffers: mask & GL.COLOR_BUFFER_BIT ? ALL_DRAW_BUFFERS : 0,
        depth: mask & GL.DEPTH_BUFFER_BIT ? gl.clearDepth : undefined,
        stencil: mask & GL.STENCIL_BUFFER_BIT ? gl.clearStencil : undefined,
      });
    }),
  },

  webgl2: {
    clearBufferfv: clearBuffer("float", Float32Array, [GL.COLOR, GL.DEPTH]),
    clearBufferiv: clearBuffer("int", Int32Array, [GL.COLOR, GL.STENCIL]),
    clearBufferuiv: clearBuffer("uint", Uint32Array, [GL.COLOR]),
    clearBufferfi: command([GLenum, GLint, GLfloat, GLint], (gl, buffer, index, depth, stencil) => {
      checkDrawBuffer(checkEnum("buffer", buffer, [GL.DEPTH_STENCIL]), index);
      clear(gl, { depth, stencil });
    }),
  },
} satisfies Calls;
