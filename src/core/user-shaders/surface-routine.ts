// The routine around a surface shader. It runs after the maps are read, and before the alpha test and lighting.
import { MaterialRecordOffsets, RgbaOffsets, ShaderCallOffsets, Span, SpanOffsets } from "../generated/records.ts";
import { MapSlot } from "../kernels/scene/material-constants.ts";
import {
  LEAST_KEPT_ALPHA,
  SURFACE_INPUT_COUNT,
  SurfaceInput,
  SurfaceOutput,
} from "../kernels/scene/shader-constants.ts";
import type { Program } from "../shader/glsl/index.ts";
import { removeDeadCode } from "../shader/ir/dead-code.ts";
import type { FragmentEnvironment } from "../shader/ir/environment.ts";
import { NeighborBuilder } from "../shader/ir/neighbors.ts";
import { constantBits, type Routine, type Value } from "../shader/ir/nodes.ts";
import { multiply, normalize, scale, subtract } from "../shader/library/math-vectors.ts";
import { environmentOf, INPUT_PITCH, pointerIn, recordIn, storeLanes } from "./call.ts";
import type { Wrapper } from "./source.ts";

/** The scalars of a `Surface`, in its order. */
export const SURFACE_VARYINGS = "float rastile_surface[23]";

export const SURFACE_WRAPPER: Wrapper = {
  stage: "fragment",
  before: `struct Surface {
    vec3 color; float alpha; vec3 normal; float roughness; float metalness; vec3 emissive;
    vec2 uv; vec3 position; vec3 localPosition; vec3 viewDirection;
  };`,
  signature: "void surface(inout Surface s)",
  after: `in ${SURFACE_VARYINGS};
  layout(location = 0) out vec4 rastile_color;
  layout(location = 1) out vec3 rastile_normal;
  layout(location = 2) out vec2 rastile_reflectance;
  layout(location = 3) out vec3 rastile_emissive;
  #define rastile_three(at) vec3(rastile_surface[at], rastile_surface[at + 1], rastile_surface[at + 2])
  void main() {
    Surface rastile = Surface(
      rastile_three(0), rastile_surface[3], rastile_three(4), rastile_surface[7], rastile_surface[8], rastile_three(9),
      rastile_three(12).xy, rastile_three(14), rastile_three(17), rastile_three(20));
    surface(rastile);
    rastile_color = vec4(rastile.color, rastile.alpha);
    rastile_normal = rastile.normal;
    rastile_reflectance = vec2(rastile.roughness, rastile.metalness);
    rastile_emissive = rastile.emissive;
  }`,
};

export interface SurfaceRoutine {
  routine: Routine;
  /** As `ShaderRecord` has them. */
  inputs: number;
  outputs: number;
  discards: boolean;
}

const AXES = [0, 1, 2];

/** What the engine knows of the pixel, as the fields of a `Surface`. */
function readSurface(b: NeighborBuilder, span: Value, inputs: Value, viewFromWorld: Value[]): Record<string, Value[]> {
  const input = (kind: SurfaceInput): Value[] =>
    AXES.map((axis) => {
      const offsetFor = (pixel: number): number => (pixel * SURFACE_INPUT_COUNT + kind) * INPUT_PITCH + 16 * axis;
      return b.input(inputs, offsetFor(0), [offsetFor(1), offsetFor(2)]);
    });
  const mapped = (factor: number, slot: MapSlot, channel: number): Value => {
    const texel = recordIn(b, b.loadPointer(pointerIn(b, "texels"), 4 * slot));
    return b.fmul(b.loadWord(pointerIn(b, "material"), factor), b.load("v128.load", texel, 16 * channel));
  };
  const position = input(SurfaceInput.Position);
  const eye = [0, 1, 2, 3].map((lane) => b.loadWord(b.parameter, ShaderCallOffsets.eye + 4 * lane));
  return {
    color: [0, 1, 2, 3].map((channel) => b.load("v128.load", span, SpanOffsets.red + 16 * channel)),
    normal: normalize(b, multiply(b, input(SurfaceInput.Normal), viewFromWorld, 3)),
    reflectance: [
      mapped(MaterialRecordOffsets.roughness, MapSlot.Roughness, 1),
      mapped(MaterialRecordOffsets.metalness, MapSlot.Metalness, 2),
    ],
    emissive: AXES.map((channel) => mapped(MaterialRecordOffsets.emissive + 4 * channel, MapSlot.Emissive, channel)),
    uv: input(SurfaceInput.Uv).slice(0, 2),
    position,
    localPosition: input(SurfaceInput.LocalPosition),
    viewDirection: normalize(b, subtract(b, eye.slice(0, 3), scale(b, position, eye[3]))),
  };
}

/** A pixel that was discarded gets an alpha that fails any test, and one that was kept passes the least. */
function testedAlpha(b: NeighborBuilder, alpha: Value, isKept: Value): Value {
  const bounded = b.fclamp(alpha, 0, 1);
  return constantBits(isKept) === -1 ? bounded : b.and(b.fmax(2 * LEAST_KEPT_ALPHA, bounded), isKept);
}

export function buildSurfaceRoutine(program: Program): SurfaceRoutine {
  const b = new NeighborBuilder();
  const span = recordIn(b, pointerIn(b, "spans"), Span.BYTES);
  const inputRecord = recordIn(b, pointerIn(b, "inputs"));
  const viewFromWorld = AXES.flatMap((column) =>
    AXES.map((row) => b.loadWord(b.parameter, ShaderCallOffsets.viewFromWorldX + 16 * row + 4 * column)),
  );
  const given = readSurface(b, span, inputRecord, viewFromWorld);
  const scalars = Object.values(given).flat();
  const environment = environmentOf<FragmentEnvironment>(b, true, { varying: (index) => scalars[index] });
  const { colors, isKept } = program.lowerFragment(environment);
  const [color, normal, reflectance, emissive] = colors as Value[][];

  // Each bound also turns NaN into a number.
  const asLight = (values: Value[]): Value[] => AXES.map((channel) => b.fclamp(values[channel], 0, 1e18));
  storeLanes(b, span, SpanOffsets.red, [...asLight(color), testedAlpha(b, color[3], isKept)]);
  let outputs = 0;
  const hasChanged = (after: Value[], before: Value[], output: SurfaceOutput): boolean => {
    if (before.some((value, index) => value !== after[index])) outputs |= output;
    return (outputs & output) !== 0;
  };
  if (hasChanged(normal, given.normal, SurfaceOutput.Normal)) {
    const inView = multiply(b, viewFromWorld, normal.slice(0, 3), 3).map((axis) => b.fclamp(axis, -1e18, 1e18));
    storeLanes(b, recordIn(b, pointerIn(b, "normals"), Span.BYTES), SpanOffsets.normalX, inView);
  }
  if (hasChanged(reflectance, given.reflectance, SurfaceOutput.RoughnessAndMetalness)) {
    const shares = reflectance.slice(0, 2).map((share) => b.fclamp(share, 0, 1));
    storeLanes(b, recordIn(b, pointerIn(b, "roughnessAndMetalness")), RgbaOffsets.green, shares);
  }
  // The kernels add the material's own emission as ever.
  if (hasChanged(emissive, given.emissive, SurfaceOutput.Emission)) {
    storeLanes(
      b,
      recordIn(b, pointerIn(b, "emission")),
      RgbaOffsets.red,
      subtract(b, asLight(emissive), given.emissive),
    );
  }

  const routine = b.finish();
  let inputs = 0;
  for (const live of removeDeadCode(routine)) {
    if (live.kind === "value" && live.operands[0] === inputRecord) inputs |= 1 << (live.immediate / INPUT_PITCH);
  }
  return { routine, inputs, outputs, discards: constantBits(isKept) !== -1 };
}
