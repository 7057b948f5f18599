// The record that a draw's shaders read, and what both of their stages make of it.
import type { Builder } from "../../shader/ir/builder.ts";
import type { Environment, Executable } from "../../shader/ir/environment.ts";
import { Samplers } from "../../shader/library/sample.ts";
import type { SamplerKey } from "../../shader/library/sampler-state.ts";
import { SharedLookups } from "../../shader/library/shared-lookups.ts";

/** Byte offsets. Then come an `Attribute` for each location, and a pointer for each sampler and uniform block. */
export enum Parameter {
  Uniforms = 0,
  DrawId = 4,
  DepthNear = 8,
  DepthFar = 12,
  /** From clip space to subpixels: x times the scale, plus w times the shift. Then the same for y. */
  Viewport = 16,
  /** For transform feedback: the vertex that is written first, how many each instance has, and four buffers. */
  FirstVertex = 32,
  VerticesPerInstance = 36,
  FeedbackBuffers = 40,
  Attributes = 56,
}

/** A disabled array has its four constant components here instead. */
export enum Attribute {
  Address = 0,
  Stride = 4,
  LastIndex = 8,
  Divisor = 12,
}
export const ATTRIBUTE_BYTES = 16;

export function samplersOffset({ attributeTypes }: Executable): number {
  return Parameter.Attributes + ATTRIBUTE_BYTES * attributeTypes.length;
}

export function blocksOffset(executable: Executable): number {
  return samplersOffset(executable) + 4 * executable.samplers.length;
}

export function environmentOf(
  b: Builder,
  executable: Executable,
  samplerKeys: readonly (SamplerKey | undefined)[],
  hasQuads: boolean,
): Environment {
  const { parameter } = b;
  const samplersIn = (routine: Builder): Samplers => {
    const samplers = executable.samplers.map((type, index) => {
      const record = routine.loadPointer(routine.parameter, samplersOffset(executable) + 4 * index);
      return { type, key: samplerKeys[index], record };
    });
    return new Samplers(routine, samplers, hasQuads);
  };
  return {
    builder: b,
    textures: new SharedLookups(b, samplersIn),
    uniforms: b.loadPointer(parameter, Parameter.Uniforms),
    uniformBlock: (index) => b.loadPointer(parameter, blocksOffset(executable) + 4 * index),
    depthRange: () => [b.loadWord(parameter, Parameter.DepthNear), b.loadWord(parameter, Parameter.DepthFar)],
  };
}
