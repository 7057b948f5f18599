// What a linked program says of its attributes, uniforms, blocks and outputs.
import * as GL from "../../gl-enums/index.ts";
import type { ActiveUniform, ActiveVariable } from "../../shader/glsl/index.ts";
import type { Context } from "../context/context.ts";
import { checkRange, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, type Entry, getter } from "../idl/entry.ts";
import { DOMString, GLenum, GLuint, sequence, WebGLProgram } from "../idl/types.ts";
import { UNIFORM_BUFFER_BINDINGS } from "../limits.ts";
import { wrap } from "../objects/handles.ts";
import { type LinkedProgram, type Program, UniformLocation } from "../objects/program.ts";

const MAX_NAME_LENGTHS = { 1: 256, 2: 1024 };
/** Those that GLSL's source may not have. */
const FOREIGN_CHARACTERS = /[^\t-\r -~]|["$'@\\`]/;

const UNIFORM_FIELDS: Readonly<Record<number, keyof ActiveUniform>> = {
  [GL.UNIFORM_TYPE]: "type",
  [GL.UNIFORM_SIZE]: "size",
  [GL.UNIFORM_BLOCK_INDEX]: "block",
  [GL.UNIFORM_OFFSET]: "offset",
  [GL.UNIFORM_ARRAY_STRIDE]: "arrayStride",
  [GL.UNIFORM_MATRIX_STRIDE]: "matrixStride",
  [GL.UNIFORM_IS_ROW_MAJOR]: "isRowMajor",
};

export function checkName(gl: Context, name: string): void {
  checkRange("the length of the name", name.length, 0, MAX_NAME_LENGTHS[gl.version]);
  if (FOREIGN_CHARACTERS.test(name)) throw invalidValue("the name has a character that GLSL does not");
}

export function linkOf(gl: Context, program: Program): LinkedProgram {
  gl.checkAlive(program);
  if (!program.linked) throw invalidOperation("the program is not linked");
  return program.linked;
}

/** "lights[2]" is the element 2 of "lights". Without a subscript, there is no element. */
function splitSubscript(name: string): [array: string, element?: number] {
  const match = /^(.*)\[(0|[1-9]\d*)\]$/s.exec(name);
  return match ? [match[1], Number(match[2])] : [name];
}

/** An array answers to its name with and without "[0]". */
function indexOfName(list: readonly { name: string }[], name: string): number {
  const arrayName = `${name}[0]`;
  return list.findIndex((one) => one.name === name || one.name === arrayName);
}

function itemAt<Item>(list: readonly Item[] = [], index: number): Item {
  if (index >= list.length) throw invalidValue(`the index is ${index}, but the program has ${list.length}`);
  return list[index];
}

function activeInfo(list: "attributes" | "uniforms" | "feedback"): Entry {
  return getter([WebGLProgram, GLuint], (gl, program, index) => {
    gl.checkAlive(program);
    return wrap("WebGLActiveInfo", itemAt<ActiveVariable>(program.linked?.executable[list], index));
  });
}

function blockOf(gl: Context, program: Program, index: number) {
  const linked = linkOf(gl, program);
  return { linked, block: itemAt(linked.executable.uniformBlocks, index) };
}

function getBlockParameter(gl: Context, program: Program, index: number, name: number): unknown {
  const { linked, block } = blockOf(gl, program, index);
  switch (name) {
    case GL.UNIFORM_BLOCK_BINDING:
      return linked.blockBindings[index];
    case GL.UNIFORM_BLOCK_DATA_SIZE:
      return block.bytes;
    case GL.UNIFORM_BLOCK_ACTIVE_UNIFORMS:
      return block.members.length;
    case GL.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES:
      return Uint32Array.from(block.members);
    case GL.UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER:
      return block.stages.includes("vertex");
    case GL.UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER:
      return block.stages.includes("fragment");
  }
  throw invalidEnum("parameter", name);
}

export const reflectionCalls = {
  webgl1: {
    getActiveAttrib: activeInfo("attributes"),
    getActiveUniform: activeInfo("uniforms"),
    getAttribLocation: getter(
      [WebGLProgram, DOMString],
      (gl, program, name) => {
        checkName(gl, name);
        return linkOf(gl, program).executable.attributes.find((one) => one.name === name)?.location ?? -1;
      },
      -1,
    ),
    getUniformLocation: getter([WebGLProgram, DOMString], (gl, program, name) => {
      checkName(gl, name);
      const linked = linkOf(gl, program);
      const { uniforms } = linked.executable;
      const [array, element] = splitSubscript(name);
      const uniform = uniforms[indexOfName(uniforms, array)];
      if (!uniform || (uniform.word < 0 && uniform.sampler < 0)) return null;
      if (element !== undefined && !(uniform.isArray && element < uniform.size)) return null;
      return wrap("WebGLUniformLocation", new UniformLocation(linked, uniform, element ?? 0));
    }),
  },

  webgl2: {
    getTransformFeedbackVarying: activeInfo("feedback"),
    getFragDataLocation: getter(
      [WebGLProgram, DOMString],
      (gl, program, name) => {
        const [array, element] = splitSubscript(name);
        const output = linkOf(gl, program).executable.outputs.find((one) => one.name === array);
        if (!output || (element !== undefined && !(output.isArray && element < output.size))) return -1;
        return output.location + (element ?? 0);
      },
      -1,
    ),
    getUniformIndices: getter([WebGLProgram, sequence(DOMString)], (gl, program, names) => {
      gl.checkAlive(program);
      return names.map((name) => indexOfName(program.linked?.executable.uniforms ?? [], name) >>> 0);
    }),
    getActiveUniforms: getter([WebGLProgram, sequence(GLuint), GLenum], (gl, program, indices, name) => {
      gl.checkAlive(program);
      const field = UNIFORM_FIELDS[name];
      if (!field) throw invalidEnum("parameter", name);
      return indices.map((index) => itemAt(program.linked?.executable.uniforms, index)[field]);
    }),
    getUniformBlockIndex: getter(
      [WebGLProgram, DOMString],
      (gl, program, name) => {
        gl.checkAlive(program);
        return indexOfName(program.linked?.executable.uniformBlocks ?? [], name) >>> 0;
      },
      0,
    ),
    getActiveUniformBlockName: getter(
      [WebGLProgram, GLuint],
      (gl, program, index) => blockOf(gl, program, index).block.name,
    ),
    getActiveUniformBlockParameter: getter([WebGLProgram, GLuint, GLenum], getBlockParameter),
    uniformBlockBinding: command([WebGLProgram, GLuint, GLuint], (gl, program, index, binding) => {
      const { linked } = blockOf(gl, program, index);
      linked.blockBindings[index] = checkRange("the binding", binding, 0, UNIFORM_BUFFER_BINDINGS - 1);
    }),
  },
} satisfies Calls;
