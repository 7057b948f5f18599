// Small contexts, programs and pixels for the tests of WebGL.
import { createCanvas } from "rastile/webgl";
import { afterEach, beforeEach, expect, vi } from "vitest";

export const [CLEAR, BLACK, WHITE] = [
  [0, 0, 0, 0],
  [0, 0, 0, 255],
  [255, 255, 255, 255],
];
export const [RED, GREEN, BLUE] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
];

const canvases = [];

// Every GL error is also a warning.
beforeEach(() => vi.spyOn(console, "warn").mockImplementation(() => {}));

afterEach(() => {
  for (const canvas of canvases.splice(0)) canvas.dispose();
  vi.restoreAllMocks();
});

/** It lasts until the end of the test. Options that are not named here are the context's attributes. */
export function openContext({ version = 2, size = 4, extensions = [], workers = 0, memoryLimit, ...attributes } = {}) {
  const canvas = createCanvas(size, size, { workers, memoryLimit });
  const gl = canvas.getContext(version === 1 ? "webgl" : "webgl2", { antialias: false, ...attributes });
  for (const name of extensions) expect(gl.getExtension(name), name).not.toBeNull();
  canvases.push(canvas);
  return gl;
}

const ERRORS = [
  "NO_ERROR",
  "INVALID_ENUM",
  "INVALID_VALUE",
  "INVALID_OPERATION",
  "INVALID_FRAMEBUFFER_OPERATION",
  "OUT_OF_MEMORY",
  "CONTEXT_LOST_WEBGL",
];

/** The name of the next error. */
export function errorOf(gl) {
  const code = gl.getError();
  return ERRORS.find((name) => gl[name] === code);
}

export function expectNoError(gl) {
  expect(errorOf(gl), console.warn.mock.lastCall?.[0]).toBe("NO_ERROR");
}

export function link(gl, vertex, fragment, beforeLinking) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    expect(gl.getShaderParameter(shader, gl.COMPILE_STATUS), gl.getShaderInfoLog(shader)).toBe(true);
    gl.attachShader(program, shader);
  }
  beforeLinking?.(program);
  gl.linkProgram(program);
  expect(gl.getProgramParameter(program, gl.LINK_STATUS), gl.getProgramInfoLog(program)).toBe(true);
  gl.useProgram(program);
  return program;
}

export const HEADER = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

export function fillBuffer(gl, target, data) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}

export function setAttribute(gl, location, size, values) {
  const buffer = fillBuffer(gl, gl.ARRAY_BUFFER, Float32Array.from(values));
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
  return buffer;
}

/** A program whose `drawQuad` covers the viewport. The fragment shader has `uv`, and is given without its header. */
export function quadProgram(gl, fragment) {
  const isModern = gl.texStorage2D !== undefined;
  const [header, input, output, varying] = isModern
    ? [HEADER, "in", "out", "in"]
    : ["precision highp float;", "attribute", "varying", "varying"];
  const vertex = `${header} ${input} vec2 corner; ${output} vec2 uv; uniform float depth;
    void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, depth, 1); }`;
  setAttribute(gl, 0, 2, [-1, -1, 1, -1, -1, 1, 1, 1]);
  return link(gl, vertex, `${header} ${varying} vec2 uv; ${fragment}`, (program) =>
    gl.bindAttribLocation(program, 0, "corner"),
  );
}

export function drawQuad(gl) {
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}

/** Gives a function that draws a quad in a colour of bytes, at a depth from -1 to 1. */
export function painter(gl) {
  const program = quadProgram(gl, "uniform vec4 tint; out vec4 color; void main() { color = tint; }");
  return (color, depth = 0) => {
    gl.useProgram(program);
    gl.uniform4fv(
      gl.getUniformLocation(program, "tint"),
      color.map((byte) => byte / 255),
    );
    gl.uniform1f(gl.getUniformLocation(program, "depth"), depth);
    drawQuad(gl);
  };
}

export function clearTo(gl, color) {
  gl.clearColor(...color.map((byte) => byte / 255));
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
}

/** From the bottom row up. */
export function pixelsOf(gl, width, height, x = 0, y = 0) {
  const bytes = new Uint8Array(4 * width * height);
  gl.readPixels(x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  expectNoError(gl);
  return Array.from({ length: width * height }, (_, index) => [...bytes.subarray(4 * index, 4 * index + 4)]);
}

export function pixelAt(gl, x = 0, y = 0) {
  return pixelsOf(gl, 1, 1, x, y)[0];
}

/** A bound texture that is complete without mipmaps. */
export function newTexture(gl, target = gl.TEXTURE_2D) {
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

export function newRenderbuffer(gl, format, size = 4, samples = 0) {
  const renderbuffer = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  if (samples) gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, size, size);
  else gl.renderbufferStorage(gl.RENDERBUFFER, format, size, size);
  return renderbuffer;
}

/** A bound framebuffer, with textures and renderbuffers by the names of their attachments. */
export function newFramebuffer(gl, attachments) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  for (const [name, object] of Object.entries(attachments)) {
    if (object.constructor.name === "WebGLTexture")
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl[name], gl.TEXTURE_2D, object, 0);
    else gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl[name], gl.RENDERBUFFER, object);
  }
  return framebuffer;
}

export function nextTask() {
  return new Promise((resolve) => setTimeout(resolve));
}
