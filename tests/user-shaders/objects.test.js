// Shaders on each kind of object, held to the plain material or the plain geometry that has the same effect.
import {
  AmbientLight,
  DirectionalLight,
  Geometry,
  Group,
  InstancedMesh,
  Lines,
  Mat4,
  Material,
  Mesh,
  PerspectiveCamera,
  Points,
  planeGeometry,
  Scene,
  Skin,
  Sprite,
  sphereGeometry,
  Texture,
} from "rastile";
import { ShaderMaterial } from "rastile/shaders";
import { describe, expect, test } from "vitest";
import { expectRejection } from "../support/expectations.js";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";

const renderer = await rendererForFile({ width: 96, height: 72, workers: 0 });
const camera = configured(new PerspectiveCamera(), { position: [0.2, 0.3, 2] });
const ball = sphereGeometry();
const COUNT = ball.vertexCount;

function sceneOf(object) {
  const wall = new Mesh(planeGeometry({ width: 3, depth: 3 }), new Material({ color: "teal" }));
  return new Scene().add(
    object,
    configured(wall, { position: [0, -0.4, -1], rotation: [1, 0, 0] }),
    new DirectionalLight({ direction: [1, 2, 3], castsShadows: true, shadowMapSize: 128 }),
    new AmbientLight({ intensity: 0.2 }),
  );
}

const copyOf = (geometry, more) => {
  const { positions, normals, uvs, indices } = geometry;
  return new Geometry({ positions, normals, uvs, indices, ...more });
};

/** Each takes a material, and what to add to or replace in its geometry. */
const OBJECTS = {
  lines: (material, more) => new Lines(copyOf(ball, more), material, { mode: "pairs" }),
  "wide lines": (material, more) =>
    new Lines(copyOf(ball, more), configured(material, { lineWidth: 3 }), { mode: "pairs" }),
  wireframe: (material, more) => new Mesh(copyOf(ball, more), configured(material, { wireframe: true })),
  points: (material, more) => new Points(copyOf(ball, more), material),
  "large points": (material, more) => new Points(copyOf(ball, more), configured(material, { pointSize: 4 })),
  sprite: (material, more) => configured(new Sprite(material), { geometry: copyOf(ball, more) }),
  glass: (material, more) =>
    new Mesh(copyOf(ball, more), configured(material, { shading: "pbr", transmission: 1, thickness: 0.5 })),
  instances(material, more) {
    const mesh = new InstancedMesh(copyOf(ball, more), material, 2);
    for (const index of [0, 1])
      mesh.setMatrixAt(index, new Mat4().compose([index - 0.5, 0, 0], [0, 0, 0, 1], [1, 1, 1]));
    return mesh;
  },
  skinned(material, more) {
    const joint = configured(new Group(), { position: [0.3, 0, 0] });
    const weights = Array.from({ length: 4 * COUNT }, (_, index) => Number(index % 4 === 0));
    const mesh = new Mesh(copyOf(ball, { joints: new Uint16Array(4 * COUNT), weights, ...more }), material);
    return configured(mesh, { skin: new Skin({ joints: [joint], inverseBindMatrices: new Mat4().toArray() }) }).add(
      joint,
    );
  },
};

async function expectAlike(shaded, plain) {
  const [actual, expected] = [
    await renderer.capture(sceneOf(shaded), camera),
    await renderer.capture(sceneOf(plain), camera),
  ];
  expectDetail(expected, 3);
  const off = actual.data.filter((byte, index) => Math.abs(byte - expected.data[index]) > 3);
  expect(off.length).toBeLessThan(0.002 * actual.data.length);
}

describe.each(Object.entries(OBJECTS))("on %s", (_, make) => {
  test("a surface shader knows its place", async () => {
    const surface = "void surface(inout Surface s) { s.color = vec3(0.5, s.localPosition.yz + 0.5); }";
    const colors = ball.positions.map((value, index) => (index % 3 ? value + 0.5 : 0.5));
    await expectAlike(make(new ShaderMaterial({ surface })), make(new Material({ vertexColors: true }), { colors }));
  });

  test("a surface shader has the UVs that a map has", async () => {
    const map = new Texture({
      width: 2,
      height: 2,
      data: [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 255],
      mipmaps: false,
    });
    const surface =
      "uniform sampler2D picture; void surface(inout Surface s) { s.color = texture(picture, s.uv).rgb; }";
    await expectAlike(make(new ShaderMaterial({ surface, uniforms: { picture: map } })), make(new Material({ map })));
  });

  test("discard leaves nothing", async () => {
    const surface = "void surface(inout Surface s) { if (s.color.r > 0.0) discard; }";
    const [a, b] = [
      await renderer.capture(sceneOf(make(new ShaderMaterial({ surface }))), camera),
      await renderer.capture(sceneOf(new Group()), camera),
    ];
    expectSameBytes(a, b);
  });

  test("a vertex shader moves it", async () => {
    const vertex = "void vertex(inout Vertex v) { v.position.y = 1.5 * v.position.y + 0.25; }";
    const positions = ball.positions.map((value, index) => (index % 3 === 1 ? 1.5 * value + 0.25 : value));
    await expectAlike(make(new ShaderMaterial({ vertex })), make(new Material(), { positions }));
  });
});

test("an aborted frame leaves no vertices half moved", async () => {
  const own = await rendererForTest({ width: 96, height: 72, workers: 1 });
  const vertex = "uniform float time; void vertex(inout Vertex v) { v.position.y += time; }";
  const scene = sceneOf(new Mesh(ball, new ShaderMaterial({ vertex })));
  await own.render(scene, camera);
  own.time = renderer.time = 0.3;
  const controller = new AbortController();
  const aborted = own.render(scene, camera, { signal: controller.signal });
  controller.abort();
  await expectRejection(() => aborted, "aborted");
  expectSameBytes(await own.capture(scene, camera), await renderer.capture(scene, camera));
});

test("frames in flight keep the time and the uniforms of their calls", async () => {
  const own = await rendererForTest({ width: 96, height: 72, workers: 1 });
  const vertex = "uniform float time, lift; void vertex(inout Vertex v) { v.position.xy += vec2(time, lift); }";
  const material = new ShaderMaterial({ vertex, uniforms: { lift: 0 } });
  const scene = sceneOf(new Mesh(ball, material));
  const draw = (each, step) => {
    each.time = step;
    material.uniforms.lift.value = step / 2;
    return each.capture(scene, camera);
  };
  const steps = [0, 0.2, 0.4];
  const together = await Promise.all(steps.map((step) => draw(own, step)));
  for (const [index, step] of steps.entries()) expectSameBytes(together[index], await draw(renderer, step));
});

test("a vertex shader that never ends fails its frame", async () => {
  const vertex =
    "void vertex(inout Vertex v) { while (v.color.r > 0.0) v.position.y = sqrt(abs(v.position.y) + v.color.r); }";
  const scene = sceneOf(new Mesh(ball, new ShaderMaterial({ vertex })));
  await expectRejection(() => renderer.capture(scene, camera), "invalid-shader");
});
