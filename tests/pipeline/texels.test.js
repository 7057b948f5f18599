// How textures are stored, and the shortcuts that sampling takes.
import { OrthographicCamera, Scene, Texture } from "rastile";
import { describe, expect, test } from "vitest";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { noiseTexture, pixelCamera, randomLights, rectangle } from "../support/scenes.js";
import { drawPatch, patch } from "./swatch.js";

const renderer = await rendererForFile({ workers: 1 });

const draw = (map, size) => drawPatch(renderer, [patch({ shading: "unlit", map })], { size });

describe.each([
  ["an opaque image", 255],
  ["an image with alpha", 200],
])("%s", (_, alpha) => {
  const colorOf = (byte) => [byte, 255 - byte, (byte * 37) & 255];

  test.each([1, 2, 4])("gives every byte back, in every channel, at %i texels to a pixel", async (step) => {
    const side = 16 * step;
    const byteAt = (index) => Math.floor((index % side) / step) + 16 * Math.floor(index / side / step);
    const data = times(side * side, (index) => [...colorOf(byteAt(index)), alpha]).flat();
    const picture = await draw(new Texture({ width: side, height: side, data }), 16);
    const expected = times(256, (index) => [...colorOf(index ^ 0xf0), 255]).flat();
    expect([...picture.data]).toEqual(expected);
  });

  test("gives every byte back from an image that is too large to be kept twice", async () => {
    const data = new Uint8Array(4 * 1024 * 512);
    for (let index = 0; index < 1024 * 512; index++) {
      data.set([...colorOf(((index & 1023) >> 6) + 16 * (index >> 15)), alpha], 4 * index);
    }
    const picture = await draw(new Texture({ width: 1024, height: 512, data, mipmaps: false }), 16);
    expect([...picture.data]).toEqual(times(256, (index) => [...colorOf(index ^ 0xf0), 255]).flat());
  });

  test("of one colour keeps it between texels and between levels of odd sizes", async () => {
    for (const byte of [0, 1, 10, 11, 127, 188, 254, 255]) {
      const data = times(75 * 141, () => [...colorOf(byte), alpha]).flat();
      const map = new Texture({ width: 75, height: 141, data, filter: "trilinear" });
      for (const size of [3, 50]) {
        const pixels = new Uint32Array((await draw(map, size)).data.buffer);
        expect([...new Uint8Array(Uint32Array.from(new Set(pixels)).buffer)]).toEqual([...colorOf(byte), 255]);
      }
    }
  });

  test("takes under 6 bytes a texel, with its mipmaps", async () => {
    const own = await rendererForTest({ workers: 0 });
    const poster = (side) => {
      const map = new Texture({ width: side, height: side, data: new Uint8Array(4 * side * side).fill(alpha) });
      return rectangle([0, 0, 9, 9], { map });
    };
    const [scene, camera] = [new Scene().add(poster(4)), pixelCamera({ width: 128, height: 128 })];
    const before = await own.render(scene, camera);
    const after = await own.render(scene.add(poster(4096)), camera);
    expect((after.memoryBytes - before.memoryBytes) / 4096 ** 2).toBeLessThan(6);
  });
});

test.each(["srgb", "linear"])(
  "an edited %s texture is as a new one, while it gains and loses alpha",
  async (colorSpace) => {
    const random = new Random(1);
    const options = { width: 45, height: 203, filter: "trilinear", colorSpace };
    const map = noiseTexture(random, options);
    await draw(map, 8);
    for (const [y, height, hasAlpha] of [
      [64, 1, false],
      [63, 1, false],
      [100, 40, true],
      [0, 3, false],
      [90, 113, false],
      [127, 2, false],
    ]) {
      const rect = { x: 7, y, width: 38, height };
      map.update(noiseTexture(random, { width: 38, height, hasAlpha, contrast: 230 }).data, rect);
      const fresh = new Texture({ ...options, data: map.data });
      for (const size of [5, 20, 70, 210]) expectSameBytes(await draw(map, size), await draw(fresh, size));
    }
  },
);

test("a map is uploaded only once the shading reads it", async () => {
  const roughnessMap = noiseTexture(new Random(3), { width: 128, height: 128, colorSpace: "linear" });
  const [mesh, lights] = [patch({ shading: "phong", roughnessMap }), randomLights(new Random(4))];
  const [scene, camera] = [new Scene().add(mesh, ...lights), new OrthographicCamera({ height: 2 })];
  camera.position.z = 10;
  await renderer.render(new Scene().add(patch({})), camera);
  expect((await renderer.render(scene, camera)).uploadedBytes).toBeLessThan(roughnessMap.data.length);
  mesh.material.shading = "pbr";
  expect((await renderer.render(scene, camera)).uploadedBytes).toBeGreaterThanOrEqual(roughnessMap.data.length);
  const changed = renderer.readPixels();
  mesh.material = mesh.material.clone();
  expectSameBytes(await renderer.capture(scene, camera), changed);
});

test.each([16, 64])(
  "maps that share coordinates, taps or texels are read as if they did not, at %i pixels",
  async (size) => {
    const random = new Random(2);
    const image = (side, options) =>
      noiseTexture(random, { width: side, height: side, filter: "trilinear", ...options });
    const packed = image(32, { colorSpace: "linear" });
    const maps = {
      map: image(32),
      normalMap: image(64, { colorSpace: "linear" }),
      emissiveMap: image(32, { filter: "nearest", hasAlpha: true }),
      roughnessMap: packed,
      metalnessMap: packed,
      occlusionMap: packed,
    };
    const lights = randomLights(random);
    const drawWith = (uvTransforms) => {
      const options = { shading: "pbr", metalness: 0.5, emissive: 0x606060, ...maps, uvTransforms };
      return drawPatch(renderer, [patch(options), ...lights], { size });
    };
    const shared = await drawWith({});
    // A whole period changes no texel, and leaves nothing to share.
    const apart = await drawWith(
      Object.fromEntries(Object.keys(maps).map((name, index) => [name, { offset: [index, 0] }])),
    );
    expectDetail(shared);
    expect(Math.max(...shared.data.map((byte, index) => Math.abs(byte - apart.data[index])))).toBeLessThanOrEqual(1);
  },
);
