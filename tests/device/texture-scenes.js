// A receding plane, drawn with a random texture, sampler and kind of lookup.
import { bindFramebuffer, pixelsOf, programOf, setAttribute, times } from "./kit.js";

const VERTEX = `
layout(location = 0) in vec4 position;
layout(location = 1) in vec3 corner;
out vec3 place;
void main() { gl_Position = position; place = corner; }`;

/** The format, and the format, type and channels of its data. */
const FORMATS = [
  ["RGBA8", "RGBA", "UNSIGNED_BYTE", 4],
  ["RGBA8", "RGBA", "UNSIGNED_BYTE", 4],
  ["SRGB8_ALPHA8", "RGBA", "UNSIGNED_BYTE", 4],
  ["RG8", "RG", "UNSIGNED_BYTE", 2],
  ["RGBA16F", "RGBA", "FLOAT", 4],
  ["R32F", "RED", "FLOAT", 1],
];
const DEPTH = ["DEPTH_COMPONENT32F", "DEPTH_COMPONENT", "FLOAT", 1];

/** A cube's level is given, since drivers differ widely in how they estimate it where a quad spans two faces. */
const KINDS = {
  sampler2D: [
    "TEXTURE_2D",
    "texture(map, place.xy)",
    "texture(map, place.xy, 1.5)",
    "textureLod(map, place.xy, place.z * 3.0)",
    "textureProj(map, vec3(place.xy, 2))",
    "textureLodOffset(map, place.xy, 0.0, ivec2(3, -2))",
    "textureGrad(map, place.xy, vec2(0.2, 0), vec2(0, 0.2))",
    "texelFetch(map, ivec2(gl_FragCoord.xy / 8.0) % textureSize(map, 1), 1)",
  ],
  sampler3D: ["TEXTURE_3D", "textureLod(map, place, 0.0)", "textureLod(map, place, 0.75)"],
  sampler2DArray: ["TEXTURE_2D_ARRAY", "texture(map, place * vec3(1, 1, 3))"],
  samplerCube: [
    "TEXTURE_CUBE_MAP",
    "textureLod(map, place - 0.4, 0.0)",
    "textureLod(map, 0.4 - place.zxy, 1.25)",
    "textureLod(map, place.yzx - 0.4, place.z * 2.0)",
  ],
  sampler2DShadow: ["TEXTURE_2D", "vec4(texture(map, vec3(place.xy, 0.3 + place.z / 4.0)))"],
};

/** Each level has a pattern of its own, so a wrong level shows. */
function upload(gl, random, target, [internal, format, type, channels]) {
  const isCube = target === gl.TEXTURE_CUBE_MAP;
  const isFlat = isCube || target === gl.TEXTURE_2D;
  const width = random.pick([16, 13, 32]);
  const height = isCube ? width : random.pick([16, 11]);
  const levels = 1 + Math.floor(Math.log2(Math.max(width, height)));
  if (isFlat) gl.texStorage2D(target, levels, gl[internal], width, height);
  else gl.texStorage3D(target, levels, gl[internal], width, height, 4);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  const base = times(channels, () => random.between(0.1, 0.5));
  for (let level = 0; level < levels; level++) {
    const [w, h, d] = [width >> level, height >> level, isFlat ? 1 : target === gl.TEXTURE_3D ? 4 >> level : 4].map(
      (size) => size || 1,
    );
    for (let face = 0; face < (isCube ? 6 : 1); face++) {
      const values = times(
        w * h * d * channels,
        (index) => base[index % channels] + 0.05 * level + 0.25 * random.next(),
      );
      const data = type === "FLOAT" ? Float32Array.from(values) : Uint8Array.from(values, (value) => 255 * value);
      if (isFlat)
        gl.texSubImage2D(
          isCube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target,
          level,
          0,
          0,
          w,
          h,
          gl[format],
          gl[type],
          data,
        );
      else gl.texSubImage3D(target, level, 0, 0, 0, w, h, d, gl[format], gl[type], data);
    }
  }
}

export function textures(gl, random) {
  const pick = (...names) => gl[random.pick(names)];
  const kind = random.pick(["sampler2D", "sampler2D", ...Object.keys(KINDS)]);
  const [targetName, ...lookups] = KINDS[kind];
  const target = gl[targetName];
  const isShadow = kind.endsWith("Shadow");
  gl.bindTexture(target, gl.createTexture());
  upload(gl, random, target, isShadow ? DEPTH : random.pick(FORMATS));
  const set = (name, value) => gl.texParameteri(target, gl[`TEXTURE_${name}`], value);
  const filter = random.pick(["LINEAR", "LINEAR", "NEAREST"]);
  const lookup = random.pick(lookups);
  // Without mipmaps, fetching from another level than the first is undefined.
  const plain = lookup.startsWith("texelFetch") ? "NEAREST_MIPMAP_NEAREST" : filter;
  set("MAG_FILTER", gl[filter]);
  set(
    "MIN_FILTER",
    isShadow
      ? gl[filter]
      : pick(plain, `${filter}_MIPMAP_LINEAR`, `${filter}_MIPMAP_LINEAR`, `${filter}_MIPMAP_NEAREST`),
  );
  for (const axis of "STR") set(`WRAP_${axis}`, pick("REPEAT", "CLAMP_TO_EDGE", "MIRRORED_REPEAT"));
  if (random.chance(0.2)) set("MAX_LOD", 1);
  if (isShadow) set("COMPARE_MODE", gl.COMPARE_REF_TO_TEXTURE);
  set("COMPARE_FUNC", pick("LESS", "LEQUAL", "GREATER", "GEQUAL"));

  const framebuffer = bindFramebuffer(gl, [gl.RGBA8]);
  programOf(
    gl,
    VERTEX,
    `uniform highp ${kind} map; in vec3 place; out vec4 result; void main() { result = ${lookup}; }`,
  );
  const far = random.between(1, 3);
  setAttribute(gl, 0, Float32Array.of(-1, -1, 0, 1, 1, -1, 0, 1, -far, far, 0, far, far, far, 0, far), 4);
  const reach = random.pick([0.7, 2, 5]);
  const corners = [-0.3, -0.4, -0.1, reach, -0.35, 0.5, -0.33, reach, 0.6, reach, reach + 0.05, 1.2];
  setAttribute(
    gl,
    1,
    Float32Array.from(corners, (value) => value + random.between(0, 0.01)),
    3,
  );
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  return pixelsOf(gl, framebuffer, gl.RGBA8);
}
