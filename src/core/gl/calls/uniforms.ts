// Setting and getting the uniforms of a program's default block.
import { LIMITS } from "../../shader/glsl/index.ts";
import type { ScalarType } from "../../shader/ir/environment.ts";
import type { Context } from "../context/context.ts";
import { checkRange, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, type Entries, type Entry, getter } from "../idl/entry.ts";
import {
  type Converter,
  GLboolean,
  GLfloat,
  GLint,
  NumberList,
  nullable,
  OptionalLength,
  OptionalOffset,
  WebGLProgram,
  WebGLUniformLocation,
} from "../idl/types.ts";
import type { LinkedProgram, Program, UniformLocation } from "../objects/program.ts";
import { linkOf } from "./reflection.ts";

/** The type that an entry point sets. */
interface Shape {
  readonly scalar: ScalarType;
  readonly columns: number;
  readonly rows: number;
}

type List = ArrayLike<number>;

const Location = nullable(WebGLUniformLocation);
/** The arguments of `uniform4f` and its like. */
const components = new Float64Array(4);

function setSamplers(linked: LinkedProgram, first: number, list: List, offset: number, count: number): void {
  for (let index = 0; index < count; index++) {
    checkRange("a texture unit", list[offset + index] | 0, 0, LIMITS.combinedTextureUnits - 1);
  }
  for (let index = 0; index < count; index++) linked.setSamplerUnit(first + index, list[offset + index] | 0);
}

/** Apps set most uniforms to what they are, so only a real change makes the device take a new copy. */
function setWords(location: UniformLocation, isFloat: boolean, list: List, offset: number, count: number): void {
  const { linked, uniform, element } = location;
  const { uniforms, floats } = linked;
  const first = uniform.word + element * uniform.columns * uniform.rows;
  const isBool = uniform.scalar === "bool";
  let changes = 0;
  for (let index = 0, word = first; index < count; index++, word++) {
    const former = uniforms[word];
    if (isFloat) floats[word] = list[offset + index];
    else uniforms[word] = list[offset + index];
    if (isBool) uniforms[word] = (isFloat ? floats[word] : uniforms[word]) === 0 ? 0 : 1;
    changes |= former ^ uniforms[word];
  }
  if (changes !== 0) linked.uniformVersion++;
}

/** A `length` of 0 means the rest of the list. */
function lengthOfPart(list: List, offset: number, length: number): number {
  const given = length || list.length - offset;
  if (given <= 0 || offset + given > list.length) throw invalidValue("the list is too short");
  return given;
}

function setUniform(
  gl: Context,
  location: UniformLocation,
  shape: Shape,
  list: List,
  offset: number,
  length: number,
): void {
  const { linked, uniform, element } = location;
  if (linked !== gl.program?.linked) throw invalidOperation("the location is not one of the current program's");
  const step = shape.columns * shape.rows;
  const given = lengthOfPart(list, offset, length);
  if (given % step !== 0) throw invalidValue(`the number of values must be a multiple of ${step}`);
  const takesScalar = uniform.scalar === shape.scalar || uniform.scalar === "bool";
  if (!takesScalar || uniform.rows !== shape.rows || uniform.columns !== shape.columns) {
    throw invalidOperation(`the uniform ${uniform.name} has another type`);
  }
  if (given > step && !uniform.isArray) throw invalidOperation(`the uniform ${uniform.name} is no array`);
  const count = Math.min(given, (uniform.size - element) * step);
  if (uniform.sampler >= 0) setSamplers(linked, uniform.sampler + element, list, offset, count);
  else setWords(location, shape.scalar === "float", list, offset, count);
}

function vectorSetters(suffix: string, scalar: ScalarType): Entries {
  const entries: Record<string, Entry> = {};
  for (const rows of [1, 2, 3, 4]) {
    const shape = { scalar, columns: 1, rows };
    const values: Converter<number>[] = Array(rows).fill(scalar === "float" ? GLfloat : GLint);
    entries[`uniform${rows}${suffix}`] = command<[UniformLocation | null, ...number[]]>(
      [Location, ...values],
      (gl, location, x, y, z, w) => {
        components[0] = x;
        if (rows > 1) components[1] = y;
        if (rows > 2) components[2] = z;
        if (rows > 3) components[3] = w;
        if (location) setUniform(gl, location, shape, components, 0, rows);
      },
    );
    entries[`uniform${rows}${suffix}v`] = command(
      [Location, NumberList, OptionalOffset, OptionalLength],
      (gl, location, list, offset, length) => {
        if (location) setUniform(gl, location, shape, list, offset, length);
      },
    );
  }
  return entries;
}

/** The matrices of a part of a list, from rows to columns. */
function transposed(list: List, offset: number, length: number, { columns, rows }: Shape): Float32Array {
  return Float32Array.from({ length }, (_, index) => {
    const within = index % (columns * rows);
    return list[offset + index - within + (within % rows) * columns + Math.floor(within / rows)];
  });
}

function matrixSetter(columns: number, rows: number): Entry {
  const shape: Shape = { scalar: "float", columns, rows };
  return command(
    [Location, GLboolean, NumberList, OptionalOffset, OptionalLength],
    (gl, location, transposes, list, offset, length) => {
      if (!location) return;
      if (transposes && gl.version === 1) throw invalidValue("transpose must be false");
      if (!transposes) setUniform(gl, location, shape, list, offset, length);
      else setUniform(gl, location, shape, transposed(list, offset, lengthOfPart(list, offset, length), shape), 0, 0);
    },
  );
}

function getUniform(gl: Context, program: Program, { linked, uniform, element }: UniformLocation): unknown {
  if (linkOf(gl, program) !== linked) throw invalidOperation("the location is not one of this program's");
  if (uniform.sampler >= 0) return linked.samplerUnits[uniform.sampler + element];
  const step = uniform.columns * uniform.rows;
  const { buffer } = linked.uniforms.slice(uniform.word + element * step, uniform.word + (element + 1) * step);
  const values =
    uniform.scalar === "bool"
      ? Array.from(new Int32Array(buffer), Boolean)
      : new { float: Float32Array, int: Int32Array, uint: Uint32Array }[uniform.scalar](buffer);
  return step === 1 ? values[0] : values;
}

export const uniformCalls = {
  webgl1: {
    ...vectorSetters("f", "float"),
    ...vectorSetters("i", "int"),
    uniformMatrix2fv: matrixSetter(2, 2),
    uniformMatrix3fv: matrixSetter(3, 3),
    uniformMatrix4fv: matrixSetter(4, 4),
    getUniform: getter([WebGLProgram, WebGLUniformLocation], getUniform),
  },

  webgl2: {
    ...vectorSetters("ui", "uint"),
    uniformMatrix2x3fv: matrixSetter(2, 3),
    uniformMatrix2x4fv: matrixSetter(2, 4),
    uniformMatrix3x2fv: matrixSetter(3, 2),
    uniformMatrix3x4fv: matrixSetter(3, 4),
    uniformMatrix4x2fv: matrixSetter(4, 2),
    uniformMatrix4x3fv: matrixSetter(4, 3),
  },
} satisfies Calls;
