// The interface, its errors, and the lifetimes of objects and contexts.
import { createCanvas } from "rastile/webgl";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../support/expectations.js";
import {
  CLEAR,
  clearTo,
  drawQuad,
  errorOf,
  expectNoError,
  fillBuffer,
  GREEN,
  newFramebuffer,
  newRenderbuffer,
  newTexture,
  nextTask,
  openContext,
  painter,
  pixelAt,
  quadProgram,
  RED,
} from "./contexts.js";

const WHITE_SHADER = "out vec4 color; void main() { color = vec4(1); }";

describe("the interface", () => {
  test("a canvas gives one context, of one version, with the attributes that it was first asked for", () => {
    const canvas = createCanvas(2, 3);
    expect(canvas.getContext("2d")).toBeNull();
    const gl = canvas.getContext("experimental-webgl", { stencil: 1, depth: null, unknown: true });
    expect([canvas.getContext("webgl", { stencil: false }) === gl, canvas.getContext("webgl2")]).toEqual([true, null]);
    expect(gl.getContextAttributes()).toMatchObject({ alpha: true, antialias: true, depth: false, stencil: true });
    expect(gl.getParameter(gl.RENDERER)).toContain("rastile");
  });

  test("bad options are refused by name", () => {
    expectRefusal(() => createCanvas(1.5, 1), "invalid-argument", "width");
    expectRefusal(() => createCanvas(1, 1, { threads: 2 }), "unknown-option", "threads");
    expectRefusal(() => createCanvas(1, 1, { workers: -1 }), "out-of-range", "workers");
  });

  test.each([
    [1, 137, 298],
    [2, 225, 559],
  ])("WebGL %i has %i methods and %i constants, all enumerable on its prototype", (version, methods, constants) => {
    const gl = openContext({ version });
    const names = Object.keys(Object.getPrototypeOf(gl));
    expect(Object.keys(gl)).toEqual([]);
    expect(names.filter((name) => typeof gl[name] === "function")).toHaveLength(methods);
    expect(names.filter((name) => /^[A-Z]/.test(name))).toHaveLength(constants);
  });

  test("arguments are converted as WebIDL says, or refused with a TypeError", () => {
    const gl = openContext();
    gl.scissor("1", 2.9, { valueOf: () => 2 ** 32 + 3 }, true);
    expect([...gl.getParameter(gl.SCISSOR_BOX)]).toEqual([1, 2, 3, 1]);
    expect(() => gl.scissor(1, 2, 3)).toThrow(TypeError);
    expect(() => gl.bindTexture(gl.TEXTURE_2D, gl.createBuffer())).toThrow(/must be a WebGLTexture, not a WebGLBuffer/);
    expect(() => gl.compileShader(null)).toThrow(TypeError);
    expect(() => gl.uniform1fv(null, 1)).toThrow(TypeError);
    expect(() => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA)).toThrow(TypeError);
    expect(() => gl.flush.call({})).toThrow(TypeError);
    expect(() => new gl.constructor()).toThrow(TypeError);
    expectNoError(gl);
  });

  test("an app's own properties on an object change nothing", () => {
    const gl = openContext();
    const buffer = Object.assign(fillBuffer(gl, gl.ARRAY_BUFFER, 8), { size: 1, isDeleted: true });
    expect(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE)).toBe(8);
    expect(gl.getParameter(gl.ARRAY_BUFFER_BINDING)).toBe(buffer);
  });

  test("an extension's names and features exist only once it is enabled", () => {
    const gl = openContext({ version: 1 });
    const [MAX_DRAW_BUFFERS, MIN] = [0x8824, 0x8007];
    expect([gl.getParameter(MAX_DRAW_BUFFERS), errorOf(gl)]).toEqual([null, "INVALID_ENUM"]);
    expect(gl.getExtension("webgl_DRAW_buffers")).toBe(gl.getExtension("WEBGL_draw_buffers"));
    expect(gl.getParameter(MAX_DRAW_BUFFERS)).toBe(8);
    gl.blendEquation(MIN);
    expect(errorOf(gl)).toBe("INVALID_ENUM");
    gl.blendEquation(gl.getExtension("EXT_blend_minmax").MIN_EXT);
    expect(gl.getParameter(gl.BLEND_EQUATION)).toBe(MIN);
    expect([gl.getExtension("EXT_color_buffer_float"), gl.getExtension("constructor")]).toEqual([null, null]);
  });
});

describe("errors", () => {
  const image = (gl, ...values) => newTexture(gl) && gl.texImage2D(gl.TEXTURE_2D, 0, ...values);

  test.each([
    ["INVALID_ENUM", "an unknown capability", (gl) => gl.enable(gl.TEXTURE_2D)],
    ["INVALID_VALUE", "a negative viewport", (gl) => gl.viewport(0, 0, -1, 1)],
    [
      "INVALID_VALUE",
      "a texture beyond the limit",
      (gl) => image(gl, gl.RGBA, 8193, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null),
    ],
    [
      "INVALID_VALUE",
      "a write beyond a buffer",
      (gl) => fillBuffer(gl, gl.ARRAY_BUFFER, 4) && gl.bufferSubData(gl.ARRAY_BUFFER, 1, new Uint8Array(4)),
    ],
    [
      "INVALID_OPERATION",
      "too few pixels",
      (gl) => image(gl, gl.RGB, 1, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, new Uint8Array(6)),
    ],
    [
      "INVALID_OPERATION",
      "pixels in the wrong array",
      (gl) => image(gl, gl.R32F, 1, 1, 0, gl.RED, gl.FLOAT, new Uint8Array(4)),
    ],
    [
      "INVALID_OPERATION",
      "a type that the format does not take",
      (gl) => image(gl, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.FLOAT, null),
    ],
    [
      "INVALID_OPERATION",
      "indices as vertices",
      (gl) => gl.bindBuffer(gl.ARRAY_BUFFER, fillBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, 4)),
    ],
    [
      "INVALID_OPERATION",
      "another context's object",
      (gl) => gl.bindTexture(gl.TEXTURE_2D, openContext().createTexture()),
    ],
    ["INVALID_OPERATION", "a draw with no program", drawQuad],
    [
      "INVALID_OPERATION",
      "a draw beyond an array",
      (gl) => quadProgram(gl, WHITE_SHADER) && gl.drawArrays(gl.POINTS, 1, 4),
    ],
    [
      "INVALID_OPERATION",
      "a uniform of another type",
      (gl) => gl.uniform1i(gl.getUniformLocation(quadProgram(gl, WHITE_SHADER), "depth"), 1),
    ],
    [
      "INVALID_OPERATION",
      "floats drawn to integers",
      (gl) =>
        quadProgram(gl, WHITE_SHADER) &&
        newFramebuffer(gl, { COLOR_ATTACHMENT0: newRenderbuffer(gl, gl.R8I) }) &&
        drawQuad(gl),
    ],
    [
      "INVALID_ENUM",
      "reading luminance",
      (gl) => gl.readPixels(0, 0, 1, 1, gl.LUMINANCE, gl.UNSIGNED_BYTE, new Uint8Array(4)),
    ],
    [
      "INVALID_VALUE",
      "an image as wide integers",
      (gl) => image(gl, gl.R16UI, gl.RED_INTEGER, gl.UNSIGNED_SHORT, { width: 1, height: 1, data: RED }),
    ],
    [
      "INVALID_OPERATION",
      "an image while a pixel buffer is bound",
      (gl) => fillBuffer(gl, gl.PIXEL_UNPACK_BUFFER, 4) && image(gl, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, {}),
    ],
    [
      "INVALID_VALUE",
      "an offset beyond an array",
      (gl) => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4), 5),
    ],
    ["INVALID_FRAMEBUFFER_OPERATION", "a clear with no attachment", (gl) => newFramebuffer(gl, {}) && clearTo(gl, RED)],
  ])("%s for %s", (error, _what, call) => {
    const gl = openContext();
    call(gl);
    expect([errorOf(gl), errorOf(gl)]).toEqual([error, "NO_ERROR"]);
  });

  test("in WebGL 1, not every array may be instanced", () => {
    const gl = openContext({ version: 1 });
    const instancing = gl.getExtension("ANGLE_instanced_arrays");
    quadProgram(gl, "void main() {}");
    instancing.vertexAttribDivisorANGLE(0, 1);
    instancing.drawArraysInstancedANGLE(gl.POINTS, 0, 1, 2);
    expect(errorOf(gl)).toBe("INVALID_OPERATION");
  });

  test("the first 32 are also warnings, which name the call and the reason", () => {
    const gl = openContext();
    for (let count = 0; count < 40; count++) gl.lineWidth(0);
    expect(console.warn).toHaveBeenCalledTimes(32);
    expect(console.warn.mock.calls[0][0]).toMatch(/INVALID_VALUE: lineWidth: width must be above 0/);
  });

  test("running out of memory leaves the former texture, and the context works on", () => {
    const gl = openContext({ memoryLimit: 16 << 20 });
    newFramebuffer(gl, { COLOR_ATTACHMENT0: newTexture(gl) });
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(GREEN));
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4096, 4096, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    expect(errorOf(gl)).toBe("OUT_OF_MEMORY");
    fillBuffer(gl, gl.ARRAY_BUFFER, 2 ** 40);
    expect(errorOf(gl)).toBe("OUT_OF_MEMORY");
    expect(pixelAt(gl)).toEqual(GREEN);
  });
});

describe("lifetimes", () => {
  test("a deleted image leaves the bound framebuffer, and lives on in any other", () => {
    const gl = openContext();
    const renderbuffer = newRenderbuffer(gl, gl.RGBA8);
    const other = newFramebuffer(gl, { COLOR_ATTACHMENT0: renderbuffer });
    newFramebuffer(gl, { COLOR_ATTACHMENT0: renderbuffer });
    clearTo(gl, GREEN);
    gl.deleteRenderbuffer(renderbuffer);
    expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
    expect(gl.isRenderbuffer(renderbuffer)).toBe(false);
    gl.bindFramebuffer(gl.FRAMEBUFFER, other);
    expect(pixelAt(gl)).toEqual(GREEN);
  });

  test("a deleted program and its shaders last while it is in use", () => {
    const gl = openContext();
    const program = quadProgram(gl, WHITE_SHADER);
    const [shader] = gl.getAttachedShaders(program);
    gl.deleteShader(shader);
    gl.deleteProgram(program);
    drawQuad(gl);
    expectNoError(gl);
    expect([gl.isProgram(program), gl.isShader(shader)]).toEqual([true, true]);
    gl.useProgram(null);
    expect([gl.isProgram(program), gl.isShader(shader)]).toEqual([false, false]);
  });

  test("what is deleted gives its memory back, also when it was still attached", () => {
    const gl = openContext({ memoryLimit: 16 << 20 });
    for (let round = 0; round < 40; round++) {
      const [renderbuffer, vertexArray] = [newRenderbuffer(gl, gl.RGBA8, 512), gl.createVertexArray()];
      const framebuffer = newFramebuffer(gl, { COLOR_ATTACHMENT0: renderbuffer });
      clearTo(gl, RED);
      gl.bindVertexArray(vertexArray);
      const buffer = fillBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, 1 << 20);
      gl.bindVertexArray(null);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.deleteBuffer(buffer);
      gl.deleteRenderbuffer(renderbuffer);
      gl.deleteVertexArray(vertexArray);
      gl.deleteFramebuffer(framebuffer);
    }
    expectNoError(gl);
  });

  test("after a shader that never ends, the canvas has no picture, and the context restores itself", async () => {
    const gl = openContext();
    const lost = new Promise((resolve) =>
      gl.canvas.addEventListener("webglcontextlost", (event) => resolve(event.preventDefault() ?? event)),
    );
    const restored = new Promise((resolve) => gl.canvas.addEventListener("webglcontextrestored", resolve));
    quadProgram(gl, "out vec4 color; void main() { color = vec4(0); while (color.x < uv.x) color.y += 1.0; }");
    drawQuad(gl);
    expectRefusal(() => gl.canvas.readPixels(), "disposed", "lost");
    expect(gl.isContextLost()).toBe(true);
    expect((await lost).statusMessage).toMatch(/shader/i);
    await restored;
    painter(gl)(GREEN);
    expect(pixelAt(gl)).toEqual(GREEN);
  });

  test("a lost context does nothing, and is restored as new only if the app asks", async () => {
    const gl = openContext();
    const loss = gl.getExtension("WEBGL_lose_context");
    const texture = newTexture(gl);
    const event = (type) => new Promise((resolve) => gl.canvas.addEventListener(type, resolve));
    clearTo(gl, RED);
    gl.canvas.addEventListener("webglcontextlost", (lost) => lost.preventDefault());
    loss.loseContext();
    gl.enable(0);
    expect([errorOf(gl), errorOf(gl), gl.getParameter(gl.VIEWPORT), gl.drawingBufferWidth]).toEqual([
      "CONTEXT_LOST_WEBGL",
      "NO_ERROR",
      null,
      0,
    ]);
    loss.restoreContext();
    expect(errorOf(gl)).toBe("INVALID_OPERATION");
    await event("webglcontextlost");
    await nextTask();
    loss.restoreContext();
    await event("webglcontextrestored");
    expect([gl.isContextLost(), gl.isTexture(texture), pixelAt(gl)]).toEqual([false, false, CLEAR]);
    painter(gl)(GREEN);
    expect(pixelAt(gl)).toEqual(GREEN);
  });
});
