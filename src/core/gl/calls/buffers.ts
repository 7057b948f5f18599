// Buffers: binding them, and moving their bytes.
import * as GL from "../../gl-enums/index.ts";
import type { Context } from "../context/context.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, getter } from "../idl/entry.ts";
import {
  BufferSource,
  bytesOf,
  type Converter,
  elementBytesOf,
  GLenum,
  GLintptr,
  GLuint,
  GLuint64,
  isBufferSource,
  nullable,
  OptionalLength,
  OptionalOffset,
  View,
  WebGLBuffer,
} from "../idl/types.ts";
import { UNIFORM_BUFFER_ALIGNMENT } from "../limits.ts";
import { Buffer, type BufferRange } from "../objects/buffer.ts";
import { creator, deleter, tester } from "./lifetimes.ts";

const DRAW_USAGES = [GL.STREAM_DRAW, GL.STATIC_DRAW, GL.DYNAMIC_DRAW];
const OTHER_USAGES = [GL.STREAM_READ, GL.STREAM_COPY, GL.STATIC_READ, GL.STATIC_COPY, GL.DYNAMIC_READ, GL.DYNAMIC_COPY];

function bufferAt(gl: Context, target: number): Buffer | null {
  const buffer = target === GL.ELEMENT_ARRAY_BUFFER ? gl.vertexArray.indices : gl.buffers.get(target);
  if (buffer === undefined) throw invalidEnum("target", target);
  return buffer;
}

function boundBuffer(gl: Context, target: number): Buffer {
  const buffer = bufferAt(gl, target);
  if (!buffer) throw invalidOperation("no buffer is bound");
  return buffer;
}

/** WebGL lets nothing use a buffer that is bound both for transform feedback and for something else. */
export function checkSinglyBound(gl: Context, buffer: Buffer): void {
  if (!gl.feedback.holds(buffer)) return;
  const isBoundElsewhere =
    [...gl.buffers].some(([target, bound]) => bound === buffer && target !== GL.TRANSFORM_FEEDBACK_BUFFER) ||
    gl.vertexArray.pointers.some(({ source }) => source === buffer) ||
    gl.uniformRanges.some((range) => range.buffer === buffer);
  if (isBoundElsewhere) throw invalidOperation("a buffer is bound for transform feedback and also for something else");
}

function usableBuffer(gl: Context, target: number): Buffer {
  const buffer = boundBuffer(gl, target);
  checkSinglyBound(gl, buffer);
  return buffer;
}

function bindBuffer(gl: Context, target: number, buffer: Buffer | null): void {
  gl.checkUsable(buffer);
  bufferAt(gl, target);
  const isForIndices = target === GL.ELEMENT_ARRAY_BUFFER;
  if (buffer && !buffer.wasBound) {
    buffer.wasBound = true;
    buffer.holdsIndices = isForIndices;
  }
  const takesEither = target === GL.COPY_READ_BUFFER || target === GL.COPY_WRITE_BUFFER;
  if (buffer && buffer.holdsIndices !== isForIndices && !takesEither) {
    throw invalidOperation("a buffer holds either indices or other data, and never both");
  }
  if (isForIndices) gl.vertexArray.setIndices(buffer);
  else gl.buffers.set(target, buffer);
}

function rangeAt(gl: Context, target: number, index: number): BufferRange {
  if (target !== GL.UNIFORM_BUFFER && target !== GL.TRANSFORM_FEEDBACK_BUFFER) throw invalidEnum("target", target);
  const ranges = target === GL.UNIFORM_BUFFER ? gl.uniformRanges : gl.feedback.ranges;
  return ranges[checkRange("index", index, 0, ranges.length - 1)];
}

/** Without a `size`, it binds the whole buffer. */
function bindRange(gl: Context, target: number, index: number, buffer: Buffer | null, offset = 0, size?: number): void {
  gl.checkUsable(buffer);
  const range = rangeAt(gl, target, index);
  const isFeedback = target === GL.TRANSFORM_FEEDBACK_BUFFER;
  if (buffer && size !== undefined) {
    checkRange("offset", offset, 0);
    checkRange("size", size, 1);
    if (isFeedback && (offset % 4 || size % 4)) throw invalidValue("offset and size must be multiples of 4");
    if (!isFeedback && offset % UNIFORM_BUFFER_ALIGNMENT) {
      throw invalidValue(`offset must be a multiple of ${UNIFORM_BUFFER_ALIGNMENT}`);
    }
  }
  if (isFeedback && gl.feedback.capture) throw invalidOperation("transform feedback is active");
  bindBuffer(gl, target, buffer);
  range.bind(buffer, buffer ? offset : 0, buffer ? size : 0);
}

/** `offset` and `length` count the view's elements. A length of 0 means all the rest. */
export function partOf(view: ArrayBufferView, offset: number, length: number): Uint8Array {
  const step = elementBytesOf(view);
  checkRange("the offset", offset, 0);
  checkRange("the offset plus the length", offset + length, 0, view.byteLength / step);
  return bytesOf(view).subarray(offset * step, length ? (offset + length) * step : undefined);
}

function checkSpan(buffer: Buffer, offset: number, size: number): void {
  checkRange("the offset", offset, 0);
  checkRange("the size", size, 0);
  checkRange("the offset plus the size", offset + size, 0, buffer.size);
}

function bufferData(gl: Context, target: number, data: Uint8Array | number | null, usage: number): void {
  if (data === null) throw invalidValue("there is no data");
  const buffer = usableBuffer(gl, target);
  if (buffer.feedbackUsers > 0) throw invalidOperation("transform feedback is active with the buffer");
  if (gl.version === 1 || !OTHER_USAGES.includes(usage)) checkEnum("usage", usage, DRAW_USAGES);
  buffer.allocate(typeof data === "number" ? checkRange("size", data, 0) : data.length);
  buffer.usage = usage;
  if (typeof data !== "number") buffer.write(0, data);
}

function bufferSubData(gl: Context, target: number, offset: number, bytes: Uint8Array): void {
  const buffer = usableBuffer(gl, target);
  checkSpan(buffer, offset, bytes.length);
  buffer.write(offset, bytes);
}

const DataOrSize: Converter<Uint8Array | number | null> = nullable((value) =>
  isBufferSource(value) ? bytesOf(value) : GLintptr(value),
);

const wholeData = command([GLenum, DataOrSize, GLenum], bufferData);
const wholeSubData = command([GLenum, GLintptr, BufferSource], (gl, target, offset, data) =>
  bufferSubData(gl, target, offset, bytesOf(data)),
);

const INDEXED_PARAMETERS: Readonly<Record<number, [target: number, field: keyof BufferRange]>> = {
  [GL.UNIFORM_BUFFER_BINDING]: [GL.UNIFORM_BUFFER, "buffer"],
  [GL.UNIFORM_BUFFER_START]: [GL.UNIFORM_BUFFER, "offset"],
  [GL.UNIFORM_BUFFER_SIZE]: [GL.UNIFORM_BUFFER, "size"],
  [GL.TRANSFORM_FEEDBACK_BUFFER_BINDING]: [GL.TRANSFORM_FEEDBACK_BUFFER, "buffer"],
  [GL.TRANSFORM_FEEDBACK_BUFFER_START]: [GL.TRANSFORM_FEEDBACK_BUFFER, "offset"],
  [GL.TRANSFORM_FEEDBACK_BUFFER_SIZE]: [GL.TRANSFORM_FEEDBACK_BUFFER, "size"],
};

export const bufferCalls = {
  webgl1: {
    createBuffer: creator((gl) => new Buffer(gl)),
    isBuffer: tester(WebGLBuffer),
    deleteBuffer: deleter(WebGLBuffer, (gl, buffer) => {
      for (const [target, bound] of gl.buffers) if (bound === buffer) gl.buffers.set(target, null);
      for (const range of [...gl.uniformRanges, ...gl.feedback.ranges]) if (range.buffer === buffer) range.bind(null);
      gl.vertexArray.detach(buffer);
    }),
    bindBuffer: command([GLenum, nullable(WebGLBuffer)], bindBuffer),
    bufferData: wholeData,
    bufferSubData: wholeSubData,
    getBufferParameter: getter([GLenum, GLenum], (gl, target, name) => {
      bufferAt(gl, target);
      checkEnum("parameter", name, [GL.BUFFER_SIZE, GL.BUFFER_USAGE]);
      return boundBuffer(gl, target)[name === GL.BUFFER_SIZE ? "size" : "usage"];
    }),
  },

  webgl2: {
    bufferData: [
      wholeData,
      command([GLenum, View, GLenum, GLuint64, OptionalLength], (gl, target, view, usage, offset, length) =>
        bufferData(gl, target, partOf(view, offset, length), usage),
      ),
    ],
    bufferSubData: [
      wholeSubData,
      command([GLenum, GLintptr, View, GLuint64, OptionalLength], (gl, target, at, view, offset, length) =>
        bufferSubData(gl, target, at, partOf(view, offset, length)),
      ),
    ],
    copyBufferSubData: command(
      [GLenum, GLenum, GLintptr, GLintptr, GLintptr],
      (gl, readTarget, writeTarget, from, to, size) => {
        const [source, destination] = [usableBuffer(gl, readTarget), usableBuffer(gl, writeTarget)];
        checkSpan(source, from, size);
        checkSpan(destination, to, size);
        if (source === destination && Math.abs(from - to) < size) throw invalidValue("the two ranges overlap");
        if (source.holdsIndices !== destination.holdsIndices) {
          throw invalidOperation("one buffer holds indices and the other does not");
        }
        destination.write(to, source.read().slice(from, from + size));
      },
    ),
    getBufferSubData: command(
      [GLenum, GLintptr, View, OptionalOffset, OptionalLength],
      (gl, target, from, view, offset, length) => {
        const buffer = usableBuffer(gl, target);
        if (gl.feedback.capture && (target === GL.TRANSFORM_FEEDBACK_BUFFER || gl.feedback.holds(buffer))) {
          throw invalidOperation("transform feedback is active");
        }
        const bytes = partOf(view, offset, length);
        checkSpan(buffer, from, bytes.length);
        bytes.set(buffer.read().subarray(from, from + bytes.length));
      },
    ),
    bindBufferBase: command([GLenum, GLuint, nullable(WebGLBuffer)], (gl, target, index, buffer) =>
      bindRange(gl, target, index, buffer),
    ),
    bindBufferRange: command([GLenum, GLuint, nullable(WebGLBuffer), GLintptr, GLintptr], bindRange),
    getIndexedParameter: getter([GLenum, GLuint], (gl, name, index) => {
      if (!INDEXED_PARAMETERS[name]) throw invalidEnum("parameter", name);
      const [target, field] = INDEXED_PARAMETERS[name];
      const range = rangeAt(gl, target, index);
      return field === "buffer" ? (range.buffer?.handle ?? null) : range[field];
    }),
  },
} satisfies Calls;
