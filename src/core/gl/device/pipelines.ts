// Finds the shaders for a draw. Most draws repeat the state that their program was last drawn with.
import { Mode } from "../../kernels/gl/constants.ts";
import type { Executable } from "../../shader/ir/environment.ts";
import { packAttribute, packSampler, unpackAttribute, unpackSampler } from "./keys.ts";
import type { FragmentShader, ShaderCache, VertexShaders } from "./shaders.ts";
import type { DrawCall } from "./state.ts";

export interface Pipeline {
  vertex: VertexShaders;
  fragment: FragmentShader;
  /** The draw buffers that it writes. */
  outputs: readonly number[];
  /** As `packSampler` gives them. */
  samplerCodes: readonly number[];
}

interface Remembered {
  generation: number;
  signature: number[];
  pipeline: Pipeline;
  bySignature: Map<string, Pipeline>;
}

enum Flag {
  DrawsPoints = 1,
  IsMultisampled = 2,
  UsesAlphaToCoverage = 4,
}

function drawBuffersOf({ target: { colors }, raster, program }: DrawCall): number {
  let bits = 0;
  for (let index = 0; index < colors.length && !raster.discardsPrimitives; index++) {
    const channels = colors[index]?.image.format.channels ?? 0;
    if (channels & raster.colorMask && program.executable.outputTypes[index]) bits |= 1 << index;
  }
  return bits;
}

export class Pipelines {
  readonly #shaders: ShaderCache;
  readonly #remembered = new WeakMap<Executable, Remembered>();
  /** Flags, draw buffers and feedback buffers, and then a code for each sampler and each attribute. */
  readonly #signature: number[] = [];

  constructor(shaders: ShaderCache) {
    this.#shaders = shaders;
  }

  of(call: DrawCall): Pipeline {
    const { executable } = call.program;
    const signature = this.#sign(call);
    const { generation } = this.#shaders;
    let last = this.#remembered.get(executable);
    if (last?.generation !== generation) last = undefined;
    if (last?.signature.every((code, index) => code === signature[index])) return last.pipeline;
    const bySignature = last?.bySignature ?? new Map<string, Pipeline>();
    const pipeline = bySignature.get(`${signature}`) ?? this.#build(executable, signature);
    bySignature.set(`${signature}`, pipeline);
    this.#remembered.set(executable, { generation, signature: [...signature], pipeline, bySignature });
    return pipeline;
  }

  #sign(call: DrawCall): number[] {
    const { samplers, attributeTypes } = call.program.executable;
    const { isMultisampled } = call.target;
    const signature = this.#signature;
    let length = 0;
    signature[length++] =
      (call.mode === Mode.Points ? Flag.DrawsPoints : 0) |
      (isMultisampled ? Flag.IsMultisampled : 0) |
      (isMultisampled && call.raster.usesAlphaToCoverage ? Flag.UsesAlphaToCoverage : 0);
    signature[length++] = drawBuffersOf(call);
    signature[length++] = call.feedback?.buffers.length ?? 0;
    for (let index = 0; index < samplers.length; index++) signature[length++] = packSampler(call.textures[index]);
    for (let location = 0; location < attributeTypes.length; location++) {
      signature[length++] = attributeTypes[location] ? packAttribute(call.attributes[location]) : 0;
    }
    signature.length = length;
    return signature;
  }

  #build(executable: Executable, [flags, drawBuffers, feedbackBuffers, ...codes]: number[]): Pipeline {
    const samplerCodes = codes.splice(0, executable.samplers.length);
    const samplers = samplerCodes.map(unpackSampler);
    const outputs = [...executable.outputTypes.keys()].filter((location) => drawBuffers & (1 << location));
    const fragment = this.#shaders.fragment(executable, {
      samplers,
      outputs,
      isMultisampled:
        (flags & Flag.IsMultisampled) !== 0 && executable.varyings.some((it) => it.interpolation === "centroid"),
      usesAlphaToCoverage: (flags & Flag.UsesAlphaToCoverage) !== 0,
    });
    const vertex = this.#shaders.vertex(executable, {
      attributes: codes.map(unpackAttribute),
      samplers,
      varyings: fragment.module ? fragment.varyings : undefined,
      drawsPoints: (flags & Flag.DrawsPoints) !== 0,
      feedbackBuffers,
    });
    return { vertex, fragment, outputs, samplerCodes };
  }
}
