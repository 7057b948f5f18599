// What the device adds to GL's rules: threads, deferred work, its own memory, and shaders that never end.
import { setTimeout as sleep } from "node:timers/promises";
import { createCanvas } from "rastile/webgl";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { bindFramebuffer, HEIGHT, pixelsOf, programOf, setAttribute, times, WIDTH } from "./kit.js";
import { drawScene, SCENES } from "./scenes.js";

const WORKERS = [0, 1, 4];
/** These keep each pool, and its workers, alive. */
const keepers = WORKERS.map((workers) => createCanvas(1, 1, { workers }));

beforeAll(async () => {
  for (const canvas of keepers) canvas.getContext("webgl2");
  // Any number of threads gives the same bytes, so nothing depends on whether they have all joined by then.
  await sleep(500);
});

afterAll(() => {
  for (const canvas of keepers) canvas.dispose();
});

const contextOf = (options, size = 4) => createCanvas(size, size, options).getContext("webgl2", { antialias: false });
const FULL_SCREEN = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

function pixelOf(gl, x = 0, y = 0) {
  const pixel = new Uint8Array(4);
  gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel];
}

describe("any number of threads gives the same bytes", () => {
  test.each(Object.keys(SCENES))("for random %s", (name) => {
    for (let seed = 100; seed < 103; seed++) {
      const [alone, ...others] = WORKERS.map((workers) =>
        Buffer.from(drawScene(createCanvas(1, 1, { workers }), name, seed)),
      );
      for (const pixels of others) expect(pixels.equals(alone)).toBe(true);
    }
  });

  test("for 60,000 blended triangles in one tile, which outgrow the first arena and are drawn once, in order", () => {
    const random = new Random(7);
    const positions = Float32Array.from(times(6 * 60_000, () => random.between(-0.9, -0.6)));
    const [alone, ...others] = WORKERS.map((workers) => {
      const gl = contextOf({ workers });
      const framebuffer = bindFramebuffer(gl, [gl.RGBA8], 4);
      const vertex =
        "in vec2 p; out vec2 v; void main() { gl_Position = vec4(p, 0, 1); v = p * float(gl_VertexID % 97); }";
      const fragment =
        "in vec2 v; out vec4 c; void main() { c = vec4(v.x < -20.0 ? fwidth(sin(v)) : fract(v), 1, 0.3); }";
      programOf(gl, vertex, fragment);
      setAttribute(gl, 0, positions, 2);
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
      gl.drawArrays(gl.TRIANGLES, 0, positions.length / 2);
      return Buffer.from(pixelsOf(gl, framebuffer, gl.RGBA8));
    });
    expect(new Set(alone).size).toBeGreaterThan(100);
    for (const pixels of others) expect(pixels.equals(alone)).toBe(true);
  });
});

test.each([0, 4])("a mesh covers each of its samples exactly once, with %i samples", (samples) => {
  const gl = contextOf({ workers: 0 });
  const framebuffer = bindFramebuffer(gl, [gl.RGBA8], samples);
  const random = new Random(3);
  const side = 24;
  const points = times((side + 1) ** 2, (index) => {
    const w = random.between(0.5, 4);
    const place = [index % (side + 1), Math.floor(index / (side + 1))];
    return [...place.map((step) => (((step + random.between(-0.2, 0.2)) / side) * 2.4 - 1.2) * w), 0, w];
  });
  const corners = times(side * side, (cell) => {
    const first = cell + Math.floor(cell / side);
    return [0, 1, side + 1, 1, side + 2, side + 1].flatMap((step) => points[first + step]);
  });
  programOf(gl, "in vec4 p; void main() { gl_Position = p; }", "out vec4 c; void main() { c = vec4(100.0 / 255.0); }");
  setAttribute(gl, 0, Float32Array.from(corners.flat()), 4);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  gl.drawArrays(gl.TRIANGLES, 0, 6 * side * side);
  const pixels = pixelsOf(gl, framebuffer, gl.RGBA8);
  expect(pixels.length).toBe(4 * WIDTH * HEIGHT);
  expect([...new Set(pixels)]).toEqual([100]);
});

test("a recorded draw keeps the texels, vertices and uniforms that it was called with", () => {
  const gl = contextOf({ workers: 1 });
  const vertex = "in vec2 p; void main() { gl_Position = vec4(p, 0, 1); gl_PointSize = 1.0; }";
  const program = programOf(
    gl,
    vertex,
    "uniform sampler2D t; uniform float g; out vec4 c; void main() { c = texture(t, vec2(0)); c.g = g; }",
  );
  setAttribute(gl, 0, new Float32Array(2), 2);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 1, 1);
  for (let x = 0; x < 4; x++) {
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(x / 2 - 0.75, -0.75));
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(10 * x, 0, 0, 255));
    gl.uniform1f(gl.getUniformLocation(program, "g"), x / 255);
    gl.drawArrays(gl.POINTS, 0, 1);
  }
  expect(times(4, (x) => pixelOf(gl, x))).toEqual(times(4, (x) => [10 * x, x, 0, 255]));
});

const ENDLESS =
  "uniform int one; out vec4 c; void main() { int i = 1; while (i >= one) i = i % (one + 7) + 1; c = vec4(i); }";

test("pixels that a later opaque draw covers are never shaded", () => {
  const gl = contextOf({ workers: 0 });
  programOf(gl, FULL_SCREEN, ENDLESS);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  programOf(gl, FULL_SCREEN, "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }");
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  expect(pixelOf(gl)).toEqual([0, 255, 0, 255]);
  expect(gl.isContextLost()).toBe(false);
});

test.each([
  [0, FULL_SCREEN, ENDLESS],
  [1, FULL_SCREEN, "out vec4 c; void main() { c = vec4(1); while (true) {} }"],
  [1, "void main() { gl_Position = vec4(1); for (;;) {} }", "out vec4 c; void main() { c = vec4(1); }"],
])("with %i workers, a shader that never ends loses its context and no other", async (workers, vertex, fragment) => {
  const [gl, other] = [contextOf({ workers }, 200), contextOf({ workers })];
  const lost = new Promise((resolve) => gl.canvas.addEventListener("webglcontextlost", resolve));
  other.clearColor(1, 0, 0, 1);
  other.clear(gl.COLOR_BUFFER_BIT);
  programOf(gl, vertex, fragment);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.finish();
  expect((await lost).statusMessage).toMatch(/never to end/);
  expect(gl.isContextLost()).toBe(true);
  expect(pixelOf(other)).toEqual([255, 0, 0, 255]);
});

test("coordinates and indices of any value read only their own texture and buffer", () => {
  const gl = contextOf({ workers: 0 });
  const vertex = "in vec4 p; out vec4 v; void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 4.0; v = p; }";
  const fragment = `uniform sampler2D t; in vec4 v; out vec4 c;
    void main() { c = min(texture(t, v.xy, v.z), textureGrad(t, v.zw, v.xy, v.yx)); c.g = texelFetch(t, ivec2(v.xy), int(v.z)).g; }`;
  programOf(gl, vertex, fragment);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    gl.RGBA,
    5,
    3,
    0,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    Uint8Array.from(times(15, () => [200, 0, 50, 255]).flat()),
  );
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint32Array.of(0), gl.STATIC_DRAW);
  const random = new Random(5);
  for (let turn = 0; turn < 200; turn++) {
    const wild = () => random.pick([NaN, Infinity, -Infinity, 3e38, -3e38, 2 ** 31, -1e-40, 1, -1, 0.9999999]);
    for (const axis of "ST")
      gl.texParameteri(
        gl.TEXTURE_2D,
        gl[`TEXTURE_WRAP_${axis}`],
        gl[["REPEAT", "CLAMP_TO_EDGE", "MIRRORED_REPEAT"][turn % 3]],
      );
    setAttribute(gl, 0, Float32Array.from(times(4, wild)), 4);
    gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_INT, 0);
    expect(pixelOf(gl, 2, 2)).toEqual([200, 0, 50, 255]);
  }
});

test("a thousand programs in turn fit a small memory", () => {
  const gl = contextOf({ workers: 0, memoryLimit: 16 << 20 });
  for (let turn = 0; turn < 1000; turn++) {
    const program = programOf(
      gl,
      FULL_SCREEN,
      `out vec4 c; void main() { c = vec4(${turn % 256}.0 / 255.0, ${turn >> 8}.0 / 255.0, 0, 1); }`,
    );
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.deleteProgram(program);
  }
  expect(pixelOf(gl)).toEqual([999 % 256, 3, 0, 255]);
  expect(gl.getError()).toBe(0);
});
