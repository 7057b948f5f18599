// A program that links must also lower, in any state. Most are plainly small enough. The rest are lowered once, on a
// pipeline that only counts.
import { MAX_PRIVATE_BYTES } from "../../../kernels/support/shader-call.ts";
import { Builder } from "../../ir/builder.ts";
import type { FragmentEnvironment, VertexEnvironment } from "../../ir/environment.ts";
import { MAX_CALL_WORDS, MAX_INSTRUCTIONS, TooLarge } from "../../ir/instructions.ts";
import type { Value } from "../../ir/nodes.ts";
import { SharedLookups } from "../../library/shared-lookups.ts";
import { failLink } from "../language/log.ts";
import { range } from "../language/types.ts";
import { UNROLL_BUDGET } from "../lower/statements.ts";
import { INPUT_COST, type Shader, TEXTURE_COST } from "../lower/usage.ts";

/** The rest is for the pipeline's own code, and for loops that unroll only in some states. */
const ROOM = MAX_INSTRUCTIONS - 2 * UNROLL_BUDGET;
/** A shader that is estimated below this fits with its loops unrolled. */
const SURELY_FITS = ROOM / 2 - UNROLL_BUDGET;

type Pipeline = VertexEnvironment & FragmentEnvironment;

export function checkFit({ stage, whole, memoryWords }: Shader, lower: (environment: Pipeline) => void): void {
  if (whole.cost < SURELY_FITS && !whole.indexesSamplers && 16 * (memoryWords + MAX_CALL_WORDS) <= MAX_PRIVATE_BYTES)
    return;
  const builder = new Builder();
  let lookups = 0;
  const load = (index = 0): Value => builder.load("v128.load", builder.record, 16 * index);
  const input = (index = 0): Value => range(INPUT_COST).reduce((value) => builder.sqrt(value), load(index));
  const inputs = (first = 0): Value[] => range(4).map((index) => load(4 * first + index));
  const checkSize = (): void => {
    if (builder.valueCount + lookups * TEXTURE_COST > ROOM) throw new TooLarge(`it has over ${ROOM} instructions`);
  };
  const lookUp = (): Value[] => {
    checkSize();
    return inputs(64 + lookups++);
  };
  try {
    lower({
      builder,
      textures: new SharedLookups(builder, () => ({
        sample: lookUp,
        fetch: lookUp,
        size: (sampler) => inputs(32 + sampler),
      })),
      uniforms: builder.parameter,
      uniformBlock: (index) => builder.loadPointer(builder.parameter, 4 * index),
      depthRange: inputs,
      attribute: inputs,
      vertexId: input,
      instanceId: input,
      drawId: input,
      varying: input,
      fragCoord: input,
      pointCoord: input,
      frontFacing: input,
    });
    checkSize();
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    failLink(`The ${stage} shader is too large: ${error.message}`);
  }
}
