// Random draws under random fixed-function state.
import { bindFramebuffer, HEIGHT, pixelsOf, programOf, setAttribute, times, WIDTH } from "./kit.js";

const VERTEX = `
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
layout(location = 2) in vec2 shift;
out vec4 smoothColor;
flat out vec4 flatColor;
void main() {
  gl_Position = position + vec4(shift * position.w, 0, 0);
  gl_PointSize = 3.0 + 2.0 * floor(color.r * 8.0);
  smoothColor = flatColor = color;
}`;

const BODIES = [
  "result = smoothColor;",
  "result = flatColor;",
  "result = gl_FrontFacing ? smoothColor : smoothColor.bgra;",
  "result = smoothColor; if (fract(gl_FragCoord.x / 8.0) < fract(gl_FragCoord.y / 16.0)) discard;",
  "result = flatColor; gl_FragDepth = gl_FragCoord.y / 128.0 + flatColor.g / 4.0;",
  "result = vec4(gl_FragCoord.zw, 8.0 * abs(dFdx(gl_FragCoord.z)), 1);",
];
const POINT_BODY = "result = vec4(gl_PointCoord, flatColor.ba);";

const FUNCS = ["LESS", "LESS", "LEQUAL", "LEQUAL", "GREATER", "GEQUAL", "NOTEQUAL", "ALWAYS"];
const STENCIL_OPS = ["KEEP", "KEEP", "ZERO", "REPLACE", "INCR", "DECR", "INVERT", "INCR_WRAP", "DECR_WRAP"];
const FACTORS = ["SRC_COLOR", "SRC_ALPHA", "DST_COLOR", "DST_ALPHA", "CONSTANT_COLOR"]
  .flatMap((factor) => [factor, `ONE_MINUS_${factor}`])
  .concat("ZERO", "ONE", "ONE");
const EQUATIONS = ["FUNC_ADD", "FUNC_ADD", "FUNC_ADD", "FUNC_SUBTRACT", "FUNC_REVERSE_SUBTRACT", "MIN", "MAX"];

function setState(gl, random) {
  const pick = (names) => gl[random.pick(names)];
  const enable = (capability, share) => (random.chance(share) ? gl.enable(capability) : gl.disable(capability));
  enable(gl.DEPTH_TEST, 0.7);
  gl.depthFunc(pick(FUNCS));
  gl.depthMask(random.chance(0.7));
  gl.depthRange(...(random.chance(0.8) ? [0, 1] : [0.25, 0.75]));
  enable(gl.POLYGON_OFFSET_FILL, 0.2);
  gl.polygonOffset(random.integer(-8, 8), random.integer(-4, 4));
  enable(gl.STENCIL_TEST, 0.35);
  const [reference, mask] = [random.integer(0, 3), random.pick([255, 3, 1])];
  for (const face of [gl.FRONT, gl.BACK]) {
    gl.stencilFuncSeparate(face, pick([...FUNCS, "EQUAL"]), reference, mask);
    gl.stencilOpSeparate(face, ...times(3, () => pick(STENCIL_OPS)));
  }
  gl.stencilMask(random.pick([255, 255, 6, 0]));
  enable(gl.BLEND, 0.4);
  gl.blendFuncSeparate(pick([...FACTORS, "SRC_ALPHA_SATURATE"]), ...times(3, () => pick(FACTORS)));
  gl.blendEquationSeparate(pick(EQUATIONS), pick(EQUATIONS));
  gl.blendColor(...times(4, () => random.next()));
  gl.colorMask(...times(4, () => random.chance(0.9)));
  enable(gl.CULL_FACE, 0.3);
  gl.cullFace(pick(["FRONT", "BACK"]));
  gl.frontFace(pick(["CW", "CCW"]));
  enable(gl.SCISSOR_TEST, 0.25);
  gl.scissor(random.integer(-5, 40), random.integer(-5, 30), random.integer(20, 90), random.integer(20, 70));
}

/** Corners lie on sixteenths of a pixel, which every rasterizer can hold, and some need clipping. */
function positionsOf(random, count, mode, [width, height]) {
  const reach = random.pick([0.3, 1, 1.4]);
  const coordinate = (size) => (Math.round(random.between(-reach, reach) * size * 4) * 2 + 1) / (size * 8);
  const depthReach = mode === "TRIANGLES" ? 1.3 : 1;
  return times(count, () => {
    const w = random.pick([1, 1, 2, 4]);
    return [coordinate(width) * w, coordinate(height) * w, random.between(-depthReach, depthReach) * w, w];
  }).flat();
}

function draw(gl, random, mode) {
  const viewport =
    random.chance(0.8) || mode === "POINTS"
      ? [0, 0, WIDTH, HEIGHT]
      : [random.integer(-9, 30), random.integer(-9, 20), 64, 48];
  const count = random.integer(6, 18);
  gl.viewport(...viewport);
  setAttribute(gl, 0, new Float32Array(positionsOf(random, count, mode, viewport.slice(2))), 4);
  setAttribute(gl, 1, new Uint8Array(times(4 * count, () => random.integer(0, 255))), 4, gl.UNSIGNED_BYTE, true);
  setAttribute(gl, 2, new Float32Array([0, 0, 16 / viewport[2], 8 / viewport[3]]), 2);
  gl.vertexAttribDivisor(2, random.integer(1, 2));
  const instances = random.integer(1, 2);
  if (random.chance()) {
    gl.drawArraysInstanced(gl[mode], random.integer(0, 2), count - 2, instances);
    return;
  }
  const [Indices, type] = random.pick([
    [Uint8Array, "BYTE"],
    [Uint16Array, "SHORT"],
    [Uint32Array, "INT"],
  ]);
  const stride = random.pick([5, 7].filter((step) => count % step !== 0));
  const indices = Indices.from(
    times(count + 1, (index) => (index === 8 && mode.includes("_") ? -1 : (index * stride) % count)),
  );
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  gl.drawElementsInstanced(gl[mode], count, gl[`UNSIGNED_${type}`], Indices.BYTES_PER_ELEMENT, instances);
}

function scene(modes, formats, samples) {
  return (gl, random) => {
    const format = gl[random.pick(formats)];
    const framebuffer = bindFramebuffer(gl, [format, gl.DEPTH24_STENCIL8], samples);
    for (let step = 0; step < 7; step++) {
      if (step > 0) setState(gl, random);
      if (step === 0 || (step < 5 && random.chance(0.15))) {
        gl.clearColor(...times(4, () => random.next()));
        gl.clearDepth(random.between(0.6, 1));
        gl.clearStencil(random.integer(0, 3));
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
      }
      const mode = random.pick(modes);
      // GL offsets only polygons, and SwiftShader offsets points and lines too.
      if (!mode.startsWith("TRIANGLE")) gl.disable(gl.POLYGON_OFFSET_FILL);
      const bodies = mode === "POINTS" ? [POINT_BODY] : mode.startsWith("LINE") ? BODIES.slice(0, 2) : BODIES;
      programOf(
        gl,
        VERTEX,
        `in vec4 smoothColor; flat in vec4 flatColor; out vec4 result; void main() { ${random.pick(bodies)} }`,
      );
      draw(gl, random, mode);
    }
    return pixelsOf(gl, framebuffer, format);
  };
}

const TRIANGLES = ["TRIANGLES", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"];

export const triangles = scene(TRIANGLES, ["RGBA8"], 0);
export const formats = scene(
  TRIANGLES,
  ["SRGB8_ALPHA8", "RGB8", "R8", "RG8", "RGBA16F", "RG16F", "RGBA32F", "R32F"],
  0,
);
export const multisampling = scene(TRIANGLES, ["RGBA8", "RGBA8", "RGBA16F"], 4);
export const points = scene(["POINTS"], ["RGBA8"], 0);
export const lines = scene(["LINES", "LINE_STRIP", "LINE_LOOP"], ["RGBA8"], 0);
