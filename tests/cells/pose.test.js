import { boxGeometry, Group, Mesh, PerspectiveCamera, Pose } from "rastile";
import { test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { Random } from "../support/random.js";

const QUARTER = Math.PI / 2;
const axesOf = ({ right, up, forward }) => [...right, ...up, ...forward];

test("it turns and moves about its own axes", () => {
  expectClose(axesOf(new Pose()), [1, 0, 0, 0, 1, 0, 0, 0, -1]);
  expectClose(new Pose().yaw(QUARTER).forward, [-1, 0, 0]);
  expectClose(new Pose().pitch(QUARTER).forward, [0, 1, 0]);
  expectClose(new Pose().roll(QUARTER).up, [-1, 0, 0]);
  expectClose(new Pose({ position: [1, 2, 3] }).roll(QUARTER).pitch(QUARTER).move([0, 0, -2]).position, [-1, 2, 3]);
  expectRefusal(() => new Pose().yaw(Number.NaN), "invalid-argument", "angle");
  expectRefusal(() => new Pose({ forward: [0, 0, 0] }), "invalid-argument", "direction");
});

test("with the nose straight up, yaw and roll are still different turns", () => {
  const upright = new Pose().pitch(QUARTER);
  expectClose(upright.clone().yaw(QUARTER).forward, [-1, 0, 0]);
  expectClose(upright.clone().roll(QUARTER).forward, [0, 1, 0]);
});

test("it looks along a direction, keeps its own up if it can, and copes if it cannot", () => {
  const inverted = new Pose().roll(Math.PI).lookAlong([3, 0, 0]);
  expectClose(axesOf(inverted), [0, 0, -1, 0, -1, 0, 1, 0, 0]);
  expectClose(inverted.lookAlong([1, 0, 0], [0, 1, 0]).up, [0, 1, 0]);
  expectClose(new Pose().lookAlong([0, 1, 0]).forward, [0, 1, 0]);
});

test("after 30,000 turns its axes are square, and undoing them leads back to the start", () => {
  const [pose, random] = [new Pose(), new Random(1)];
  const turns = random.numbers(30_000, -1, 1).map((angle) => [random.pick(["yaw", "pitch", "roll"]), angle]);
  for (const [name, angle] of turns) pose[name](angle);
  const { right, up, forward } = pose;
  expectClose([right.length(), up.length(), right.dot(up), ...up.cross(right)], [1, 1, 0, ...forward], 1e-14);
  for (const [name, angle] of turns.reverse()) pose[name](-angle);
  expectClose(axesOf(pose), axesOf(new Pose()), 1e-11);
});

test("it drives cameras and meshes under any parent, and reads them back", () => {
  const pose = new Pose({ position: [5, 6, 7], forward: [1, 2, 3] }).roll(1);
  const parent = Object.assign(new Group(), { position: [1, 1, 1], rotation: [1, 2, 3], scale: [2, 2, 2] });
  for (const node of [new PerspectiveCamera(), parent.add(new Mesh(boxGeometry())).children[0]]) {
    pose.applyTo(node);
    expectClose(axesOf(node), axesOf(pose));
    expectClose(new Pose().copy(node).position, [5, 6, 7]);
  }
});
