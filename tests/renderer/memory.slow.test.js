import { Geometry, InstancedMesh, Mesh, Points, Scene, sphereGeometry, Texture } from "rastile";
import { describe, expect, test } from "vitest";
import { expectRejection } from "../support/expectations.js";
import { countColors, expectSameBytes } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForTest } from "../support/renderers.js";
import { configured, inPixels, pixelCamera, rectangle, rectangleCorners, unlit } from "../support/scenes.js";
import { medley } from "../support/standard-scenes.js";

const MEBIBYTE = 2 ** 20;
const camera = pixelCamera({ width: 128, height: 128 });

const greyTexture = (size, byte) =>
  new Texture({ width: size, height: size, data: new Uint8Array(size * size * 4).fill(byte) });
const poster = (size, byte) => rectangle([0, 0, 128, 128], { map: greyTexture(size, byte) });

/** The pool's memory may settle over the first few rounds, and must then stay as it is. */
async function expectSteadyMemory(round) {
  const sizes = [];
  for (let index = 0; index < 30; index++) sizes.push((await round(index)).memoryBytes);
  expect(sizes.at(-1), `Mebibytes: ${sizes.map((bytes) => Math.round(bytes / MEBIBYTE))}`).toBe(sizes[5]);
}

describe("memory is reused", () => {
  const { positions, normals, indices } = sphereGeometry({ widthSegments: 200, heightSegments: 200 });

  test.each(
    Object.entries({
      geometry: () => new Mesh(new Geometry({ positions, normals, indices })),
      textures: () => poster(1024, 9),
      instances: () => new InstancedMesh(new Geometry({ positions: new Float32Array(9) }), unlit(), 50_000),
    }),
  )("after %s are disposed", async (_, build) => {
    const [renderer, scene] = [await rendererForTest(), new Scene()];
    await expectSteadyMemory(async () => {
      const node = build();
      const stats = await renderer.render(scene.add(node), camera);
      node.dispose();
      return stats;
    });
  });

  test("after whole scenes are disposed, even while they are drawn", async () => {
    const renderer = await rendererForTest();
    await expectSteadyMemory(() => {
      const view = medley(new Random(1));
      const frame = renderer.render(view.scene.add(poster(512, 9)), view.camera);
      view.scene.dispose();
      return frame;
    });
  });

  test("when edits keep overtaking the frames that read them", async () => {
    const [renderer, node] = [await rendererForTest(), poster(512, 0)];
    const scene = new Scene().add(node);
    const editAndRender = () => {
      node.material.map.update(node.material.map.data);
      return renderer.render(scene, camera);
    };
    await expectSteadyMemory(async () => (await Promise.all(times(4, editAndRender)))[3]);
  });

  test("after captures, resizes and renderers that come and go", async () => {
    const [renderer, scene] = [await rendererForTest(), new Scene()];
    await expectSteadyMemory(async (round) => {
      const visitor = await rendererForTest({ width: 1000, height: 1000 });
      await visitor.render(scene, camera);
      await visitor.dispose();
      await renderer.capture(scene, camera, { width: 1000, height: 1000 });
      renderer.setSize(1000 - round, 1000);
      return renderer.render(scene, camera);
    });
  });

  test("geometry and textures that were disposed can be drawn again", async () => {
    const [renderer, view] = [await rendererForTest(), medley(new Random(1))];
    const before = await renderer.capture(view.scene, view.camera);
    view.scene.traverse((node) => {
      node.geometry?.dispose();
      node.material?.map?.dispose();
    });
    await renderer.render(new Scene().add(poster(256, 9)), camera);
    expectSameBytes(await renderer.capture(view.scene, view.camera), before);
  });
});

describe.each([0, 2])("with %i workers and a memoryLimit", (workers) => {
  const memoryLimit = 48 * MEBIBYTE;

  /** Millions of blended triangles from a few bytes, so that it is the frame's own lists that outgrow the limit. */
  function blizzard() {
    const positions = inPixels(times(1000, () => rectangleCorners(0, 0, 2, 2)).flat());
    return new InstancedMesh(new Geometry({ positions }), unlit({ opacity: 0.5 }), 5000);
  }

  test.each(
    Object.entries({
      "a texture": () => [new Scene().add(poster(4096, 9))],
      "a picture": () => [new Scene(), { width: 8192, height: 8192 }],
      "a frame's triangles": () => [new Scene().add(blizzard())],
    }),
  )("%s that does not fit is refused, and the renderer goes on", async (_, build) => {
    const [renderer, view] = [await rendererForTest({ workers, memoryLimit }), medley(new Random(1))];
    await renderer.render(view.scene, view.camera);
    const before = renderer.readPixels();
    const [scene, size] = build();
    await expectRejection(() => renderer.capture(scene, camera, size), "memory-limit", "memoryLimit");
    expectSameBytes(renderer.readPixels(), before);
    expect((await renderer.render(view.scene, view.camera)).memoryBytes).toBeLessThanOrEqual(memoryLimit);
    expectSameBytes(renderer.readPixels(), before);
  });

  test("a scene that was refused is drawn in full once it fits", async () => {
    const renderer = await rendererForTest({ workers, memoryLimit });
    const [small, large] = [poster(64, 200), poster(4096, 9)];
    const scene = new Scene().add(small, large);
    await expectRejection(() => renderer.render(scene, camera), "memory-limit");
    configured(large, { visible: false });
    expect(countColors(await renderer.capture(scene, camera))).toEqual({ "200,200,200,255": 128 * 128 });
  });

  test("scenes that fit one at a time can be drawn in turn, though none is disposed", async () => {
    const renderer = await rendererForTest({ workers, memoryLimit });
    const scenes = times(6, (index) => new Scene().add(poster(1024, 100 + index)));
    for (const index of [0, 1, 2, 3, 4, 5, 0]) {
      expect((await renderer.capture(scenes[index], camera)).data[0]).toBe(100 + index);
    }
  });
});

test("blended points that crowd one tile need no more memory than when they are spread over many", async () => {
  const random = new Random(1);
  const positions = Float32Array.from({ length: 3 * 60_000 }, (_, at) => (at % 3 ? -1 : 1) * random.between(1, 127));
  const scene = new Scene().add(new Points(new Geometry({ positions }), unlit({ opacity: 0.5 })));
  const neededAt = async (size) => {
    const renderer = await rendererForTest({ width: size, height: size, workers: 0 });
    const { memoryBytes } = await renderer.render(scene, camera);
    await renderer.dispose();
    return memoryBytes;
  };
  expect(await neededAt(64)).toBeLessThan(1.25 * (await neededAt(512)));
});
