// Culling is conservative and keeps no memory: switching it off, or drawing other frames first, changes no byte.
import fc from "fast-check";
import {
  boxGeometry,
  Geometry,
  Group,
  InstancedMesh,
  Lines,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  Points,
  Scene,
  sphereGeometry,
} from "rastile";
import { describe, expect, test } from "vitest";
import { differences, expectDetail, expectSameBytes } from "../support/pictures.js";
import { between, forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import {
  configured,
  noiseTexture,
  randomLights,
  randomTransform,
  scatter,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";
import { crowdBehindWalls, medley, tiedVeils } from "../support/standard-scenes.js";

const SIZE = { width: 320, height: 200 };
const [culled, plain] = [await rendererForFile(SIZE), await rendererForFile({ ...SIZE, culling: false })];

/** Returns the statistics with culling and without. */
async function expectCullingUnseen({ scene, camera }) {
  const stats = [await culled.render(scene, camera), await plain.render(scene, camera)];
  expectSameBytes(culled.readPixels(), plain.readPixels());
  return stats;
}

describe("switching culling off changes nothing", () => {
  test("in a medley seen from within", () =>
    forAll(
      { fov: between(10, 150) },
      async ({ fov }, random) => {
        const camera = configured(new PerspectiveCamera({ fov, far: 6 }), {
          position: random.vector(2),
          rotation: random.vector(3),
        });
        await expectCullingUnseen({ scene: medley(random).scene, camera });
      },
      10,
    ));

  test.each(["front", "back"])("on the %s sides of sheared and mirrored spheres", (side) =>
    forAll(
      { projection: fc.constantFrom("perspective", "orthographic") },
      async ({ projection }, random) => {
        const geometry = sphereGeometry({ widthSegments: 200, heightSegments: 24 });
        const balls = scatter(new InstancedMesh(geometry, new Material({ side }), 6), random, {
          reach: 2,
          mayMirror: true,
        });
        const parent = configured(new Group(), { scale: [random.between(0.1, 3), random.pick([1, -1]), 0.5] });
        await expectCullingUnseen(staged(random, [parent.add(balls), ...randomLights(random)], { projection }));
        expectDetail(culled.readPixels());
      },
      10,
    ),
  );

  test("for wide lines and large points just outside the picture", () =>
    forAll(
      { projection: fc.constantFrom("perspective", "orthographic") },
      async ({ projection }, random) => {
        const material = unlit({ lineWidth: 90, pointSize: 120, opacity: 0.2 });
        const stroke = () =>
          new (random.pick([Lines, Points]))(soup(random, { count: 1, corners: 2, reach: 6, size: 0.2 }), material);
        await expectCullingUnseen(staged(random, times(200, stroke), { projection }));
      },
      10,
    ));

  test("after vertices move out of their old bounds, or turn to face the camera", () =>
    forAll(
      { count: fc.constantFrom(3, 300, 3000) },
      async ({ count }, random) => {
        const facingAway = times(1000, (index) => [50 + index, 0, 0, 50 + index, 1, 0, 51 + index, 0, 0]);
        const geometry = new Geometry({ positions: facingAway.flat() });
        const view = {
          scene: new Scene().add(new Mesh(geometry, unlit({ side: "front" }))),
          camera: new PerspectiveCamera(),
        };
        await expectCullingUnseen(view);
        const facingUs = times(count / 3, () => [0, 0, -4, 1, 0, -4, 0, 1, -4]);
        geometry.update({ positions: facingUs.flat() }, 3 * random.integer(0, 1000 - count / 3));
        await expectCullingUnseen(view);
        expectDetail(culled.readPixels(), 2);
      },
      8,
    ));
});

describe("nor does it with a crowd behind walls", () => {
  test("where most of the crowd is culled", () =>
    forAll(
      {},
      async (_, random) => {
        const [withCulling, without] = await expectCullingUnseen(crowdBehindWalls(random));
        expect(withCulling.threads.some(({ jobs }) => jobs.occlude > 0)).toBe(true);
        expect(withCulling.trianglesIn).toBeGreaterThan(200_000);
        expect(withCulling.trianglesDrawn).toBeLessThan(without.trianglesDrawn);
        expectDetail(culled.readPixels());
      },
      6,
    ));

  const holes = noiseTexture(new Random(3), { contrast: 230, hasAlpha: true, filter: "nearest" });

  test.each([
    ["walls of glass", { wallOptions: { opacity: 0.5 } }],
    ["walls with holes", { wallOptions: { map: holes, alphaTest: 0.5 } }],
    ["walls that write no depth", { wallOptions: { depthWrite: false } }],
    ["walls of wire", { wallOptions: { wireframe: true } }],
    ["walls of wire without hidden lines", { wallOptions: { wireframe: true, hiddenLines: false } }],
    ["walls seen from inside", { wallOptions: { side: "back" } }],
    ["a crowd that skips the depth test", { crowdOptions: { depthTest: false } }],
    ["a crowd of glass", { crowdOptions: { opacity: 0.5 } }],
    ["a crowd of wide wires", { crowdOptions: { wireframe: true, lineWidth: 9 } }],
  ])("with %s", (_, options) => expectCullingUnseen(crowdBehindWalls(new Random(4), options)));

  test("with a backdrop that skips the depth test, drawn between the walls and the crowd", async () => {
    const view = crowdBehindWalls(new Random(5));
    const backdrop = new Mesh(boxGeometry({ width: 9, height: 9 }), unlit({ depthTest: false }));
    view.scene.traverse((node) => node.geometry?.vertexCount > 24 && configured(node, { renderOrder: 2 }));
    view.scene.add(configured(backdrop, { position: [0, 0, -20], renderOrder: 1 }));
    await expectCullingUnseen(view);
  });

  test("with posters that lie exactly on a wall", async () => {
    const view = crowdBehindWalls(new Random(6));
    const walls = view.scene.children.filter((node) => node.geometry?.vertexCount === 24);
    view.scene.add(...walls.map((wall) => configured(wall.clone(), { tint: "red" })));
    await expectCullingUnseen(view);
  });

  test("from anywhere, with walls that the near plane cuts", () => {
    const { scene } = crowdBehindWalls(new Random(7));
    return forAll(
      { isPerspective: fc.boolean(), near: between(0.01, 3) },
      ({ isPerspective, near }, random) => {
        const camera = isPerspective
          ? new PerspectiveCamera({ fov: 70, near })
          : new OrthographicCamera({ height: 6, near });
        configured(camera, { position: [...random.numbers(2, -4, 4), random.between(6, 10)] }).lookAt(random.vector(4));
        // A copy each time, since the renderer rests from occlusion culling in a scene where it did not pay.
        return expectCullingUnseen({ scene: scene.clone(), camera });
      },
      25,
    );
  });
});

describe("drawing other frames first changes nothing", () => {
  test("whether of other scenes, sizes or raster modes", async () => {
    const views = [medley, crowdBehindWalls, tiedVeils].map((build) => build(new Random(8)));
    const fresh = [];
    for (const [index, { scene, camera }] of views.entries()) {
      // Each memory limit gets a pool of its own, which has drawn nothing yet.
      const renderer = await rendererForTest({ ...SIZE, workers: 0, memoryLimit: 2 ** 30 + index * 2 ** 20 });
      fresh.push(await renderer.capture(scene, camera));
    }
    await forAll(
      { index: fc.nat(2), other: fc.nat(2) },
      async ({ index, other }, random) => {
        culled.raster = random.pick(["main", "shared", "workers"]);
        await culled.capture(views[other].scene, views[other].camera, {
          width: random.integer(1, 500),
          height: random.integer(1, 300),
        });
        expectSameBytes(await culled.capture(views[index].scene, views[index].camera), fresh[index]);
      },
      12,
    );
  });

  test("when the walls that hid the crowd move away at once", async () => {
    const view = crowdBehindWalls(new Random(9));
    for (let frame = 0; frame < 3; frame++) await culled.render(view.scene, view.camera);
    const hidden = culled.readPixels();
    view.scene.traverse(
      (node) => node.geometry?.vertexCount === 24 && configured(node, randomTransform(new Random(1))),
    );
    await expectCullingUnseen(view);
    expect(differences(culled.readPixels(), hidden).length).toBeGreaterThan(10_000);
  });
});
