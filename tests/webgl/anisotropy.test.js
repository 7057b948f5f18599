import { expect, test } from "vitest";
import { drawQuad, GREEN, openContext, pixelAt, quadProgram, RED } from "./contexts.js";

const SIZE = 16;
const BLURRED = [expect.closeTo(128, -0.6), expect.closeTo(128, -0.6), 0, 255];

test.each([
  ["LINEAR_MIPMAP_LINEAR", 1, BLURRED],
  ["LINEAR_MIPMAP_LINEAR", 8, RED],
  ["NEAREST_MIPMAP_LINEAR", 1, BLURRED],
  ["NEAREST_MIPMAP_LINEAR", 8, RED],
])("stripes that are squeezed along their length, with %s and an anisotropy of %i", (filter, anisotropy, color) => {
  const gl = openContext({ size: SIZE });
  const { TEXTURE_MAX_ANISOTROPY_EXT } = gl.getExtension("EXT_texture_filter_anisotropic");
  const stripes = Array.from({ length: SIZE * SIZE }, (_, texel) => (texel & 4 ? GREEN : RED));
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, SIZE, SIZE, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(stripes.flat()));
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl[filter]);
  gl.texParameterf(gl.TEXTURE_2D, TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
  quadProgram(gl, "uniform sampler2D map; out vec4 color; void main() { color = texture(map, uv * vec2(1, 8)); }");
  drawQuad(gl);
  expect(pixelAt(gl, 1, 1)).toEqual(color);
});
