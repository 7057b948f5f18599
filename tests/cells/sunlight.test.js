import { CellGrid, DirectionalLight, Material, PerspectiveCamera, Scene, Texture } from "rastile";
import { expect, test } from "vitest";
import { pixelAt } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured } from "../support/scenes.js";

const renderer = await rendererForFile({ width: 96, height: 96 });

const sceneOf = (grid, options) =>
  configured(new Scene(), { background: 0 }).add(grid, new DirectionalLight({ castsShadows: true, ...options }));

function looking(position, target, fov) {
  const camera = configured(new PerspectiveCamera({ fov }), { position });
  camera.lookAt(target);
  return camera;
}

test("no sunlight gets into a closed cave", async () => {
  const random = new Random(3);
  const grid = new CellGrid({ size: [40, 12, 40], cellSize: 2, material: new Material() });
  grid.carve([2, 2, 2], [38, 9, 38]).roughen([1, 1, 1], [39, 11, 39], { seed: 7 }).carve([4, 4, 4], [8, 7, 8]);
  for (let view = 0; view < 24; view++) {
    const shadowSoftness = random.pick([1, 2, 8]);
    const scene = sceneOf(grid, {
      direction: random.vector(),
      shadowSoftness,
      shadowMapSize: random.pick([64, 256, 512]),
    });
    const camera = looking(
      [11, 11, 11],
      random.vector(20).map((step) => 11 + step),
      110,
    );
    const { data } = await renderer.capture(scene, camera);
    expect(data.filter((byte, index) => index % 4 === 0 && byte > 0).length, `Lit pixels in view ${view}`).toBe(0);
  }
});

test("it falls through a skylight, where geometry says", async () => {
  const hole = new Material({ map: new Texture({ width: 1, height: 1, data: [0, 0, 0, 0] }), alphaTest: 0.5 });
  const grid = new CellGrid({ size: [12, 8, 12], material: new Material() }).carve([1, 1, 1], [11, 5, 11]);
  grid.carve([5, 4, 5], [7, 5, 7], { material: hole });
  const scene = sceneOf(grid, { direction: [1, 2, 0] });
  const greyAt = async (x, z) => pixelAt(await renderer.capture(scene, looking([6, 3, 9], [x, 1, z], 1)), 48, 48)[0];
  // The patch spans 3 to 5 in x, and 5 to 7 in z.
  for (const [x, z] of [
    [3.1, 6],
    [4.9, 6],
    [4, 5.1],
    [4, 6.9],
  ])
    expect(await greyAt(x, z)).toBeGreaterThan(230);
  for (const [x, z] of [
    [2.9, 6],
    [5.1, 6],
    [4, 4.9],
    [4, 7.1],
  ])
    expect(await greyAt(x, z)).toBe(0);
});
