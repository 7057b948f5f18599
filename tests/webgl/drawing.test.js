// Each feature of drawing, by the pixels that it gives.
import { describe, expect, test } from "vitest";
import {
  BLACK,
  BLUE,
  CLEAR,
  clearTo,
  drawQuad,
  errorOf,
  expectNoError,
  fillBuffer,
  GREEN,
  HEADER,
  link,
  newFramebuffer,
  newRenderbuffer,
  newTexture,
  nextTask,
  openContext,
  painter,
  pixelAt,
  pixelsOf,
  quadProgram,
  RED,
  setAttribute,
  WHITE,
} from "./contexts.js";

const FLAT = `${HEADER} flat in vec4 tint; out vec4 color; void main() { color = tint; }`;

/** A point for each vertex, on the pixel of the bottom row that `column` gives. */
function pointProgram(gl, declarations, column, tint, extension = "") {
  const vertex = `${HEADER.replace("\n", `\n${extension}\n`)} ${declarations} flat out vec4 tint;
    void main() { tint = ${tint}; gl_PointSize = 1.0; gl_Position = vec4((float(${column}) + 0.5) / 2.0 - 1.0, -0.75, 0, 1); }`;
  return link(gl, vertex, FLAT);
}

describe("the fixed-function state", () => {
  test("clears heed the scissor and the colour mask", () => {
    const gl = openContext({ size: 2 });
    clearTo(gl, RED);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(1, 0, 1, 1);
    gl.colorMask(false, true, true, true);
    clearTo(gl, BLUE);
    expect(pixelsOf(gl, 2, 2)).toEqual([RED, [255, 0, 255, 255], RED, RED]);
  });

  test("the earlier of two surfaces at one depth wins, and the nearer wins over both", () => {
    const gl = openContext();
    const paint = painter(gl);
    gl.enable(gl.DEPTH_TEST);
    paint(RED);
    paint(GREEN);
    expect(pixelAt(gl)).toEqual(RED);
    paint(BLUE, -0.5);
    expect(pixelAt(gl)).toEqual(BLUE);
  });

  test("a stencil mask limits a later draw", () => {
    const gl = openContext({ size: 2, stencil: true });
    const paint = painter(gl);
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.ALWAYS, 300, 0xff);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
    gl.viewport(0, 0, 1, 2);
    paint(RED);
    gl.viewport(0, 0, 2, 2);
    gl.stencilFunc(gl.NOTEQUAL, 255, 0xff);
    paint(GREEN);
    expect(pixelsOf(gl, 2, 1)).toEqual([RED, GREEN]);
  });

  test("blending uses its constant, and a canvas without alpha stays opaque", () => {
    const gl = openContext({ alpha: false });
    expect(pixelAt(gl)).toEqual(BLACK);
    gl.enable(gl.BLEND);
    gl.blendColor(0.2, 0.4, 0.6, 0);
    gl.blendFunc(gl.CONSTANT_COLOR, gl.ZERO);
    painter(gl)(WHITE);
    expect(pixelAt(gl)).toEqual([51, 102, 153, 255]);
  });

  test("antialiasing blends a slanted edge, and the picture has straight alpha from the top down", () => {
    const gl = openContext({ antialias: true });
    const paint = painter(gl);
    setAttribute(gl, 0, 2, [-1, -1, 1, -1, -1, 1, -1, 1]);
    paint(RED);
    expect(pixelAt(gl, 1, 2)[3]).toBeGreaterThan(32);
    expect(pixelAt(gl, 1, 2)[3]).toBeLessThan(224);
    const { data } = gl.canvas.readPixels();
    expect([...data.subarray(12, 16)]).toEqual(CLEAR);
    expect([...data.subarray(20, 24)]).toEqual([255, 0, 0, pixelAt(gl, 1, 2)[3]]);
    expect([...data.subarray(48, 52)]).toEqual(RED);
  });
});

describe("vertices", () => {
  test("instances step by their divisor, and a disabled array gives its current value", () => {
    const gl = openContext();
    pointProgram(
      gl,
      "layout(location=0) in vec2 redGreen; layout(location=1) in float blue;",
      "gl_InstanceID",
      "vec4(redGreen, blue, 1)",
    );
    setAttribute(gl, 0, 2, [1, 0, 0, 1]);
    gl.vertexAttribDivisor(0, 2);
    gl.vertexAttrib1f(1, 0.2);
    gl.drawArraysInstanced(gl.POINTS, 0, 1, 3);
    expect(pixelsOf(gl, 4, 1)).toEqual([[255, 0, 51, 255], [255, 0, 51, 255], [0, 255, 51, 255], CLEAR]);
    gl.drawArraysInstanced(gl.POINTS, 0, 1, 5);
    expect(errorOf(gl)).toBe("INVALID_OPERATION");
  });

  test("indices start at their offset, and the greatest is no vertex", () => {
    const gl = openContext();
    pointProgram(gl, "", "gl_VertexID % 4", "vec4(1)");
    fillBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(1, 0, 65535, 2));
    gl.drawElements(gl.POINTS, 3, gl.UNSIGNED_SHORT, 2);
    expect(pixelsOf(gl, 4, 1)).toEqual([WHITE, CLEAR, WHITE, CLEAR]);
  });

  test("a multi-draw numbers its draws", () => {
    const gl = openContext();
    const extension = gl.getExtension("WEBGL_multi_draw");
    pointProgram(
      gl,
      "",
      "gl_VertexID",
      "vec4(gl_DrawID, 1 - gl_DrawID, 0, 1)",
      "#extension GL_ANGLE_multi_draw : require",
    );
    extension.multiDrawArraysWEBGL(gl.POINTS, [9, 0, 2], 1, Int32Array.of(1, 2), 0, 2);
    expect(pixelsOf(gl, 4, 1)).toEqual([GREEN, CLEAR, RED, RED]);
  });

  test("a draw keeps the buffer and the uniforms that it was given", () => {
    const gl = openContext();
    const program = pointProgram(gl, "in float column; uniform vec4 given;", "column", "given");
    setAttribute(gl, 0, 1, [0]);
    for (const [column, color] of [RED, GREEN, BLUE].entries()) {
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(column));
      gl.uniform4f(gl.getUniformLocation(program, "given"), ...color.map((byte) => byte / 255));
      gl.drawArrays(gl.POINTS, 0, 1);
    }
    expect(pixelsOf(gl, 3, 1)).toEqual([RED, GREEN, BLUE]);
  });

  test("transform feedback appends whole primitives, counts them, and refuses to overflow", async () => {
    const gl = openContext();
    const vertex = `${HEADER} out float twice; void main() { twice = 2.0 * float(gl_VertexID); }`;
    link(gl, vertex, `${HEADER} void main() {}`, (program) =>
      gl.transformFeedbackVaryings(program, ["twice"], gl.INTERLEAVED_ATTRIBS),
    );
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, fillBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 20));
    const query = gl.createQuery();
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.beginQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    gl.beginTransformFeedback(gl.LINES);
    gl.drawArrays(gl.LINES, 1, 3);
    gl.drawArrays(gl.LINES, 5, 2);
    expectNoError(gl);
    gl.drawArrays(gl.LINES, 0, 2);
    expect(errorOf(gl)).toBe("INVALID_OPERATION");
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 40, gl.STATIC_DRAW);
    expect(errorOf(gl)).toBe("INVALID_OPERATION");
    gl.endTransformFeedback();
    gl.endQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    const values = new Float32Array(5);
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, values);
    expect([...values]).toEqual([2, 4, 10, 12, 0]);
    while (!gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)) await nextTask();
    expect(gl.getQueryParameter(query, gl.QUERY_RESULT)).toBe(2);
  });
});

describe("uniforms", () => {
  test("a block reads its range of a buffer, which must be large enough", () => {
    const gl = openContext();
    const program = quadProgram(gl, "uniform Block { vec4 tint; }; out vec4 color; void main() { color = tint; }");
    const buffer = fillBuffer(gl, gl.UNIFORM_BUFFER, Float32Array.of(1, 0, 0, 1, 0, 1, 0, 1));
    gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, "Block"), 3);
    gl.bindBufferRange(gl.UNIFORM_BUFFER, 3, buffer, 16, 12);
    drawQuad(gl);
    expect(errorOf(gl)).toBe("INVALID_OPERATION");
    gl.bindBufferRange(gl.UNIFORM_BUFFER, 3, buffer, 16, 16);
    drawQuad(gl);
    expect(pixelAt(gl)).toEqual(GREEN);
  });

  test("arrays, booleans and transposed matrices read back as they were set", () => {
    const gl = openContext();
    const program = quadProgram(
      gl,
      `uniform float list[3]; uniform bvec2 flags; uniform mat2x3 matrix; out vec4 color;
      void main() { color = vec4(matrix[1], list[2] + float(flags.x)); }`,
    );
    const at = (name) => gl.getUniformLocation(program, name);
    gl.uniform1fv(at("list[1]"), [9, 5, 6, 7], 1);
    gl.uniform2f(at("flags"), 0.25, -0);
    gl.uniformMatrix2x3fv(at("matrix"), true, [1, 2, 3, 4, 5, 6]);
    expect(["list", "list[1]", "list[2]"].map((name) => gl.getUniform(program, at(name)))).toEqual([0, 5, 6]);
    expect(gl.getUniform(program, at("flags"))).toEqual([true, false]);
    expect(gl.getUniform(program, at("matrix"))).toEqual(Float32Array.of(1, 3, 5, 2, 4, 6));
    expect([at("list[3]"), at("flags[0]")]).toEqual([null, null]);
    expectNoError(gl);
  });
});

describe("framebuffers", () => {
  test("each output goes to its draw buffer", () => {
    const gl = openContext();
    quadProgram(
      gl,
      "layout(location=0) out vec4 a; layout(location=2) out uvec4 b; void main() { a = vec4(0, 1, 0, 1); b = uvec4(7); }",
    );
    newFramebuffer(gl, {
      COLOR_ATTACHMENT0: newRenderbuffer(gl, gl.RGBA8),
      COLOR_ATTACHMENT2: newRenderbuffer(gl, gl.R16UI),
    });
    gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.NONE, gl.COLOR_ATTACHMENT2]);
    drawQuad(gl);
    expect(pixelAt(gl)).toEqual(GREEN);
    const integers = new Uint32Array(4);
    gl.readBuffer(gl.COLOR_ATTACHMENT2);
    gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, integers);
    expect([...integers]).toEqual([7, 0, 0, 1]);
  });

  test("a multisampled renderbuffer is read through a blit, and a blit can mirror", () => {
    const gl = openContext({ size: 2 });
    const paint = painter(gl);
    const multisampled = newFramebuffer(gl, { COLOR_ATTACHMENT0: newRenderbuffer(gl, gl.RGBA8, 2, 2) });
    expect(gl.getParameter(gl.SAMPLES)).toBe(4);
    gl.viewport(0, 0, 1, 2);
    paint(RED);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    expect(errorOf(gl)).toBe("INVALID_OPERATION");
    const resolved = newFramebuffer(gl, { COLOR_ATTACHMENT0: newRenderbuffer(gl, gl.RGBA8, 2) });
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, multisampled);
    gl.blitFramebuffer(0, 0, 2, 2, 0, 0, 2, 2, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, resolved);
    gl.blitFramebuffer(0, 0, 2, 2, 2, 0, 0, 2, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    expect(pixelsOf(gl, 2, 1)).toEqual([CLEAR, RED]);
  });

  test("a texture cannot be sampled while it is drawn to, but another of its levels can", () => {
    const gl = openContext();
    quadProgram(
      gl,
      "uniform sampler2D map; out vec4 color; void main() { color = texture(map, uv) + vec4(0, 0, 1, 1); }",
    );
    const texture = newTexture(gl);
    gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 4, 4);
    newFramebuffer(gl, { COLOR_ATTACHMENT0: texture });
    drawQuad(gl);
    expect(errorOf(gl)).toBe("INVALID_OPERATION");
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 1);
    drawQuad(gl);
    expect(pixelAt(gl)).toEqual(BLUE);
  });

  test("a framebuffer follows a texture that is defined anew", () => {
    const gl = openContext();
    newFramebuffer(gl, { COLOR_ATTACHMENT0: newTexture(gl) });
    const statuses = [
      [gl.RGBA8, gl.RGBA],
      [gl.LUMINANCE, gl.LUMINANCE],
      [gl.RGB8, gl.RGB],
    ].map(([internalFormat, format]) => {
      gl.texImage2D(gl.TEXTURE_2D, 0, internalFormat, 4, 4, 0, format, gl.UNSIGNED_BYTE, null);
      return gl.checkFramebufferStatus(gl.FRAMEBUFFER);
    });
    expect(statuses).toEqual([gl.FRAMEBUFFER_COMPLETE, gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT, gl.FRAMEBUFFER_COMPLETE]);
    expect(pixelAt(gl)).toEqual(BLACK);
  });

  test("a level beyond the texture's last cannot be drawn to", () => {
    const gl = openContext();
    const texture = newTexture(gl);
    newFramebuffer(gl, {});
    gl.texImage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 1);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 1);
    expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_COMPLETE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 0);
    expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
  });

  test("a new size clears the canvas, and leaves the viewport", () => {
    const gl = openContext();
    clearTo(gl, RED);
    gl.canvas.width = 4;
    expect(pixelAt(gl)).toEqual(RED);
    gl.canvas.width = 5;
    gl.canvas.width = 4;
    expect(pixelAt(gl)).toEqual(CLEAR);
    gl.canvas.height = 9000;
    expect([gl.drawingBufferWidth, gl.drawingBufferHeight]).toEqual([4, 8192]);
    expect([...gl.getParameter(gl.VIEWPORT)]).toEqual([0, 0, 4, 4]);
  });
});

test("an occlusion query and a fence give their results only in a later task", async () => {
  const gl = openContext();
  const paint = painter(gl);
  gl.enable(gl.DEPTH_TEST);
  const queries = [0, 0.5].map((depth) => {
    const query = gl.createQuery();
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
    paint(RED, depth);
    gl.endQuery(gl.ANY_SAMPLES_PASSED);
    return query;
  });
  const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.finish();
  expect(gl.clientWaitSync(sync, 0, 0)).toBe(gl.TIMEOUT_EXPIRED);
  expect(gl.getQueryParameter(queries[0], gl.QUERY_RESULT_AVAILABLE)).toBe(false);
  while (gl.getSyncParameter(sync, gl.SYNC_STATUS) !== gl.SIGNALED) await nextTask();
  expect(queries.map((query) => gl.getQueryParameter(query, gl.QUERY_RESULT))).toEqual([1, 0]);
});

test.each([
  ["on two threads", { workers: 1 }],
  ["with multisampling", { antialias: true }],
  ["with no room for a second copy", { memoryLimit: 16 << 20 }],
])("a picture of odd size has straight alpha and its top row first, %s", (_, options) => {
  const size = 255;
  const gl = openContext({ size, depth: false, ...options });
  const colorAt = (x, y) => [x, (x * y) % 256, y % 7 ? y >> 1 : 0, y > 200 ? 255 : y];
  link(
    gl,
    `${HEADER} void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`,
    `${HEADER} out vec4 color;
    void main() {
      int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);
      color = vec4(x, x * y % 256, y % 7 > 0 ? y >> 1 : 0, y > 200 ? 255 : y) / 255.0;
    }`,
  );
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.finish();
  const buffers = [];
  while (options.memoryLimit && !gl.getError()) {
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers[buffers.push(gl.createBuffer()) - 1]);
    gl.bufferData(gl.ARRAY_BUFFER, 1 << 17, gl.STATIC_DRAW);
  }
  gl.deleteBuffer(buffers[0] ?? null);
  const expected = Uint8ClampedArray.from({ length: 4 * size * size }, (_, index) => {
    const color = colorAt((index >> 2) % size, size - 1 - Math.floor(index / 4 / size));
    const [value, alpha] = [color[index & 3], color[3]];
    return index % 4 === 3 || alpha === 0 ? value : Math.round((255 * value) / alpha);
  });
  expect(gl.canvas.readPixels().data.findIndex((byte, index) => byte !== expected[index])).toBe(-1);
});

test("small triangles with the most varyings each get their own", () => {
  const gl = openContext({ size: 16 });
  link(
    gl,
    `${HEADER} out vec4 many[30];
    void main() {
      int pixel = gl_VertexID / 3, corner = gl_VertexID % 3;
      vec2 place = vec2(pixel % 16, pixel / 16) + 1.5 * vec2(corner == 1, corner == 2);
      gl_Position = vec4(place / 8.0 - 1.0, 0, 1);
      for (int index = 0; index < 30; index++) many[index] = vec4(pixel, index, 30 * corner, 255) / 255.0;
    }`,
    `${HEADER} in vec4 many[30]; out vec4 color;
    void main() { color = many[int(gl_FragCoord.x + gl_FragCoord.y) - 1 - int(gl_FragCoord.y) / 15]; }`,
  );
  gl.drawArrays(gl.TRIANGLES, 0, 3 * 256);
  const bytes = new Uint8Array(4 * 256);
  gl.readPixels(0, 0, 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  const colorOf = (_, pixel) => [pixel, (pixel % 16) + (pixel >> 4) - (pixel >= 240), 30, 255];
  expect([...bytes]).toEqual(Array.from({ length: 256 }, colorOf).flat());
});
