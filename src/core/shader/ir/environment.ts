// What a shader asks of the pipeline while it is lowered to IR, and what it gives back. The front end knows nothing of
// where inputs lie in memory, or of how a texture is filtered.
import type { Builder } from "./builder.ts";
import type { Operand } from "./instructions.ts";
import type { Value } from "./nodes.ts";

export type ScalarType = "float" | "int" | "uint";

export interface SamplerType {
  readonly dimension: "2D" | "3D" | "Cube" | "2DArray";
  readonly returns: ScalarType;
  readonly isShadow: boolean;
}

export interface TextureLookup {
  /** After any projection: s and t, and then r or the layer. For a cube, the direction. */
  coordinates: Value[];
  /** For a shadow sampler: the depth to compare with. */
  reference?: Value | undefined;
  /** Without `lod` or `gradients`, the level follows from the quad, and is 0 in a vertex shader. */
  bias?: Value | undefined;
  lod?: Value | undefined;
  gradients?: [perX: Value[], perY: Value[]] | undefined;
  /** In texels. */
  offset?: readonly Operand[] | undefined;
}

/** Samplers are numbered by their place in the program's list. Each method gives four channels, or three sizes. */
export interface Textures {
  /** A shadow sampler's result is in the first channel. */
  sample(sampler: number, lookup: TextureLookup): Value[];
  /** The coordinates are integers, with any offset added. Beyond the texture, the result is 0. */
  fetch(sampler: number, coordinates: Value[], lod: Value): Value[];
  size(sampler: number, lod: Value): Value[];
}

export interface Environment {
  readonly builder: Builder;
  readonly textures: Textures;
  /** A pointer to the default block of uniforms. */
  readonly uniforms: Value;
  /** A pointer to the data of a uniform block. It has at least the block's `bytes`. */
  uniformBlock(index: number): Value;
  /** Near and far. */
  depthRange(): Value[];
}

export interface VertexEnvironment extends Environment {
  /** All four components. */
  attribute(location: number): Value[];
  vertexId(): Value;
  instanceId(): Value;
  drawId(): Value;
}

export interface VertexOutputs {
  position: Value[];
  pointSize: Value | undefined;
  /** One for each of the program's `varyings`. */
  varyings: Value[];
  /** The words of each of the program's `feedback` outputs. */
  feedback: Value[][];
}

export interface FragmentEnvironment extends Environment {
  /** One of the program's `varyings`. Ask where it is used, so that it is interpolated only there. */
  varying(index: number): Value;
  fragCoord(component: number): Value;
  pointCoord(component: number): Value;
  frontFacing(): Value;
}

export interface FragmentOutputs {
  /** Four components for each location that has an output. */
  colors: (Value[] | undefined)[];
  depth: Value | undefined;
  /** False where it discarded. */
  isKept: Value;
}

/** One scalar that passes from the vertex shader to the fragment shader. */
export interface Varying {
  readonly interpolation: "smooth" | "centroid" | "flat";
}

/** A linked program, as the pipeline sees it. */
export interface Executable {
  /** For each location up to the last that is read: the type that it is read as. */
  readonly attributeTypes: readonly (ScalarType | undefined)[];
  /** For each location up to the last that is written. */
  readonly outputTypes: readonly (ScalarType | undefined)[];
  /** The size of the default block of uniforms. */
  readonly uniformWords: number;
  readonly uniformBlockCount: number;
  /** Each element of an array of samplers counts as one. */
  readonly samplers: readonly SamplerType[];
  /** Those that the fragment shader names. */
  readonly varyings: readonly Varying[];
  /** These two are called again for each state that the program is drawn with. Linking has shown that they fit. */
  lowerVertex(environment: VertexEnvironment): VertexOutputs;
  lowerFragment(environment: FragmentEnvironment): FragmentOutputs;
}
