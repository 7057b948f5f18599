// The front end for GLSL ES 1.00 and 3.00, with WebGL's rules. Compiling is four passes: preprocess, parse, check and
// analyze. Linking matches two shaders and lays out their interface. The program then lowers them to IR on demand.
import { check } from "./check/check.ts";
import { ShaderError } from "./language/log.ts";
import type { CompileOptions, LinkOptions, Program, Stage } from "./language/program.ts";
import { link } from "./link/link.ts";
import { analyze, type Shader } from "./lower/usage.ts";
import { parse } from "./parse/parse.ts";
import { preprocess } from "./preprocess/preprocess.ts";

export { LIMITS } from "./language/limits.ts";
export type * from "./language/program.ts";
export type { Shader };

function logOf(error: unknown): string {
  if (error instanceof ShaderError) return error.message;
  throw error;
}

/** There is no `shader` if the log has an error. */
export function compileShader(stage: Stage, source: string, options: CompileOptions): { log: string; shader?: Shader } {
  let log = "";
  try {
    const { tokens, warnings, ...settings } = preprocess(stage, source, options);
    log = warnings;
    return { log, shader: analyze(check(parse(tokens, settings.version), { stage, ...settings }, options)) };
  } catch (error) {
    return { log: log + logOf(error) };
  }
}

/** There is no `program` if the log has an error. */
export function linkProgram(
  vertex: Shader,
  fragment: Shader,
  options: LinkOptions,
): { log: string; program?: Program } {
  try {
    return { log: "", program: link(vertex, fragment, options) };
  } catch (error) {
    return { log: logOf(error) };
  }
}
