// Joins two shaders into a program.
import { failLink } from "../language/log.ts";
import type { LinkOptions, Program } from "../language/program.ts";
import { lowerFragment, lowerVertex, type Plan } from "../lower/stages.ts";
import type { Shader } from "../lower/usage.ts";
import { linkAttributes, linkOutputs } from "./locations.ts";
import { checkFit } from "./trial.ts";
import { Uniforms } from "./uniforms.ts";
import { linkFeedback, linkVaryings } from "./varyings.ts";

export function link(vertex: Shader, fragment: Shader, options: LinkOptions): Program {
  if (vertex.version !== fragment.version) failLink("The shaders are in different versions of GLSL");
  const attributes = linkAttributes(vertex, options.attributeBindings);
  const feedback = linkFeedback(vertex, options);
  const varyings = linkVaryings(vertex, fragment, feedback);
  const uniforms = new Uniforms([vertex, fragment]);
  const outputs = linkOutputs(fragment);
  const plan: Plan = {
    layouts: uniforms.layouts,
    samplers: uniforms.samplers,
    positions: new Map([...attributes.locations, ...varyings.positions, ...uniforms.firstBlocks]),
    varyings: varyings.outputs,
    feedback,
    colors: outputs.colors,
  };
  const program: Program = {
    attributes: attributes.active,
    attributeTypes: attributes.types,
    uniforms: uniforms.active,
    uniformWords: uniforms.words,
    uniformBlocks: uniforms.blocks,
    uniformBlockCount: uniforms.blocks.length,
    samplers: uniforms.samplers,
    varyings: varyings.scalars,
    feedback: feedback.map(({ active }) => active),
    outputs: outputs.active,
    outputTypes: outputs.types,
    broadcastsColor: outputs.broadcastsColor,
    lowerVertex: (environment) => lowerVertex(vertex, plan, environment),
    lowerFragment: (environment) => lowerFragment(fragment, plan, environment),
  };
  checkFit(vertex, program.lowerVertex);
  checkFit(fragment, program.lowerFragment);
  return program;
}
