// WebIDL's conversions of arguments. Each gives what a call works with, or throws a TypeError.
import { describe } from "../../check.ts";
import { Buffer } from "../objects/buffer.ts";
import { Framebuffer } from "../objects/framebuffer.ts";
import { unwrap } from "../objects/handles.ts";
import { Program, Shader, UniformLocation } from "../objects/program.ts";
import { Query, Sync } from "../objects/query.ts";
import { Sampler } from "../objects/sampler.ts";
import { Renderbuffer } from "../objects/surface.ts";
import { Texture } from "../objects/texture.ts";
import { TransformFeedback } from "../objects/transform-feedback.ts";
import { VertexArray } from "../objects/vertex-array.ts";

export type Converter<Value> = ((value: unknown) => Value) & { readonly isOptional?: true };

export function refuseArgument(expected: string, value: unknown): never {
  throw new TypeError(`The argument must be ${expected}, not ${describe(value)}`);
}

export const GLint: Converter<number> = (value) => (value as number) | 0;
export const GLuint: Converter<number> = (value) => (value as number) >>> 0;
export const GLenum = GLuint;
export const GLsizei = GLint;
/** It is rounded to single precision where it is stored. */
export const GLfloat: Converter<number> = (value) => (typeof value === "number" ? value : +(value as number));
export const GLboolean: Converter<boolean> = (value) => !!value;
export const DOMString: Converter<string> = (value) => `${value}`;

function int64(value: unknown, isSigned: boolean): number {
  const whole = Math.trunc(+(value as number));
  if (whole > 0 && whole < 2 ** 63) return whole;
  if (!Number.isFinite(whole) || whole === 0) return 0;
  return Number(isSigned ? BigInt.asIntN(64, BigInt(whole)) : BigInt.asUintN(64, BigInt(whole)));
}

export const GLintptr: Converter<number> = (value) => int64(value, true);
export const GLuint64: Converter<number> = (value) => int64(value, false);

/** All optional arguments are WebGL 2's, and are 0 by default. */
function optional(convert: Converter<number>): Converter<number> {
  return Object.assign((value: unknown) => (value === undefined ? 0 : convert(value)), { isOptional: true as const });
}

export const OptionalOffset = optional(GLuint64);
export const OptionalLength = optional(GLuint);

export function nullable<Value>(convert: Converter<Value>): Converter<Value | null> {
  return (value) => (value === null || value === undefined ? null : convert(value));
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

export function sequence<Value>(convert: Converter<Value>): Converter<Value[]> {
  return (value) => (isIterable(value) ? Array.from(value, (item) => convert(item)) : refuseArgument("a list", value));
}

const numbers = sequence(GLfloat);

/** Float32List and its like. An array is not copied: the typed array that takes its elements converts them. */
export const NumberList: Converter<ArrayLike<number>> = (value) =>
  value instanceof Float32Array || Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)
    ? (value as number[])
    : numbers(value);

/** Such as "Uint8Array". Unlike `instanceof`, it knows the objects of other realms, as in Jest or an iframe. */
export function classOf(value: unknown): string | undefined {
  return (value as { [Symbol.toStringTag]?: string } | null | undefined)?.[Symbol.toStringTag];
}

export const View: Converter<ArrayBufferView> = (value) =>
  ArrayBuffer.isView(value) ? value : refuseArgument("a typed array or a DataView", value);

export function isBufferSource(value: unknown): value is ArrayBufferView | ArrayBufferLike {
  return ArrayBuffer.isView(value) || classOf(value) === "ArrayBuffer" || classOf(value) === "SharedArrayBuffer";
}

export const BufferSource: Converter<ArrayBufferView | ArrayBufferLike> = (value) =>
  isBufferSource(value) ? value : refuseArgument("an ArrayBuffer or a view of one", value);

export function bytesOf(source: ArrayBufferView | ArrayBufferLike): Uint8Array {
  // One whose memory was transferred has no bytes, and no view can be made of it.
  if (source.byteLength === 0) return new Uint8Array(0);
  if (!ArrayBuffer.isView(source)) return new Uint8Array(source);
  return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
}

export function elementBytesOf(view: ArrayBufferView): number {
  return (view as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
}

/** The host tells whether it really is an image, a canvas or the like. */
export const ImageSource: Converter<object> = (value) =>
  typeof value === "object" && value !== null && !isBufferSource(value)
    ? value
    : refuseArgument("an image, a canvas, a video, an ImageBitmap or ImageData", value);

function objectOf<Kind>(Class: new (...parameters: never[]) => Kind, name: string): Converter<Kind> {
  return (value) => {
    const object = unwrap(value);
    return (object as object | undefined)?.constructor === Class
      ? (object as Kind)
      : refuseArgument(`a ${name}`, value);
  };
}

export const WebGLBuffer = objectOf(Buffer, "WebGLBuffer");
export const WebGLFramebuffer = objectOf(Framebuffer, "WebGLFramebuffer");
export const WebGLProgram = objectOf(Program, "WebGLProgram");
export const WebGLQuery = objectOf(Query, "WebGLQuery");
export const WebGLRenderbuffer = objectOf(Renderbuffer, "WebGLRenderbuffer");
export const WebGLSampler = objectOf(Sampler, "WebGLSampler");
export const WebGLShader = objectOf(Shader, "WebGLShader");
export const WebGLSync = objectOf(Sync, "WebGLSync");
export const WebGLTexture = objectOf(Texture, "WebGLTexture");
export const WebGLTransformFeedback = objectOf(TransformFeedback, "WebGLTransformFeedback");
export const WebGLUniformLocation = objectOf(UniformLocation, "WebGLUniformLocation");
export const WebGLVertexArrayObject = objectOf(VertexArray, "WebGLVertexArrayObject");
