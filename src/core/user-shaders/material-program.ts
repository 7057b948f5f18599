// Compiles a material's two shaders as one program, so that they share their uniforms.
import type { ShaderProgram } from "../scene/material-shaders.ts";
import type { Program } from "../shader/glsl/index.ts";
import { sharedProgram, userModuleOf } from "./module.ts";
import { compileWrapped, linkWrapped } from "./source.ts";
import { buildSurfaceRoutine, SURFACE_WRAPPER } from "./surface-routine.ts";
import { buildVertexRoutine, VERTEX_OUTPUTS, VERTEX_WRAPPER } from "./vertex-routine.ts";

export interface MaterialProgram extends ShaderProgram {
  readonly linked: Program;
}

function compile(owner: string, vertexSource: string | null, surfaceSource: string | null): MaterialProgram {
  const linked = linkWrapped(
    owner,
    compileWrapped(`${owner}'s vertex`, VERTEX_WRAPPER, vertexSource ?? `${VERTEX_WRAPPER.signature} {}`),
    compileWrapped(`${owner}'s surface`, SURFACE_WRAPPER, surfaceSource ?? `${SURFACE_WRAPPER.signature} {}`),
    VERTEX_OUTPUTS,
  );
  const { routine, ...traits } = buildSurfaceRoutine(linked);
  const vertex = vertexSource === null ? undefined : userModuleOf(buildVertexRoutine(linked));
  const surface = surfaceSource === null ? undefined : userModuleOf(routine);
  const most = (size: "invariantBytes" | "privateBytes"): number => Math.max(vertex?.[size] ?? 0, surface?.[size] ?? 0);
  const sizes = { invariantBytes: most("invariantBytes"), privateBytes: most("privateBytes") };
  return { linked, vertex: vertex?.module, surface: surface?.module, ...traits, ...sizes };
}

export function materialProgramOf(owner: string, vertex: string | null, surface: string | null): MaterialProgram {
  return sharedProgram(`${owner}'s GLSL`, [vertex, surface], () => compile(owner, vertex, surface));
}
