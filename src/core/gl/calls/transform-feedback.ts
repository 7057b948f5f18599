// Transform feedback, which writes the outputs of a vertex shader to buffers.
import * as GL from "../../gl-enums/index.ts";
import { LIMITS } from "../../shader/glsl/index.ts";
import type { Context } from "../context/context.ts";
import type { DeviceBuffer } from "../device/resources.ts";
import type { FeedbackState } from "../device/state.ts";
import { checkEnum, checkRange, invalidOperation } from "../errors.ts";
import { type Calls, command } from "../idl/entry.ts";
import { DOMString, GLenum, nullable, sequence, WebGLProgram, WebGLTransformFeedback } from "../idl/types.ts";
import { GLObject } from "../objects/object.ts";
import { type Capture, TransformFeedback } from "../objects/transform-feedback.ts";
import { checkSinglyBound } from "./buffers.ts";
import { creator, deleter, tester } from "./lifetimes.ts";

const VERTICES_PER_PRIMITIVE: Readonly<Record<number, number>> = { [GL.POINTS]: 1, [GL.LINES]: 2, [GL.TRIANGLES]: 3 };

function activeCapture(gl: Context): Capture {
  if (!gl.feedback.capture) throw invalidOperation("transform feedback is not active");
  return gl.feedback.capture;
}

export function checkFeedbackRoom(gl: Context, vertices: number): void {
  const { strides, verticesWritten } = activeCapture(gl);
  for (const [index, stride] of strides.entries()) {
    const { buffer, availableBytes } = gl.feedback.ranges[index];
    if (!buffer?.storage || (verticesWritten + vertices) * stride > availableBytes) {
      throw invalidOperation(`transform feedback's buffer ${index} is too small`);
    }
    checkSinglyBound(gl, buffer);
  }
}

export function feedbackStateOf(gl: Context, { strides, verticesWritten }: Capture): FeedbackState {
  const buffers = strides.map((stride, index) => {
    const { buffer, offset } = gl.feedback.ranges[index];
    return { buffer: buffer?.storage as DeviceBuffer, offset: offset + verticesWritten * stride };
  });
  return { buffers };
}

export function recordCaptured(gl: Context, capture: Capture, vertices: number): void {
  capture.verticesWritten += vertices;
  if (gl.primitivesQuery)
    gl.primitivesQuery.measurement.primitivesWritten += vertices / VERTICES_PER_PRIMITIVE[capture.mode];
}

function begin(gl: Context, mode: number): void {
  checkEnum("mode", mode, [GL.POINTS, GL.LINES, GL.TRIANGLES]);
  const { feedback, program } = gl;
  if (feedback.capture) throw invalidOperation("transform feedback is already active");
  const strides = program?.linked?.feedbackStrides ?? [];
  if (!program || strides.length === 0) throw invalidOperation("the current program has no varyings to capture");
  if (strides.some((_, index) => !feedback.ranges[index].buffer)) throw invalidOperation("a varying has no buffer");
  const buffers = feedback.ranges.flatMap(({ buffer }) => buffer ?? []);
  if (new Set(buffers).size < buffers.length) throw invalidOperation("a buffer is bound for two varyings");
  for (const used of [program, ...buffers]) used.feedbackUsers++;
  feedback.capture = {
    program: GLObject.exchange(null, program),
    buffers,
    mode,
    strides,
    verticesWritten: 0,
    isPaused: false,
  };
}

export const transformFeedbackCalls = {
  webgl2: {
    createTransformFeedback: creator((gl) => new TransformFeedback(gl)),
    isTransformFeedback: tester(WebGLTransformFeedback),
    deleteTransformFeedback: deleter(WebGLTransformFeedback, (gl, feedback) => {
      if (feedback.capture) throw invalidOperation("it is active");
      if (gl.feedback === feedback) gl.feedback = gl.defaultFeedback;
    }),
    bindTransformFeedback: command([GLenum, nullable(WebGLTransformFeedback)], (gl, target, feedback) => {
      gl.checkUsable(feedback);
      checkEnum("target", target, [GL.TRANSFORM_FEEDBACK]);
      if (gl.feedback.running) throw invalidOperation("transform feedback is active, and not paused");
      gl.feedback = feedback ?? gl.defaultFeedback;
      gl.feedback.wasBound = true;
    }),
    transformFeedbackVaryings: command([WebGLProgram, sequence(DOMString), GLenum], (gl, program, varyings, mode) => {
      gl.checkAlive(program);
      checkEnum("mode", mode, [GL.INTERLEAVED_ATTRIBS, GL.SEPARATE_ATTRIBS]);
      if (mode === GL.SEPARATE_ATTRIBS)
        checkRange("the number of varyings", varyings.length, 0, LIMITS.feedbackSeparateAttribs);
      program.feedbackVaryings = varyings;
      program.feedbackMode = mode;
    }),
    beginTransformFeedback: command([GLenum], begin),
    endTransformFeedback: command([], (gl) => {
      const { program, buffers } = activeCapture(gl);
      for (const used of [program, ...buffers]) used.feedbackUsers--;
      GLObject.exchange(program, null);
      gl.feedback.capture = undefined;
    }),
    pauseTransformFeedback: command([], (gl) => {
      const capture = activeCapture(gl);
      if (capture.isPaused) throw invalidOperation("transform feedback is already paused");
      capture.isPaused = true;
    }),
    resumeTransformFeedback: command([], (gl) => {
      const capture = activeCapture(gl);
      if (!capture.isPaused) throw invalidOperation("transform feedback is not paused");
      if (capture.program !== gl.program) throw invalidOperation("transform feedback began with another program");
      capture.isPaused = false;
    }),
  },
} satisfies Calls;
