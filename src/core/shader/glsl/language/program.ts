// What the WebGL API gives the compiler, and what it learns of a linked program.
import type { Builder } from "../../ir/builder.ts";
import type { Executable, ScalarType } from "../../ir/environment.ts";
import type { Value } from "../../ir/nodes.ts";

export type Stage = "vertex" | "fragment";

/** Functions that a host adds to the language: the type that each returns, and its formula, by a key like "f(int, vec2)". */
export type Intrinsics = Record<string, [returns: string, formula: (b: Builder, operands: Value[][]) => Value[]]>;

export interface CompileOptions {
  readonly webgl: 1 | 2;
  readonly intrinsics?: Intrinsics;
  /** Those that are enabled, by their WebGL names, such as "OES_standard_derivatives". */
  readonly extensions: ReadonlySet<string>;
}

export interface LinkOptions {
  readonly attributeBindings: ReadonlyMap<string, number>;
  readonly feedbackVaryings: readonly string[];
  readonly separatesFeedback: boolean;
}

export interface ActiveVariable {
  /** In full, as in "lights[1].color". That of an active uniform array ends in "[0]". */
  readonly name: string;
  /** A GL enum, such as FLOAT_VEC3. */
  readonly type: number;
  /** The length of an array, and else 1. */
  readonly size: number;
  /** A sampler is one "int". */
  readonly scalar: ScalarType | "bool";
  /** More than 1 only for a matrix. */
  readonly columns: number;
  readonly rows: number;
}

export interface ActiveAttribute extends ActiveVariable {
  /** That of its first column. It is -1 for a built-in, such as gl_VertexID. */
  readonly location: number;
}

/** A number that does not apply is -1. The fields of gl_DepthRange have none. */
export interface ActiveUniform extends ActiveVariable {
  readonly isArray: boolean;
  /** Its first word in the default block. Words are tightly packed, in columns, and a bool is the integer 0 or 1. */
  readonly word: number;
  /** For a sampler, which has no word: its first index in the program's `samplers`. */
  readonly sampler: number;
  /** For a member of a uniform block: the block's index, and then its layout in bytes. */
  readonly block: number;
  readonly offset: number;
  readonly arrayStride: number;
  readonly matrixStride: number;
  readonly isRowMajor: boolean;
}

/** Each element of an array of blocks is one of these, with a name such as "Lights[1]". */
export interface UniformBlock {
  readonly name: string;
  readonly bytes: number;
  /** Indices in the program's `uniforms`. */
  readonly members: readonly number[];
  readonly stages: readonly Stage[];
}

/** An output that a fragment shader declares. The name of an array has no "[0]". */
export interface ActiveOutput extends ActiveVariable {
  readonly isArray: boolean;
  readonly location: number;
}

export interface Program extends Executable {
  readonly attributes: readonly ActiveAttribute[];
  readonly uniforms: readonly ActiveUniform[];
  readonly uniformBlocks: readonly UniformBlock[];
  readonly outputs: readonly ActiveOutput[];
  /** Whether gl_FragColor goes to every draw buffer. `outputTypes` and the lowered colours then cover them all. */
  readonly broadcastsColor: boolean;
  readonly feedback: readonly ActiveVariable[];
}
