import { Group } from "rastile";
import * as THREE from "three";
import { expect, test } from "vitest";
import { MatrixCamera } from "../../src/core/scene/cameras.ts";
import { Placement } from "../../src/main/three/placement.ts";
import { Random } from "../bench/scenes/random.js";
import { expectClose, expectRefusal } from "../support/expectations.js";

const random = new Random(8);

test("a rotation with any scale needs no carrier", () => {
  const placement = new Placement(new Group());
  for (let round = 0; round < 300; round++) {
    const rotation = new THREE.Quaternion().setFromEuler(new THREE.Euler(...random.point(4)));
    const { elements } = new THREE.Matrix4().compose(
      new THREE.Vector3(...random.point(9)),
      rotation,
      new THREE.Vector3(...random.point(3)),
    );
    placement.moveTo(elements);
    expectClose(placement.node.worldMatrix.elements, elements);
  }
  expect(placement.root).toBe(placement.node);
});

test("a node takes any affine matrix: sheared, mirrored or flat", () => {
  const placement = new Placement(new Group());
  for (let round = 0; round < 600; round++) {
    const [x, y, position] = [random.point(2), random.point(2), random.point(9)];
    const z = [random.point(2), [0, 0, 0], x.map((value, axis) => value - 2 * y[axis])][round % 3];
    const elements = [...x, 0, ...y, 0, ...z, 0, ...position, 1];
    placement.moveTo(elements);
    expectClose(placement.node.worldMatrix.elements, elements, round % 3 === 0 ? 1e-12 : 1e-5);
    expect(placement.node.worldMatrix.determinant()).not.toBe(0);
  }
});

test("a matrix camera finds its near and far, and refuses a matrix with no inverse", () => {
  const camera = new MatrixCamera();
  for (const source of [
    new THREE.PerspectiveCamera(40, 2, 0.5, 70),
    new THREE.OrthographicCamera(-1, 3, 2, 0, -4, 9),
  ]) {
    camera.matrix = source.projectionMatrix.elements;
    expectClose([camera.near, camera.far], [source.near, source.far], 1e-9);
    expect(camera.clone().projectionMatrix(7).elements).toEqual(source.projectionMatrix.elements);
  }
  expectRefusal(() => (camera.matrix = new Array(16).fill(0)), "invalid-argument", "inverse");
});
