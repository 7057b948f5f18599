// A jittered mesh, blended at half opacity, shows a crack as black and a pixel drawn twice as lighter grey.
import fc from "fast-check";
import { Geometry, Mesh, PerspectiveCamera, Scene, sphereGeometry } from "rastile";
import { describe, expect, test } from "vitest";
import { drawReference } from "../oracle/oracle.js";
import { countColors } from "../support/pictures.js";
import { between, forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured, pixelCamera, unlit } from "../support/scenes.js";

const renderer = await rendererForFile();

/** Even bytes, so that half of them is the same however it is rounded. */
const VEIL = unlit({ color: 0xc8c8c8, opacity: 0.5 });
const ONCE = "100,100,100,255";

/** A rectangle in the xy plane, around the origin. A fifth of a cell is too little jitter to fold a triangle over. */
function jitteredGrid(random, { width, height, columns, rows, round = Number }) {
  const place = (step, steps, size) => {
    const jitter = step % steps === 0 ? 0 : random.between(-0.2, 0.2);
    return round(((step + jitter) / steps - 0.5) * size);
  };
  const vertices = times(rows + 1, (row) =>
    times(columns + 1, (column) => [place(column, columns, width), place(row, rows, height), 0]),
  );
  const cell = (index) => {
    const first = index + Math.floor(index / columns);
    const corners = [first, first + 1, first + columns + 2, first + columns + 1];
    return (random.chance() ? [0, 1, 2, 0, 2, 3] : [0, 1, 3, 1, 2, 3]).map((corner) => corners[corner]);
  };
  return new Geometry({ positions: vertices.flat(2), indices: times(columns * rows, cell).flat() });
}

/** The same triangles with vertices of their own, turned either way and dealt out to three geometries. */
function dealtOut(random, { positions, indices }) {
  const hands = [[], [], []];
  for (let first = 0; first < indices.length; first += 3) {
    const corners = random.shuffled(indices.subarray(first, first + 3));
    random.pick(hands).push(...corners.flatMap((vertex) => [...positions.subarray(vertex * 3, vertex * 3 + 3)]));
  }
  return hands.map((hand) => new Geometry({ positions: hand }));
}

async function expectCoveredOnce(meshes, camera, size) {
  const picture = await renderer.capture(new Scene().add(...meshes), camera, size);
  expect(countColors(picture)).toEqual({ [ONCE]: size.width * size.height });
}

/** Fills a picture that `pixelCamera` sees with cells of about `cell` pixels. */
function screenGrid(random, { width, height }, cell, round) {
  const [columns, rows] = [width, height].map((size) => Math.ceil(size / cell) + 2);
  const geometry = jitteredGrid(random, { width: columns * cell, height: rows * cell, columns, rows, round });
  return configured(new Mesh(geometry, VEIL), { position: [width / 2, -height / 2, -1] });
}

describe("every pixel is covered exactly once", () => {
  const SIZE = { width: 150, height: 131 };

  test.each([0.7, 2, 5, 17, 70, 400, 40_000, 1e7])("by cells of %d pixels", (cell) =>
    forAll(
      {},
      (_, random) => expectCoveredOnce([screenGrid(random, SIZE, cell)], pixelCamera(SIZE), SIZE),
      cell < 3 ? 3 : 20,
    ),
  );

  test.each([4, 9, 40])("by cells of %d pixels whose vertices lie on pixel centres and corners", (cell) => {
    const size = { width: 128, height: 128 };
    const toHalves = (value) => Math.round(value * 2) / 2;
    return forAll(
      {},
      (_, random) => expectCoveredOnce([screenGrid(random, size, cell * 2, toHalves)], pixelCamera(size), size),
      20,
    );
  });

  test.each([
    { width: 8192, height: 70, cell: 9 },
    { width: 70, height: 8192, cell: 9 },
    { width: 8192, height: 70, cell: 6000 },
    { width: 70, height: 8192, cell: 30_000 },
    { width: 8192, height: 8192, cell: 3000 },
  ])("at $width by $height, by cells of $cell pixels", ({ cell, ...size }) =>
    expectCoveredOnce([screenGrid(new Random(cell), size, cell)], pixelCamera(size), size),
  );

  /** Stands one unit over the xy plane and looks at it aslant, with the horizon out of view. */
  function slantedCamera(random, options) {
    const camera = configured(new PerspectiveCamera({ fov: 50, ...options }), {
      position: [...random.numbers(2, -1, 1), 1],
    });
    camera.rotation.set(random.between(0.4, 0.8), 0, random.between(-3, 3), "ZXY");
    return camera.rotate([0, 0, 1], random.between(-3, 3));
  }

  test.each([
    { reach: 30, cells: 60 },
    { reach: 30, cells: 4 },
    { reach: 3000, cells: 6 },
    { reach: 100_000, cells: 2 },
  ])("by a floor $reach units wide in $cells strips, which passes behind the camera", ({ reach, cells }) =>
    forAll(
      { near: fc.constantFrom(0.001, 0.1, 0.5), isLoose: fc.boolean() },
      ({ near, isLoose }, random) => {
        const grid = jitteredGrid(random, { width: reach, height: reach, columns: cells, rows: cells });
        const meshes = (isLoose ? dealtOut(random, grid) : [grid]).map((geometry) => new Mesh(geometry, VEIL));
        return expectCoveredOnce(meshes, slantedCamera(random, { near }), SIZE);
      },
      30,
    ),
  );

  test("by a sphere around the camera", () =>
    forAll(
      { fov: between(20, 160), segments: fc.integer({ min: 6, max: 60 }) },
      ({ fov, segments }, random) => {
        const geometry = sphereGeometry({ radius: 3, widthSegments: segments, heightSegments: segments });
        const camera = configured(new PerspectiveCamera({ fov, near: 0.01 }), {
          position: random.vector(),
          rotation: random.vector(3),
        });
        return expectCoveredOnce([new Mesh(geometry, VEIL)], camera, SIZE);
      },
      40,
    ));

  test("between the cuts of the near and far planes, which lie where they do for one large quad", () =>
    forAll(
      { cells: fc.constantFrom(7, 40, 150) },
      async ({ cells }, random) => {
        const floor = (count) => jitteredGrid(random, { width: 20, height: 20, columns: count, rows: count });
        const camera = slantedCamera(random, { near: 1.1, far: 1.5 });
        const { data } = await renderer.capture(new Scene().add(new Mesh(floor(cells), VEIL)), camera, SIZE);
        const expected = drawReference(new Scene().add(new Mesh(floor(1), VEIL)), camera, SIZE);
        const isWrong = ({ bytes, isUnsure }, pixel) =>
          isUnsure ? data[pixel * 4] > 100 : data[pixel * 4] !== bytes[0];
        expect(expected.findIndex(isWrong)).toBe(-1);
        expect(expected.filter(({ isDrawn }) => isDrawn).length).toBeGreaterThan(2000);
      },
      10,
    ));
});
