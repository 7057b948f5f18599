// The last pass: binds a linked shader's inputs to the pipeline, lowers it, and gathers its outputs.
import type {
  Environment,
  FragmentEnvironment,
  FragmentOutputs,
  SamplerType,
  VertexEnvironment,
  VertexOutputs,
} from "../../ir/environment.ts";
import type { Value } from "../../ir/nodes.ts";
import type { Variable } from "../language/tree.ts";
import { baseOf } from "../language/types.ts";
import { inputStorage, type Layout, placeOf, uniformStorage } from "./places.ts";
import { Lowering } from "./statements.ts";
import type { Shader } from "./usage.ts";

/** Some of the scalars of an output. */
export interface Slice {
  readonly variable: Variable;
  readonly start: number;
  readonly size: number;
}

/** What linking decides. */
export interface Plan {
  /** For the uniforms and blocks of both shaders. */
  readonly layouts: ReadonlyMap<Variable, Layout>;
  readonly samplers: readonly SamplerType[];
  /** The first location of each attribute, the first scalar of each fragment input, and each block's first index. */
  readonly positions: ReadonlyMap<Variable, number>;
  /** The vertex shader's outputs that the fragment shader reads, in order. */
  readonly varyings: readonly Variable[];
  readonly feedback: readonly Slice[];
  /** By location. */
  readonly colors: readonly (Slice | undefined)[];
}

/** `inputOf` gives a reader of the scalars of an input. */
function lower(
  shader: Shader,
  plan: Plan,
  environment: Environment,
  inputOf: (variable: Variable) => (offset: number) => Value,
): Lowering {
  const b = environment.builder;
  const lowering = new Lowering(shader, environment, plan.samplers);
  const depthRange = (offset: number): Value => {
    const [near, far] = environment.depthRange();
    return [near, far][offset] ?? b.fsub(far, near);
  };
  for (const variable of shader.whole.names) {
    const { storage } = variable;
    const layout = plan.layouts.get(variable);
    const pointerTo = (copy: number): Value =>
      storage === "block"
        ? environment.uniformBlock((plan.positions.get(variable) as number) + copy)
        : environment.uniforms;
    if (layout) lowering.places.set(variable, placeOf(uniformStorage(b, layout, pointerTo)));
    else if (storage === "in") lowering.places.set(variable, placeOf(inputStorage(b, inputOf(variable))));
    else if (storage === "uniform") lowering.places.set(variable, placeOf(inputStorage(b, depthRange)));
  }
  lowering.run();
  return lowering;
}

function sliceOf(lowering: Lowering, { variable, start, size }: Slice): Value[] {
  return lowering.valuesOf(variable).slice(start, start + size);
}

/** The value of a built-in scalar output, if the shader writes it. */
function writtenValue(shader: Shader, lowering: Lowering, name: string): Value | undefined {
  const variable = shader.interface.get(name);
  return variable && shader.whole.writes.has(variable) ? lowering.valuesOf(variable)[0] : undefined;
}

export function lowerVertex(shader: Shader, plan: Plan, environment: VertexEnvironment): VertexOutputs {
  const lowering = lower(shader, plan, environment, (variable) => {
    const { name, type } = variable;
    if (name === "gl_VertexID") return () => environment.vertexId();
    if (name === "gl_InstanceID") return () => environment.instanceId();
    if (name === "gl_DrawID") return () => environment.drawId();
    const { rows } = baseOf(type);
    const location = plan.positions.get(variable) as number;
    return (offset) => environment.attribute(location + Math.floor(offset / rows))[offset % rows];
  });
  return {
    position: lowering.valuesOf(shader.interface.get("gl_Position") as Variable),
    pointSize: writtenValue(shader, lowering, "gl_PointSize"),
    varyings: plan.varyings.flatMap((variable) => lowering.valuesOf(variable)),
    feedback: plan.feedback.map((slice) => sliceOf(lowering, slice)),
  };
}

export function lowerFragment(shader: Shader, plan: Plan, environment: FragmentEnvironment): FragmentOutputs {
  const lowering = lower(shader, plan, environment, (variable) => {
    if (variable.name === "gl_FragCoord") return (offset) => environment.fragCoord(offset);
    if (variable.name === "gl_PointCoord") return (offset) => environment.pointCoord(offset);
    if (variable.name === "gl_FrontFacing") return () => environment.frontFacing();
    const first = plan.positions.get(variable) as number;
    return (offset) => environment.varying(first + offset);
  });
  const zero = environment.builder.int(0);
  return {
    colors: plan.colors.map((slice) => slice && [...sliceOf(lowering, slice), zero, zero, zero].slice(0, 4)),
    depth: writtenValue(shader, lowering, shader.version === 300 ? "gl_FragDepth" : "gl_FragDepthEXT"),
    isKept: lowering.isKept.value,
  };
}
