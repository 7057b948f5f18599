// Wide and deep trees cost in proportion to their size.
import { Group, Scene } from "rastile";
import { describe, expect, test } from "vitest";
import { ChildList } from "../../src/core/scene/child-list.ts";
import { expectRefusal } from "../support/expectations.js";
import { Random, times } from "../support/random.js";

const groupOf = (count) => new Group().add(...times(count, () => new Group()));

describe("children", () => {
  test("match a plain array through any run of additions and removals", () => {
    const [random, group, expected] = [new Random(1), groupOf(1), []];
    const { children } = group;
    group.remove(children[0]);
    for (let step = 0; step < 3000; step++) {
      const isGrowing = step % 600 < 350;
      if (expected.length === 0 || random.chance(isGrowing ? 0.75 : 0.2)) {
        expected.push(new Group());
        group.add(expected.at(-1));
      } else {
        group.remove(...expected.splice(random.integer(0, expected.length - 1), 1));
      }
      const index = random.integer(0, expected.length);
      expect([children.length, children[index] === expected[index]]).toEqual([expected.length, true]);
      if (step % 100 === 0) expect([...children].every((child, at) => child === expected[at])).toBe(true);
    }
  });

  test("are an array that follows every change, and refuses edits", () => {
    const group = groupOf(5);
    const { children } = group;
    const kept = children.filter((_, index) => index !== 1);
    children[1].dispose();
    expect([Array.isArray(children), children.indexOf(kept[3]), children.map(() => 0).length]).toEqual([true, 3, 4]);
    expect(Object.keys(children)).toEqual(["0", "1", "2", "3"]);
    expectRefusal(() => children.push(new Group()), "invalid-argument", "add and remove");
    expectRefusal(() => children.pop(), "invalid-argument", "add and remove");
    while (children.length > 0) children[0].dispose();
    expect(kept.map(({ parent }) => parent)).toEqual([null, null, null, null]);
  });

  const COUNT = 4000;
  test.each([
    ["first to last", () => 0],
    ["last to first", (length) => length - 1],
    ["from the middle", (length) => length >> 1],
    ["at random", (length, random) => random.integer(0, length - 1)],
  ])("are moved only a few times each when they are removed %s", (_, indexOf) => {
    const [list, random] = [new ChildList(), new Random(2)];
    let moves = 0;
    const counted = () => new Proxy({}, { set: (child, key, place) => ++moves > 0 && Reflect.set(child, key, place) });
    times(COUNT, () => list.add(counted()));
    while (list.view.length > 0) list.remove(list.view[indexOf(list.view.length, random)]);
    expect(moves).toBeLessThan(3 * COUNT);
  });
});

describe("a chain of 15,000 nodes", () => {
  // Walking to the root for each node would take over 100 million steps.
  const DEPTH = 15_000;

  test("is built from the top out of branches, and then cloned, searched and disposed", () => {
    const root = new Scene();
    let end = root;
    for (let depth = 0; depth < DEPTH; depth++) end = end.add(groupOf(1)).children.at(-1);
    end.name = "end";
    expectRefusal(() => end.add(root), "invalid-argument", "to a node under it");
    const copy = root.clone();
    let count = 0;
    copy.traverse(() => count++);
    expect([count, copy.find("end").children.length]).toEqual([2 * DEPTH + 1, 1]);
    for (const tree of [root, copy]) tree.dispose();
    expect(end.parent).toBeNull();
  });
});

test("a change anywhere below gives the scene a new structure version, each time it was read", () => {
  const scene = new Scene().add(new Group().add(groupOf(2)));
  const branch = scene.children[0].children[0];
  const outside = groupOf(1);
  const changes = [
    () => Object.assign(branch.children[0], { visible: false }),
    () => Object.assign(branch.children[0], { visible: true }),
    () => branch.children[1].dispose(),
    () => branch.add(outside.add(new Group())),
    () => outside.children[0].add(new Group()),
  ];
  const versions = changes.map((change) => {
    change();
    return scene.structureVersion;
  });
  expect(new Set(versions).size).toBe(changes.length);
  branch.position.x = 1;
  expect(scene.structureVersion).toBe(versions.at(-1));
});
