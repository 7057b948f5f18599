import * as GL from "../../gl-enums/index.ts";
import type { ActiveUniform, Shader as CompiledShader, Program as Executable } from "../../shader/glsl/index.ts";
import type { ProgramState } from "../device/state.ts";
import { GLObject, type Owner } from "./object.ts";

export class Shader extends GLObject {
  readonly type: number;
  source = "";
  log = "";
  compiled: CompiledShader | undefined;
  override wasBound = true;

  constructor(owner: Owner, type: number) {
    super(owner, "WebGLShader");
    this.type = type;
  }
}

/** The result of one successful link, and the values of its uniforms. */
export class LinkedProgram implements ProgramState {
  readonly executable: Executable;
  readonly uniforms: Int32Array;
  /** The same memory as `uniforms`. */
  readonly floats: Float32Array;
  uniformVersion = 0;
  /** The texture unit of each sampler, and the binding of each uniform block. */
  readonly samplerUnits: Int32Array;
  readonly blockBindings: number[];
  readonly separatesFeedback: boolean;
  /** Whether samplers of different types share a unit. It is undefined until asked for. */
  #mixesSamplers: boolean | undefined;

  constructor(executable: Executable, separatesFeedback: boolean) {
    this.executable = executable;
    this.uniforms = new Int32Array(executable.uniformWords);
    this.floats = new Float32Array(this.uniforms.buffer);
    this.samplerUnits = new Int32Array(executable.samplers.length);
    this.blockBindings = executable.uniformBlocks.map(() => 0);
    this.separatesFeedback = separatesFeedback;
  }

  get mixesSamplers(): boolean {
    this.#mixesSamplers ??= this.executable.samplers.some((type, index, samplers) => {
      const first = samplers[this.samplerUnits.indexOf(this.samplerUnits[index])];
      return first.dimension !== type.dimension || first.returns !== type.returns || first.isShadow !== type.isShadow;
    });
    return this.#mixesSamplers;
  }

  /** For each buffer of transform feedback: the bytes that one vertex writes. */
  get feedbackStrides(): number[] {
    const sizes = this.executable.feedback.map(({ size, columns, rows }) => 4 * size * columns * rows);
    return this.separatesFeedback || sizes.length === 0 ? sizes : [sizes.reduce((sum, bytes) => sum + bytes)];
  }

  setSamplerUnit(sampler: number, unit: number): void {
    if (this.samplerUnits[sampler] !== unit) this.#mixesSamplers = undefined;
    this.samplerUnits[sampler] = unit;
  }
}

/** It is good for one link alone. */
export class UniformLocation {
  readonly linked: LinkedProgram;
  readonly uniform: ActiveUniform;
  /** Its index in the uniform's array, or 0. */
  readonly element: number;

  constructor(linked: LinkedProgram, uniform: ActiveUniform, element: number) {
    this.linked = linked;
    this.uniform = uniform;
    this.element = element;
  }
}

export class Program extends GLObject {
  /** At most one of each type. */
  readonly shaders: Shader[] = [];
  /** These three apply from the next link. */
  readonly attributeBindings = new Map<string, number>();
  feedbackVaryings: string[] = [];
  feedbackMode: number = GL.INTERLEAVED_ATTRIBS;
  log = "";
  linked: LinkedProgram | undefined;
  isValidated = false;
  /** How many transform feedback objects are active with it. */
  feedbackUsers = 0;
  override wasBound = true;

  constructor(owner: Owner) {
    super(owner, "WebGLProgram");
  }

  shaderOf(type: number): Shader | undefined {
    return this.shaders.find((shader) => shader.type === type);
  }

  attach(shader: Shader): void {
    this.shaders.push(GLObject.exchange(null, shader));
  }

  detach(shader: Shader): void {
    GLObject.exchange(this.shaders.splice(this.shaders.indexOf(shader), 1)[0], null);
  }

  unlink(): void {
    if (this.linked) this.owner.forget(this.linked.executable);
    this.linked = undefined;
  }

  protected override destroy(): void {
    for (const shader of [...this.shaders]) this.detach(shader);
    this.unlink();
  }
}
