// Edits show in the next frame with no further call, and never in a frame that was asked for before them.
import {
  AmbientLight,
  boxGeometry,
  DirectionalLight,
  Group,
  InstancedMesh,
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
import { describe, expect, test } from "vitest";
import { differences, expectSameBytes } from "../support/pictures.js";
import { forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured, noiseTexture, randomMatrix, scatter, soup } from "../support/scenes.js";

const renderer = await rendererForFile();

/** A scene whose parts have names. It is the same each time, and shares nothing with the one before. */
function buildWorld() {
  const random = new Random(1);
  const map = noiseTexture(random, { width: 200, height: 150, filter: "trilinear" });
  const ball = configured(new Mesh(sphereGeometry(), new Material({ map })), { position: [-1, 0.8, 0] });
  const shards = new Mesh(
    soup(random, { count: 400, size: 0.15, attributes: ["rgb"] }),
    new Material({ side: "double" }),
  );
  const cubes = scatter(new InstancedMesh(boxGeometry(), new Material(), 600), random, { reach: 2, size: 0.08 });
  const pair = configured(new InstancedMesh(boxGeometry(), new Material(), 2), { position: [1.5, -1.5, 0] });
  const [sun, pointLight] = [
    new DirectionalLight({ direction: [1, 2, 3], intensity: 0.5 }),
    new PointLight({ range: 5 }),
  ];
  const group = new Group().add(ball, configured(pointLight, { position: [0, 0, 2] }));
  const scene = new Scene().add(group, shards, cubes, pair, sun, new AmbientLight({ intensity: 0.1 }));
  scene.fog = { color: "grey", near: 3, far: 12 };
  const camera = configured(new PerspectiveCamera(), { position: [0, 0, 5] });
  return { scene, camera, map, ball, shards, cubes, pair, sun, pointLight, group };
}

const EDITS = {
  position: ({ ball }) => ball.position.x++,
  rotation: ({ cubes }) => cubes.rotation.y++,
  quaternion: ({ shards }) => shards.quaternion.setAxisAngle([0, 0, 1], 1),
  scale: ({ ball }) => ball.scale.y++,
  "a parent's position": ({ group }) => group.position.y--,
  "the scene's own rotation": ({ scene }) => scene.rotation.z++,
  visible: ({ shards }) => configured(shards, { visible: false }),
  tint: ({ ball }) => configured(ball, { tint: "red" }),
  "a new node": ({ group }) => group.add(configured(new Mesh(boxGeometry()), { position: [1, 1, 1] })),
  "a thousand new nodes": ({ scene }) => scene.add(...times(1000, () => new Group()), new AmbientLight()),
  "a node removed": ({ scene, pair }) => scene.remove(pair),
  "a node disposed": ({ pair }) => pair.dispose(),
  "a node given to another parent": ({ ball, sun }) => configured(sun, { position: [1, -1, 0] }).add(ball),
  "another geometry": ({ ball }) => configured(ball, { geometry: boxGeometry() }),
  "another material": ({ ball }) => configured(ball, { material: new Material({ color: "teal" }) }),
  "a material's colour": ({ cubes }) => configured(cubes.material, { color: "gold" }),
  "a material's opacity": ({ shards }) => configured(shards.material, { opacity: 0.5 }),
  "a material's side": ({ shards }) => configured(shards.material, { side: "back" }),
  "a material's map": ({ cubes, map }) => configured(cubes.material, { map }),
  wireframe: ({ ball }) => configured(ball.material, { wireframe: true }),
  "vertex positions": ({ shards }) => shards.geometry.update({ positions: [1, 1, 1, 2, 1, 1, 1, 2, 1] }, 900),
  "vertex colours": ({ shards }) => shards.geometry.update({ colors: new Float32Array(900) }, 250),
  "vertex normals": ({ ball }) => ball.geometry.update({ normals: ball.geometry.normals.map((value) => -value) }),
  uvs: ({ ball }) => ball.geometry.update({ uvs: ball.geometry.uvs.map((value) => value / 9) }),
  texels: ({ map }) => map.update(new Uint8Array(200 * 31 * 4).fill(255), { x: 0, y: 61, width: 200, height: 31 }),
  "an instance's matrix": ({ cubes }) => cubes.setMatrixAt(300, randomMatrix(new Random(2))),
  "the first instance colour of a mesh": ({ pair }) => pair.setColorAt(1, "blue"),
  "the colours of instances": ({ cubes }) => times(200, (index) => cubes.setColorAt(index + 200, "white")),
  "the count of instances": ({ cubes }) => configured(cubes, { count: 301 }),
  "a light's direction": ({ sun }) => sun.direction.x--,
  "a light's colour": ({ pointLight }) => configured(pointLight, { color: "lime" }),
  "a light's position": ({ pointLight }) => pointLight.position.x++,
  background: ({ scene }) => configured(scene, { background: "navy" }),
  fog: ({ scene }) => configured(scene.fog, { far: 7 }),
  "the camera's position": ({ camera }) => camera.position.z++,
  "the camera's field of view": ({ camera }) => configured(camera, { fov: 60 }),
};

const draw = ({ scene, camera }, drawer = renderer) => drawer.capture(scene, camera);

/** The picture of a new world that had these edits before any renderer saw it. */
function drawAfresh(edits) {
  const world = buildWorld();
  for (const edit of edits) edit(world);
  return draw(world);
}

describe("an edit shows in the next frame, and not in those asked for before it", () => {
  test.each(Object.entries(EDITS))("%s", async (_, edit) => {
    const world = buildWorld();
    const before = await draw(world);
    const [running, waiting] = [renderer.render(world.scene, world.camera), draw(world)];
    edit(world);
    const after = draw(world);
    await running;
    expectSameBytes(renderer.readPixels(), before, "The running frame changed");
    expectSameBytes(await waiting, before, "The waiting frame changed");
    expectSameBytes(await after, await drawAfresh([edit]), "The edit shows wrongly");
    expect(differences(await after, before).length).toBeGreaterThan(0);
  });

  // The last render takes the place of the second, and so is drawn before a capture whose scene is older.
  test.each(["shared", "main"])("even if a later frame overtakes them, with raster %j", async (raster) => {
    const drawer = await rendererForTest({ raster });
    for (const [name, edit] of Object.entries(EDITS)) {
      const world = buildWorld();
      const before = await draw(world, drawer);
      const frames = times(3, () => drawer.render(world.scene, world.camera));
      const overtaken = draw(world, drawer);
      edit(world);
      await Promise.all([...frames, drawer.render(world.scene, world.camera)]);
      expectSameBytes(await overtaken, before, `The capture shows ${name}`);
      expectSameBytes(await draw(world, drawer), drawer.readPixels(), `The next frame lost ${name}`);
    }
  });

  test("through any run of edits, seen by renderers of several pools that each miss some", async () => {
    const renderers = [
      renderer,
      await rendererForTest(),
      await rendererForTest({ workers: 0 }),
      await rendererForTest({ workers: 1, raster: "main" }),
    ];
    await forAll(
      {},
      async (_, random) => {
        const [world, names] = [buildWorld(), random.shuffled(Object.keys(EDITS)).slice(0, 10)];
        const pictures = [];
        for (const name of names) {
          EDITS[name](world);
          pictures.push(draw(world, random.pick(renderers)));
          if (random.chance(0.3)) await Promise.all(pictures);
        }
        for (const [step, picture] of pictures.entries()) {
          const applied = names.slice(0, step + 1);
          expectSameBytes(await picture, await drawAfresh(applied.map((name) => EDITS[name])), `After ${applied}`);
        }
      },
      8,
    );
  });

  test("when vertices and the camera travel together, frame after frame", async () => {
    const cube = new Mesh(boxGeometry(), new Material({ shading: "unlit" }));
    const [scene, camera] = [new Scene().add(cube), configured(new OrthographicCamera(), { position: [0, 0, 5] })];
    const first = await renderer.capture(scene, camera);
    for (let step = 0; step < 3; step++) {
      cube.geometry.update({ positions: cube.geometry.positions.map((value, at) => (at % 3 ? value : value + 16)) });
      camera.position.x += 16;
      expectSameBytes(await renderer.capture(scene, camera), first);
    }
  });

  test("a frame that was replaced while it waited still hands on its edits", async () => {
    const world = buildWorld();
    await draw(world);
    const edits = ["texels", "vertex positions", "position", "an instance's matrix", "a new node", "tint"].map(
      (name) => EDITS[name],
    );
    const frames = edits.map((edit) => {
      edit(world);
      return renderer.render(world.scene, world.camera);
    });
    await Promise.all(frames);
    expectSameBytes(renderer.readPixels(), await drawAfresh(edits));
  });

  test("a scene may be disposed, and its rows reused, as soon as its frames are asked for", async () => {
    const [world, expected] = [buildWorld(), await drawAfresh([])];
    const pictures = times(3, () => draw(world));
    world.scene.dispose();
    const other = drawAfresh([EDITS.texels, EDITS.scale, EDITS["vertex colours"]]);
    for (const picture of await Promise.all(pictures)) expectSameBytes(picture, expected);
    expect(differences(await other, expected).length).toBeGreaterThan(0);
  });
});

describe("only what changed is uploaded", async () => {
  const terrain = planeGeometry({ widthSegments: 300, depthSegments: 300 });
  const map = new Texture({ width: 1024, height: 1024, data: new Uint8Array(4 << 20) });
  const instances = new InstancedMesh(boxGeometry(), new Material(), 50_000).setColorAt(0, "red");
  const nodes = times(10_000, () => new Mesh(instances.geometry, instances.material));
  const scene = new Scene().add(new Mesh(terrain, new Material({ map })), instances, ...nodes);
  const camera = configured(new PerspectiveCamera(), { position: [0, 0, -5] });
  const upload = async () => (await renderer.render(scene, camera)).uploadedBytes;

  /** A few pages of rows. The smallest array in the scene, the nodes' tints, is twice this. */
  const SMALL = 60_000;

  test("all of it at first, a little when the camera moves, and nothing when nothing does", async () => {
    expect(await upload()).toBeGreaterThan(map.data.length + terrain.positions.byteLength);
    camera.position.x++;
    expect(await upload()).toBeLessThan(SMALL);
    expect(await upload()).toBe(0);
  });

  test.each(
    Object.entries({
      "one node": () => nodes[5000].position.x++,
      "one tint": () => configured(nodes[9], { tint: "red" }),
      "one material": () => configured(instances.material, { color: "red" }),
      "one vertex": () => terrain.update({ positions: [0, 1, 0] }, 40_000),
      "two vertices far apart": () => terrain.update({ uvs: [0, 1] }, 0).update({ uvs: [0, 1] }, 90_000),
      "a few texels": () => map.update(new Uint8Array(64), { x: 500, y: 500, width: 4, height: 4 }),
      "one instance": () => instances.setMatrixAt(30_000, randomMatrix(new Random(1))).setColorAt(100, "blue"),
    }),
  )("%s", async (_, edit) => {
    await upload();
    edit();
    const bytes = await upload();
    expect(bytes).toBeGreaterThan(0);
    expect(bytes).toBeLessThan(SMALL);
    expect(await upload()).toBe(0);
  });

  test("once for all the renderers of a pool, and once more for another pool", async () => {
    await upload();
    const [sibling, stranger] = [await rendererForTest(), await rendererForTest({ workers: 1 })];
    expect((await sibling.render(scene, camera)).uploadedBytes).toBeLessThan(SMALL);
    expect((await stranger.render(scene, camera)).uploadedBytes).toBeGreaterThan(map.data.length);
  });
});
