// What the random scenes share. They run on any WebGL 2 context, in Node or in a page.

/** It spans two tiles each way, and ends within a stamp. */
export const [WIDTH, HEIGHT] = [102, 75];

export function programOf(gl, vertex, fragment) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\nprecision highp float; precision highp int;\n${source}`);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}\n${source}`);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  return program;
}

/** Binds a new framebuffer with a renderbuffer of each format: colour, and then depth and stencil. */
export function bindFramebuffer(gl, formats, samples = 0) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  for (const [index, format] of formats.entries()) {
    const renderbuffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, WIDTH, HEIGHT);
    const attachment = index === 0 ? gl.COLOR_ATTACHMENT0 : gl.DEPTH_STENCIL_ATTACHMENT;
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer);
  }
  gl.viewport(0, 0, WIDTH, HEIGHT);
  return framebuffer;
}

export function setAttribute(gl, location, data, size, type = gl.FLOAT, isNormalized = false) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, type, isNormalized, 0, 0);
}

/** Resolves the framebuffer, converts it to bytes, and reads those. */
export function pixelsOf(gl, framebuffer, format) {
  gl.disable(gl.SCISSOR_TEST);
  for (const next of [format, gl.RGBA8]) {
    const copy = bindFramebuffer(gl, [next]);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.blitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    framebuffer = copy;
  }
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
  gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const error = gl.getError();
  if (error) throw new Error(`GL error 0x${error.toString(16)}`);
  return pixels;
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
