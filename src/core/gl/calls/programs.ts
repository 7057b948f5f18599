// Shaders and programs: compiling, linking and using them.
import * as GL from "../../gl-enums/index.ts";
import { compileShader, linkProgram } from "../../shader/glsl/index.ts";
import type { Context } from "../context/context.ts";
import { MAX_ATTRIBUTES } from "../device/state.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation } from "../errors.ts";
import { type Calls, command, evenWhenLost, getter } from "../idl/entry.ts";
import { DOMString, GLenum, GLuint, nullable, WebGLProgram, WebGLShader } from "../idl/types.ts";
import { wrap } from "../objects/handles.ts";
import { GLObject } from "../objects/object.ts";
import { LinkedProgram, Program, Shader } from "../objects/program.ts";
import { creator, deleter, tester } from "./lifetimes.ts";
import { checkName } from "./reflection.ts";

const SHADER_TYPES = [GL.VERTEX_SHADER, GL.FRAGMENT_SHADER];
const FLOAT_PRECISIONS = [GL.LOW_FLOAT, GL.MEDIUM_FLOAT, GL.HIGH_FLOAT];
const INT_PRECISIONS = [GL.LOW_INT, GL.MEDIUM_INT, GL.HIGH_INT];

/** A link that fails leaves the program without its former executable. */
function link(gl: Context, program: Program): void {
  gl.checkAlive(program);
  if (program.feedbackUsers > 0) throw invalidOperation("transform feedback is active with the program");
  const [vertex, fragment] = SHADER_TYPES.map((type) => program.shaderOf(type)?.compiled);
  program.unlink();
  program.isValidated = false;
  if (!vertex || !fragment) {
    program.log = `No compiled ${vertex ? "fragment" : "vertex"} shader is attached\n`;
    return;
  }
  const { attributeBindings, feedbackVaryings } = program;
  const separatesFeedback = program.feedbackMode === GL.SEPARATE_ATTRIBS;
  const result = linkProgram(vertex, fragment, { attributeBindings, feedbackVaryings, separatesFeedback });
  program.log = result.log;
  program.linked = result.program && new LinkedProgram(result.program, separatesFeedback);
}

function getProgramParameter(gl: Context, program: Program, name: number): unknown {
  gl.checkAlive(program);
  const executable = program.linked?.executable;
  switch (name) {
    case GL.DELETE_STATUS:
      return program.isDeleted;
    case GL.LINK_STATUS:
      return executable !== undefined;
    case GL.VALIDATE_STATUS:
      return program.isValidated;
    case GL.ATTACHED_SHADERS:
      return program.shaders.length;
    case GL.ACTIVE_ATTRIBUTES:
      return executable?.attributes.length ?? 0;
    case GL.ACTIVE_UNIFORMS:
      return executable?.uniforms.length ?? 0;
  }
  switch (gl.version === 2 && name) {
    case GL.ACTIVE_UNIFORM_BLOCKS:
      return executable?.uniformBlocks.length ?? 0;
    case GL.TRANSFORM_FEEDBACK_VARYINGS:
      return executable?.feedback.length ?? 0;
    case GL.TRANSFORM_FEEDBACK_BUFFER_MODE:
      return program.linked?.separatesFeedback ? GL.SEPARATE_ATTRIBS : GL.INTERLEAVED_ATTRIBS;
  }
  throw invalidEnum("parameter", name);
}

export const programCalls = {
  webgl1: {
    createShader: evenWhenLost(
      getter([GLenum], (gl, type) => new Shader(gl, checkEnum("type", type, SHADER_TYPES)).handle),
    ),
    isShader: tester(WebGLShader, "isDestroyed"),
    deleteShader: deleter(WebGLShader),
    shaderSource: command([WebGLShader, DOMString], (gl, shader, source) => {
      gl.checkAlive(shader);
      shader.source = source;
    }),
    compileShader: command([WebGLShader], (gl, shader) => {
      gl.checkAlive(shader);
      const stage = shader.type === GL.VERTEX_SHADER ? "vertex" : "fragment";
      const result = compileShader(stage, shader.source, { webgl: gl.version, extensions: new Set(gl.extensions) });
      shader.log = result.log;
      shader.compiled = result.shader;
    }),
    getShaderSource: getter([WebGLShader], (gl, shader) => {
      gl.checkAlive(shader);
      return shader.source;
    }),
    getShaderInfoLog: getter([WebGLShader], (gl, shader) => {
      gl.checkAlive(shader);
      return shader.log;
    }),
    getShaderParameter: getter([WebGLShader, GLenum], (gl, shader, name) => {
      gl.checkAlive(shader);
      if (name === GL.SHADER_TYPE) return shader.type;
      if (name === GL.DELETE_STATUS) return shader.isDeleted;
      if (name === GL.COMPILE_STATUS) return shader.compiled !== undefined;
      throw invalidEnum("parameter", name);
    }),
    // Every precision has 32 bits.
    getShaderPrecisionFormat: getter([GLenum, GLenum], (_gl, type, precision) => {
      checkEnum("shader type", type, SHADER_TYPES);
      checkEnum("precision", precision, [...FLOAT_PRECISIONS, ...INT_PRECISIONS]);
      const format = FLOAT_PRECISIONS.includes(precision)
        ? { rangeMin: 127, rangeMax: 127, precision: 23 }
        : { rangeMin: 31, rangeMax: 30, precision: 0 };
      return wrap("WebGLShaderPrecisionFormat", format);
    }),

    createProgram: creator((gl) => new Program(gl)),
    isProgram: tester(WebGLProgram, "isDestroyed"),
    deleteProgram: deleter(WebGLProgram),
    attachShader: command([WebGLProgram, WebGLShader], (gl, program, shader) => {
      gl.checkAlive(program);
      gl.checkAlive(shader);
      if (program.shaderOf(shader.type)) throw invalidOperation("a shader of this type is already attached");
      program.attach(shader);
    }),
    detachShader: command([WebGLProgram, WebGLShader], (gl, program, shader) => {
      gl.checkAlive(program);
      gl.checkAlive(shader);
      if (!program.shaders.includes(shader)) throw invalidOperation("the shader is not attached");
      program.detach(shader);
    }),
    getAttachedShaders: getter([WebGLProgram], (gl, program) => {
      gl.checkAlive(program);
      return SHADER_TYPES.flatMap((type) => program.shaderOf(type)?.handle ?? []);
    }),
    bindAttribLocation: command([WebGLProgram, GLuint, DOMString], (gl, program, location, name) => {
      gl.checkAlive(program);
      checkName(gl, name);
      checkRange("index", location, 0, MAX_ATTRIBUTES - 1);
      if (/^(gl_|_?webgl_)/.test(name)) throw invalidOperation(`the name ${name} is reserved`);
      program.attributeBindings.set(name, location);
    }),
    linkProgram: command([WebGLProgram], link),
    validateProgram: command([WebGLProgram], (gl, program) => {
      gl.checkAlive(program);
      program.isValidated = program.linked?.mixesSamplers === false;
      if (program.linked?.mixesSamplers) program.log = "Samplers of different types use the same texture unit\n";
    }),
    useProgram: command([nullable(WebGLProgram)], (gl, program) => {
      gl.checkUsable(program);
      if (program && !program.linked) throw invalidOperation("the program is not linked");
      if (gl.feedback.running) throw invalidOperation("transform feedback is active");
      gl.program = GLObject.exchange(gl.program, program);
    }),
    getProgramInfoLog: getter([WebGLProgram], (gl, program) => {
      gl.checkAlive(program);
      return program.log;
    }),
    getProgramParameter: getter([WebGLProgram, GLenum], getProgramParameter),
  },
} satisfies Calls;
