import { Box3, Mat4, Quat, Ray, Vec3 } from "rastile";
import { Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { between, forAll, vectors } from "../support/property.js";

const operands = { a: vectors(10), b: vectors(10), factor: between(-2, 2) };

describe("Vec3 agrees with three.js", () => {
  test.each([
    ["add", "add"],
    ["subtract", "sub"],
    ["cross", "cross"],
    ["lerp", "lerp"],
    ["addScaled", "addScaledVector"],
    ["normalize", "normalize"],
    ["copy", "copy"],
  ])("%s changes the vector and returns it", (ours, theirs) =>
    forAll(operands, ({ a, b, factor }) => {
      const vector = new Vec3(...a);
      expect(vector[ours](b, factor)).toBe(vector);
      expectClose(vector, new Vector3(...a)[theirs](new Vector3(...b), factor));
    }),
  );

  test("scale, dot, length and distance", () =>
    forAll(operands, ({ a, b, factor }) => {
      const [ours, theirs, other] = [new Vec3(...a), new Vector3(...a), new Vector3(...b)];
      expectClose(
        [ours.dot(b), ours.length(), ours.distance(b)],
        [theirs.dot(other), theirs.length(), theirs.distanceTo(other)],
      );
      expectClose(ours.scale(factor), theirs.multiplyScalar(factor));
    }));

  test("rotate", () =>
    forAll({ point: vectors(10), angles: vectors(4) }, ({ point, angles }) => {
      const rotation = new Quat().setEuler(...angles);
      expectClose(
        new Vec3(...point).rotate(rotation),
        new Vector3(...point).applyQuaternion(new Quaternion(...rotation)),
      );
    }));

  test("transform divides by w", () => {
    const projection = new Matrix4().makePerspective(-1, 2, 1, -3, 1, 50);
    expectClose(
      new Vec3(1, 2, -7).transform(new Mat4(projection.elements)),
      new Vector3(1, 2, -7).applyMatrix4(projection),
    );
  });
});

describe("Vec3", () => {
  test("takes vectors, arrays and typed arrays", () => {
    for (const other of [new Vec3(1, 2, 3), [1, 2, 3], Float32Array.of(1, 2, 3), Float64Array.of(1, 2, 3)]) {
      expect(new Vec3().add(other).toArray()).toEqual([1, 2, 3]);
    }
  });

  test("may be its own argument", () => {
    const vector = new Vec3(1, 2, 3);
    expect([...vector.add(vector)]).toEqual([2, 4, 6]);
    expect([...vector.cross(vector)]).toEqual([0, 0, 0]);
  });

  test("leaves the zero vector as it is when normalized", () => {
    expect([...new Vec3().normalize()]).toEqual([0, 0, 0]);
  });

  test("has axis constants that cannot be changed", () => {
    expect([...Vec3.X.clone().cross(Vec3.Y)]).toEqual([...Vec3.Z]);
    expect(() => Vec3.Y.scale(2)).toThrow(TypeError);
    expect([...Vec3.Y]).toEqual([0, 1, 0]);
  });

  test.each([
    [[1, 2], "[1, 2]"],
    [[1, "2", 3], '[1, "2", 3]'],
    [5, "5"],
    [undefined, "undefined"],
    [null, "null"],
  ])("refuses %j, and stays as it was", (value, shown) => {
    const vector = new Vec3(1, 2, 3);
    expectRefusal(() => vector.add(value), "invalid-argument", "a Vec3 or [x, y, z]", shown);
    expect([...vector]).toEqual([1, 2, 3]);
  });
});

test("points and boxes are transformed by sixteen numbers as by a Mat4", () => {
  const numbers = new Mat4().compose([1, 2, 3], new Quat(), [2, 2, 2]).toArray();
  expect([...new Vec3(1, 1, 1).transform(numbers)]).toEqual([3, 4, 5]);
  expect([...new Box3([0, 0, 0], [1, 1, 1]).transform(numbers).max]).toEqual([3, 4, 5]);
  expectRefusal(() => new Vec3().transform([1, 2, 3]), "invalid-argument", "a Mat4 or 16 numbers");
  expectRefusal(() => new Box3().transform(), "invalid-argument", "a Mat4 or 16 numbers");
});

test.each([1e-300, 1e-162, 1e200, 1e307])("a direction may be as long as %d", (length) => {
  expectClose(new Ray([0, 0, 0], [0, 3 * length, -4 * length]).direction, [0, 0.6, -0.8]);
});
