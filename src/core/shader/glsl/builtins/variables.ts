// The built-in variables and constants.
import { LIMITS } from "../language/limits.ts";
import type { CompileOptions } from "../language/program.ts";
import type { Dialect, Variable } from "../language/tree.ts";
import { arrayOf, BOOL, FLOAT, INT, structOf, type Type, vectorOf } from "../language/types.ts";

export const DEPTH_RANGE = structOf(
  "struct",
  "gl_DepthRangeParameters",
  ["near", "far", "diff"].map((name) => ({ name, type: FLOAT, precision: "highp", isRowMajor: false })),
);

function drawBuffersOf({ webgl, extensions }: CompileOptions): number {
  return webgl === 2 || extensions.has("WEBGL_draw_buffers") ? LIMITS.drawBuffers : 1;
}

export function builtInVariables(
  { stage, version, extensions }: Dialect,
  options: CompileOptions,
): [string, Type, Variable["storage"]][] {
  const vec4 = vectorOf("float", 4);
  const [isVertex, isFragment] = [stage === "vertex", stage === "fragment"];
  const variables: [boolean, string, Type, Variable["storage"]][] = [
    [true, "gl_DepthRange", DEPTH_RANGE, "uniform"],
    [isVertex, "gl_Position", vec4, "out"],
    [isVertex, "gl_PointSize", FLOAT, "out"],
    [isVertex && version === 300, "gl_VertexID", INT, "in"],
    [isVertex && version === 300, "gl_InstanceID", INT, "in"],
    [isVertex && extensions.has("GL_ANGLE_multi_draw"), "gl_DrawID", INT, "in"],
    [isFragment, "gl_FragCoord", vec4, "in"],
    [isFragment, "gl_FrontFacing", BOOL, "in"],
    [isFragment, "gl_PointCoord", vectorOf("float", 2), "in"],
    [isFragment && version === 100, "gl_FragColor", vec4, "out"],
    [
      isFragment && version === 100,
      "gl_FragData",
      arrayOf(vec4, options.webgl === 1 ? drawBuffersOf(options) : 1),
      "out",
    ],
    [isFragment && version === 300, "gl_FragDepth", FLOAT, "out"],
    [isFragment && extensions.has("GL_EXT_frag_depth"), "gl_FragDepthEXT", FLOAT, "out"],
  ];
  return variables.filter(([isOffered]) => isOffered).map(([, ...variable]) => variable);
}

export function builtInConstants({ version }: Dialect, options: CompileOptions): Record<string, number> {
  const shared = {
    gl_MaxVertexAttribs: LIMITS.vertexAttribs,
    gl_MaxVertexUniformVectors: LIMITS.uniformVectors,
    gl_MaxFragmentUniformVectors: LIMITS.uniformVectors,
    gl_MaxVertexTextureImageUnits: LIMITS.textureUnits,
    gl_MaxTextureImageUnits: LIMITS.textureUnits,
    gl_MaxCombinedTextureImageUnits: LIMITS.combinedTextureUnits,
    gl_MaxDrawBuffers: drawBuffersOf(options),
  };
  if (version === 100) return { ...shared, gl_MaxVaryingVectors: LIMITS.varyingVectors };
  return {
    ...shared,
    gl_MaxVertexOutputVectors: LIMITS.varyingVectors,
    gl_MaxFragmentInputVectors: LIMITS.varyingVectors,
    gl_MinProgramTexelOffset: LIMITS.minTexelOffset,
    gl_MaxProgramTexelOffset: LIMITS.maxTexelOffset,
  };
}

export function isBuiltIn({ name }: Variable): boolean {
  return name.startsWith("gl_");
}
