// The GLSL ES 1.00 and 3.00 front end.
import type { CompileOptions, LinkOptions, Program, Stage } from "./program.ts";

export { LIMITS } from "./limits.ts";
export type * from "./program.ts";

export interface Shader {
  readonly stage: Stage;
  readonly version: 100 | 300;
}

/** There is no `shader` if the log has an error. */
export function compileShader(
  _stage: Stage,
  _source: string,
  _options: CompileOptions,
): { log: string; shader?: Shader } {
  return { log: "ERROR: 0:1: '' : the compiler is not written yet\n" };
}

/** There is no `program` if the log has an error. */
export function linkProgram(
  _vertex: Shader,
  _fragment: Shader,
  _options: LinkOptions,
): { log: string; program?: Program } {
  return { log: "The linker is not written yet\n" };
}
