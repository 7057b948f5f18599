// Lines, points and wireframes, against the oracle.
import fc from "fast-check";
import { boxGeometry, Geometry, Lines, Mesh, PerspectiveCamera, Points, Scene, sphereGeometry } from "rastile";
import { describe, expect, test } from "vitest";
import { holdToOracle } from "../oracle/agreement.js";
import { ColoredInstances } from "../oracle/read-scene.js";
import { countColors, expectSameBytes } from "../support/pictures.js";
import { between, forAll } from "../support/property.js";
import { times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import {
  configured,
  inPixels,
  noiseTexture,
  pixelCamera,
  randomLights,
  randomTransform,
  scatter,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";

const renderer = await rendererForFile();

const VIEWS = { projection: fc.constantFrom("perspective", "orthographic") };
const WHITE = "255,255,255,255";

const segments = (random, options) => soup(random, { count: 16, corners: 2, attributes: ["rgb"], ...options });
const dots = (random, options) => soup(random, { count: 300, corners: 1, attributes: ["rgb"], ...options });
const walls = (random) => new Mesh(soup(random, { count: 3 }), unlit({ color: random.color() }));

describe("lines", () => {
  test.each([0.5, 1, 1.5, 4, 15])("%d pixels wide, among triangles", (lineWidth) =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) =>
      staged(random, [new Lines(segments(random), unlit({ lineWidth })), walls(random)], { projection }),
    ),
  );

  test.each(["pairs", "strip", "loop"])("joined as %s, through indices", (mode) =>
    holdToOracle(renderer, {}, (_, random) => {
      const { positions, colors } = segments(random, { count: 6 });
      const geometry = new Geometry({ positions, colors, indices: random.shuffled(times(12, Number)) });
      return staged(random, [new Lines(geometry, unlit({ lineWidth: 2 }), { mode })]);
    }),
  );

  test("all around the camera are clipped, not mirrored", () =>
    holdToOracle(renderer, { lineWidth: fc.constantFrom(1, 5) }, ({ lineWidth }, random) => {
      const lines = new Lines(segments(random, { count: 60, reach: 1, size: 6 }), unlit({ lineWidth }));
      return { scene: new Scene().add(lines), camera: new PerspectiveCamera({ fov: 80, near: 0.3, far: 4 }) };
    }));

  test("that end far beyond the guard band keep their place and width", () =>
    holdToOracle(renderer, { ...VIEWS, lineWidth: fc.constantFrom(1, 5) }, ({ projection, lineWidth }, random) => {
      const positions = times(10, () => [...random.vector(), ...random.numbers(2, -3000, 3000), 0]).flat();
      const { scene, camera } = staged(random, [new Lines(new Geometry({ positions }), unlit({ lineWidth }))], {
        projection,
      });
      return { scene, camera: configured(camera, { position: [0, 0, 4], rotation: [0, 0, 0] }) };
    }));

  test("one pixel wide have one pixel in each column or row of their longer axis", () =>
    forAll({ slope: between(-1, 1), isSteep: fc.boolean() }, async ({ slope, isSteep }, random) => {
      const start = random.between(60, 68);
      const ends = [
        [10, start],
        [60, start + 50 * slope],
      ].map((end) => (isSteep ? end.toReversed() : end));
      const scene = new Scene().add(new Lines(new Geometry({ positions: inPixels(random.shuffled(ends)) })));
      expect(countColors(await renderer.capture(scene, pixelCamera(renderer)))[WHITE]).toBe(50);
    }));
});

describe("points", () => {
  test.each([1, 2, 3.5, 9])("%d pixels wide, among triangles", (pointSize) =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) =>
      staged(random, [new Points(dots(random), unlit({ pointSize })), walls(random)], { projection }),
    ),
  );

  test.each([1, 2.5, 70])("%d pixels wide are the same as dots and as alpha-tested triangles", (pointSize) =>
    forAll(
      { shading: fc.constantFrom("unlit", "lambert"), hasFog: fc.boolean(), sizeAttenuation: fc.boolean() },
      async ({ shading, hasFog, sizeAttenuation }, random) => {
        const geometry = soup(random, { count: 300, corners: 1, attributes: ["rgb", "normals"] });
        const material = unlit({ shading, sizeAttenuation, pointSize: sizeAttenuation ? pointSize / 40 : pointSize });
        const nodes = [new Points(geometry, material), walls(random), ...randomLights(random)];
        const { scene, camera } = staged(random, nodes, { fog: hasFog ? { color: "grey", density: 0.2 } : null });
        const asDots = await renderer.capture(scene, camera);
        material.alphaTest = 0.01;
        expectSameBytes(asDots, await renderer.capture(scene, camera));
      },
      8,
    ),
  );

  test("show while any of their square is in the picture, and only between the near and far planes", () =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) => {
      const point = () => new Points(dots(random, { count: 1, reach: 4, size: 0 }), unlit({ pointSize: 30 }));
      const { scene, camera } = staged(random, times(40, point), { projection });
      return { scene, camera: configured(camera, { near: 2, far: 6 }) };
    }));

  test.each([1, 2, 7, 100])("%i pixels wide cover that many squared, wherever they lie", (pointSize) =>
    forAll(
      { x: between(60, 68), y: between(60, 68) },
      async ({ x, y }) => {
        const scene = new Scene().add(
          new Points(new Geometry({ positions: inPixels([[x, y]]) }), unlit({ pointSize })),
        );
        expect(countColors(await renderer.capture(scene, pixelCamera(renderer)))[WHITE]).toBe(pointSize ** 2);
      },
      30,
    ),
  );
});

describe("lines and points alike", () => {
  function strokes(random, materialOptions, attributes) {
    const material = unlit({ lineWidth: 3, pointSize: 5, ...materialOptions });
    const lines = new Lines(segments(random, { attributes }), material);
    const points = new Points(dots(random, { count: 40, attributes }), material);
    return [lines, points].map((node) => configured(node, randomTransform(random, { mayMirror: true })));
  }

  test('are lit only with normals and "lambert", and have no sides', () =>
    holdToOracle(renderer, { side: fc.constantFrom("front", "back") }, ({ side }, random) => {
      const nodes = [
        ...strokes(random, { side, shading: "lambert" }, ["normals"]),
        ...strokes(random, { side, shading: "lambert", color: "teal" }, []),
        ...strokes(random, { side, shading: "flat", color: "gold" }, ["normals"]),
      ];
      return staged(random, [...nodes, ...randomLights(random)]);
    }));

  test("are fogged, and blended in order with triangles", () =>
    holdToOracle(renderer, { blending: fc.constantFrom("alpha", "additive") }, ({ blending }, random) => {
      const glass = new Mesh(soup(random, { count: 4 }), unlit({ color: random.color(), opacity: 0.5 }));
      const fog = { color: random.color(), near: 2, far: 7 };
      return staged(random, [...strokes(random, { blending, opacity: 0.7 }, ["rgba"]), glass], { fog });
    }));

  test("take a map and the alpha test", () =>
    holdToOracle(renderer, {}, (_, random) => {
      const map = noiseTexture(random, { width: 3, height: 3, hasAlpha: true, mipmaps: false });
      return staged(random, strokes(random, { map, alphaTest: 0.3 }, ["uvs"]));
    }));

  test("of no width or length draw nothing", async () => {
    const geometry = new Geometry({
      positions: inPixels([
        [8.5, 8.5],
        [40.5, 40.5],
      ]),
    });
    const dot = new Geometry({
      positions: inPixels([
        [8.5, 8.5],
        [8.5, 8.5],
      ]),
    });
    const scene = new Scene().add(
      new Lines(geometry, unlit({ lineWidth: 0 })),
      new Points(geometry, unlit({ pointSize: 0 })),
      ...[1, 5].map((lineWidth) => new Lines(dot, unlit({ lineWidth }))),
    );
    expect(countColors(await renderer.capture(scene, pixelCamera(renderer)))[WHITE]).toBeUndefined();
  });
});

describe("wireframes", () => {
  const ballGeometry = () => sphereGeometry({ widthSegments: 7, heightSegments: 5 });

  test.each([1, 0.5])("draw each edge once, front or back, at opacity %d", (opacity) =>
    holdToOracle(
      renderer,
      { lineWidth: fc.constantFrom(1, 2.5) },
      ({ lineWidth }, random) => {
        const material = unlit({ wireframe: true, side: "front", opacity, lineWidth });
        const instances = scatter(new ColoredInstances(ballGeometry(), material, 2), random);
        return staged(random, [instances, walls(random)]);
      },
      { maxUnsure: 0.25 },
    ),
  );

  test("without hidden lines, hide what is behind their faces in the background's colour", () =>
    holdToOracle(
      renderer,
      { ...VIEWS, background: fc.constantFrom(0x203040, null) },
      ({ projection, background }, random) => {
        const material = unlit({ wireframe: true, hiddenLines: false, side: "front", color: "orange" });
        const shapes = [ballGeometry(), boxGeometry()].map((shape) =>
          configured(new Mesh(shape, material), randomTransform(random)),
        );
        return staged(random, random.shuffled([...shapes, walls(random)]), { projection, background });
      },
      { maxUnsure: 0.4 },
    ));

  // The oracle cannot say how far faces are pushed back, so this holds them to being pushed far enough.
  test("without hidden lines, a flat grid hides none of its own", () =>
    forAll(
      { ...VIEWS, lineWidth: fc.constantFrom(1, 3) },
      async ({ projection, lineWidth }, random) => {
        const positions = times(16, (vertex) => [(vertex % 4) - 1.5, (vertex >> 2) - 1.5, 0]).flat();
        const indices = [0, 1, 2, 4, 5, 6, 8, 9, 10].flatMap((first) => [0, 1, 5, 0, 5, 4].map((step) => first + step));
        const material = unlit({ wireframe: true, lineWidth });
        const { scene, camera } = staged(random, [new Mesh(new Geometry({ positions, indices }), material)], {
          projection,
        });
        configured(camera, { position: [0, 0, 0], rotation: random.vector(0.8) }).translate([0, 0, 4]);
        const complete = await renderer.capture(scene, camera);
        material.hiddenLines = false;
        expectSameBytes(await renderer.capture(scene, camera), complete);
      },
      30,
    ));
});
