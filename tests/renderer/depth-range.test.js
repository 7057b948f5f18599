// Orthographic cameras whose near and far planes lie very far apart.
import { boxGeometry, InstancedMesh, Mat4, Mesh, OrthographicCamera, planeGeometry, Scene, Sprite } from "rastile";
import { CustomEffect } from "rastile/effects";
import { expect, test } from "vitest";
import { countColors, differences, expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured, pixelCamera, rectangle, unlit } from "../support/scenes.js";
import { finery, medley } from "../support/standard-scenes.js";

const [renderer, alone] = [await rendererForFile(), await rendererForFile({ workers: 0 })];
const flatCamera = (planes) => configured(pixelCamera({ width: 128, height: 128 }), planes);
const sheet = (depth, color) => rectangle([0, 0, 128, 128, depth], { color });
const ALL_GREEN = { "0,255,0,255": 128 * 128 };

test.each([{ far: 1e6 }, { near: -1e6, far: 1e6 }, { far: 1e30 }, { near: -1e12, far: 10 }])(
  "with %j, the nearer of two close sheets shows, whatever lies out of view",
  async (planes) => {
    const outOfView = [rectangle([500, 0, 9, 9, 9e5]), rectangle([0, 0, 128, 128, 2 * planes.far])];
    const scene = new Scene().add(sheet(1, 0x00ff00), sheet(1.0001, 0xff0000), ...outOfView);
    expect(countColors(await renderer.capture(scene, flatCamera(planes)))).toEqual(ALL_GREEN);
  },
);

test("the planes still clip, and an empty scene is its background", async () => {
  const scene = configured(new Scene(), { background: 0x00ff00 });
  const camera = flatCamera({ near: 5, far: 1e6 });
  expect(countColors(await renderer.capture(scene, camera))).toEqual(ALL_GREEN);
  scene.add(sheet(4.999, 0xff0000), sheet(1.0001e6, 0xff0000), rectangle([0, 0, 64, 128, 5.01], { color: 0x0000ff }));
  expect(countColors(await renderer.capture(scene, camera))).toEqual({ "0,0,255,255": 8192, "0,255,0,255": 8192 });
});

test("a huge floor that is seen at a slant does not spoil what lies on it", async () => {
  const flat = (size, color, y) =>
    configured(new Mesh(planeGeometry({ width: size, depth: size }), unlit({ color })), { position: [0, y, 0] });
  const camera = configured(new OrthographicCamera({ near: -1e6, far: 1e6 }), { position: [3, 4, 5] }).lookAt([
    0, 0, 0,
  ]);
  const scene = new Scene().add(flat(20, 0x00ff00, 0.005), flat(4e5, 0xff0000, 0));
  expect(countColors(await renderer.capture(scene, camera))).toEqual(ALL_GREEN);
});

test.each([medley, finery])("%o looks as it does in a short range, and the same on any threads", async (build) => {
  const { scene, camera } = build(new Random(1));
  const crowd = new InstancedMesh(boxGeometry(), unlit({ color: "red" }), 2).setMatrixAt(
    0,
    new Mat4().compose([1, 1, 9]),
  );
  scene.add(crowd, configured(new Sprite(), { position: [-1, -1, -12] }));
  const within = (range) => {
    const parallel = new OrthographicCamera({ height: 30, near: -range, far: range });
    return configured(parallel, { position: camera.position, quaternion: camera.quaternion });
  };
  const picture = await renderer.capture(scene, within(1e9));
  expectDetail(picture);
  expectSameBytes(picture, await alone.capture(scene, within(1e9)));
  expect(differences(picture, await renderer.capture(scene, within(100))).length).toBeLessThan(4);
});

test("an effect reads true distances", async () => {
  const url =
    "data:text/javascript,export default (pixel) => { pixel.green = +(Math.abs(pixel.depthAt() - 7.25) < 1e-4); }";
  const options = { effects: [new CustomEffect({ url })] };
  expect(countColors(await alone.capture(new Scene().add(sheet(7.25, 0)), flatCamera({ far: 1e9 }), options))).toEqual(
    ALL_GREEN,
  );
});
