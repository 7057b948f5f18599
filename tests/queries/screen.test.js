import {
  AxesHelper,
  Box3,
  BoxHelper,
  GridHelper,
  Group,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  RayHelper,
  raycast,
  Scene,
  screenToRay,
  Vec3,
  worldToScreen,
} from "rastile";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { countColors, pixelAt } from "../support/pictures.js";
import { forAll } from "../support/property.js";
import { times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured, orbitCamera, randomTransform, soup, unlit } from "../support/scenes.js";

const renderer = await rendererForFile({ width: 48, height: 32, workers: 0 });

describe.each(["perspective", "orthographic"])("a %s camera", (projection) => {
  test("casts through each pixel's centre a ray that hits what the pixel shows", () =>
    forAll(
      {},
      async (_, random) => {
        const meshes = times(
          6,
          (index) => new Mesh(soup(random, { count: 2, reach: 0.5, size: 1 }), unlit({ color: index + 1 })),
        );
        const camera = orbitCamera(random, projection);
        const scene = configured(new Scene(), { position: random.vector(100), rotation: random.vector(3) }).add(
          ...meshes,
          camera,
        );
        const picture = await renderer.capture(scene, camera);
        const agreeing = times(48 * 32, (pixel) => [pixel % 48, Math.floor(pixel / 48)]).filter(([x, y]) => {
          const { origin, direction } = screenToRay(camera, x + 0.5, y + 0.5, renderer);
          return meshes.indexOf(raycast(scene, origin, direction)?.object) + 1 === pixelAt(picture, x, y)[2];
        });
        expect(Object.keys(countColors(picture)).length).toBeGreaterThan(3);
        // A frame snaps corners to 1/256 of a pixel, which may move an edge across a centre.
        expect(48 * 32 - agreeing.length).toBeLessThanOrEqual(2);
      },
      6,
    ));

  test("takes every point of a ray back to where the ray came from, in any rectangle and under any parent", () =>
    forAll({}, (_, random) => {
      const camera = orbitCamera(random, projection);
      configured(new Group(), randomTransform(random, { reach: 1000 })).add(camera);
      const [left, top, width, height, x, y] = random.numbers(6, 50, 900);
      const rect = { left, top, width, height };
      const point = screenToRay(camera, x, y, rect).at(random.between(30, 60));
      const depth = point.clone().subtract(new Vec3().transform(camera.worldMatrix)).dot(camera.forward);
      expectClose(Object.values(worldToScreen(camera, point, rect)), [x, y, depth], 1e-7);
    }));
});

test("known rays and points", () => {
  const size = { width: 200, height: 100 };
  const corner = screenToRay(new PerspectiveCamera({ fov: 90, far: Infinity }), 0, 0, size);
  expectClose([...corner.origin, ...corner.direction], [0, 0, 0, ...new Vec3(-2, 1, -1).normalize()]);
  const parallel = screenToRay(new OrthographicCamera({ height: 10, near: -3 }), 200, 100, size);
  expectClose([...parallel.origin, ...parallel.direction], [10, -5, 3, 0, 0, -1]);
});

test("a point behind the camera or in its plane is not mirrored, and looking straight up gives no NaN", () => {
  const camera = new PerspectiveCamera();
  for (const point of [
    [1, 1, 5],
    [1, 1, 0],
    [0, 0, 0],
  ])
    expect(worldToScreen(camera, point, renderer)).toBeNull();
  camera.lookAt([0, 9, 0]);
  expectClose(screenToRay(camera, 24, 16, renderer).direction, [0, 1, 0]);
  expectClose(Object.values(worldToScreen(camera, [0, 9, 0], renderer)), [24, 16, 9]);
});

test("bad arguments are refused by name", () => {
  const camera = new PerspectiveCamera();
  expectRefusal(() => screenToRay(camera, undefined, 0, renderer), "invalid-argument", "x must");
  expectRefusal(() => screenToRay(camera, 0, 0), "invalid-argument", "viewport's width");
  expectRefusal(() => screenToRay(camera, 0, 0, { width: 5, height: 0 }), "out-of-range", "viewport's height");
  expectRefusal(() => worldToScreen(new Scene(), [0, 0, 0], renderer), "invalid-argument", "camera");
});

describe("helpers", () => {
  const [RED, GREEN, BLUE, YELLOW, BLACK] = ["255,0,0", "0,255,0", "0,0,255", "255,255,0", "0,0,0"];

  /** Draws a node, and returns a function that gives the colour at a point. A unit is a pixel, the origin a centre. */
  async function draw(node, rotation = [0, 0, 0]) {
    const camera = configured(new OrthographicCamera({ height: 32 }), { rotation }).translate([-0.5, 0.5, 50]);
    const picture = await renderer.capture(new Scene().add(node), camera);
    return (point) => {
      const { x, y } = worldToScreen(camera, point, renderer);
      return pixelAt(picture, Math.floor(x), Math.floor(y)).slice(0, 3).join();
    };
  }
  const FROM_ABOVE = [-Math.PI / 2, 0, 0];

  test("axes are red, green and blue, and need no light", async () => {
    const axes = new AxesHelper({ size: 10 });
    expect(
      [
        [9, 0, 0],
        [0, 9, 0],
        [11, 0, 0],
        [-2, 0, 0],
      ].map(await draw(axes)),
    ).toEqual([RED, GREEN, BLACK, BLACK]);
    expect((await draw(axes, FROM_ABOVE))([0, 0, 9])).toBe(BLUE);
  });

  test("a grid has its lines, and the middle ones in their own colour", async () => {
    const colorAt = await draw(
      new GridHelper({ size: 20, divisions: 4, color: "red", centerColor: "blue" }),
      FROM_ABOVE,
    );
    const points = [
      [5, 0, 2],
      [2, 0, -10],
      [0, 0, 7],
      [7, 0, 0],
      [2, 0, 2],
      [15, 0, 2],
    ];
    expect(points.map(colorAt)).toEqual([RED, RED, BLUE, BLUE, BLACK, BLACK]);
  });

  test("a box shows its edges, follows `set`, and leaves its clone alone", async () => {
    const helper = new BoxHelper(new Box3([0, 0, 0], [10, 6, 4]));
    const copy = helper.clone();
    const points = [
      [5, 6, 0],
      [10, 3, 0],
      [5, 3, 0],
    ];
    expect(points.map(await draw(helper))).toEqual([YELLOW, YELLOW, BLACK]);
    expect(points.map(await draw(helper.set(new Box3([5, 0, 0], [8, 9, 0]))))).toEqual([YELLOW, BLACK, YELLOW]);
    expect((await draw(helper.set(new Box3())))([0, 0, 0])).toBe(BLACK);
    expect(points.map(await draw(copy))).toEqual([YELLOW, YELLOW, BLACK]);
    const far = new Box3([1e9, 0, 0], [1e9 + 1, 1, 1]);
    expect(helper.set(far).getBounds()).toEqual(far);
  });

  test("a ray runs from its origin for its length", async () => {
    const helper = new RayHelper([2, 3, 0], [7, 0, 0], { length: 10, color: "red" });
    expect(
      [
        [1, 3, 0],
        [3, 3, 0],
        [11, 3, 0],
        [13, 3, 0],
      ].map(await draw(helper)),
    ).toEqual([BLACK, RED, RED, BLACK]);
    helper.set([0, 0, 0], [0, 1, 0]);
    expect(
      [
        [0, 9, 0],
        [0, 11, 0],
        [3, 3, 0],
      ].map(await draw(helper.clone())),
    ).toEqual([RED, BLACK, BLACK]);
  });

  test("bad arguments are refused by name", () => {
    expectRefusal(() => new AxesHelper(5), "invalid-argument", "options of AxesHelper");
    expectRefusal(() => new GridHelper({ divisions: 2.5 }), "invalid-argument", "divisions");
    expectRefusal(() => new BoxHelper(new Group()), "invalid-argument", "Box3");
    expectRefusal(() => new RayHelper([0, 0, 0], [0, 0, 0]), "invalid-argument", "direction");
  });
});
