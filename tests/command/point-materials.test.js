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
