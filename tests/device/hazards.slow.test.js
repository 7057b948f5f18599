// Deferring, hiding and renaming must never show in a picture, and neither must a shortage of memory.
import { createCanvas } from "rastile/webgl";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { bindFramebuffer, pixelsOf, programOf, setAttribute, times } from "./kit.js";

const contextOf = (options, size = 4) =>
  createCanvas(size, size, { workers: 0, ...options }).getContext("webgl2", { antialias: false });
const CORNER = "vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1)";
const FULL_SCREEN = `void main() { gl_Position = ${CORNER}; }`;
const GREEN = "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }";

function pixelOf(gl, x = 0, y = 0) {
  const pixel = new Uint8Array(4);
  gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel];
}

test("each draw filters across a cube's edge with the faces that it was called with", () => {
  const gl = contextOf();
  programOf(gl, FULL_SCREEN, "uniform samplerCube t; out vec4 c; void main() { c = texture(t, vec3(1, 1, 0)); }");
  gl.bindTexture(gl.TEXTURE_CUBE_MAP, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_CUBE_MAP, 1, gl.RGBA8, 1, 1);
  for (let x = 0; x < 4; x++) {
    const texel = Uint8Array.of(60 * x, 0, 0, 0);
    gl.texSubImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_Y, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, texel);
    gl.viewport(x, 0, 1, 1);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
  expect(times(4, (x) => pixelOf(gl, x)[0])).toEqual([0, 30, 60, 90]);
});

test("a level that was drawn from another of its texture repeats with its new texels", () => {
  const gl = contextOf();
  const fragment = "uniform sampler2D t; out vec4 c; void main() { c = textureLod(t, vec2(0), 1.0) + vec4(0.4); }";
  programOf(gl, FULL_SCREEN, fragment);
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 4, 4);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 1);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  expect(pixelOf(gl)).toEqual([204, 204, 204, 204]);
});

test("a centroid does not move when a later draw hides some of its pixel's samples", () => {
  const gl = contextOf();
  const framebuffer = bindFramebuffer(gl, [gl.RGBA8], 4);
  programOf(
    gl,
    `centroid out vec2 a; out vec2 b; void main() { gl_Position = ${CORNER}; a = b = gl_Position.xy; }`,
    "centroid in vec2 a; in vec2 b; out vec4 c; void main() { c = vec4(a == b ? 0 : 1, 1, 0, 1); }",
  );
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  programOf(gl, FULL_SCREEN, GREEN);
  gl.enable(gl.SAMPLE_COVERAGE);
  gl.sampleCoverage(0.5, false);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  expect([...pixelsOf(gl, framebuffer, gl.RGBA8).subarray(0, 4)]).toEqual([0, 255, 0, 255]);
});

test("a polygon that is offset beyond the far plane is drawn on it", () => {
  const gl = contextOf();
  programOf(gl, `void main() { gl_Position = ${CORNER}.xyww; }`, GREEN);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.LEQUAL);
  gl.enable(gl.POLYGON_OFFSET_FILL);
  gl.polygonOffset(1, 4);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  expect(pixelOf(gl)).toEqual([0, 255, 0, 255]);
});

test("a NaN with no weight, as at a clamped texture's opposite edge, stays out of a filtered float", () => {
  const gl = contextOf();
  gl.getExtension("OES_texture_float_linear");
  programOf(gl, FULL_SCREEN, "uniform sampler2D t; out vec4 c; void main() { c = texture(t, vec2(1)); }");
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  for (const [internal, format, channels] of [
    [gl.R32F, gl.RED, 1],
    [gl.RGBA32F, gl.RGBA, 4],
    [gl.RGBA16F, gl.RGBA, 4],
  ]) {
    const texels = new Float32Array(16 * channels).fill(Number.NaN).fill(0.4, 15 * channels);
    gl.texImage2D(gl.TEXTURE_2D, 0, internal, 4, 4, 0, format, gl.FLOAT, texels);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expect(pixelOf(gl)[0]).toBe(102);
  }
});

test("a pass whose triangles do not fit the memory is drawn in parts, with the same bytes", () => {
  const [roomy, ...tight] = [{}, { memoryLimit: 16 << 20 }, { memoryLimit: 24 << 20, workers: 1 }].map((options) => {
    const gl = contextOf(options);
    const framebuffer = bindFramebuffer(gl, [gl.RGBA8], 4);
    const program = programOf(
      gl,
      `out vec2 v; void main() {
        v = vec2(gl_VertexID % 401, gl_VertexID % 397) / 400.0;
        gl_Position = vec4(2.0 * v - 1.0, 0, 1);
      }`,
      "uniform float blue; in vec2 v; out vec4 c; void main() { c = vec4(fract(50.0 * v), blue * blue, 0.1); }",
    );
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.enable(gl.SCISSOR_TEST);
    for (let turn = 0; turn < 3; turn++) {
      gl.scissor(10 * turn, 0, 10, 50);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.scissor(0, 0, 200, 200);
      gl.uniform1f(gl.getUniformLocation(program, "blue"), turn / 2);
      gl.drawArrays(gl.POINTS, 1000 * turn, 70_000);
    }
    const pixels = Buffer.from(pixelsOf(gl, framebuffer, gl.RGBA8));
    gl.canvas.dispose();
    return pixels;
  });
  expect(new Set(roomy).size).toBeGreaterThan(100);
  for (const pixels of tight) expect(pixels.equals(roomy)).toBe(true);
});

test("a buffer can have the memory that a large pass took", () => {
  const gl = contextOf({ memoryLimit: 32 << 20 });
  programOf(gl, "void main() { gl_Position = vec4(0.25, 0.25, 0, 1); }", GREEN);
  gl.drawArrays(gl.POINTS, 0, 80_000);
  gl.finish();
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, 20 << 20, gl.STATIC_DRAW);
  expect(gl.getError()).toBe(0);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.POINTS, 0, 1);
  expect(pixelOf(gl, 2, 2)).toEqual([0, 255, 0, 255]);
});

test("corners of any value draw only within the scissor box", () => {
  const gl = contextOf({}, 70);
  programOf(gl, "in vec4 p; void main() { gl_Position = p; gl_PointSize = p.x; }", GREEN);
  const values = [Number.NaN, Infinity, -Infinity, 3e38, -3e38, 1e-40, 0, 1, -1, 0.3, 400];
  setAttribute(
    gl,
    0,
    Float32Array.from(times(11 ** 4 * 4, (at) => values[Math.floor((at >> 2) / 11 ** (at & 3)) % 11])),
    4,
  );
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(62, 62, 3, 3);
  for (const mode of [gl.POINTS, gl.LINE_LOOP, gl.TRIANGLE_STRIP]) gl.drawArrays(mode, 0, 11 ** 4);
  expect(times(5, (step) => pixelOf(gl, 61 + step, 61 + step)[1])).toEqual([0, 255, 255, 255, 0]);
});

test.each(["POINTS", "LINES", "LINE_LOOP", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"])(
  "instanced %s with restarts are what a draw for each piece gives",
  (mode) => {
    const gl = contextOf();
    const framebuffer = bindFramebuffer(gl, [gl.RGBA8]);
    programOf(
      gl,
      `flat out int id; void main() {
        id = gl_VertexID;
        gl_Position = vec4(id * id % 17 - 8 + gl_InstanceID, id * 5 % 13 - 6, 0, 10);
      }`,
      "flat in int id; out vec4 c; void main() { c = vec4(id + 1) / 255.0; }",
    );
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE);
    gl.enable(gl.CULL_FACE);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    const indices = Uint8Array.of(255, 0, 1, 2, 3, 4, 255, 255, 5, 255, 6, 7, 8, 9, 10, 11, 12);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    const pictureOf = (...ranges) => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.clear(gl.COLOR_BUFFER_BIT);
      for (const [first, count] of ranges) gl.drawElementsInstanced(gl[mode], count, gl.UNSIGNED_BYTE, first, 2);
      return Buffer.from(pixelsOf(gl, framebuffer, gl.RGBA8));
    };
    const whole = pictureOf([0, 1], [0, 17]);
    expect(new Set(whole).size).toBeGreaterThan(1);
    expect(whole.equals(pictureOf([1, 5], [8, 1], [10, 7]))).toBe(true);
    expect(whole.equals(pictureOf([0, 17]))).toBe(true);
    gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 12, Uint8Array.of(255));
    expect(pictureOf([0, 17]).equals(pictureOf([1, 5], [8, 1], [10, 2], [13, 4]))).toBe(true);
  },
);

test("a draw of billions of primitives is refused, and the context works on", () => {
  const gl = contextOf();
  programOf(gl, FULL_SCREEN, GREEN);
  gl.drawArraysInstanced(gl.TRIANGLES, 0, 2 ** 31 - 1, 2 ** 31 - 1);
  expect(gl.getError()).toBe(gl.OUT_OF_MEMORY);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  expect(pixelOf(gl)).toEqual([0, 255, 0, 255]);
});

test("four hundred lookups in one shader give what a loop of them gives", () => {
  const gl = contextOf({}, 8);
  const random = new Random(1);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  const texels = Uint8Array.from(times(4 * 16 * 16, () => random.integer(0, 255)));
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 16, 16, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.generateMipmap(gl.TEXTURE_2D);
  const step = `p += 0.013;
    sum += textureOffset(t, p, ivec2(3, 0)) + textureOffset(t, p, ivec2(-1, 2), 0.7) + texelFetch(t, ivec2(p), 0);
    if (fract(p.x) < 0.5) sum -= textureGrad(t, p, vec2(0.1, 0), vec2(0, p.y / 9.0));`;
  const [looped, written] = [`for (int i = 0; i < 100; i++) { ${step} }`, step.repeat(100)].map((steps) => {
    const main = `vec2 p = gl_FragCoord.xy / 5.0; vec4 sum; ${steps} c = fract(sum);`;
    programOf(gl, FULL_SCREEN, `uniform sampler2D t; out vec4 c; void main() { ${main} }`);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return gl.canvas.readPixels().data;
  });
  expect(new Set(looped).size).toBeGreaterThan(50);
  expect(written).toEqual(looped);
});
