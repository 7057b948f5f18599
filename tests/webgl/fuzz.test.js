// Seeded calls with arguments that are plausible but mostly wrong. They may give GL errors and TypeErrors, and no more.
import { expect, test } from "vitest";
import { Random, times } from "../support/random.js";
import { expectNoError, GREEN, newFramebuffer, newTexture, openContext, pixelAt, quadProgram } from "./contexts.js";

const SHADERS = {
  1: "uniform sampler2D map; uniform vec4 tint[2]; void main() { gl_FragColor = texture2D(map, uv) + tint[1]; }",
  2: "uniform sampler2D map; uniform vec4 tint[2]; out vec4 color; void main() { color = texture(map, uv) + tint[1]; }",
};

/** The numbers that make sense in a call, by a part of its name. */
const ENUMS = [
  [
    /[tT]ex|Mipmap/,
    "TEXTURE_2D TEXTURE_CUBE_MAP_POSITIVE_Y TEXTURE_3D TEXTURE_2D_ARRAY RGBA RGB RGBA8 R32F RED FLOAT UNSIGNED_BYTE",
  ],
  [
    /Framebuffer|framebuffer|[rR]enderbuffer/,
    "FRAMEBUFFER RENDERBUFFER COLOR_ATTACHMENT0 DEPTH_STENCIL_ATTACHMENT RGBA4 DEPTH_STENCIL NEAREST",
  ],
  [
    /[bB]uffer/,
    "ARRAY_BUFFER ELEMENT_ARRAY_BUFFER UNIFORM_BUFFER TRANSFORM_FEEDBACK_BUFFER PIXEL_PACK_BUFFER STATIC_DRAW COLOR",
  ],
  [/draw|vertex|read|clear/, "UNSIGNED_SHORT UNSIGNED_BYTE FLOAT RGBA COLOR_BUFFER_BIT"],
  [/able/, "BLEND DEPTH_TEST STENCIL_TEST SCISSOR_TEST CULL_FACE"],
];
const ODD = [
  -1,
  255,
  8193,
  2 ** 31 - 1,
  -(2 ** 31),
  2 ** 32,
  2 ** 53,
  0.5,
  Number.NaN,
  Infinity,
  null,
  undefined,
  "depth",
  true,
];

/** Calls that succeed, so that the others find something to work on. Each argument may still be replaced. */
function soundCalls(gl, random, objectOf) {
  const size = () => random.integer(1, 9);
  const { TEXTURE_2D, RGBA, UNSIGNED_BYTE, FRAMEBUFFER, RENDERBUFFER, ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER } = gl;
  return [
    ["bindTexture", TEXTURE_2D, objectOf("Texture")],
    ["texImage2D", TEXTURE_2D, 0, RGBA, size(), size(), 0, RGBA, UNSIGNED_BYTE, new Uint8Array(400)],
    ["texSubImage2D", TEXTURE_2D, 0, 0, 0, 1, 1, RGBA, UNSIGNED_BYTE, new Uint8Array(400)],
    ["copyTexImage2D", TEXTURE_2D, 0, RGBA, 0, 0, size(), size(), 0],
    ["generateMipmap", TEXTURE_2D],
    ["bindFramebuffer", FRAMEBUFFER, random.pick([null, objectOf("Framebuffer")])],
    ["framebufferTexture2D", FRAMEBUFFER, gl.COLOR_ATTACHMENT0, TEXTURE_2D, objectOf("Texture"), 0],
    ["bindRenderbuffer", RENDERBUFFER, objectOf("Renderbuffer")],
    ["renderbufferStorage", RENDERBUFFER, gl.DEPTH_STENCIL, size(), size()],
    ["bindBuffer", random.pick([ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER]), objectOf("Buffer")],
    [
      "bufferData",
      random.pick([ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER]),
      Float32Array.from(random.numbers(64, -2, 2)),
      gl.STATIC_DRAW,
    ],
    ["vertexAttribPointer", 0, 2, gl.FLOAT, false, 0, 0],
    ["viewport", 0, 0, size(), size()],
    ["scissor", 0, 0, size(), size()],
    ["clear", gl.COLOR_BUFFER_BIT],
    ["drawArrays", random.integer(0, 6), 0, 4],
    ["drawElements", random.integer(0, 6), 12, gl.UNSIGNED_SHORT, 0],
    ["readPixels", 0, 0, size(), size(), RGBA, UNSIGNED_BYTE, new Uint8Array(400)],
    ["blitFramebuffer", 0, 0, size(), size(), size(), 0, 0, size(), gl.COLOR_BUFFER_BIT, gl.LINEAR],
    ["bindFramebuffer", gl.READ_FRAMEBUFFER, random.pick([null, objectOf("Framebuffer")])],
  ].filter(([name]) => gl[name]);
}

function fuzz(gl, version, random) {
  const program = quadProgram(gl, SHADERS[version]);
  const methods = Object.keys(Object.getPrototypeOf(gl)).filter((name) => typeof gl[name] === "function");
  const constants = Object.values(gl.constructor);
  const objects = [program, gl.getUniformLocation(program, "tint"), gl.getUniformLocation(program, "map")];
  const objectOf = (kind) => random.pick(objects.filter((object) => object.constructor.name === `WebGL${kind}`));
  for (const kind of ["Texture", "Buffer", "Framebuffer", "Renderbuffer"])
    objects.push(...times(3, () => gl[`create${kind}`]()));
  const argumentOf = (name) => {
    const own = ENUMS.find(([pattern]) => pattern.test(name))?.[1].split(" ");
    return random.pick([
      () => random.integer(0, 4),
      () => random.integer(0, 4),
      () => (own ? gl[random.pick(own)] : 0),
      () => (own ? gl[random.pick(own)] : random.pick(constants)),
      () => random.pick(objects),
      () => random.pick(ODD),
      () => new (random.pick([Uint8Array, Float32Array, Array]))(random.integer(0, 64)).fill(1),
    ])();
  };
  let succeeded = 0;
  for (let step = 0; step < 4000; step++) {
    let [name, ...values] = random.pick(soundCalls(gl, random, objectOf));
    if (random.chance(0.3)) values[random.integer(0, values.length - 1)] = argumentOf(name);
    if (random.chance(0.4)) {
      name = random.pick(methods);
      values = times(gl[name].length + random.integer(0, 3), () => argumentOf(name));
    }
    try {
      const result = gl[name](...values);
      if (name.startsWith("create") && result) objects.push(result);
      if (gl.getError() === gl.NO_ERROR) succeeded++;
    } catch (error) {
      expect(error.message, `${name}, step ${step}: ${error.stack}`).toMatch(
        /^The argument must be|cannot be called with/,
      );
    }
  }
  return succeeded;
}

test.each([1, 2, 3, 4, 5, 6])("seed %i harms neither the context nor its neighbour in memory", (seed) => {
  const version = 1 + (seed % 2);
  const options = { memoryLimit: 64 << 20, size: 9 };
  const [gl, neighbour] = [
    openContext({ ...options, version, stencil: true, antialias: seed > 4 }),
    openContext(options),
  ];
  for (const name of gl.getSupportedExtensions()) gl.getExtension(name);
  newFramebuffer(neighbour, { COLOR_ATTACHMENT0: newTexture(neighbour) });
  neighbour.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(GREEN));
  expect(fuzz(gl, version, new Random(seed))).toBeGreaterThan(500);
  gl.finish();
  expect(gl.isContextLost()).toBe(false);
  expect(pixelAt(neighbour)).toEqual(GREEN);
  expectNoError(neighbour);
});
