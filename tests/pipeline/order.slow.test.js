// The order of submission matters only between equal depths, and there the later wins.
import { Geometry, InstancedMesh, Mat4, Mesh, PerspectiveCamera, Quat, Scene } from "rastile";
import { describe, expect, test } from "vitest";
import { countColors, expectDetail, expectSameBytes, pixelAt } from "../support/pictures.js";
import { forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured, inPixels, pixelCamera, rectangleCorners, unlit } from "../support/scenes.js";

const renderer = await rendererForFile({ workers: 3 });

/** Pure colours are the same number as a tint, an instance's colour or a vertex's. */
const linearOf = (color) => [16, 8, 0].map((shift) => (color >> shift) & 1);
const pureColor = (random) => times(3, () => random.pick([0, 255])).reduce((color, byte) => color * 256 + byte);

/** Three ways to submit copies of some corners. A copy is `{ position, color }`. */
const SUBMISSIONS = {
  objects(positions, material, copies) {
    const geometry = new Geometry({ positions });
    return copies.map(({ position, color }) => configured(new Mesh(geometry, material), { position, tint: color }));
  },
  instances(positions, material, copies) {
    const mesh = new InstancedMesh(new Geometry({ positions }), material, copies.length);
    for (const [index, { position, color }] of copies.entries()) {
      mesh.setMatrixAt(index, new Mat4().compose(position)).setColorAt(index, color);
    }
    return [mesh];
  },
  triangles(positions, material, copies) {
    const geometry = new Geometry({
      positions: copies.flatMap(({ position }) => positions.map((value, index) => value + position[index % 3])),
      colors: copies.flatMap(({ color }) => positions.map((_, index) => linearOf(color)[index % 3])),
    });
    return [new Mesh(geometry, material)];
  },
};

const sceneOf = (nodes) => nodes.reduce((scene, node) => scene.add(node), new Scene());

describe.each(Object.entries(SUBMISSIONS))("%s", (_, submit) => {
  test.each([{ opacity: 0.4 }, { opacity: 1 }])("of distinct depths may be shuffled, at opacity $opacity", (options) =>
    forAll(
      {},
      async (_, random) => {
        const copy = (index) => ({
          position: [...random.numbers(2, -2, 2), -4 - index / 512],
          color: pureColor(random),
        });
        const [shape, copies] = [[-1, -1, 0.3, 1, -0.5, 0, 0, 1, -0.3], times(1500, copy)];
        const draw = (list) =>
          renderer.capture(
            sceneOf(
              submit(
                shape.map((value) => value / 4),
                unlit(options),
                list,
              ),
            ),
            new PerspectiveCamera(),
          );
        const inOrder = await draw(copies);
        expectDetail(inOrder, 8);
        expectSameBytes(await draw(random.shuffled(copies)), inOrder);
      },
      3,
    ),
  );

  describe.each([
    ["opaque", {}],
    ["alpha-tested", { alphaTest: 0.5 }],
    ["blended", { blending: "alpha" }],
  ])("that are %s", (_, options) => {
    test.each([2, 70, 3000])("at equal depth, the last of %i wins", async (count) => {
      const copies = times(count, (index) => ({
        position: [0, 0, 0],
        color: index === count - 1 ? 0x00ff00 : 0xff0000,
      }));
      for (const shape of [
        [-1, -1, -3, 1, -0.5, -5, 0, 1, -4],
        [0, 0, -3, 0.05, 0, -3.1, 0, 0.05, -3],
      ]) {
        const picture = await renderer.capture(sceneOf(submit(shape, unlit(options), copies)), new PerspectiveCamera());
        expect(Object.keys(countColors(picture)).sort()).toEqual(["0,0,0,255", "0,255,0,255"]);
      }
    });
  });
});

test("every raster path computes the same depth, so a second coat of any kind hides the first", () =>
  forAll(
    {},
    async (_, random) => {
      const size = random.pick([0.03, 0.2, 1, 30]);
      const geometry = new Geometry({ positions: times(3, () => random.vector(size)).flat() });
      const place = { position: [0, 0, -4], quaternion: new Quat().setEuler(...random.vector(3)) };
      const coat = (color, options) => configured(new Mesh(geometry, unlit({ color, ...options })), place);
      const [first, second] = [
        random.pick([{}, { alphaTest: 0.5 }]),
        random.pick([{}, { alphaTest: 0.5 }, { depthWrite: false }, { blending: "alpha" }]),
      ];
      const both = await renderer.capture(
        new Scene().add(coat("red", first), coat("lime", second)),
        new PerspectiveCamera(),
      );
      expectSameBytes(both, await renderer.capture(new Scene().add(coat("lime")), new PerspectiveCamera()));
    },
    200,
  ));

test("at equal depth a later draw wins over one that is nearer elsewhere, and over one of a lower renderOrder", async () => {
  const square = (depth) => rectangleCorners(0, 0, 40, 40, depth);
  const mesh = (color, corners) => new Mesh(new Geometry({ positions: inPixels(corners) }), unlit({ color }));
  const [plain, jutting] = [mesh("lime", square(9)), mesh("red", [...square(9), ...rectangleCorners(50, 0, 9, 9, 1)])];
  const colorOf = async (...nodes) =>
    pixelAt(await renderer.capture(new Scene().add(...nodes), pixelCamera(renderer)), 9, 20);
  expect(await colorOf(jutting, plain)).toEqual([0, 255, 0, 255]);
  expect(await colorOf(plain, jutting)).toEqual([255, 0, 0, 255]);
  expect(await colorOf(configured(plain, { renderOrder: 1 }), jutting)).toEqual([0, 255, 0, 255]);
});

describe("a tile crowded with 100,000 triangles loses none", () => {
  const SIZE = { width: 64, height: 64 };
  const LAYERS = 25;
  const PIXELS = SIZE.width * SIZE.height;

  /** In each layer, a small triangle around each pixel centre, all in a shuffled order. */
  function specks(colorOf) {
    const order = new Random(1).shuffled(times(PIXELS * LAYERS, Number));
    const corners = (speck) => {
      const [x, y, depth] = [speck % 64, (speck >> 6) % 64, 1 + Math.floor(speck / PIXELS)];
      return [
        [x, y, depth],
        [x + 0.5, y + 1, depth],
        [x + 1, y, depth],
      ];
    };
    const colors = order.flatMap((speck) =>
      Array(3)
        .fill(colorOf(Math.floor(speck / PIXELS)))
        .flat(),
    );
    return new Geometry({ positions: inPixels(order.flatMap(corners)), colors });
  }

  async function colorsOf(geometry, materialOptions) {
    const scene = new Scene().add(new Mesh(geometry, unlit(materialOptions)));
    const { trianglesDrawn } = await renderer.render(scene, pixelCamera(renderer));
    return { trianglesDrawn, colors: countColors(await renderer.capture(scene, pixelCamera(SIZE), SIZE)) };
  }

  test("opaque", async () => {
    const { colors } = await colorsOf(specks((layer) => (layer === 0 ? [0, 1, 0] : [1, 0, 0])));
    expect(colors).toEqual({ "0,255,0,255": PIXELS });
  });

  test("additive, where each adds its share", async () => {
    expect(
      await colorsOf(
        specks(() => [1, 1, 1]),
        { color: 0x0a0502, blending: "additive" },
      ),
    ).toEqual({
      trianglesDrawn: PIXELS * LAYERS,
      colors: { "250,125,50,255": PIXELS },
    });
  });

  test("blended, where every pixel must meet its layers in the same order", async () => {
    const { colors } = await colorsOf(
      specks((layer) => [layer % 2, (layer % 3) / 2, layer / LAYERS]),
      { opacity: 0.1 },
    );
    expect(Object.values(colors)).toEqual([PIXELS]);
    expect(colors).not.toHaveProperty(["0,0,0,255"]);
  });
});
