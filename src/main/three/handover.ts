// An app may draw over a frame, or read it through the context, only after the engine has drawn it. So WebGL starts
// with that frame's colours and depths. Having three.js draw it again would not do: the scene may have changed since.
import { Matrix4 } from "three";
import { Effect } from "../../core/effects/effect.ts";
import type { EffectSnapshot, PassList } from "../../core/effects/pass-list.ts";
import { unprojectionOf } from "../../core/effects/script-effect.ts";
import { SUBPIXELS } from "../../core/kernels/raster/constants.ts";
import type { Pixels } from "../pixels.ts";

export interface LastFrame extends Pixels {
  /** As in a depth buffer, top row first. */
  depths: Float32Array;
}

/** How three.js would have found each depth. */
export interface DepthEncoding {
  clipFromWorld: Matrix4;
  /** The far plane, for a logarithmic depth buffer. */
  logarithmicFar: number | undefined;
}

/** Takes a frame's depths in place of drawing an effect. */
export class DepthReader extends Effect {
  depths: Float32Array | undefined;
  readonly #encoding: DepthEncoding;

  constructor(encoding: DepthEncoding) {
    super("DepthReader", {}, {});
    this.#encoding = encoding;
  }

  snapshot(): EffectSnapshot {
    return { readsDepth: true, plan: (list) => void list.checks.push(() => this.#read(list)) };
  }

  #read(list: PassList): void {
    const { clipFromWorld, logarithmicFar } = this.#encoding;
    const { width, height, fields } = list.canvas;
    const reversed = new Float32Array(list.heap.bytes.buffer, fields.depths, width * height);
    const m = new Matrix4().fromArray(unprojectionOf(list).worldFromScreen);
    const [, , , scaleX, , , , scaleY, , , , scaleZ, , , , scaleW] = m.elements;
    const [, , zX, wX, , , zY, wY, , , zZ, wZ, , , zW, wW] = m.premultiply(clipFromWorld).elements;
    this.depths = reversed.map((depth, index) => {
      if (depth === 0) return 1;
      const x = SUBPIXELS * (index % width);
      const y = SUBPIXELS * Math.floor(index / width);
      const w = wX * x + wY * y + wZ * depth + wW;
      if (logarithmicFar === undefined) return 0.5 + (0.5 * (zX * x + zY * y + zZ * depth + zW)) / w;
      return Math.log2(1 + w / (scaleX * x + scaleY * y + scaleZ * depth + scaleW)) / Math.log2(1 + logarithmicFar);
    });
  }
}

const VERTEX_SHADER = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`;

// Depths are pushed back as by a polygon offset, so that a second pass over the same surface still passes the test.
// `reach` is how far, in pixels, the place at which it is tested may be from the one at which the engine found it.
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform highp sampler2D colors, depths;
uniform float reach;
out vec4 color;
float depthAt(ivec2 place) { return texelFetch(depths, clamp(place, ivec2(0), textureSize(depths, 0) - 1), 0).r; }
float slope(ivec2 place, ivec2 step) {
  return min(abs(depthAt(place + step) - depthAt(place)), abs(depthAt(place - step) - depthAt(place)));
}
void main() {
  ivec2 place = ivec2(gl_FragCoord.x, float(textureSize(colors, 0).y) - gl_FragCoord.y);
  vec4 straight = texelFetch(colors, place, 0);
  color = vec4(straight.rgb * straight.a, straight.a);
  gl_FragDepth = depthAt(place) + reach * (slope(place, ivec2(1, 0)) + slope(place, ivec2(0, 1))) + 3e-7;
}`;

/** It leaves the context's state changed. */
export function drawLastFrame(gl: WebGL2RenderingContext, { width, height, data, depths }: LastFrame): void {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const images = [
    ["colors", gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, data],
    ["depths", gl.R32F, gl.RED, gl.FLOAT, depths],
  ] as const;
  const textures = images.map(([name, internalFormat, format, type, texels], unit) => {
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, internalFormat, width, height, 0, format, type, texels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
    return texture;
  });
  gl.uniform1f(gl.getUniformLocation(program, "reach"), gl.getContextAttributes()?.antialias ? 1 / 2 : 1 / 64);
  gl.viewport(0, 0, width, height);
  gl.disable(gl.SCISSOR_TEST);
  gl.depthFunc(gl.ALWAYS);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  for (const texture of textures) gl.deleteTexture(texture);
  gl.deleteProgram(program);
}
