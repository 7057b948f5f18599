import { checkOptions, checkString } from "../check.ts";
import { Material, type MaterialOptions } from "../scene/material.ts";
import { RULES } from "../scene/material-options.ts";
import type { FrameUniforms, MaterialShaders } from "../scene/material-shaders.ts";
import type { Texture } from "../scene/texture.ts";
import { type MaterialProgram, materialProgramOf } from "./material-program.ts";
import { endlessLoop } from "./module.ts";
import {
  copyUniforms,
  toUniforms,
  type Uniform,
  type Uniforms,
  type UniformsOf,
  type UniformValue,
  UniformValues,
} from "./uniforms.ts";

export interface ShaderMaterialOptions<Given = Record<string, UniformValue | Uniform>> extends MaterialOptions {
  /** GLSL that defines `void vertex(inout Vertex v)`, and may change `v.position` and `v.normal`. */
  vertex?: string | null | undefined;
  /** GLSL that defines `void surface(inout Surface s)`, and may change its colour, alpha, normal, roughness, metalness and emission. */
  surface?: string | null | undefined;
  /** A value, or `{ value }`, for each uniform that they use. `time`, `cameraPosition` and `viewMatrix` need none. */
  uniforms?: Given | undefined;
}

/** Versions of all shaders come from one count, so a node that changes its material is deformed again. */
let lastVersion = 0;

class Shaders implements MaterialShaders {
  readonly program: MaterialProgram;
  readonly words: Int32Array;
  textures: readonly Texture[] = [];
  version = ++lastVersion;
  readonly #material: ShaderMaterial<object>;
  readonly #values: UniformValues;
  readonly #owner: string;
  #texelVersions = "";

  constructor(material: ShaderMaterial<object>, vertex: string | null, surface: string | null) {
    this.#material = material;
    this.#owner = material.name ? `ShaderMaterial ${JSON.stringify(material.name)}` : "ShaderMaterial";
    this.program = materialProgramOf(this.#owner, vertex, surface);
    this.#values = new UniformValues(this.#owner, this.program.linked);
    this.words = this.#values.words;
  }

  refresh(supplied: FrameUniforms): void {
    const values = this.#values;
    if (values.read(this.#material.uniforms, supplied)) this.version = ++lastVersion;
    if (values.textures.some((texture, index) => texture !== this.textures[index])) {
      this.#material.retexture(() => (this.textures = [...values.textures]));
    }
    const texelVersions = this.textures.map(({ texels }) => texels.version).join();
    if (texelVersions !== this.#texelVersions) this.version = ++lastVersion;
    this.#texelVersions = texelVersions;
  }

  fail(): never {
    this.version = ++lastVersion;
    throw endlessLoop(`${this.#owner}'s GLSL`);
  }
}

/**
 * A material whose GLSL moves vertices and describes the surface. The engine then lights, shadows and fogs it.
 *
 * @example
 * const lava = new ShaderMaterial({
 *   uniforms: { glow: "orangered" },
 *   surface: `
 *     uniform float time;
 *     uniform vec3 glow;
 *     void surface(inout Surface s) { s.emissive = glow * (0.5 + 0.5 * sin(s.position.y * 4.0 + time)); }`,
 * });
 * lava.uniforms.glow.value = "gold";
 */
export class ShaderMaterial<Given extends object = Record<string, UniformValue | Uniform>> extends Material {
  #uniforms: Uniforms;
  #vertex: string | null = null;
  #surface: string | null = null;

  constructor(options: ShaderMaterialOptions<Given> = {}) {
    const { vertex, surface, uniforms, ...rest } = checkOptions("ShaderMaterial", options, [
      ...(Object.keys(RULES) as (keyof MaterialOptions)[]),
      "vertex",
      "surface",
      "uniforms",
    ]);
    super(rest);
    this.#uniforms = toUniforms("ShaderMaterial", uniforms);
    this.#compile(vertex, surface);
  }

  /** They are read as each frame is asked for, so arrays may be edited in place. */
  get uniforms(): UniformsOf<Given> & Uniforms {
    return this.#uniforms as UniformsOf<Given> & Uniforms;
  }
  set uniforms(uniforms: Given | undefined) {
    this.#uniforms = toUniforms("ShaderMaterial", uniforms);
  }

  /** Assigning compiles it. If that throws, the material stays as it was. */
  get vertex(): string | null {
    return this.#vertex;
  }
  set vertex(source: string | null | undefined) {
    this.#compile(source, this.#surface);
  }

  get surface(): string | null {
    return this.#surface;
  }
  set surface(source: string | null | undefined) {
    this.#compile(this.#vertex, source);
  }

  /** A copy that shares the textures, and has its own values of the uniforms. */
  override clone(): ShaderMaterial<Given> {
    const { vertex, surface } = this;
    return new ShaderMaterial({ ...this.options, vertex, surface, uniforms: copyUniforms(this.#uniforms) as Given });
  }

  #compile(vertex: string | null = null, surface: string | null = null): void {
    if (vertex !== null) checkString("ShaderMaterial's vertex", vertex);
    if (surface !== null) checkString("ShaderMaterial's surface", surface);
    if (vertex === this.#vertex && surface === this.#surface) return;
    this.shaders =
      (vertex ?? surface) === null ? undefined : new Shaders(this as ShaderMaterial<object>, vertex, surface);
    [this.#vertex, this.#surface] = [vertex, surface];
  }
}
