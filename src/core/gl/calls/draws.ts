// Drawing, from arrays or by indices: once, instanced, or many times in one call.
import * as GL from "../../gl-enums/index.ts";
import type { Context } from "../context/context.ts";
import { checkRange, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, type Entries } from "../idl/entry.ts";
import { GLenum, GLint, GLintptr, GLsizei, GLuint, GLuint64, NumberList } from "../idl/types.ts";
import { MAX_INT } from "../limits.ts";
import { checkArrayLengths, gatherDrawState, type ReusedCall } from "./draw-state.ts";
import { checkFeedbackRoom, feedbackStateOf, recordCaptured } from "./transform-feedback.ts";

/** The `indexBytes` of a draw from arrays. */
const NO_INDICES = 0;

function indexBytesOf(gl: Context, type: number): number {
  if (type === GL.UNSIGNED_SHORT) return 2;
  if (type === GL.UNSIGNED_BYTE) return 1;
  if (type === GL.UNSIGNED_INT && gl.supports("OES_element_index_uint")) return 4;
  throw invalidEnum("type", type);
}

function checkMode(mode: number): void {
  if (mode > GL.TRIANGLE_FAN) throw invalidEnum("mode", mode);
}

function checkCounts(first: number, count: number, instances: number): void {
  if (first < 0 || count < 0 || instances < 0) throw invalidValue("no count or offset may be negative");
}

function beginDraws(gl: Context, mode: number, indexBytes: number): ReusedCall {
  const call = gatherDrawState(gl);
  const capture = gl.feedback.running;
  const { indices } = gl.vertexArray;
  if (indexBytes && !indices) throw invalidOperation("no ELEMENT_ARRAY_BUFFER is bound");
  if (capture && indexBytes) throw invalidOperation("transform feedback cannot take a draw by indices");
  if (capture && capture.mode !== mode) throw invalidOperation("transform feedback began with another mode");
  call.mode = mode;
  call.indexBytes = indexBytes;
  call.indices = indexBytes ? indices?.storage : undefined;
  return call;
}

/** Indices are not scanned, since the device keeps each of them within its array. */
function checkVertices(gl: Context, call: ReusedCall, first: number, count: number, instances: number): void {
  const { indexBytes } = call;
  if (indexBytes && first % indexBytes) throw invalidOperation(`the offset must be a multiple of ${indexBytes}`);
  if (count === 0 || instances === 0) return;
  if (indexBytes && first + count * indexBytes > (call.indices?.bytes ?? 0)) {
    throw invalidOperation("the buffer of indices is too small");
  }
  if (!indexBytes && first + count - 1 > MAX_INT)
    throw invalidOperation("the last vertex is beyond the greatest integer");
  checkArrayLengths(gl, call, indexBytes ? 1 : first + count, instances);
}

/** How many vertices transform feedback takes: those of whole points, lines or triangles. */
function capturedVertices(mode: number, count: number, instances: number): number {
  return (count - (count % (mode === GL.TRIANGLES ? 3 : mode + 1))) * instances;
}

function submit(gl: Context, call: ReusedCall, first: number, count: number, instances: number, drawId: number): void {
  if (count === 0 || instances === 0) return;
  const capture = gl.feedback.running;
  call.first = first;
  call.count = count;
  call.instanceCount = instances;
  call.drawId = drawId;
  call.feedback = capture && feedbackStateOf(gl, capture);
  gl.device.draw(call);
  if (capture) recordCaptured(gl, capture, capturedVertices(call.mode, count, instances));
  if (!gl.raster.discardsPrimitives) gl.markDrawn();
}

function draw(gl: Context, mode: number, indexBytes: number, first: number, count: number, instances: number): void {
  checkMode(mode);
  checkCounts(first, count, instances);
  const call = beginDraws(gl, mode, indexBytes);
  checkVertices(gl, call, first, count, instances);
  if (gl.feedback.running) checkFeedbackRoom(gl, capturedVertices(mode, count, instances));
  submit(gl, call, first, count, instances, 0);
}

/** One of the lists of a multi-draw, and where in it the draws start. */
type Column = readonly [list: ArrayLike<number>, offset: number];

/** If any of the draws is invalid, none is made. */
function multiDraw(gl: Context, mode: number, indexBytes: number, drawCount: number, columns: Column[]): void {
  checkMode(mode);
  checkRange("drawcount", drawCount, 0);
  const [firsts, counts, instances] = columns.map(([list, offset]) => {
    if (offset + drawCount > list.length) throw invalidOperation("a list is too short");
    return Int32Array.from({ length: drawCount }, (_, index) => list[offset + index]);
  });
  const instancesAt = (index: number): number => instances?.[index] ?? 1;
  for (let index = 0; index < drawCount; index++) checkCounts(firsts[index], counts[index], instancesAt(index));
  const call = beginDraws(gl, mode, indexBytes);
  let captured = 0;
  for (let index = 0; index < drawCount; index++) {
    checkVertices(gl, call, firsts[index], counts[index], instancesAt(index));
    captured += capturedVertices(mode, counts[index], instancesAt(index));
  }
  if (gl.feedback.running) checkFeedbackRoom(gl, captured);
  for (let index = 0; index < drawCount; index++)
    submit(gl, call, firsts[index], counts[index], instancesAt(index), index);
}

const List = [NumberList, GLuint64] as const;

/** WEBGL_multi_draw. */
export const multiDrawEntries: Entries = {
  multiDrawArrays: command([GLenum, ...List, ...List, GLsizei], (gl, mode, firsts, firstsAt, counts, countsAt, total) =>
    multiDraw(gl, mode, NO_INDICES, total, [
      [firsts, firstsAt],
      [counts, countsAt],
    ]),
  ),
  multiDrawArraysInstanced: command(
    [GLenum, ...List, ...List, ...List, GLsizei],
    (gl, mode, firsts, firstsAt, counts, countsAt, instances, instancesAt, total) =>
      multiDraw(gl, mode, NO_INDICES, total, [
        [firsts, firstsAt],
        [counts, countsAt],
        [instances, instancesAt],
      ]),
  ),
  multiDrawElements: command(
    [GLenum, ...List, GLenum, ...List, GLsizei],
    (gl, mode, counts, countsAt, type, offsets, offsetsAt, total) =>
      multiDraw(gl, mode, indexBytesOf(gl, type), total, [
        [offsets, offsetsAt],
        [counts, countsAt],
      ]),
  ),
  multiDrawElementsInstanced: command(
    [GLenum, ...List, GLenum, ...List, ...List, GLsizei],
    (gl, mode, counts, countsAt, type, offsets, offsetsAt, instances, instancesAt, total) =>
      multiDraw(gl, mode, indexBytesOf(gl, type), total, [
        [offsets, offsetsAt],
        [counts, countsAt],
        [instances, instancesAt],
      ]),
  ),
};

export const drawCalls = {
  webgl1: {
    drawArrays: command([GLenum, GLint, GLsizei], (gl, mode, first, count) =>
      draw(gl, mode, NO_INDICES, first, count, 1),
    ),
    drawElements: command([GLenum, GLsizei, GLenum, GLintptr], (gl, mode, count, type, offset) =>
      draw(gl, mode, indexBytesOf(gl, type), offset, count, 1),
    ),
    flush: command([], (gl) => gl.flush()),
    finish: command([], (gl) => gl.device.finish()),
  },

  webgl2: {
    drawArraysInstanced: command([GLenum, GLint, GLsizei, GLsizei], (gl, mode, first, count, instances) =>
      draw(gl, mode, NO_INDICES, first, count, instances),
    ),
    drawElementsInstanced: command(
      [GLenum, GLsizei, GLenum, GLintptr, GLsizei],
      (gl, mode, count, type, offset, instances) => draw(gl, mode, indexBytesOf(gl, type), offset, count, instances),
    ),
    drawRangeElements: command(
      [GLenum, GLuint, GLuint, GLsizei, GLenum, GLintptr],
      (gl, mode, start, end, count, type, offset) => {
        checkRange("end", end, start);
        draw(gl, mode, indexBytesOf(gl, type), offset, count, 1);
      },
    ),
  },
} satisfies Calls;
