import { Group, Quat } from "rastile";
import { loadModel } from "rastile/loaders";
import { expect, test } from "vitest";
import { between, forAll, vectors } from "../support/property.js";
import { CORNERS, gltfOf, richGltf } from "./gltf-files.js";
import { about } from "./helpers.js";

/** A triangle at (0, 0, 9) with two morph targets. Each clip is a list of `[path, times, values, interpolation]`. */
async function animated(...clips) {
  const file = gltfOf((gltf) => {
    const targets = [0, 1].map(() => ({ POSITION: gltf.accessor("VEC3", CORNERS) }));
    const node = gltf.shape({ targets }, { translation: [0, 0, 9] });
    for (const channels of clips) gltf.animation(undefined, ...channels.map((channel) => [node, ...channel]));
  });
  const model = await loadModel(file.glb());
  return { model, node: model.children[0], clips: model.clips };
}

const alongX = (...values) => values.flatMap((x) => [x, 0, 0]);
const SLIDE = [["translation", [0, 1], alongX(0, 8)]];
const GROW = [["scale", [0, 2], [1, 1, 1, 5, 5, 5]]];

test.each([
  ["STEP", alongX(10, 20, 40), [10, 10, 10, 20, 20, 40, 40]],
  ["LINEAR", alongX(10, 20, 40), [10, 10, 15, 20, 25, 40, 40]],
  // The values and slopes of t^3, which a cubic spline follows exactly.
  ["CUBICSPLINE", alongX(3, 1, 3, 12, 8, 12, 48, 64, 48), [1, 1, 3.375, 8, 15.625, 64, 64]],
])("%s, between keyframes and outside them", async (interpolation, values, expected) => {
  const { node, clips } = await animated([["translation", [1, 2, 4], values, interpolation]]);
  expect(clips).toMatchObject([{ name: "animations[0]", duration: 4 }]);
  const xAt = (time) => clips[0].apply(time) ?? node.position.x;
  expect([-1, 1, 1.5, 2, 2.5, 4, 99].map(xAt)).toEqual(about(expected));
});

test("a rotation turns the shorter way, at a steady rate", () =>
  forAll({ from: vectors(3), to: vectors(3), time: between(0, 1) }, async ({ from, to, time }) => {
    const [start, end] = [from, to].map((angles) => new Quat().setEuler(...angles));
    const { node, clips } = await animated([["rotation", [0, 1], [...start, ...end]]]);
    clips[0].apply(time);
    expect(Math.abs(start.slerp(end, time).invert().multiply(node.quaternion).w)).toBeCloseTo(1, 9);
  }));

test("quantized and cubic rotations come out as unit quaternions", async () => {
  const [none, flat] = [
    [0, 0, 0, 1],
    [0, 0, 0, 0],
  ];
  const { node, clips } = await animated(
    [["rotation", [0, 1], Int8Array.of(0, 0, 0, 127, 0, 127, 0, 0)]],
    [["rotation", [0, 1], [...flat, ...none, ...flat, ...flat, 0, 1, 0, 0, ...flat], "CUBICSPLINE"]],
  );
  for (const clip of clips) {
    clip.apply(0.5);
    expect([...node.quaternion]).toEqual(about([0, Math.SQRT1_2, 0, Math.SQRT1_2]));
  }
});

test("weights morph the mesh", async () => {
  const { node, clips } = await animated([["weights", [0, 1], [0, 1, 4, 3]]]);
  clips[0].apply(0.5);
  expect([node.morphWeights, node.getBounds().max.x]).toEqual([[2, 2], 5]);
});

test("switching clips leaves nothing of the former, and spares what no clip has moved", async () => {
  const { model, node, clips } = await animated(SLIDE, GROW);
  node.scale = [7, 7, 7];
  clips[0].apply(0.5);
  expect([...node.position, node.scale.x]).toEqual([4, 0, 0, 7]);
  clips[1].apply(1);
  expect([...node.position, node.scale.x]).toEqual([0, 0, 9, 3]);
  model.resetPose();
  expect([...node.position, node.scale.x]).toEqual([0, 0, 9, 1]);
});

test("blend lays one clip over another, and does not build up from frame to frame", async () => {
  const { node, clips } = await animated(SLIDE, [...GROW, ["rotation", [0], [0, 1, 0, 0]]]);
  for (const _ of [1, 2]) {
    clips[0].apply(1);
    clips[1].blend(2, 0.25);
    expect([node.position.x, node.scale.x, node.rotation.y]).toEqual(about([8, 2, Math.PI / 4]));
  }
});

test("a clone has its own clips and skeleton, and the same rest, also when its parent is cloned", async () => {
  const model = await loadModel(richGltf().glb());
  model.clips[0].apply(0.5);
  const [copy, [nested]] = [model.clone(), new Group().add(model).clone().children];
  copy.clips[0].apply(1);
  nested.resetPose();
  expect([model, copy, nested].map((each) => each.getBounds().max.x)).toEqual([1.5, 2, 1]);
  expect(copy).toMatchObject({ format: "gltf", clips: [{ name: "kick", duration: 1 }] });
});

test("a time that is no number is refused, unless it comes of looping a still clip", async () => {
  const { node, clips } = await animated(SLIDE, [["translation", [0], alongX(3)]]);
  expect(() => clips[0].apply(NaN)).toThrow(/time must be a finite number/);
  expect(() => clips[0].blend(0, 2)).toThrow(/weight must be/);
  expect(node.position.z).toBe(9);
  clips[1].apply(1 % clips[1].duration);
  expect(node.position.x).toBe(3);
});
