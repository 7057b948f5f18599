import fc from "fast-check";
import { Quat, Vec3 } from "rastile";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { between, forAll, vectors } from "../support/property.js";

const rotations = vectors(4).map((angles) => new Quaternion().setFromEuler(new Euler(...angles)).toArray());
const directions = vectors(5).filter(([x, , z]) => Math.hypot(x, z) > 0.01);

/** A quaternion and its negative are one rotation. */
function expectSameRotation(ours, theirs, tolerance) {
  const sign = Math.sign(theirs.dot(new Quaternion(...ours)));
  expectClose(
    ours,
    theirs.toArray().map((component) => component * sign),
    tolerance,
  );
}

describe("Quat agrees with three.js", () => {
  test.each(["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])("setEuler in the order %s", (order) =>
    forAll({ angles: vectors(20) }, ({ angles }) => {
      expectClose(new Quat().setEuler(...angles, order), new Quaternion().setFromEuler(new Euler(...angles, order)));
    }),
  );

  test("setAxisAngle, with an axis of any length", () =>
    forAll({ axis: directions, angle: between(-10, 10) }, ({ axis, angle }) => {
      const expected = new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), angle);
      expectClose(new Quat().setAxisAngle(axis, angle), expected);
    }));

  test("multiply and invert", () =>
    forAll({ a: rotations, b: rotations }, ({ a, b }) => {
      expectClose(new Quat(...a).multiply(b), new Quaternion(...a).multiply(new Quaternion(...b)));
      expectClose(new Quat(...a).invert(), new Quaternion(...a).invert());
    }));

  // three.js interpolates linearly between rotations that are close, which is off by up to this much.
  const LINEAR_SHORTCUT = 1e-6;

  test("slerp takes the shorter way", () =>
    forAll({ a: rotations, b: rotations, t: between(0, 1) }, ({ a, b, t }) => {
      fc.pre(Math.abs(new Quaternion(...a).dot(new Quaternion(...b))) > 1e-6);
      expectSameRotation(
        new Quat(...a).slerp(b, t),
        new Quaternion(...a).slerp(new Quaternion(...b), t),
        LINEAR_SHORTCUT,
      );
    }));

  test("setLookDirection", () =>
    forAll({ direction: directions }, ({ direction }) => {
      const matrix = new Matrix4().lookAt(new Vector3(), new Vector3(...direction), new Vector3(0, 1, 0));
      expectSameRotation(new Quat().setLookDirection(direction), new Quaternion().setFromRotationMatrix(matrix));
    }));
});

describe("Quat", () => {
  test.each([
    { direction: [0, 1, 0], up: [0, 1, 0] },
    { direction: [0, -1, 0], up: [0, 1, 0] },
    { direction: [1, 0, 0], up: [1, 0, 0] },
    { direction: [0, 0, -1], up: [0, 0, 1] },
  ])("looks along $direction when up is $up", ({ direction, up }) => {
    expectClose(new Vec3(0, 0, -1).rotate(new Quat().setLookDirection(direction, up)), direction);
  });

  test("slerps to itself, or to its negative, without moving", () => {
    const rotation = new Quat().setEuler(1, 2, 3);
    expectClose(rotation.clone().slerp(rotation, 0.3), rotation);
    expectClose(
      rotation.clone().slerp(
        [...rotation].map((component) => -component),
        0.3,
      ),
      rotation,
    );
  });

  test("names what it refuses", () => {
    expectRefusal(() => new Quat().setEuler(0, 0, 0, "xyz"), "invalid-argument", '"xyz"', '"XYZ"', '"ZYX"');
    expectRefusal(() => new Quat().setAxisAngle([0, 0, 0], 1), "invalid-argument", "axis", "[0, 0, 0]");
    expectRefusal(() => new Quat().setLookDirection([NaN, 0, 1]), "invalid-argument", "finite", "[NaN, 0, 1]");
    expectRefusal(() => new Quat().copy([0, 0, 1]), "invalid-argument", "[x, y, z, w]", "[0, 0, 1]");
    expectRefusal(() => new Quat().copy("wxyz"), "invalid-argument", "[x, y, z, w]", '"wxyz"');
    expect([...new Quat()]).toEqual([0, 0, 0, 1]);
  });
});
