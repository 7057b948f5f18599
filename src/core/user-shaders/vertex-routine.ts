// The routine around a vertex shader. It runs after morph targets and the skin, in the geometry's own space.
import { ShaderCallOffsets } from "../generated/records.ts";
import { VertexInput } from "../kernels/scene/shader-constants.ts";
import type { Program } from "../shader/glsl/index.ts";
import { Builder } from "../shader/ir/builder.ts";
import type { VertexEnvironment } from "../shader/ir/environment.ts";
import type { Routine, Value } from "../shader/ir/nodes.ts";
import { LANES } from "../shader/library/swizzles.ts";
import { environmentOf, INPUT_PITCH, pointerIn, recordIn, storeLanes } from "./call.ts";
import type { Wrapper } from "./source.ts";
import { SURFACE_VARYINGS } from "./surface-routine.ts";

const MATRIX_LOCATION = 4;

export const VERTEX_OUTPUTS: string[] = ["rastile_moved", "rastile_turned"];

export const VERTEX_WRAPPER: Wrapper = {
  stage: "vertex",
  before: `struct Vertex {
    vec3 position; vec3 normal;
    vec2 uv; vec4 color; int index; mat4 modelMatrix; vec3 worldPosition;
  };`,
  signature: "void vertex(inout Vertex v)",
  after: `layout(location = ${VertexInput.Position}) in vec3 rastile_position;
  layout(location = ${VertexInput.Normal}) in vec3 rastile_normal;
  layout(location = ${VertexInput.Uv}) in vec2 rastile_uv;
  layout(location = ${VertexInput.Color}) in vec4 rastile_color;
  layout(location = ${MATRIX_LOCATION}) in mat4 rastile_matrix;
  out vec3 ${VERTEX_OUTPUTS};
  out ${SURFACE_VARYINGS};
  void main() {
    Vertex rastile = Vertex(
      rastile_position, rastile_normal, rastile_uv, rastile_color, gl_VertexID, rastile_matrix,
      (rastile_matrix * vec4(rastile_position, 1)).xyz);
    vertex(rastile);
    rastile_moved = rastile.position;
    rastile_turned = rastile.normal;
  }`,
};

export function buildVertexRoutine(program: Program): Routine {
  const b = new Builder();
  const inputs = recordIn(b, pointerIn(b, "inputs"));
  const first = b.iadd(
    b.loadWord(b.parameter, ShaderCallOffsets.firstVertex),
    b.shl(b.vector("i32x4.splat", b.record), 2),
  );
  const index = b.iadd(first, b.lanes(LANES));
  const attribute = (location: number): Value[] =>
    LANES.map((lane) =>
      location < MATRIX_LOCATION
        ? b.load("v128.load", inputs, location * INPUT_PITCH + 16 * lane)
        : b.loadWord(pointerIn(b, "modelMatrix"), 16 * (location - MATRIX_LOCATION) + 4 * lane),
    );
  const { feedback } = program.lowerVertex(
    environmentOf<VertexEnvironment>(b, false, { attribute, vertexId: () => index }),
  );
  storeLanes(b, inputs, VertexInput.Position * INPUT_PITCH, feedback[0]);
  storeLanes(b, inputs, VertexInput.Normal * INPUT_PITCH, feedback[1]);
  return b.finish();
}
