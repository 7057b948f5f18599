// Puts a user's GLSL between the declarations that it may use and the `main` that calls it, and compiles it so that
// errors name the user's own lines.
import { RastileError } from "../errors.ts";
import {
  compileShader,
  type Intrinsics,
  linkProgram,
  type Program,
  type Shader,
  type Stage,
} from "../shader/glsl/index.ts";

/** What stands around the user's source. */
export interface Wrapper {
  stage: Stage;
  before: string;
  /** The function that the user must define, and `after` calls. */
  signature: string;
  after: string;
  intrinsics?: Intrinsics;
}

const HEADER = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
#define texture2D texture`;

/** Of `after`. No source is that long. */
const FIRST_LINE_AFTER = 10_000_000;

function explain(name: string, { signature }: Wrapper, source: string, log: string): string {
  const lines = source.split(/\r\n?|\n/);
  const errors = Array.from(log.matchAll(/^ERROR: \d+:(\d+): (.*)/gm), ([, line, text]) => ({
    line: Number(line),
    text,
  }));
  const own = errors.filter(({ line }) => line < FIRST_LINE_AFTER);
  if (own.length === 0) {
    const isAboutEntry = ["main", signature.split(/[ (]/)[1]].some((entry) => log.includes(`'${entry}'`));
    if (isAboutEntry) return `${name} must define \`${signature}\`, and no \`main\``;
    return `${name}, line ${source.trimEnd().split("\n").length}: it ends within a declaration or a block`;
  }
  return own.map(({ line, text }) => `${name}, line ${line}: ${text}\n    ${lines[line - 1]?.trim() ?? ""}`).join("\n");
}

/** `name` is how messages call the source. */
export function compileWrapped(name: string, wrapper: Wrapper, source: string): Shader {
  const { stage, before, after, intrinsics = {} } = wrapper;
  const body = source.replace(/^\uFEFF/, "").replace(/^[ \t]*#[ \t]*version 300 es/m, "");
  const whole = [HEADER, before, "#line 1", body, "", `#line ${FIRST_LINE_AFTER}`, after].join("\n");
  const { log, shader } = compileShader(stage, whole, { webgl: 2, extensions: new Set(), intrinsics });
  if (!shader) throw new RastileError("invalid-shader", explain(name, wrapper, source, log));
  for (const { name: variable, storage } of shader.whole.names) {
    const isForeign = ["in", "out", "block"].includes(storage) && !/^(rastile_|gl_VertexID)/.test(variable);
    if (!isForeign && variable !== "gl_DepthRange") continue;
    const what = storage === "block" ? "a uniform block" : variable;
    throw new RastileError("invalid-shader", `${name} uses ${what}, but has only its argument and plain uniforms`);
  }
  return shader;
}

/** `feedback` names the outputs of the vertex shader that are wanted. */
export function linkWrapped(name: string, vertex: Shader, fragment: Shader, feedback: string[] = []): Program {
  const options = { attributeBindings: new Map(), feedbackVaryings: feedback, separatesFeedback: false };
  const { log, program } = linkProgram(vertex, fragment, options);
  if (!program) throw new RastileError("invalid-shader", `${name}: ${log.replace("ERROR: ", "").trim()}`);
  if (
    program.samplers.some(({ dimension, returns, isShadow }) => dimension !== "2D" || returns !== "float" || isShadow)
  ) {
    throw new RastileError("invalid-shader", `${name}: every sampler must be a sampler2D`);
  }
  return program;
}
