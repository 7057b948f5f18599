import { Box3, Mat4, Quat } from "rastile";
import * as three from "three";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { forAll, vectors } from "../support/property.js";
import { times } from "../support/random.js";

describe("Mat4 agrees with three.js", () => {
  test("compose", () =>
    forAll({ position: vectors(100), angles: vectors(4), scale: vectors(3) }, ({ position, angles, scale }) => {
      const rotation = new Quat().setEuler(...angles);
      const expected = new three.Matrix4().compose(
        new three.Vector3(...position),
        new three.Quaternion(...rotation),
        new three.Vector3(...scale),
      );
      expectClose(new Mat4().compose(position, rotation, scale).elements, expected.elements);
    }));

  test("multiply, transpose, determinant and invert", () =>
    forAll({}, (_, random) => {
      const [a, b] = times(2, () => new three.Matrix4().fromArray(random.numbers(16, -2, 2)));
      expectClose(new Mat4(a.elements).multiply(b.elements).elements, a.clone().multiply(b).elements);
      expectClose(new Mat4(a.elements).transpose().elements, a.clone().transpose().elements);
      expectClose([new Mat4(a.elements).determinant()], [a.determinant()]);
      expectClose(new Mat4(a.elements).invert().multiply(a.elements).elements, new Mat4().elements, 1e-9);
    }));
});

describe("Mat4", () => {
  test("keeps doubles", () => {
    expect(
      new Mat4()
        .compose([1e9 + 0.125, 0, 0])
        .clone()
        .invert().elements[12],
    ).toBe(-1e9 - 0.125);
  });

  test("may be multiplied by itself", () => {
    const matrix = new Mat4().compose([1, 2, 3], new Quat().setEuler(1, 2, 3));
    const expected = matrix.clone().multiply(matrix);
    expect(matrix.multiply(matrix).toArray()).toEqual(expected.toArray());
  });

  test("stays as it is when it has no inverse", () => {
    const flat = new Mat4().compose([1, 2, 3], new Quat(), [1, 0, 1]);
    const before = flat.toArray();
    expectRefusal(() => flat.invert(), "invalid-argument", "determinant 0");
    expect(flat.toArray()).toEqual(before);
  });

  test("refuses a list of the wrong length", () => {
    expectRefusal(() => new Mat4(new Float32Array(9)), "invalid-argument", "16 numbers", "Float32Array of length 9");
  });
});

describe("Box3", () => {
  test("includes points and transforms as three.js does", () =>
    forAll({ position: vectors(10), angles: vectors(4), scale: vectors(3) }, ({ position, angles, scale }, random) => {
      const points = times(5, () => random.vector(10));
      const matrix = new Mat4().compose(position, new Quat().setEuler(...angles), scale);
      const ours = points.reduce((box, point) => box.include(point), new Box3()).transform(matrix);
      const theirs = new three.Box3()
        .setFromArray(points.flat())
        .applyMatrix4(new three.Matrix4().fromArray(matrix.elements));
      expectClose([...ours.min, ...ours.max], [...theirs.min, ...theirs.max]);
      expectClose(ours.center, theirs.getCenter(new three.Vector3()));
      expectClose(ours.size, theirs.getSize(new three.Vector3()));
    }));

  test("is empty at first, and an empty box adds nothing to another", () => {
    const empty = new Box3().transform(new Mat4().compose([1, 2, 3]));
    expect(empty.isEmpty).toBe(true);
    expect([...empty.size, ...empty.center]).toEqual([0, 0, 0, 0, 0, 0]);
    expect([...new Box3([0, 0, 0], [1, 2, 3]).include(empty).size]).toEqual([1, 2, 3]);
    expect(new Box3().include([1, 2, 3]).isEmpty).toBe(false);
  });
});
