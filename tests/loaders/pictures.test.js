// What is loaded, as a renderer draws it.
import {
  AmbientLight,
  boxGeometry,
  createRenderer,
  DirectionalLight,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  Scene,
} from "rastile";
import { loadModel, loadTexture } from "rastile/loaders";
import { afterAll, beforeAll, expect, test } from "vitest";
import { binaryStl, plyFile, textStl } from "./binary-files.js";
import { gltfOf, SQUARE } from "./gltf-files.js";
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
async function quartersOf(node, camera, light = new AmbientLight({ intensity: 1 })) {
  const scene = new Scene().add(node, light);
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

/** A square in XY whose image is upright. `describeMaterial` gets the use of that image. */
function gltfSquare(image, describeMaterial, node) {
  const file = gltfOf((gltf) => {
    const attributes = {
      POSITION: gltf.accessor("VEC3", SQUARE),
      TEXCOORD_0: gltf.accessor("VEC2", [0, 1, 1, 1, 1, 0, 0, 0]),
    };
    const material = gltf.add(
      "materials",
      describeMaterial({ index: gltf.texture(image, { sampler: gltf.add("samplers", { magFilter: 9728 }) }) }),
    );
    gltf.shape({ attributes, material, mode: 6 }, node);
  });
  return loadModel(file.glb());
}

test.each([
  ["is upright", {}, undefined, COLORS],
  ["shows its outside under a negative scale", { scale: [-1, 1, 1] }, undefined, [GREEN, RED, WHITE, BLUE]],
  ["is framed when tiny and far away", { scale: [0.001, 0.001, 1], translation: [6e6, 6e6, 6e6] }, undefined, COLORS],
  ["is framed when huge", { scale: [1e5, 1e5, 1] }, undefined, COLORS],
  ["turns its image clockwise as its UVs turn the other way", {}, { rotation: Math.PI / 2 }, [BLUE, RED, WHITE, GREEN]],
])("a glTF square %s", async (_, node, transform, expected) => {
  const unlit = (use) => ({
    pbrMetallicRoughness: { baseColorTexture: { ...use, extensions: { KHR_texture_transform: transform } } },
    extensions: { KHR_materials_unlit: {} },
  });
  expect(await quartersOf(await gltfSquare(QUARTERS, unlit, node), new PerspectiveCamera())).toEqual(expected);
});

test("a glTF normal map's red points right, and its green up", async () => {
  const [right, up, left, down] = [
    [255, 128],
    [128, 255],
    [0, 128],
    [128, 0],
  ].map((slope) => [...slope, 200, 255]);
  const bumpy = (normalTexture) => ({ normalTexture, pbrMetallicRoughness: { metallicFactor: 0 } });
  const model = await gltfSquare(
    rgbaPng([
      [right, up],
      [left, down],
    ]),
    bumpy,
  );
  const litFrom = async (direction) =>
    (await quartersOf(model, new OrthographicCamera(), new DirectionalLight({ direction }))).map(([red]) => red > 200);
  expect(await litFrom([1, 0, 0.3])).toEqual([true, false, false, false]);
  expect(await litFrom([0, 1, 0.3])).toEqual([false, true, false, false]);
});

test.each([
  [0.001, 0],
  [100_000, 0],
  [8, 6_000_000],
])(
  "STL and PLY squares %d wide and %d away are framed and lit, with no normals and either winding",
  async (width, far) => {
    const corners = [0, 3, 6, 9].map((at) => SQUARE.slice(at, at + 3).map((value) => far + value * width));
    const faces = [
      [0, 1, 2],
      [0, 3, 2],
    ];
    const triangles = faces.map((face) => face.flatMap((corner) => corners[corner]));
    const ply = plyFile({
      vertex: ["double x, double y, double z", ...corners],
      face: ["list uchar int vertex_indices", ...faces.map((face) => [face])],
    });
    for (const file of [Buffer.from(textStl(triangles)), binaryStl(triangles), ply]) {
      const light = new DirectionalLight({ direction: [0, 0, 1] });
      expect(await quartersOf(await loadModel(file), new PerspectiveCamera(), light)).toEqual([
        WHITE,
        WHITE,
        WHITE,
        WHITE,
      ]);
    }
  },
);
