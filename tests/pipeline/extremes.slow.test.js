// Transforms that are broken, distant, tiny or giant.
import fc from "fast-check";
import {
  boxGeometry,
  DirectionalLight,
  Geometry,
  Group,
  InstancedMesh,
  Lines,
  Mat4,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  Points,
  Scene,
  sphereGeometry,
} from "rastile";
import { describe, expect, test } from "vitest";
import { holdToOracle } from "../oracle/agreement.js";
import { ColoredInstances } from "../oracle/read-scene.js";
import { countColors, expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured, randomLights, randomMatrix, scatter, staged, unlit } from "../support/scenes.js";
import { medley } from "../support/standard-scenes.js";

const renderer = await rendererForFile();

const BALL = sphereGeometry({ widthSegments: 10, heightSegments: 8 });

const BROKEN_TRANSFORMS = [
  { position: [NaN, 0, 0] },
  { position: [0, 0, -Infinity] },
  { position: [1e300, 0, 0] },
  { rotation: [0, NaN, 0] },
  { scale: [1, NaN, 1] },
  { scale: [Infinity, 1, 1] },
  { scale: [0, 0, 0] },
].map((transform) => [Object.entries(transform).join(" "), transform]);

describe.each([true, false])("with culling %s", (culling) => {
  const draw = ({ scene, camera }) => configured(renderer, { culling }).capture(scene, camera);

  test.each(BROKEN_TRANSFORMS)(
    "a node with %s is hidden with its children, and nothing else is",
    async (_, transform) => {
      const view = medley(new Random(1));
      const before = await draw(view);
      const material = unlit({ lineWidth: 5, pointSize: 9 });
      const kinds = [
        new Mesh(BALL),
        new Mesh(BALL, unlit({ opacity: 0.5 })),
        new Lines(BALL, material),
        new Points(BALL, material),
      ];
      const nodes = [new Group().add(...kinds.map((node) => node.clone())), ...kinds];
      view.scene.add(...nodes.map((node) => configured(node, transform)));
      expectSameBytes(await draw(view), before);
    },
  );

  test.each(BROKEN_TRANSFORMS)("an instance with %s is hidden, and its neighbours are not", async (_, transform) => {
    const random = new Random(2);
    const matrices = times(9, () => randomMatrix(random, { reach: 1.5, size: 0.5 }));
    const viewOf = (list) => {
      const mesh = new InstancedMesh(BALL, new Material(), list.length);
      for (const [index, matrix] of list.entries()) mesh.setMatrixAt(index, matrix);
      return staged(new Random(3), [mesh, ...randomLights(new Random(4))]);
    };
    const expected = await draw(viewOf(matrices));
    expectDetail(expected);
    expectSameBytes(
      await draw(viewOf(matrices.toSpliced(5, 0, configured(new Group(), transform).worldMatrix))),
      expected,
    );
  });
});

describe("a NaN", () => {
  test("leaves no trace once it is mended", async () => {
    const { scene, camera } = medley(new Random(5));
    const before = await renderer.capture(scene, camera);
    scene.position.x = NaN;
    expectDetail(before);
    expect(Object.keys(countColors(await renderer.capture(scene, camera)))).toHaveLength(1);
    scene.position.x = 0;
    expectSameBytes(await renderer.capture(scene, camera), before);
  });

  test("in a light's transform puts out that light only", async () => {
    const { scene, camera } = medley(new Random(6));
    const before = await renderer.capture(scene, camera);
    scene.add(
      configured(new PointLight(), { position: [NaN, 0, 0] }),
      configured(new DirectionalLight(), { rotation: [NaN, 0, 0] }),
    );
    expectSameBytes(await renderer.capture(scene, camera), before);
  });

  test("does not come of normals of zero length, or of triangles of no area", () =>
    holdToOracle(
      renderer,
      {},
      (_, random) => {
        const indices = [...BALL.indices, 20, 20, 20, 20, 21, 21];
        const geometry = new Geometry({ positions: BALL.positions, normals: BALL.normals.map(() => 0), indices });
        return staged(random, [new Mesh(geometry), ...randomLights(random)]);
      },
      { runs: 3 },
    ));
});

describe("the oracle agrees", () => {
  test.each([1e4, 1e7, 1e10])("%d units from the origin", (distance) =>
    holdToOracle(
      renderer,
      {},
      (_, random) => {
        const instances = scatter(new ColoredInstances(boxGeometry(), new Material(), 4), random);
        const { scene, camera } = staged(random, [new Mesh(BALL), instances, ...randomLights(random)]);
        scene.position = random.vector(distance);
        camera.position.add(scene.position);
        return { scene, camera };
      },
      { runs: 5 },
    ),
  );

  test("on instances that lie far from their mesh's origin", () =>
    holdToOracle(
      renderer,
      {},
      (_, random) => {
        const offset = new Mat4().compose(random.vector(1e8));
        const mesh = new InstancedMesh(BALL, new Material(), 3);
        for (let index = 0; index < 3; index++) mesh.setMatrixAt(index, offset.clone().multiply(randomMatrix(random)));
        const { scene, camera } = staged(random, [mesh, ...randomLights(random, { point: 0 })]);
        camera.position.transform(offset);
        return { scene, camera };
      },
      { runs: 5 },
    ));

  describe.each([1e-6, 0.001, 100_000, 1e9])("on a framed model %d units wide", (width) => {
    const LOOKS = {
      Camera: fc.constantFrom(PerspectiveCamera, OrthographicCamera),
      shading: fc.constantFrom("flat", "lambert"),
    };

    test.each(["vertices", "scale"])("by its %s", (means) =>
      holdToOracle(
        renderer,
        LOOKS,
        ({ Camera, shading }, random) => {
          const [radius, scale] = means === "scale" ? [0.5, width] : [width / 2, 1];
          const model = new Mesh(
            sphereGeometry({ radius, widthSegments: 10, heightSegments: 8 }),
            new Material({ shading }),
          );
          configured(model, { scale: [scale, scale, scale] });
          const scene = new Scene().add(model, ...randomLights(random, { point: 0 }));
          return { scene, camera: configured(new Camera(), { rotation: random.vector(3) }).frame(model) };
        },
        { runs: 6 },
      ),
    );
  });
});

test("depth tells apart surfaces a thousandth of their distance from each other, from near to very far", async () => {
  const camera = new PerspectiveCamera({ near: 0.01, far: Infinity });
  for (const distance of [0.02, 1, 1e3, 1e6]) {
    const wall = (color, depth) =>
      configured(new Mesh(boxGeometry(), unlit({ color })), {
        position: [0, 0, -depth],
        scale: [3 * depth, 3 * depth, depth * 1e-4],
      });
    const scene = new Scene().add(wall("lime", distance), wall("red", distance * 1.001));
    expect(countColors(await renderer.capture(scene, camera))).toEqual({ "0,255,0,255": 128 * 128 });
  }
});
