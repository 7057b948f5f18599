// Particles, and the opacity and visibility of instances.
import fc from "fast-check";
import {
  boxGeometry,
  Geometry,
  InstancedMesh,
  InstancedSprite,
  Material,
  Mesh,
  planeGeometry,
  raycast,
  Scene,
  Sprite,
  screenToRay,
  sphereGeometry,
} from "rastile";
import { ShaderMaterial } from "rastile/shaders";
import { describe, expect, test } from "vitest";
import { holdToOracle } from "../oracle/agreement.js";
import { cameraOn, sunlight } from "../pictures/stage.js";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import {
  configured,
  noiseTexture,
  randomLights,
  randomMatrix,
  randomTransform,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";

const renderer = await rendererForFile({ workers: 0, width: 96, height: 72 });
const camera = cameraOn([0, 0, 0], [1, 1, 3]);
const VIEWS = { projection: fc.constantFrom("perspective", "orthographic") };

function particles(random, material, count = 20, largest = 0.8) {
  return new InstancedSprite(material, count)
    .setPositions(Float32Array.from(random.numbers(3 * count, -1.2, 1.2)))
    .setSizes(random.numbers(count, largest / 4, largest))
    .setRotations(random.numbers(count, -20, 20))
    .setColors(random.numbers(3 * count, 0, 1))
    .setOpacities(times(count, () => (random.chance() ? 1 : random.next())))
    .setVisibilities(times(count, () => random.chance(0.8)));
}

describe("against the oracle", () => {
  test.each(["opaque", "alpha", "additive"])("%s sprites sort among panes, with a map and fog", (blending) => {
    const build = ({ projection }, random) => {
      const map = noiseTexture(random, { hasAlpha: true, contrast: 40 });
      const sprites = configured(
        particles(random, unlit({ blending, map })),
        randomTransform(random, { reach: 0.3, mayMirror: true }),
      );
      const pane = new Mesh(soup(random, { count: 2 }), unlit({ color: random.color(), opacity: 0.5 }));
      return staged(random, [sprites, pane], { projection, fog: { color: 0x8090a0, near: 1, far: 12 } });
    };
    return holdToOracle(renderer, VIEWS, build, { runs: 2 });
  });

  test("sprites with msaa", () => {
    const build = ({ projection }, random) => staged(random, [particles(random, unlit(), 10)], { projection });
    return holdToOracle(renderer, VIEWS, build, { runs: 2, antialias: "msaa" });
  });

  test("translucent and hidden instances of a lit mesh", () => {
    const build = ({ projection }, random) => {
      const boxes = new InstancedMesh(boxGeometry(), new Material(), 6)
        .setMatrices(times(6, () => randomMatrix(random, { size: 0.6 }).toArray()).flat())
        .setColors(random.numbers(12, 0, 1), 2)
        .setOpacities([0.3, 0.7], 1)
        .setVisibleAt(4, false);
      return staged(random, [boxes, ...randomLights(random)], { projection });
    };
    return holdToOracle(renderer, VIEWS, build, { runs: 2 });
  });
});

test("particles under a surface shader look like single sprites", async () => {
  const surface = "void surface(inout Surface s) { s.color *= fract(s.position * 3.0); s.alpha *= s.uv.x; }";
  const material = new ShaderMaterial({ surface, shading: "unlit", blending: "alpha" });
  const sprites = particles(new Random(1), material).setRotations(new Float32Array(20));
  const singles = times(20, (index) => {
    const [position, size] = [sprites.getPositionAt(index), sprites.getSizeAt(index)];
    sprites.setOpacityAt(index, 1);
    const look = { tint: sprites.getColorAt(index), visible: sprites.getVisibleAt(index) };
    return configured(new Sprite(material), look, { position, scale: [size, size, size] });
  });
  const expected = await renderer.capture(new Scene().add(...singles), camera);
  expectDetail(expected);
  expectSameBytes(await renderer.capture(new Scene().add(sprites), camera), expected);
});

test("edited particles give the bytes of fresh ones, on any threads and without culling", async () => {
  const [random, threaded] = [new Random(2), await rendererForTest({ width: 96, height: 72, culling: false })];
  const sprites = particles(random, unlit({ blending: "alpha" }), 3000, 0.2);
  const scene = new Scene().add(sprites.setPositions(random.numbers(9000, 90, 99)));
  await renderer.capture(scene, camera);
  for (const edit of [
    () => sprites.setPositions(random.numbers(9000, -4, 4)),
    () => sprites.setSizes(random.numbers(40, 1, 3), 1500),
    () => sprites.scale.set(6, 0.5, 0.01),
    () =>
      sprites
        .setVisibilities(new Uint8Array(1000))
        .setPositionAt(2000, [Number.NaN, 0, 0])
        .setRotations([Infinity], 2001),
  ]) {
    edit();
    const picture = await renderer.capture(scene, camera);
    expectDetail(picture);
    expectSameBytes(picture, await threaded.capture(scene.clone(), camera));
  }
});

test("a hidden instance has no shadow, no bounds and no hits", async () => {
  const stage = (count) => {
    const boxes = new InstancedMesh(boxGeometry({ width: 0.3 }), new Material(), count);
    const floor = configured(new Mesh(planeGeometry({ width: 4, depth: 4 })), { position: [0, -0.5, 0] });
    return { boxes, scene: new Scene().add(boxes, floor, ...sunlight({ castsShadows: true, shadowMapSize: 64 })) };
  };
  const { boxes, scene } = stage(2);
  boxes.setMatrices([9, 0, 0, 0, 0, 1, 0, 0, 0, 0, 9, 0, 0, 2, 0, 1], 1).setVisibleAt(1, false);
  expectSameBytes(await renderer.capture(scene, camera), await renderer.capture(stage(1).scene, camera));
  expect(boxes.getBounds().max.y).toBe(0.5);
  expect(raycast(boxes, [0, 9, 0], [0, -1, 0]).instance).toBe(0);
});

test("a ray hits the sprite that a pixel shows", async () => {
  const sprites = particles(new Random(3), unlit()).setOpacities(new Float32Array(20).fill(1));
  sprites.scale.set(1.3, 0.8, 1);
  await renderer.render(new Scene().add(sprites), camera);
  const bounds = sprites.getBounds();
  const pairs = times(24 * 18, (index) => {
    const [x, y] = [4 * (index % 24), 4 * Math.floor(index / 24)];
    const { origin, direction } = screenToRay(camera, x + 0.5, y + 0.5, renderer);
    const hit = raycast(sprites, origin, direction, Infinity, { camera });
    if (hit) expect(bounds.clone().include(hit.point)).toEqual(bounds);
    return [hit?.instance, renderer.pick(x, y)?.instance];
  });
  expect(new Set(pairs.map(([hit]) => hit)).size).toBeGreaterThan(8);
  expect(pairs.filter(([hit, picked]) => hit !== picked)).toEqual([]);
});

test("a refused array changes nothing", () => {
  const sprites = new InstancedSprite(unlit(), 2);
  expectRefusal(() => sprites.setPositions([1, 2, 3, 4]), "invalid-argument", "3 numbers for each instance");
  const rows = [0, 1, 2].map((x) => [x, 0, 0]);
  expectRefusal(() => sprites.setPositions(rows), "invalid-argument", "a flat array");
  expectRefusal(() => sprites.setSizes([2, 2], 1), "out-of-range", "1 instances from 1 on");
  expectRefusal(() => sprites.setColors([0, 0, 0, 0, -1, 0]), "out-of-range", "colors[4]");
  expectRefusal(() => sprites.setOpacities([0.5, Number.NaN]), "invalid-argument", "opacities[1]");
  expectRefusal(() => sprites.setRotations(3), "invalid-argument", "rotations");
  expectRefusal(() => sprites.setVisibleAt(2, false), "out-of-range", "index");
  const kept = [...sprites.getPositionAt(0), sprites.getSizeAt(1), ...sprites.getColorAt(0), sprites.getOpacityAt(0)];
  expectClose(kept, [0, 0, 0, 1, 1, 1, 1, 1]);
});

test("a morphed geometry can gain normals between frames", async () => {
  const build = () => {
    const { positions, indices } = sphereGeometry({ radius: 0.5, widthSegments: 6 });
    const morphTargets = [{ positions: positions.map((value) => value / 2) }];
    const mesh = configured(new Mesh(new Geometry({ positions, indices, morphTargets })), { morphWeights: [1] });
    return { geometry: mesh.geometry, scene: new Scene().add(mesh, ...sunlight()) };
  };
  const [late, early] = [build(), build()];
  const flat = await renderer.capture(late.scene, camera);
  for (const { geometry } of [late, early]) geometry.computeVertexNormals();
  const smooth = await renderer.capture(late.scene, camera);
  expect(smooth.data).not.toEqual(flat.data);
  expectSameBytes(smooth, await renderer.capture(early.scene, camera));
});
