// Every format on its way in, through a sampler, and out again.
import { describe, expect, test } from "vitest";
import { Random, times } from "../support/random.js";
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
  newFramebuffer,
  newRenderbuffer,
  newTexture,
  openContext,
  pixelAt,
  pixelsOf,
  quadProgram,
  RED,
  WHITE,
} from "./contexts.js";

const FLOATS = ["EXT_color_buffer_float"];
const SHOW = "uniform sampler2D map; out vec4 color; void main() { color = texture(map, uv); }";

/** The bound 2D texture's first texels as a shader reads them, by way of a framebuffer of 32-bit channels. */
function fetchTexels(gl, prefix, width, height = 1) {
  const [format, layout, type, List] = {
    "": [gl.RGBA32F, gl.RGBA, gl.FLOAT, Float32Array],
    i: [gl.RGBA32I, gl.RGBA_INTEGER, gl.INT, Int32Array],
    u: [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT, Uint32Array],
  }[prefix];
  const fetch = "color = texelFetch(map, ivec2(gl_FragCoord.xy), 0);";
  quadProgram(gl, `uniform highp ${prefix}sampler2D map; out ${prefix}vec4 color; void main() { ${fetch} }`);
  newFramebuffer(gl, { COLOR_ATTACHMENT0: newRenderbuffer(gl, format) });
  drawQuad(gl);
  const values = new List(4 * width * height);
  gl.readPixels(0, 0, width, height, layout, type, values);
  expectNoError(gl);
  return [...values];
}

function expectNear(actual, expected, tolerance) {
  expect(
    actual.map((value, index) => (Math.abs(value - expected[index]) <= tolerance ? expected[index] : value)),
  ).toEqual(expected);
}

describe("formats of one to four like channels", () => {
  test.each([
    ["8", "UNSIGNED_BYTE", Uint8Array, "", (value) => value / 255],
    ["8_SNORM", "BYTE", Int8Array, "", (value) => Math.max(value / 127, -1)],
    ["16F", "FLOAT", Float32Array, ""],
    ["32F", "FLOAT", Float32Array, ""],
    ["8UI", "UNSIGNED_BYTE", Uint8Array, "u"],
    ["16UI", "UNSIGNED_SHORT", Uint16Array, "u"],
    ["32UI", "UNSIGNED_INT", Uint32Array, "u"],
    ["8I", "BYTE", Int8Array, "i"],
    ["16I", "SHORT", Int16Array, "i"],
    ["32I", "INT", Int32Array, "i"],
  ])("%s", (suffix, type, List, prefix, decode = (value) => value) => {
    const gl = openContext({ extensions: FLOATS });
    const random = new Random(1);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    for (const channels of ["R", "RG", "RGB", "RGBA"]) {
      const data = List.from(
        times(6 * channels.length, () =>
          List === Float32Array ? random.integer(-999, 999) / 8 : random.integer(0, 2 ** 32),
        ),
      );
      const layout = gl[(channels === "R" ? "RED" : channels) + (prefix && "_INTEGER")];
      newTexture(gl);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl[channels + suffix], 3, 2, 0, layout, gl[type], data);
      const expected = times(24, (index) =>
        index % 4 < channels.length
          ? decode(data[(index >> 2) * channels.length + (index % 4)])
          : Number(index % 4 === 3),
      );
      expectNear(fetchTexels(gl, prefix, 3, 2), expected, 1e-4);
    }
  });
});

test.each([
  ["RGB565", "RGB", "UNSIGNED_SHORT_5_6_5", Uint16Array.of((31 << 11) | (21 << 5)), [1, 1 / 3, 0, 1]],
  ["RGBA4", "RGBA", "UNSIGNED_SHORT_4_4_4_4", Uint16Array.of(0xf503), [1, 1 / 3, 0, 0.2]],
  ["RGBA4", "RGBA", "UNSIGNED_BYTE", Uint8Array.of(250, 90, 8, 50), [1, 1 / 3, 0, 0.2]],
  ["RGB5_A1", "RGBA", "UNSIGNED_SHORT_5_5_5_1", Uint16Array.of(31 << 6), [0, 1, 0, 0]],
  [
    "RGB10_A2",
    "RGBA",
    "UNSIGNED_INT_2_10_10_10_REV",
    Uint32Array.of(341 | (1023 << 20) | (1 << 30)),
    [1 / 3, 0, 1, 1 / 3],
  ],
  [
    "R11F_G11F_B10F",
    "RGB",
    "UNSIGNED_INT_10F_11F_11F_REV",
    Uint32Array.of((15 << 6) | (16 << 17) | (0x1d0 << 22)),
    [1, 2, 0.75, 1],
  ],
  ["R11F_G11F_B10F", "RGB", "FLOAT", Float32Array.of(-1, 2, 0.75), [0, 2, 0.75, 1]],
  ["RGB9_E5", "RGB", "UNSIGNED_INT_5_9_9_9_REV", Uint32Array.of(256 | (128 << 9) | (17 << 27)), [2, 1, 0, 1]],
  ["RGBA16F", "RGBA", "HALF_FLOAT", Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff), [1, -2.5, 2 ** -24, 65504]],
  ["RG16F", "RG", "FLOAT", Float32Array.of(2049, 2051), [2048, 2052, 0, 1]],
  ["SRGB8_ALPHA8", "RGBA", "UNSIGNED_BYTE", Uint8Array.of(0, 188, 255, 51), [0, 0.5029, 1, 0.2]],
  ["ALPHA", "ALPHA", "UNSIGNED_BYTE", Uint8Array.of(51), [0, 0, 0, 0.2]],
  ["LUMINANCE", "LUMINANCE", "UNSIGNED_BYTE", Uint8Array.of(51), [0.2, 0.2, 0.2, 1]],
  ["LUMINANCE_ALPHA", "LUMINANCE_ALPHA", "UNSIGNED_BYTE", Uint8Array.of(51, 0), [0.2, 0.2, 0.2, 0]],
  ["DEPTH_COMPONENT16", "DEPTH_COMPONENT", "UNSIGNED_SHORT", Uint16Array.of(13107), [0.2, 0, 0, 1]],
  ["DEPTH24_STENCIL8", "DEPTH_STENCIL", "UNSIGNED_INT_24_8", Uint32Array.of(0x33333307), [0.2, 0, 0, 1]],
])("%s from %s and %s", (internalFormat, layout, type, data, expected) => {
  const gl = openContext({ extensions: FLOATS });
  newTexture(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl[internalFormat], 1, 1, 0, gl[layout], gl[type], data);
  expectNear(fetchTexels(gl, "", 1), expected, 1e-4);
});

test("every byte of sRGB, and every finite half, reads back as it was uploaded", () => {
  const gl = openContext({ extensions: FLOATS });
  for (const [format, type, data] of [
    [gl.SRGB8_ALPHA8, gl.UNSIGNED_BYTE, Uint8Array.from(times(1024, (index) => index >> 2))],
    [gl.RGBA16F, gl.HALF_FLOAT, Uint16Array.from(times(2 * 0x7c00, (index) => (index >> 1) | ((index & 1) << 15)))],
  ]) {
    newFramebuffer(gl, { COLOR_ATTACHMENT0: newTexture(gl) });
    gl.texImage2D(gl.TEXTURE_2D, 0, format, 64, data.length / 256, 0, gl.RGBA, type, data);
    const read = data.map(() => 0);
    gl.readPixels(0, 0, 64, data.length / 256, gl.RGBA, type, read);
    expect(read.findIndex((value, index) => value !== data[index])).toBe(-1);
  }
});

test("an uploaded stencil is where the test finds it", () => {
  const gl = openContext();
  quadProgram(gl, "out vec4 color; void main() { color = vec4(1); }");
  const texture = newTexture(gl);
  const data = Uint32Array.from(times(81, (index) => (index === 5 * 9 + 6 ? 7 : 1)));
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH24_STENCIL8, 9, 9, 0, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8, data);
  newFramebuffer(gl, { COLOR_ATTACHMENT0: newRenderbuffer(gl, gl.RGBA8, 9), DEPTH_STENCIL_ATTACHMENT: texture });
  gl.viewport(0, 0, 9, 9);
  gl.enable(gl.STENCIL_TEST);
  gl.stencilFunc(gl.EQUAL, 7, 0xff);
  drawQuad(gl);
  expect(pixelsOf(gl, 9, 9)).toEqual([...data].map((stencil) => (stencil === 7 ? WHITE : CLEAR)));
});

test.each([
  ["DEPTH_COMPONENT16", "UNSIGNED_SHORT", Uint16Array.of(65535), WHITE],
  ["DEPTH_COMPONENT32F", "FLOAT", Float32Array.of(1), CLEAR],
])("a reference beyond 1 is clamped only for depth in fixed point: %s", (format, type, depths, expected) => {
  const gl = openContext();
  quadProgram(
    gl,
    "uniform highp sampler2DShadow map; out vec4 c; void main() { c = vec4(texture(map, vec3(uv, 1.1))); }",
  );
  newTexture(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl[format], 1, 1, 0, gl.DEPTH_COMPONENT, gl[type], depths);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  drawQuad(gl);
  expect(pixelAt(gl)).toEqual(expected);
});

describe("compressed blocks", () => {
  const RED_TO_BLUE = [0x00, 0xf8, 0x1f, 0x00, 0b11100100, 0, 0, 0];
  const BLUE_TO_RED = [0x1f, 0x00, 0x00, 0xf8, 0b11100100, 0, 0, 0];
  /** Its first four indices are 0, 1, 2 and 7. */
  const ramp = (first, second) => [first, second, 0b10001000, 0b1110, 0, 0, 0, 0];
  const fourColors = (...alphas) => [1, 0, 2 / 3, 1 / 3].flatMap((red, index) => [red, 0, 1 - red, alphas[index]]);

  test.each([
    ["COMPRESSED_RGB_S3TC_DXT1_EXT", RED_TO_BLUE, fourColors(1, 1, 1, 1)],
    ["COMPRESSED_RGB_S3TC_DXT1_EXT", BLUE_TO_RED, [0, 0, 1, 1, 1, 0, 0, 1, 0.5, 0, 0.5, 1, 0, 0, 0, 1]],
    ["COMPRESSED_RGBA_S3TC_DXT1_EXT", BLUE_TO_RED, [0, 0, 1, 1, 1, 0, 0, 1, 0.5, 0, 0.5, 1, 0, 0, 0, 0]],
    ["COMPRESSED_RGBA_S3TC_DXT3_EXT", [0x30, 0xf5, 0, 0, 0, 0, 0, 0, ...RED_TO_BLUE], fourColors(0, 0.2, 1 / 3, 1)],
    ["COMPRESSED_RGBA_S3TC_DXT5_EXT", [...ramp(255, 0), ...RED_TO_BLUE], fourColors(1, 0, 6 / 7, 1 / 7)],
    ["COMPRESSED_RED_RGTC1_EXT", ramp(0, 51), [0, 0.2, 0.04, 1].flatMap((red) => [red, 0, 0, 1])],
    [
      "COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT",
      [...ramp(0, 0), ...ramp(127, -127)],
      [1, -1, 5 / 7, -5 / 7].flatMap((green, index) => [Number(index === 3), green, 0, 1]),
    ],
  ])("%s", (name, block, expected) => {
    const gl = openContext({ extensions: FLOATS });
    const extension = gl.getExtension(
      name.includes("RGTC") ? "EXT_texture_compression_rgtc" : "WEBGL_compressed_texture_s3tc",
    );
    newTexture(gl);
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, extension[name], 4, 4, 0, Uint8Array.from(block));
    expectNear(fetchTexels(gl, "", 4), expected, 1 / 255);
  });
});

describe("pixel storage modes", () => {
  /** Uploads with some modes set, and reads the texture back. */
  function upload(modes, width, height, send) {
    const gl = openContext();
    newFramebuffer(gl, { COLOR_ATTACHMENT0: newTexture(gl) });
    for (const [name, value] of Object.entries(modes)) gl.pixelStorei(gl[name], value);
    send(gl, (layout, ...data) =>
      gl.texImage2D(gl.TEXTURE_2D, 0, layout, width, height, 0, layout, gl.UNSIGNED_BYTE, ...data),
    );
    return pixelsOf(gl, width, height);
  }

  const counting = Uint8Array.from(times(64, (index) => index));
  const reds = (pixels) => pixels.map(([red]) => red);

  test("rows are aligned, and a part is taken from an offset on", () => {
    expect(reds(upload({}, 1, 2, (gl, image) => image(gl.RGB, counting)))).toEqual([0, 4]);
    const modes = { UNPACK_ALIGNMENT: 8, UNPACK_ROW_LENGTH: 3, UNPACK_SKIP_PIXELS: 1, UNPACK_SKIP_ROWS: 1 };
    expect(reds(upload(modes, 2, 2, (gl, image) => image(gl.RGB, counting, 1)))).toEqual([20, 23, 36, 39]);
  });

  test("pixels come from a pixel buffer, and go to one", () => {
    const fromBuffer = (gl, image) => fillBuffer(gl, gl.PIXEL_UNPACK_BUFFER, counting) && image(gl.RGBA, 8);
    expect(reds(upload({}, 2, 1, fromBuffer))).toEqual([8, 12]);
    const gl = openContext();
    clearTo(gl, WHITE);
    fillBuffer(gl, gl.PIXEL_PACK_BUFFER, counting);
    gl.readPixels(-1, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, 4);
    const bytes = new Uint8Array(13);
    gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, bytes);
    expect([...bytes]).toEqual([0, 1, 2, 3, 4, 5, 6, 7, ...WHITE, 12]);
  });

  test("flipping and premultiplying apply to arrays, and to objects like ImageData", () => {
    const modes = { UNPACK_FLIP_Y_WEBGL: true, UNPACK_PREMULTIPLY_ALPHA_WEBGL: true };
    const data = Uint8Array.of(255, 100, 1, 128, ...GREEN);
    for (const source of [data, { width: 1, height: 2, data: [...data] }]) {
      expect(upload(modes, 1, 2, (gl, image) => image(gl.RGBA, source))).toEqual([GREEN, [128, 50, 1, 128]]);
    }
  });

  test("another context's canvas is taken top row first, with its alpha undone", () => {
    const other = openContext({ size: 2 });
    other.enable(other.SCISSOR_TEST);
    other.scissor(0, 1, 2, 1);
    clearTo(other, [51, 0, 0, 51]);
    expect(upload({}, 1, 2, (gl, image) => image(gl.RGBA, other.canvas))).toEqual([[255, 0, 0, 51], CLEAR]);
  });
});

describe("completeness", () => {
  test("a texture is black until it has the levels that its filter needs", () => {
    const gl = openContext({ size: 1 });
    quadProgram(gl, SHOW);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA,
      2,
      1,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      Uint8Array.of(200, 0, 0, 255, 0, 0, 100, 255),
    );
    drawQuad(gl);
    expect(pixelAt(gl)).toEqual(BLACK);
    gl.generateMipmap(gl.TEXTURE_2D);
    drawQuad(gl);
    expect(pixelAt(gl)).toEqual([100, 0, 50, 255]);
  });

  test("a shader can fetch from any level, whatever the filter", () => {
    const gl = openContext();
    quadProgram(
      gl,
      "uniform sampler2D map; out vec4 color; void main() { color = texelFetch(map, textureSize(map, 1) - 1, 1); }",
    );
    newTexture(gl);
    gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 4, 4);
    gl.texSubImage2D(gl.TEXTURE_2D, 1, 1, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(GREEN));
    drawQuad(gl);
    expect(pixelAt(gl)).toEqual(GREEN);
  });

  test("floats are filtered only with their extension, and a sampler overrides the texture's filter", () => {
    const gl = openContext();
    quadProgram(gl, SHOW);
    newTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, 1, 1, 0, gl.RED, gl.FLOAT, Float32Array.of(1));
    const seen = [
      () => {},
      () => gl.bindSampler(0, gl.createSampler()),
      () => gl.getExtension("OES_texture_float_linear"),
    ].map((change) => {
      change();
      drawQuad(gl);
      return pixelAt(gl);
    });
    expect(seen).toEqual([RED, BLACK, RED]);
  });

  test("in WebGL 1, a size that is no power of two must be clamped", () => {
    const gl = openContext({ version: 1 });
    quadProgram(gl, "uniform sampler2D map; void main() { gl_FragColor = texture2D(map, uv); }");
    newTexture(gl);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.LUMINANCE,
      3,
      1,
      0,
      gl.LUMINANCE,
      gl.UNSIGNED_BYTE,
      Uint8Array.of(255, 255, 255),
    );
    drawQuad(gl);
    expect(pixelAt(gl)).toEqual(BLACK);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
    drawQuad(gl);
    expect(pixelAt(gl)).toEqual(WHITE);
  });
});

test("cubes, arrays and 3D textures are sampled on their own units", () => {
  const gl = openContext();
  const program = quadProgram(
    gl,
    `uniform samplerCube cube; uniform highp sampler2DArray array; uniform highp sampler3D volume; out vec4 color;
    void main() { color = vec4(texture(cube, vec3(0, -1, 0)).r, texture(array, vec3(uv, 2)).r, texture(volume, vec3(uv, 0.4)).r, 1); }`,
  );
  drawQuad(gl);
  expect(errorOf(gl)).toBe("INVALID_OPERATION");
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  for (const [unit, [name, target]] of Object.entries({
    cube: gl.TEXTURE_CUBE_MAP,
    array: gl.TEXTURE_2D_ARRAY,
    volume: gl.TEXTURE_3D,
  }).entries()) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
    newTexture(gl, target);
    if (unit > 0) gl.texImage3D(target, 0, gl.R8, 1, 1, 3, 0, gl.RED, gl.UNSIGNED_BYTE, Uint8Array.of(10, 20, 30));
    for (let face = 0; unit === 0 && face < 6; face++) {
      gl.texImage2D(
        gl.TEXTURE_CUBE_MAP_POSITIVE_X + face,
        0,
        gl.R8,
        1,
        1,
        0,
        gl.RED,
        gl.UNSIGNED_BYTE,
        Uint8Array.of(face),
      );
    }
  }
  drawQuad(gl);
  expect(pixelAt(gl)).toEqual([3, 30, 20, 255]);
});

test("a copy takes what lies within the framebuffer, and a draw keeps the texels that it was given", () => {
  const gl = openContext({ size: 2, antialias: true });
  quadProgram(gl, SHOW);
  newTexture(gl);
  clearTo(gl, BLUE);
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 0, 2, 1, 0);
  drawQuad(gl);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(RED));
  expect(pixelsOf(gl, 2, 1)).toEqual([BLUE, CLEAR]);
});
