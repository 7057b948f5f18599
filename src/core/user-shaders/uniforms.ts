// The values of a user's uniforms, as the words and textures that a program reads.
import { checkInstance, refuse } from "../check.ts";
import { RastileError } from "../errors.ts";
import { type Color, toRgba } from "../math/color.ts";
import { Mat4 } from "../math/mat4.ts";
import { Quat } from "../math/quat.ts";
import { Vec3 } from "../math/vec3.ts";
import { Texture } from "../scene/texture.ts";
import type { ActiveUniform, Program } from "../shader/glsl/index.ts";

/** A struct is an object with its fields. A `vec3` or `vec4` may be a colour, which becomes linear. */
export type UniformValue =
  | number
  | boolean
  | string
  | Vec3
  | Quat
  | Mat4
  | Texture
  | ArrayLike<number>
  | readonly UniformValue[]
  | { readonly [field: string]: UniformValue };

/** As in three.js. Several materials may share one. */
export interface Uniform<Value = UniformValue> {
  value: Value;
}

export type Uniforms = Record<string, Uniform>;

/** So that a property that starts at 1 or "red" may be given any number or colour. */
type Widened<Value> = Value extends number
  ? number
  : Value extends boolean
    ? boolean
    : Value extends string
      ? Color
      : Value;

/** Each of the given values in a `Uniform`, unless it is one. */
export type UniformsOf<Given> = {
  [Name in keyof Given]: Given[Name] extends Uniform<infer Value>
    ? Uniform<Widened<Value>>
    : Uniform<Widened<Given[Name]>>;
};

function isUniform(given: unknown): given is Uniform {
  return typeof given === "object" && given !== null && "value" in given;
}

export function toUniforms(owner: string, given: object = {}): Uniforms {
  if (typeof given !== "object" || given === null || Array.isArray(given))
    refuse(`${owner}'s uniforms`, "an object", given);
  return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, isUniform(value) ? value : { value }]));
}

function numbersOf(
  name: string,
  value: unknown,
  { scalar, columns, rows, isArray }: ActiveUniform,
  isWhole = true,
): unknown[] {
  if (value instanceof Vec3 || value instanceof Quat || value instanceof Mat4) return value.toArray();
  if (ArrayBuffer.isView(value)) return Array.from(value as unknown as ArrayLike<number>);
  if (Array.isArray(value)) {
    const type = { scalar, columns, rows, isArray } as ActiveUniform;
    return value.flatMap((item) => (typeof item === "number" ? item : numbersOf(name, item, type, false)));
  }
  const takesColor = scalar === "float" && columns === 1 && rows >= 3;
  const isColor = typeof value === "string" || (typeof value === "number" && isWhole && !isArray);
  return takesColor && isColor ? toRgba(name, value as Color).slice(0, rows) : [value];
}

/** What a program reads, as it was when `read` was last called. */
export class UniformValues {
  readonly words: Int32Array;
  readonly textures: Texture[] = [];
  readonly #owner: string;
  /** Each with its name in parts: "lights[1].color" has three. */
  readonly #active: { uniform: ActiveUniform; name: string; path: string[] }[];
  readonly #scratch = new DataView(new ArrayBuffer(4));

  constructor(owner: string, program: Program) {
    this.#owner = owner;
    this.words = new Int32Array(program.uniformWords);
    this.#active = program.uniforms.map((uniform) => {
      const name = uniform.isArray ? uniform.name.slice(0, -3) : uniform.name;
      return { uniform, name: `${owner}'s uniform ${name}`, path: name.match(/\w+/g) as string[] };
    });
  }

  /** `supplied` has the values of those that `uniforms` need not. Returns whether anything changed. */
  read(uniforms: Uniforms, supplied: Readonly<Record<string, UniformValue>>): boolean {
    let hasChanged = false;
    for (const { uniform, name, path } of this.#active) {
      const [root, ...fields] = path;
      const value = fields.reduce<unknown>(
        (whole, field) => Object(whole)[field],
        this.#rootValue(root, uniforms, supplied),
      );
      hasChanged =
        (uniform.sampler < 0 ? this.#readWords(name, value, uniform) : this.#readTextures(name, value, uniform)) ||
        hasChanged;
    }
    return hasChanged;
  }

  #rootValue(name: string, uniforms: Uniforms, supplied: Readonly<Record<string, UniformValue>>): unknown {
    if (Object.hasOwn(uniforms, name)) {
      if (isUniform(uniforms[name])) return uniforms[name].value;
      refuse(
        `${this.#owner}'s uniforms.${name}`,
        `an object whose \`value\` is set, as in uniforms.${name}.value = 1`,
        uniforms[name],
      );
    }
    if (Object.hasOwn(supplied, name)) return supplied[name];
    throw new RastileError(
      "invalid-argument",
      `${this.#owner}'s GLSL uses the uniform ${name}, which is not in its uniforms`,
    );
  }

  #readTextures(name: string, value: unknown, { isArray, size, sampler }: ActiveUniform): boolean {
    if (isArray && !(Array.isArray(value) && value.length === size))
      refuse(name, `an array of ${size} textures`, value);
    const textures = ((isArray ? value : [value]) as Texture[]).map((item) =>
      checkInstance(name, item, Texture, "a Texture"),
    );
    const hasChanged = textures.some((texture, index) => this.textures[sampler + index] !== texture);
    for (const [index, texture] of textures.entries()) this.textures[sampler + index] = texture;
    return hasChanged;
  }

  #readWords(name: string, value: unknown, uniform: ActiveUniform): boolean {
    const { scalar, size, columns, rows, word } = uniform;
    const numbers = numbersOf(name, value, uniform);
    const isRight = {
      float: Number.isFinite,
      bool: (item: unknown) => typeof item === "boolean" || item === 0 || item === 1,
    };
    const count = size * columns * rows;
    if (numbers.length !== count || !numbers.every(isRight[scalar as "float"] ?? Number.isInteger)) {
      const kind = { float: "finite number", bool: "boolean" }[scalar as "float"] ?? "whole number";
      refuse(name, count === 1 ? `a ${kind}` : `${count} ${kind}s`, value);
    }
    let hasChanged = false;
    for (const [index, number] of numbers.entries()) {
      this.#scratch[scalar === "float" ? "setFloat32" : "setInt32"](0, Number(number));
      hasChanged ||= this.words[word + index] !== this.#scratch.getInt32(0);
      this.words[word + index] = this.#scratch.getInt32(0);
    }
    return hasChanged;
  }
}

function copyOf(value: UniformValue): UniformValue {
  if (typeof value !== "object" || value === null || value instanceof Texture) return value;
  if (value instanceof Vec3 || value instanceof Quat || value instanceof Mat4) return value.clone();
  if (Array.isArray(value)) return value.map(copyOf);
  if (ArrayBuffer.isView(value)) return structuredClone(value);
  return Object.fromEntries(Object.entries(value).map(([field, item]) => [field, copyOf(item)]));
}

/** All but the textures are copied. */
export function copyUniforms(uniforms: Uniforms): Uniforms {
  return copyOf(uniforms as Record<string, { value: UniformValue }>) as unknown as Uniforms;
}
