// A shader is held to the plain material, or the plain geometry, that has the same effect.
import {
  AmbientLight,
  DirectionalLight,
  Geometry,
  InstancedMesh,
  Mat4,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  planeGeometry,
  Scene,
  sphereGeometry,
  Texture,
} from "rastile";
import { ShaderMaterial } from "rastile/shaders";
import { describe, expect, test, vi } from "vitest";
import { Pool } from "../../src/main/pool/pool.ts";
import { colorOf, expectLight, leaning, patch } from "../pipeline/swatch.js";
import { expectRejection } from "../support/expectations.js";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";

const renderer = await rendererForFile({ width: 131, height: 97, workers: 0 });

const surface = (body, declarations = "") => `${declarations}\nvoid surface(inout Surface s) { ${body} }`;
const vertex = (body, declarations = "") => `${declarations}\nvoid vertex(inout Vertex v) { ${body} }`;
const shadedPatch = (options) => configured(patch(), { material: new ShaderMaterial(options) });

function noise(options) {
  const random = new Random(3);
  const data = Uint8Array.from({ length: 4 * 64 * 32 }, (_, index) => (index % 4 === 3 ? 255 : random.next() * 256));
  return new Texture({ width: 64, height: 32, data, ...options });
}

/** A ball over a floor that runs into the fog, under a sun with shadows and a lamp. */
function stage(ballMaterial, floorMaterial = new Material(), ball = sphereGeometry()) {
  const floor = new Mesh(planeGeometry({ width: 30, depth: 30 }), floorMaterial);
  const scene = configured(new Scene(), { fog: { color: "grey", near: 3, far: 20 } }).add(
    configured(new Mesh(ball, ballMaterial), { position: [0.2, 1, 0], scale: [1.5, 1.2, 1.5] }),
    floor,
    new DirectionalLight({ direction: [1, 2, 0.5], castsShadows: true, shadowMapSize: 512 }),
    configured(new PointLight({ color: "orange" }), { position: [-2, 2, 2] }),
    new AmbientLight({ intensity: 0.2 }),
  );
  const camera = configured(new PerspectiveCamera(), { position: [1, 2.5, 4] });
  camera.lookAt([0, 0.5, 0]);
  return [scene, camera];
}

function expectAlike(actual, expected) {
  expectDetail(expected, 20);
  expect(actual.data.filter((byte, index) => Math.abs(byte - expected.data[index]) > 2)).toHaveLength(0);
}

describe("a surface shader", () => {
  test.each(["unlit", "lambert", "phong", "pbr"])(
    "is lit, shadowed and fogged as a plain %s material is",
    async (shading) => {
      const plain = new Material({
        shading,
        color: [0.2, 0.5, 0.7],
        roughness: 0.3,
        metalness: 0.6,
        emissive: [0.1, 0, 0],
      });
      const body = "s.color = vec3(0.2, 0.5, 0.7); s.roughness = 0.3; s.metalness = 0.6; s.emissive = vec3(0.1, 0, 0);";
      const shaded = new ShaderMaterial({
        shading,
        color: "red",
        roughness: 0.9,
        emissive: "blue",
        surface: surface(body),
      });
      expectAlike(await renderer.capture(...stage(shaded, shaded)), await renderer.capture(...stage(plain, plain)));
    },
  );

  test("starts from what the material and its maps give", async () => {
    const data = noise({ colorSpace: "linear" });
    const options = {
      shading: "pbr",
      map: noise(),
      roughnessMap: data,
      metalness: 0.5,
      emissiveMap: data,
      emissive: "#400",
    };
    const body = "s.color *= one; s.roughness *= one; s.emissive *= one; s.normal *= one;";
    const shaded = new ShaderMaterial({
      ...options,
      uniforms: { one: 1 },
      surface: surface(body, "uniform float one;"),
    });
    expectAlike(await renderer.capture(...stage(shaded)), await renderer.capture(...stage(new Material(options))));
  });

  test("turns the normal in the world's space", async () => {
    const mesh = shadedPatch({ uniforms: { to: leaning(1) }, surface: surface("s.normal = to;", "uniform vec3 to;") });
    mesh.rotation.z = Math.PI / 2;
    expectLight(await colorOf(renderer, [mesh, new DirectionalLight({ direction: leaning(0.2) })]), Math.cos(0.8));
  });

  test.each([
    ["s.position", [0, 0, 0.5]],
    ["s.localPosition", [0.25, 0.125, 0]],
    ["vec3(s.uv, 0)", [0.625, 0.5625, 0]],
    ["s.normal", [0, 0, 1]],
    ["s.viewDirection", [0, 0, 1]],
    ["vec3(dFdx(s.position.x), dFdy(s.position.y), fwidth(s.uv.x))", [0.4, 0.4, 0.1]],
  ])("reads %s of an instance", async (value, expected) => {
    const { geometry, material } = shadedPatch({ shading: "unlit", surface: surface(`s.color = ${value};`) });
    const mesh = configured(new InstancedMesh(geometry, material, 1), { position: [-0.5, 0, 0.5] });
    mesh.setMatrixAt(0, new Mat4().compose([0, -0.25, 0], [0, 0, 0, 1], [2, 2, 2]));
    expectLight(await colorOf(renderer, [mesh]), expected);
  });

  test("sees the camera from where it is", async () => {
    const body = "s.color = vec3(distance(s.viewDirection, normalize(cameraPosition - s.position)) < 1e-4);";
    const shaded = new ShaderMaterial({ shading: "unlit", surface: surface(body, "uniform vec3 cameraPosition;") });
    const white = new Material({ shading: "unlit" });
    expectAlike(await renderer.capture(...stage(shaded)), await renderer.capture(...stage(white)));
  });

  test.each([
    ["straight away", "s.color *= texture(picture, s.uv * 4.0).rgb;"],
    [
      "after a loop",
      "vec2 uv = vec2(0); for (int i = 0; i < four; i++) uv += s.uv; s.color *= texture(picture, uv).rgb;",
    ],
    [
      "in a loop",
      "vec3 sum = vec3(0); for (int i = 0; i < four; i++) sum += texture2D(picture, s.uv * 4.0 + float(i)).rgb; s.color *= sum / 4.0;",
    ],
  ])("samples a texture %s as a map is sampled, mip levels and all", async (_, body) => {
    const picture = noise({ filter: "trilinear" });
    const declarations = "uniform sampler2D picture; uniform int four;";
    const shaded = new ShaderMaterial({ uniforms: { picture, four: 4 }, surface: surface(body, declarations) });
    const mapped = new Material({ map: picture, uvTransforms: { map: { scale: [4, 4] } } });
    // Without perspective, a difference between pixels is the very derivative that a map goes by.
    const camera = configured(new OrthographicCamera({ height: 20 }), { position: [3, 3, 6] });
    camera.lookAt([0, 0, 0]);
    const [actual, expected] = [shaded, mapped].map((floor) =>
      renderer.capture(stage(new Material(), floor)[0], camera),
    );
    expectAlike(await actual, await expected);
  });

  test("fetches texels, and knows a texture's size", async () => {
    const picture = new Texture({ width: 2, height: 1, data: [255, 0, 0, 255, 0, 255, 0, 255] });
    const body = "s.color = texelFetch(picture, ivec2(1, 0), 0).rgb + vec3(0, 0, textureSize(picture, 0).x) / 8.0;";
    const mesh = shadedPatch({
      shading: "unlit",
      uniforms: { picture },
      surface: surface(body, "uniform sampler2D picture;"),
    });
    expectLight(await colorOf(renderer, [mesh]), [0, 1, 0.25]);
    picture.update([0, 0, 0, 255], { x: 1, y: 0, width: 1, height: 1 });
    expectLight(await colorOf(renderer, [mesh]), [0, 0, 0.25]);
    mesh.material.uniforms.picture.value = new Texture({ width: 4, height: 1, data: new Uint8Array(16).fill(255) });
    expectLight(await colorOf(renderer, [mesh]), [1, 1, 1]);
  });

  test.each(["none", "msaa"])("cuts holes with discard, in its shadow too, with antialias %s", async (antialias) => {
    const data = [255, 255, 255, 255, 0, 0, 0, 255];
    const halves = new Texture({ width: 2, height: 1, data, filter: "nearest", mipmaps: false });
    const cut = new Material({ alphaMap: halves, alphaTest: 0.5, side: "double" });
    const shaded = new ShaderMaterial({
      map: halves,
      side: "double",
      surface: surface("if (s.color.g < 0.5) discard;"),
    });
    const [actual, expected] = [shaded, cut].map((material) => renderer.capture(...stage(material), { antialias }));
    expectAlike(await actual, await expected);
  });

  test("blends by its alpha, and never lets NaN reach a pixel", async () => {
    const body = "s.alpha = 0.5; s.color = vec3(1, sqrt(-s.uv.x), -1);";
    const mesh = shadedPatch({ shading: "unlit", blending: "alpha", surface: surface(body) });
    expect(await colorOf(renderer, [mesh], { background: "black" })).toEqual([128, 0, 0, 255]);
  });
});

describe("a vertex shader", () => {
  test("draws and casts shadows as the moved geometry does, far beyond its own bounds", async () => {
    const { positions, normals, indices } = sphereGeometry();
    const away = new Geometry({ positions: positions.map((value) => value + 64), normals, indices });
    const body = "v.position = (v.position - 64.0).yzx * size; v.normal = v.normal.yzx;";
    const shaded = new ShaderMaterial({ uniforms: { size: 0.5 }, vertex: vertex(body, "uniform float size;") });
    const turned = (array) => array.map((_, index) => array[index - (index % 3) + ((index + 1) % 3)]);
    const view = stage(shaded, undefined, away);
    for (const size of [0.5, 1]) {
      shaded.uniforms.size.value = size;
      const moved = turned(away.positions).map((value) => (value - 64) * size);
      const plain = new Geometry({ positions: moved, normals: turned(normals), indices });
      expectAlike(await renderer.capture(...view), await renderer.capture(...stage(new Material(), undefined, plain)));
    }
  });

  test("reads a texture in its first frame, its number, its node's place and the time", async () => {
    const heights = new Texture({ width: 1, height: 1, data: [255, 0, 0, 255] });
    const mesh = shadedPatch({
      shading: "unlit",
      uniforms: { heights },
      vertex: vertex(
        "v.position.z = texture(heights, v.uv).r * time + v.modelMatrix[3].z + float(v.index % 2 == 0) / 8.0;",
        "uniform sampler2D heights; uniform float time;",
      ),
      surface: surface("s.color = vec3(s.localPosition.z);"),
    });
    const own = await rendererForTest({ workers: 1, time: 0.25 });
    expectLight(await colorOf(own, [mesh]), 0.375);
    mesh.position.z = 0.125;
    expectLight(await colorOf(own, [mesh]), 0.5);
    own.time = 0.5;
    expectLight(await colorOf(own, [mesh]), 0.75);
    mesh.material = new Material({ shading: "unlit" });
    expectLight(await colorOf(own, [mesh]), 1);
  });
});

describe("uniforms", () => {
  test.each([
    ["float u", "vec3(u)", 0.5, 0.5],
    ["bool u", "vec3(u)", true, 1],
    ["uint u", "vec3(u) / 8.0", 2, 0.25],
    ["vec3 u", "u", "lime", [0, 1, 0]],
    ["vec4 u", "u.gba", 0x00ff00, [1, 0, 1]],
    [
      "vec2 u[2]",
      "vec3(u[1], 0)",
      [
        [0, 0],
        [0.5, 0.25],
      ],
      [0.5, 0.25, 0],
    ],
    ["mat4 u", "u[3].xyz", new Mat4().compose([0.1, 0.2, 0.3]), [0.1, 0.2, 0.3]],
    ["struct { vec3 color; } u[2]", "u[1].color", [{ color: "red" }, { color: "blue" }], [0, 0, 1]],
  ])("may be a %s", async (declaration, value, u, expected) => {
    const mesh = shadedPatch({
      shading: "unlit",
      uniforms: { u },
      surface: surface(`s.color = ${value};`, `uniform ${declaration};`),
    });
    expectLight(await colorOf(renderer, [mesh]), expected);
  });

  test("are read at the call, may be shared, and are a clone's own", async () => {
    const tint = { value: [1, 0, 0] };
    const mesh = shadedPatch({
      shading: "unlit",
      uniforms: { tint },
      surface: surface("s.color = tint;", "uniform vec3 tint;"),
    });
    const clone = mesh.material.clone();
    const first = colorOf(renderer, [mesh]);
    tint.value[1] = 1;
    expectLight(await first, [1, 0, 0]);
    expectLight(await colorOf(renderer, [mesh]), [1, 1, 0]);
    expectLight(await colorOf(renderer, [configured(mesh, { material: clone })]), [1, 0, 0]);
  });

  test.each([
    [{}, /uses the uniform tint, which is not in its uniforms/],
    [{ tint: [1, 2] }, /uniform tint must be 3 finite numbers/],
    [{ tint: [1, 2, Number.NaN] }, /uniform tint must be 3 finite numbers/],
  ])("%j is refused by name", async (uniforms, message) => {
    const mesh = shadedPatch({ uniforms, surface: surface("s.color = tint;", "uniform vec3 tint;") });
    await expect(colorOf(renderer, [mesh])).rejects.toThrow(message);
  });
});

describe("bad GLSL", () => {
  test.each([
    [
      { surface: "void surface(inout Surface s) {\r\n\r\n  s.color = tnit;\r\n}" },
      /surface, line 3: 'tnit'.*\n +s\.color = tnit;/,
    ],
    [{ vertex: "\uFEFF#version 300 es\nvoid vertex(inout Vertex v) {\n  v.size = 1.0; }" }, /vertex, line 3: 'size'/],
    [{ surface: "void main() {}" }, /must define `void surface\(inout Surface s\)`/],
    [{ surface: "void surface(inout Surface s) {" }, /line 1: it ends within/],
    [{ surface: surface("s.color = gl_FragCoord.xyz;") }, /uses gl_FragCoord/],
    [{ surface: surface("s.color = vec3(vUv, 0);", "in vec2 vUv;") }, /uses vUv/],
    [{ surface: surface("s.color = vec3(a);", "in float a;") }, /uses a,/],
    [{ surface: surface("s.color = texture(sky, s.normal).rgb;", "uniform samplerCube sky;") }, /sampler2D/],
  ])("%j says what is wrong", (options, message) => {
    expect(() => new ShaderMaterial(options)).toThrow(
      expect.objectContaining({ code: "invalid-shader", message: expect.stringMatching(message) }),
    );
  });

  test("leaves the material as it was", async () => {
    const mesh = shadedPatch({ shading: "unlit", surface: surface("s.color = vec3(0.5);") });
    expect(() => (mesh.material.surface = "nonsense")).toThrow(/line 1/);
    expectLight(await colorOf(renderer, [mesh]), 0.5);
    mesh.material.surface = null;
    expectLight(await colorOf(renderer, [mesh]), 1);
  });

  test("that never ends fails its frame, and no other", async () => {
    const mesh = shadedPatch({ surface: surface("while (s.color.r > 0.0) s.color.g = sqrt(s.color.g + s.color.r);") });
    await expectRejection(() => colorOf(renderer, [mesh]), "invalid-shader");
    expectLight(await colorOf(renderer, [patch({ shading: "unlit" })]), 1);
  });
});

test("the bytes are the same on any number of threads", async () => {
  const material = new ShaderMaterial({
    shading: "pbr",
    uniforms: { picture: noise({ filter: "trilinear" }) },
    vertex: vertex("v.position += v.normal * 0.1 * sin(9.0 * v.position.y);"),
    surface: surface(
      `vec3 texel = texture(picture, texture(picture, s.uv).rg).rgb;
      if (texel.r > 0.3) s.normal += dFdx(texel); else s.roughness = texel.g;
      if (fract(s.position.y * 3.0) > 0.9) discard;`,
      "uniform sampler2D picture;",
    ),
  });
  const view = stage(material, material);
  const others = await rendererForTest({ width: 131, height: 97, workers: 3 });
  for (const antialias of ["none", "msaa"]) {
    const picture = await renderer.capture(...view, { antialias });
    expectDetail(picture, 100);
    expectSameBytes(await others.capture(...view, { antialias }), picture);
  }
});

test("a pool lets go of the shaders that are no longer drawn, and takes one up again", async () => {
  const own = await rendererForTest({ workers: 0 });
  const make = (share) => shadedPatch({ shading: "unlit", surface: surface(`s.color = vec3(${share});`) });
  const first = make(0.5);
  expectLight(await colorOf(own, [first]), 0.5);
  const dropModule = vi.spyOn(Pool.prototype, "dropModule");
  for (let turn = 0; turn < 40; turn++) expectLight(await colorOf(own, [make(turn / 100)]), turn / 100);
  expect(dropModule.mock.calls.length).toBeGreaterThanOrEqual(8);
  dropModule.mockRestore();
  expectLight(await colorOf(own, [first]), 0.5);
});
