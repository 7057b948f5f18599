// Which pixels a triangle covers, and which triangle a pixel shows.
import fc from "fast-check";
import { boxGeometry, Geometry, Group, Material, Mesh, PerspectiveCamera, Scene, sphereGeometry } from "rastile";
import { describe, test } from "vitest";
import { expectAgreement, holdToOracle } from "../oracle/agreement.js";
import { ColoredInstances } from "../oracle/read-scene.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import {
  configured,
  inPixels,
  pixelCamera,
  randomLights,
  randomTransform,
  scatter,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";

const renderer = await rendererForFile();

const PROJECTIONS = fc.constantFrom("perspective", "orthographic");
const SIDES = ["front", "back", "double"];

describe("on the subpixel grid, every pixel is the oracle's", () => {
  const SIZE = { width: 128, height: 128 };
  const EXACTLY = { ...SIZE, isExact: true, tolerance: 0, maxUnsure: 0, runs: 4 };
  /** Vertices on whole or half pixels put many pixel centres exactly on edges. */
  const GRIDS = { "half pixels": 2, subpixels: 256 };

  /** Triangles in eight pure colours and three layers, so that depths tie. */
  function gridScene(random, { count, reach, steps, side }) {
    const onGrid = (value) => Math.round(value * steps) / steps;
    const triangle = () => {
      const [center, depth] = [random.numbers(2, -4, 132), random.integer(1, 3)];
      return times(3, () => [...center.map((value) => onGrid(value + random.between(-reach, reach))), depth]);
    };
    const colors = times(count, () => Array(3).fill(times(3, () => random.integer(0, 1)))).flat(2);
    const geometry = new Geometry({ positions: inPixels(times(count, triangle).flat()), colors });
    const scene = configured(new Scene(), { background: 0x808080 }).add(new Mesh(geometry, unlit({ side })));
    return { scene, camera: pixelCamera(SIZE) };
  }

  describe.each(Object.entries(GRIDS))("with vertices on %s", (_, steps) => {
    test.each([
      { kind: "smaller than a pixel", count: 3000, reach: 0.8 },
      { kind: "of a few pixels", count: 1500, reach: 3 },
      { kind: "of a block or two", count: 200, reach: 10 },
      { kind: "of a tile", count: 20, reach: 60 },
      { kind: "far larger than the picture", count: 8, reach: 2000 },
    ])("triangles $kind", ({ count, reach }) => {
      const build = ({ side }, random) => gridScene(random, { count, reach, steps, side });
      return holdToOracle(renderer, { side: fc.constantFrom(...SIDES) }, build, EXACTLY);
    });
  });
});

describe("depth and sides", () => {
  test("triangles that cut through each other", () =>
    holdToOracle(renderer, { projection: PROJECTIONS }, ({ projection }, random) => {
      const meshes = times(8, () => new Mesh(soup(random, { count: 3 }), unlit({ color: random.color() })));
      return staged(random, meshes, { projection });
    }));

  test.each(SIDES)("side %s, under mirrored parents and in mirrored instances", (side) =>
    holdToOracle(renderer, { projection: PROJECTIONS }, ({ projection }, random) => {
      const mirrored = (node) => configured(node, randomTransform(random, { reach: 0.6, mayMirror: true }));
      const material = new Material({ side });
      const instances = scatter(new ColoredInstances(boxGeometry(), material, 4), random, { mayMirror: true });
      const ball = new Mesh(sphereGeometry({ widthSegments: 12, heightSegments: 8 }), material);
      const group = new Group().add(mirrored(instances), mirrored(ball));
      return staged(random, [mirrored(group), ...randomLights(random)], { projection });
    }),
  );

  test("depthTest, depthWrite and renderOrder of opaque draws", () =>
    holdToOracle(renderer, {}, (_, random) => {
      const draw = () => {
        const material = unlit({
          color: random.color(),
          depthTest: random.chance(0.7),
          depthWrite: random.chance(0.7),
        });
        return configured(new Mesh(soup(random, { count: 2 }), material), { renderOrder: random.integer(-1, 1) });
      };
      return staged(random, times(8, draw));
    }));

  test("invisible nodes hide their children and their lights", () =>
    holdToOracle(renderer, {}, (_, random) => {
      const branch = (visible) => {
        const mesh = new Mesh(soup(random, { count: 6 }), new Material({ side: "double" }));
        return configured(new Group(), { visible }).add(mesh, ...randomLights(random));
      };
      return staged(random, [branch(false), branch(true), branch(false)]);
    }));

  test("a camera is placed by its parents, and its scale is ignored", () =>
    holdToOracle(renderer, {}, (_, random) => {
      const { scene, camera } = staged(random, [new Mesh(soup(random, { count: 8, attributes: ["rgb"] }), unlit())]);
      const rig = configured(new Group(), { rotation: random.vector(3), scale: [1.2, 1.2, 1.2] });
      rig.add(configured(camera, { scale: [2, 3, 0.5] }));
      return { scene, camera };
    }));
});

describe("clipping", () => {
  test("the near and far planes cut triangles, and their attributes, where they should", () =>
    holdToOracle(renderer, { projection: PROJECTIONS }, ({ projection }, random) => {
      const mesh = new Mesh(soup(random, { count: 12, size: 2, attributes: ["rgb"] }), unlit());
      const { scene, camera } = staged(random, [mesh], { projection });
      return { scene, camera: configured(camera, { near: 3.3, far: 4.7 }) };
    }));

  test.each(SIDES)("triangles all around the camera, with vertices behind it, side %s", (side) =>
    holdToOracle(renderer, { far: fc.constantFrom(30, Infinity) }, ({ far }, random) => {
      const geometry = soup(random, { count: 10, reach: 3, size: 8, attributes: ["rgb"] });
      const camera = configured(new PerspectiveCamera({ fov: 80, far }), { rotation: random.vector(3) });
      return { scene: new Scene().add(new Mesh(geometry, unlit({ side }))), camera };
    }),
  );

  test("triangles that reach far beyond the guard band", () =>
    holdToOracle(
      renderer,
      { projection: PROJECTIONS, reach: fc.constantFrom(300, 3000) },
      ({ projection, reach }, random) => {
        const spike = () => [...random.vector(), ...times(2, () => [...random.numbers(2, -reach, reach), 0]).flat()];
        const meshes = times(5, () => new Mesh(new Geometry({ positions: spike() }), unlit({ color: random.color() })));
        const { scene, camera } = staged(random, meshes, { projection });
        return { scene, camera: configured(camera, { position: [0, 0, 4], rotation: [0, 0, 0] }) };
      },
    ));

  test.each([
    ["in the camera's plane", [-1, -1, -3, 1, -1, -3, 0.1, 1, 0]],
    ["in the camera's plane, twice", [-1, -1, 0, 1, -1, 0, 0.1, 1, -3]],
    ["on the near plane", [-1, -1, -3, 1, -1, -3, 0.125, 0.125, -0.5]],
    ["at the camera itself", [-1, -1, -3, 1, -0.7, -3, 0, 0, 0]],
    ["behind the camera, three times", [-1, -1, 3, 1, -1, 3, 0, 1, 3]],
  ])("a vertex exactly %s", (_, positions) => {
    const geometry = new Geometry({ positions, colors: new Random(1).numbers(9, 0.2, 1) });
    const scene = new Scene().add(new Mesh(geometry, unlit()));
    return expectAgreement(
      renderer,
      { scene, camera: new PerspectiveCamera({ near: 0.5 }) },
      { width: 80, height: 70 },
    );
  });
});

test.each([
  [1, 1],
  [3, 2],
  [63, 65],
  [64, 64],
  [129, 1],
  [1, 129],
])("a picture of %i by %i pixels", (width, height) => {
  const random = new Random(width);
  const meshes = [1, 0.5].map(
    (opacity) => new Mesh(soup(random, { count: 12, attributes: ["rgb"] }), unlit({ opacity })),
  );
  return expectAgreement(renderer, staged(random, meshes), { width, height });
});
