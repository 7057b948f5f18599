// What is loaded, as a renderer draws it.
import {
  AmbientLight,
  boxGeometry,
  createRenderer,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  Scene,
} from "rastile";
import { loadTexture } from "rastile/loaders";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loadFiles } from "./helpers.js";
import { BLUE, GREEN, RED, rgbaPng, WHITE } from "./image-files.js";

const SIZE = 64;
const COLORS = [RED, GREEN, BLUE, WHITE];
const QUARTERS = rgbaPng([
  [RED, RED, GREEN, GREEN],
  [RED, RED, GREEN, GREEN],
  [BLUE, BLUE, WHITE, WHITE],
  [BLUE, BLUE, WHITE, WHITE],
]);

let renderer;
beforeAll(async () => {
  renderer = await createRenderer({ width: SIZE, height: SIZE, workers: 0 });
});
afterAll(() => renderer?.dispose());

/** Frames the node, and gives the picture's top left, top right, bottom left and bottom right, near its middle. */
async function quartersOf(node, camera) {
  const scene = new Scene().add(node, new AmbientLight({ intensity: 1 }));
  const { data } = await renderer.capture(scene, camera.frame(node));
  const pixelAt = (x, y) => [...data.subarray((y * SIZE + x) * 4, (y * SIZE + x + 1) * 4)];
  return [22, 41].flatMap((y) => [22, 41].map((x) => pixelAt(x, y)));
}

test("a texture is upright on a box", async () => {
  const box = new Mesh(boxGeometry(), new Material({ map: await loadTexture(QUARTERS) }));
  expect(await quartersOf(box, new OrthographicCamera())).toEqual(COLORS);
});

test.each([
  [1, 0],
  [0.001, 0],
  [100_000, 0],
  [0.01, 6_000_000],
])("a square %d wide and %d from the origin is framed, with its texture upright", async (width, far) => {
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ].map(([u, v]) => `v ${far + u * width} ${far + v * width} ${far}\nvt ${u} ${v}\n`);
  const model = await loadFiles({
    "a.obj": `mtllib a.mtl\nusemtl a\n${corners.join("")}f 1/1 2/2 3/3 4/4`,
    "a.mtl": "newmtl a\nmap_Kd a.png",
    "a.png": QUARTERS,
  });
  expect(await quartersOf(model, new PerspectiveCamera())).toEqual(COLORS);
});
