import { Geometry, Points } from "rastile";
import { expect, test } from "vitest";
import { Model } from "../../src/core/formats/model.ts";
import { DefaultMaterials } from "../../src/main/studio/default-materials.ts";
import { Random, times } from "../support/random.js";

test.each([
  [300, true],
  [301, false],
])("%i nodes of a cloud of 1000 points have round points: %s", (count, areRound) => {
  const random = new Random(1);
  const geometry = new Geometry({ positions: times(1000, () => random.vector()).flat() });
  const model = new Model("ply").add(...times(count, () => new Points(geometry)));
  Array.from(new DefaultMaterials(model).assign(model));
  expect(new Set(model.children.map(({ material }) => material.alphaTest > 0))).toEqual(new Set([areRound]));
});

test("a large scan gets levels, and points that close its gaps", () => {
  const [random, count] = [new Random(1), 510_000];
  const positions = new Float32Array(3 * count).map((_, at) => (at % 3 === 1 ? 0 : random.next()));
  const scan = new Points(new Geometry({ positions, colors: positions }));
  const model = new Model("ply").add(scan);
  Array.from(new DefaultMaterials(model).assign(model));
  expect(scan.geometry.pointLevels.order.length).toBe(count);
  expect(scan.material.pointSize * Math.sqrt(count)).toBeCloseTo(2, 1);
});
