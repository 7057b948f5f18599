// Vertex arrays, and the values of attributes that have none.
import * as GL from "../../gl-enums/index.ts";
import type { ScalarType } from "../../shader/ir/environment.ts";
import type { Context } from "../context/context.ts";
import { MAX_ATTRIBUTES } from "../device/state.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation } from "../errors.ts";
import { type Calls, command, type Entry, getter } from "../idl/entry.ts";
import {
  type Converter,
  GLboolean,
  GLenum,
  GLfloat,
  GLint,
  GLintptr,
  GLsizei,
  GLuint,
  NumberList,
  nullable,
  WebGLVertexArrayObject,
} from "../idl/types.ts";
import { type AttributePointer, VertexArray } from "../objects/vertex-array.ts";
import { creator, deleter, tester } from "./lifetimes.ts";

const MAX_STRIDE = 255;

interface ComponentType {
  readonly bytes: number;
  readonly since: 1 | 2;
  /** What `vertexAttribIPointer` makes of it. */
  readonly integer?: ScalarType;
  /** Four components share its bytes. */
  readonly isPacked?: boolean;
}

const COMPONENT_TYPES = new Map<number, ComponentType>([
  [GL.BYTE, { bytes: 1, since: 1, integer: "int" }],
  [GL.UNSIGNED_BYTE, { bytes: 1, since: 1, integer: "uint" }],
  [GL.SHORT, { bytes: 2, since: 1, integer: "int" }],
  [GL.UNSIGNED_SHORT, { bytes: 2, since: 1, integer: "uint" }],
  [GL.FLOAT, { bytes: 4, since: 1 }],
  [GL.INT, { bytes: 4, since: 2, integer: "int" }],
  [GL.UNSIGNED_INT, { bytes: 4, since: 2, integer: "uint" }],
  [GL.HALF_FLOAT, { bytes: 2, since: 2 }],
  [GL.INT_2_10_10_10_REV, { bytes: 4, since: 2, isPacked: true }],
  [GL.UNSIGNED_INT_2_10_10_10_REV, { bytes: 4, since: 2, isPacked: true }],
]);

function checkLocation(location: number): number {
  return checkRange("index", location, 0, MAX_ATTRIBUTES - 1);
}

function pointerAt(gl: Context, location: number): AttributePointer {
  return gl.vertexArray.pointers[checkLocation(location)];
}

function setPointer(
  gl: Context,
  location: number,
  size: number,
  type: number,
  reading: "scaled" | "normalized" | "integer",
  stride: number,
  offset: number,
): void {
  const pointer = pointerAt(gl, location);
  const component = COMPONENT_TYPES.get(type);
  const scalar = reading === "integer" ? component?.integer : "float";
  checkRange("size", size, 1, 4);
  if (!component || !scalar || component.since > gl.version) throw invalidEnum("type", type);
  checkRange("stride", stride, 0, MAX_STRIDE);
  checkRange("offset", offset, 0);
  if (component.isPacked && size !== 4) throw invalidOperation("size must be 4 for a packed type");
  if (stride % component.bytes || offset % component.bytes) {
    throw invalidOperation(`stride and offset must be multiples of ${component.bytes}`);
  }
  const buffer = gl.buffers.get(GL.ARRAY_BUFFER) ?? null;
  if (!buffer && offset !== 0) throw invalidOperation("no ARRAY_BUFFER is bound");
  gl.vertexArray.setSource(location, buffer);
  pointer.size = size;
  pointer.type = type;
  pointer.scalar = scalar;
  pointer.isNormalized = reading === "normalized";
  pointer.isInteger = reading === "integer";
  pointer.elementBytes = component.isPacked ? component.bytes : size * component.bytes;
  pointer.givenStride = stride;
  pointer.stride = stride || pointer.elementBytes;
  pointer.offset = offset;
}

function setCurrent(gl: Context, location: number, scalar: ScalarType, x: number, y = 0, z = 0, w = 1): void {
  const current = gl.currentValues[checkLocation(location)];
  const values = scalar === "float" ? current.floats : current.words;
  current.scalar = scalar;
  values[0] = x;
  values[1] = y;
  values[2] = z;
  values[3] = w;
}

function fromArguments(scalar: ScalarType, size: number): Entry {
  const components: Converter<number>[] = Array(size).fill(scalar === "float" ? GLfloat : GLint);
  return command<number[]>([GLuint, ...components], (gl, location, x, y, z, w) =>
    setCurrent(gl, location, scalar, x, size > 1 ? y : 0, size > 2 ? z : 0, size > 3 ? w : 1),
  );
}

function fromList(scalar: ScalarType, size: number): Entry {
  return command([GLuint, NumberList], (gl, location, list) => {
    checkRange("the length of the list", list.length, size);
    setCurrent(gl, location, scalar, list[0], size > 1 ? list[1] : 0, size > 2 ? list[2] : 0, size > 3 ? list[3] : 1);
  });
}

function getVertexAttrib(gl: Context, location: number, name: number): unknown {
  const pointer = pointerAt(gl, location);
  switch (name) {
    case GL.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING:
      return pointer.source?.handle ?? null;
    case GL.VERTEX_ATTRIB_ARRAY_ENABLED:
      return (gl.vertexArray.enabled & (1 << location)) !== 0;
    case GL.VERTEX_ATTRIB_ARRAY_SIZE:
      return pointer.size;
    case GL.VERTEX_ATTRIB_ARRAY_STRIDE:
      return pointer.givenStride;
    case GL.VERTEX_ATTRIB_ARRAY_TYPE:
      return pointer.type;
    case GL.VERTEX_ATTRIB_ARRAY_NORMALIZED:
      return pointer.isNormalized;
    case GL.CURRENT_VERTEX_ATTRIB: {
      const { scalar, floats, words } = gl.currentValues[location];
      return scalar === "uint" ? Uint32Array.from(words) : (scalar === "int" ? words : floats).slice();
    }
  }
  if (name === GL.VERTEX_ATTRIB_ARRAY_DIVISOR && gl.supports("ANGLE_instanced_arrays")) return pointer.divisor;
  if (name === GL.VERTEX_ATTRIB_ARRAY_INTEGER && gl.version === 2) return pointer.isInteger;
  throw invalidEnum("parameter", name);
}

export const vertexArrayCalls = {
  webgl1: {
    enableVertexAttribArray: command([GLuint], (gl, location) => {
      gl.vertexArray.enabled |= 1 << checkLocation(location);
    }),
    disableVertexAttribArray: command([GLuint], (gl, location) => {
      gl.vertexArray.enabled &= ~(1 << checkLocation(location));
    }),
    vertexAttribPointer: command(
      [GLuint, GLint, GLenum, GLboolean, GLsizei, GLintptr],
      (gl, location, size, type, isNormalized, stride, offset) =>
        setPointer(gl, location, size, type, isNormalized ? "normalized" : "scaled", stride, offset),
    ),
    ...Object.fromEntries(
      [1, 2, 3, 4].flatMap((size) => [
        [`vertexAttrib${size}f`, fromArguments("float", size)],
        [`vertexAttrib${size}fv`, fromList("float", size)],
      ]),
    ),
    getVertexAttrib: getter([GLuint, GLenum], getVertexAttrib),
    getVertexAttribOffset: getter(
      [GLuint, GLenum],
      (gl, location, name) => {
        checkEnum("parameter", name, [GL.VERTEX_ATTRIB_ARRAY_POINTER]);
        return pointerAt(gl, location).offset;
      },
      0,
    ),
  },

  webgl2: {
    createVertexArray: creator((gl) => new VertexArray(gl, gl.currentValues)),
    isVertexArray: tester(WebGLVertexArrayObject),
    deleteVertexArray: deleter(WebGLVertexArrayObject, (gl, vertexArray) => {
      if (gl.vertexArray === vertexArray) gl.vertexArray = gl.defaultVertexArray;
    }),
    bindVertexArray: command([nullable(WebGLVertexArrayObject)], (gl, vertexArray) => {
      gl.checkUsable(vertexArray);
      gl.vertexArray = vertexArray ?? gl.defaultVertexArray;
      gl.vertexArray.wasBound = true;
    }),
    vertexAttribIPointer: command(
      [GLuint, GLint, GLenum, GLsizei, GLintptr],
      (gl, location, size, type, stride, offset) => setPointer(gl, location, size, type, "integer", stride, offset),
    ),
    vertexAttribDivisor: command([GLuint, GLuint], (gl, location, divisor) => {
      pointerAt(gl, location).divisor = divisor;
    }),
    vertexAttribI4i: fromArguments("int", 4),
    vertexAttribI4ui: fromArguments("uint", 4),
    vertexAttribI4iv: fromList("int", 4),
    vertexAttribI4uiv: fromList("uint", 4),
  },
} satisfies Calls;
