import { boxGeometry, InstancedMesh, Mesh, Scene, Texture } from "rastile";
import { CustomEffect, Vignette } from "rastile/effects";
import { ShaderEffect } from "rastile/shaders";
import { expect, test } from "vitest";
import { largestDifference, lightOf, mapPixels } from "../effects/reference.js";
import { expectClose, expectRefusal, expectRejection } from "../support/expectations.js";
import { countColors, differences, expectDetail, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured, noiseTexture, scatter, staged, unlit } from "../support/scenes.js";
import { medley } from "../support/standard-scenes.js";

/** Odd both ways, so that the last quads hang over the edges, and high enough for several jobs. */
const SIZE = { width: 101, height: 131 };
const renderer = await rendererForFile(SIZE);
const alone = await rendererForFile({ ...SIZE, workers: 0 });
const view = medley(new Random(2));
const plain = await renderer.capture(view.scene, view.camera);

const shader = (body, head = "", uniforms = {}) =>
  new ShaderEffect({ fragment: `${head}\nvoid fragment(inout Pixel p) { ${body} }`, uniforms });
const probe = (parameters) =>
  new CustomEffect({ url: new URL("../effects/scripts/probe.js", import.meta.url), parameters });
const applied = (...effects) => renderer.capture(view.scene, view.camera, { effects });

test("a pixel that is left or discarded keeps its bytes, and one that is written takes linear light", async () => {
  expectSameBytes(await applied(shader("")), plain);
  expectSameBytes(await applied(shader("p.color = vec3(1); if (p.uv.x < 2.0) discard;")), plain);
  expectSameBytes(await applied(shader("p.color = colorAtUv(p.uv).rgb;")), plain);
  expect(countColors(await applied(shader("p.color = vec3(0.5, 7, -1); p.alpha = 0.2;")))).toEqual({
    "188,255,0,51": 101 * 131,
  });
});

test.each(["colorAt(3, -50)", "colorAt(vec2(2.6, -50.4))"])(
  "%s reads the picture from before, and repeats its edge",
  async (call) => {
    const expected = mapPixels(SIZE, (x, y) => pixelAt(plain, Math.min(x + 3, 100), Math.max(y - 50, 0)));
    expect(largestDifference(await applied(shader(`p.color = ${call}.rgb;`)), expected)).toBe(0);
  },
);

test.each([
  ["none", "orthographic"],
  ["msaa", "perspective"],
  ["ssaa", "perspective"],
])("with antialias %j and a camera that is %s, it reads what a CustomEffect does", async (antialias, projection) => {
  const random = new Random(4);
  const crates = scatter(new InstancedMesh(boxGeometry(), unlit(), 6), random);
  const pane = new Mesh(boxGeometry({ width: 3, depth: 0.1 }), unlit({ opacity: 0.5 }));
  const { scene, camera } = staged(random, [crates, pane], { projection });
  const bodies = {
    depth: "p.color = vec3(depthAt(2, -1) * 0.2);",
    position: "if (isinf(depthAt(2, -1))) p.color = vec3(0); else p.color = positionAt(2, -1) * 0.2 + 0.5;",
    normal: "vec3 normal = normalAt(2, -1); p.color = normal == vec3(0) ? normal : normal * 0.5 + 0.5;",
    object: `p.color = vec3(idAt(2, -1) == ${crates.id}, instanceAt(2, -1) % 2, 0);`,
  };
  for (const [show, body] of Object.entries(bodies)) {
    const color = [show === "object" ? crates.id : 0, 0, 0];
    const expected = await renderer.capture(scene, camera, {
      antialias,
      effects: [probe({ show, color, offset: [2, -1], scale: 0.2 })],
    });
    const found = await renderer.capture(scene, camera, { antialias, effects: [shader(body)] });
    expectDetail(found, 3);
    // At a corner of a face, single precision may take the slope from the other side.
    const wrong = differences(found, expected).filter((at) =>
      [0, 1, 2].some((channel) => Math.abs(found.data[4 * at + channel] - expected.data[4 * at + channel]) > 2),
    );
    expect(wrong.length, show).toBeLessThanOrEqual(show === "normal" ? 5 : 0);
  }
});

test.each(["none", "msaa"])("its ids are those that pick gives, with antialias %j", async (antialias) => {
  const effects = [shader("p.color = vec3(0); p.alpha = float((idAt() + 7 * instanceAt()) % 256) / 255.0;")];
  const picture = await renderer.capture(view.scene, view.camera, { antialias, effects });
  await configured(alone, { antialias }).render(view.scene, view.camera);
  const picked = times(101 * 131, (at) => alone.pick(at % 101, Math.floor(at / 101)));
  expect(new Set(picked.map((hit) => hit?.object)).size).toBeGreaterThan(3);
  expect(
    picked.filter((hit, at) => picture.data[4 * at + 3] !== (hit ? (hit.object.id + 7 * hit.instance) % 256 : 0))
      .length,
  ).toBe(0);
});

test("it has its place, derivatives, and the uniforms as they were at the call", async () => {
  const head = "uniform float time, gain; uniform vec2 resolution;";
  const effect = shader(
    "p.color = vec3(p.uv.y, dFdy(p.uv.y) * resolution.y * time, gain * float(p.coord.x) / resolution.x);",
    head,
    { gain: 1 },
  );
  renderer.time = 0.25;
  const first = applied(effect);
  effect.uniforms.gain.value = 0;
  expectClose(
    pixelAt(await first, 50, 130)
      .slice(0, 3)
      .map(lightOf),
    [0.5 / 131, 0.25, 50 / 101],
    0.004,
  );
  expectClose(
    pixelAt(await applied(effect), 100, 0)
      .slice(0, 3)
      .map(lightOf),
    [130.5 / 131, 0.25, 0],
    0.004,
  );
});

test("it samples a texture upright, with mipmaps, and as it was at the call", async () => {
  const map = new Texture({ width: 1, height: 2, data: [255, 0, 0, 255, 0, 0, 255, 255], magFilter: "nearest" });
  const effect = shader("p.color = texture(map, p.uv * scale).rgb;", "uniform sampler2D map; uniform float scale;", {
    map,
    scale: 1,
  });
  const ends = (picture) => [0, 130].map((y) => pixelAt(picture, 9, y).slice(0, 3));
  const draw = () => alone.capture(new Scene(), view.camera, { effects: [effect] });
  const first = draw();
  effect.uniforms.scale.value = 500;
  const small = draw();
  Object.assign(effect.uniforms.map, { value: new Texture({ width: 1, height: 1, data: [0, 255, 0, 255] }) });
  expect(ends(await draw())[0]).toEqual([0, 255, 0]);
  expect(ends(await first)).toEqual([
    [0, 0, 255],
    [255, 0, 0],
  ]);
  expectClose(ends(await small)[0], [188, 0, 188], 1);
});

test("it gives the same bytes on any threads, among other effects", async () => {
  const body =
    "for (int i = 0; i < idAt() % 5; i++) p.color += 0.1 * texture(map, p.uv * 9.0 + normalAt(i, 0).xy).rgb;";
  const effects = [
    new Vignette(),
    shader(body, "uniform sampler2D map;", { map: noiseTexture(new Random(1)) }),
    new Vignette(),
  ];
  expectSameBytes(
    await alone.capture(view.scene, view.camera, { antialias: "none", effects }),
    await applied(...effects),
  );
});

test("errors name the user's own line, and leave the effect as it was", async () => {
  const effect = shader("");
  const compiled = (fragment) => () => configured(effect, { fragment });
  const source = "// Dims.\nvoid fragment(inout Pixel p) {\n  p.color *= gian;\n}";
  expectRefusal(compiled(source), "invalid-shader", "ShaderEffect's fragment, line 3", "p.color *= gian;");
  expectRefusal(compiled("void main() {}"), "invalid-shader", "void fragment(inout Pixel p)");
  expectRefusal(() => new ShaderEffect({}), "invalid-argument", "fragment");
  expectSameBytes(await applied(effect), plain);
  await expectRejection(() => applied(shader("p.alpha = gain;", "uniform float gain;")), "invalid-argument", "gain");
});
