import fc from "fast-check";
import { boxGeometry, Group, Mesh, OrthographicCamera, PerspectiveCamera, Vec3 } from "rastile";
import * as three from "three";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { between, forAll, vectors } from "../support/property.js";
import { times } from "../support/random.js";

const lens = { aspect: between(0.2, 5), near: between(0.01, 2), far: between(3, 5000) };

describe("projections", () => {
  test("perspective is that of three.js", () =>
    forAll({ ...lens, fov: between(5, 175) }, ({ fov, aspect, near, far }) => {
      const expected = new three.PerspectiveCamera(fov, aspect, near, far).projectionMatrix;
      expectClose(new PerspectiveCamera({ fov, near, far }).projectionMatrix(aspect).elements, expected.elements);
    }));

  test("orthographic is that of three.js", () =>
    forAll({ ...lens, height: between(0.1, 100) }, ({ height, aspect, near, far }) => {
      const [right, top] = [(height * aspect) / 2, height / 2];
      const expected = new three.OrthographicCamera(-right, right, top, -top, near, far).projectionMatrix;
      expectClose(new OrthographicCamera({ height, near, far }).projectionMatrix(aspect).elements, expected.elements);
    }));

  test("the far plane may be at infinity", () => {
    const projection = new PerspectiveCamera({ near: 2, far: Infinity }).projectionMatrix(1);
    expectClose(
      [-2, -1e15].map((z) => new Vec3(0, 0, z).transform(projection).z),
      [-1, 1],
    );
  });
});

describe.each([PerspectiveCamera, OrthographicCamera])("%o", (Camera) => {
  const views = { size: fc.constantFrom(0.001, 1, 100_000), angles: vectors(3), aspect: between(0.3, 3) };

  test("frames a node of any size, filling a fair part of the view and keeping its direction", () =>
    forAll(views, ({ size, angles, aspect }, random) => {
      const model = Object.assign(new Mesh(boxGeometry()), {
        position: random.vector(1000),
        scale: [size, size, size],
      });
      const camera = Object.assign(new Camera(), { rotation: angles });
      Object.assign(new Group(), { position: random.vector(9), rotation: random.vector(3) }).add(camera);
      const { forward } = camera;
      camera.frame(model, { aspect });
      const clipFromModel = camera
        .projectionMatrix(aspect)
        .multiply(camera.worldMatrix.invert())
        .multiply(model.worldMatrix);
      const corners = times(8, (bits) =>
        new Vec3(...[1, 2, 4].map((bit) => (bits & bit ? 0.5 : -0.5))).transform(clipFromModel),
      );
      expect(Math.max(...corners.flatMap((corner) => [...corner].map(Math.abs)))).toBeLessThanOrEqual(1);
      expect(Math.max(...corners.flatMap(({ x, y }) => [x, y]))).toBeGreaterThan(0.4);
      expectClose(camera.forward, forward);
    }));

  test("names what it refuses", () => {
    expectRefusal(() => new Camera({ near: 5, far: 2 }), "out-of-range", "far", "above camera.near (5)", "not 2");
    expectRefusal(() => new Camera({ aspect: 2 }), "unknown-option", '"aspect"', "near, far");
    expectRefusal(() => new Camera(60), "invalid-argument", "an object", "60");
    expectRefusal(() => new Camera({ near: NaN }), "invalid-argument", "near", "NaN");
    expectRefusal(() => new Camera().frame(new Group()), "invalid-argument", "nothing visible");
    expectRefusal(
      () => new Camera().frame(new Mesh(boxGeometry()), { aspct: 2 }),
      "unknown-option",
      '"aspct"',
      "aspect",
    );
  });

  test("is cloned with its settings", () => {
    const camera = new Camera({ near: 3, far: 7 });
    expect(camera.clone().projectionMatrix(2)).toEqual(camera.projectionMatrix(2));
  });
});

test("only an orthographic camera may see behind itself", () => {
  expect(new OrthographicCamera({ near: -5 }).near).toBe(-5);
  expectRefusal(() => new PerspectiveCamera({ near: 0 }), "out-of-range", "near", "above 0");
  expectRefusal(() => new PerspectiveCamera({ fov: 180 }), "out-of-range", "fov", "under 180");
  expectRefusal(() => new OrthographicCamera({ height: -1 }), "out-of-range", "height", "-1");
});
