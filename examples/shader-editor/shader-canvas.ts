// Draws a fragment shader over a whole picture, in plain WebGL.
import type { Pixels } from "rastile";
import { type CanvasOptions, createCanvas, type WebGLCanvas } from "rastile/webgl";
import type { Size } from "../gallery/demo.ts";

export interface Inputs extends Size {
  /** In seconds. */
  time: number;
  /** From 0 to 1, from the bottom left. */
  pointer: [x: number, y: number];
}

export interface Result {
  /** The errors and warnings of the compiler, the linker and the draw. */
  log: string;
  /** Missing if there was an error. */
  picture?: Pixels;
}

/** A program's two shaders must be of one version. */
function vertexShaderFor(fragmentShader: string): string {
  const start = /^\s*#\s*version\s+300/m.test(fragmentShader) ? "#version 300 es\nin" : "attribute";
  return `${start} vec4 corner; void main() { gl_Position = corner; }`;
}

export class ShaderCanvas {
  readonly #canvas: WebGLCanvas;
  readonly #gl: WebGL2RenderingContext;
  #current: { source: string; program: WebGLProgram; log: string } | undefined;

  constructor(options?: CanvasOptions) {
    this.#canvas = createCanvas(1, 1, options);
    const gl = this.#canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    this.#gl = gl;
  }

  /** Compiles the source if it is new. Throws if the context is lost, as it is to a shader that never ends. */
  draw(source: string, { width, height, time, pointer }: Inputs): Result {
    const [canvas, gl] = [this.#canvas, this.#gl];
    const errors = source === this.#current?.source ? "" : this.#compile(source);
    if (source !== this.#current?.source) return { log: errors };
    const { program, log } = this.#current;

    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.uniform2f(gl.getUniformLocation(program, "resolution"), width, height);
    gl.uniform2f(gl.getUniformLocation(program, "pointer"), ...pointer);
    gl.uniform1f(gl.getUniformLocation(program, "time"), time);
    if (gl.getError()) return { log: "ERROR: The uniforms must be vec2 resolution, float time and vec2 pointer" };
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    if (gl.getError()) return { log: "ERROR: WebGL refused to draw. The shader must write a vec4, and use no buffer" };
    return { log, picture: canvas.readPixels() };
  }

  dispose(): void {
    this.#canvas.dispose();
  }

  /** Makes it the current program, if it links. Returns the log. */
  #compile(source: string): string {
    const gl = this.#gl;
    const program = gl.createProgram();
    const attach = (type: GLenum, text: string): string | null => {
      const shader = gl.createShader(type) as WebGLShader;
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader);
      return gl.getShaderInfoLog(shader);
    };
    attach(gl.VERTEX_SHADER, vertexShaderFor(source));
    const log = attach(gl.FRAGMENT_SHADER, source) ?? "";
    gl.bindAttribLocation(program, 0, "corner");
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      const errors = /^ERROR/m.test(log) ? log : log + gl.getProgramInfoLog(program);
      gl.deleteProgram(program);
      return errors;
    }
    gl.useProgram(program);
    gl.deleteProgram(this.#current?.program ?? null);
    this.#current = { source, program, log };
    return log;
  }
}
