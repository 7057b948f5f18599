import { inspect } from "node:util";
import { boxGeometry, Group, InstancedMesh, Mat4, Material, Mesh, Quat, Scene, Sprite, VoxelWorld } from "rastile";
import * as three from "three";
import { describe, expect, test } from "vitest";
import { nodeColumns } from "../../src/core/scene/node-table.ts";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { forAll, vectors } from "../support/property.js";
import { times } from "../support/random.js";

const ORDERS = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"];

const named = (name, ...children) => Object.assign(new Group(), { name }).add(...children);
const namesOf = (nodes) => nodes.map((node) => node.name);

/** The ends of two like chains of nodes: ours, and three.js's cameras, which look down -Z as our nodes do. */
function twinChains(random, { isScaled }) {
  let [ours, theirs] = [new Group(), new three.Camera()];
  for (let depth = 0; depth < 3; depth++) {
    const [position, angles] = [random.vector(5), random.vector(4)];
    const [scale, order] = [isScaled ? random.vector(2) : [1, 1, 1], random.pick(ORDERS)];
    [ours, theirs] = [ours.add(new Group()).children[0], theirs.add(new three.Camera()).children[0]];
    for (const node of [ours, theirs]) {
      node.position.set(...position);
      node.rotation.set(...angles, order);
      node.scale.set(...scale);
    }
  }
  return [ours, theirs];
}

function expectSamePlace(ours, theirs) {
  theirs.updateWorldMatrix(true, false);
  expectClose(ours.worldMatrix.elements, theirs.matrixWorld.elements, 1e-10);
}

describe("transforms agree with three.js", () => {
  test("worldMatrix", () => forAll({}, (_, random) => expectSamePlace(...twinChains(random, { isScaled: true }))));

  test("forward, right and up", () =>
    forAll({}, (_, random) => {
      const [ours, theirs] = twinChains(random, { isScaled: false });
      const axis = (x, y, z) =>
        new three.Vector3(x, y, z).applyQuaternion(theirs.getWorldQuaternion(new three.Quaternion()));
      expectClose(
        [...ours.forward, ...ours.right, ...ours.up],
        [...axis(0, 0, -1), ...axis(1, 0, 0), ...axis(0, 1, 0)],
      );
    }));

  test("lookAt, under turned parents", () =>
    forAll({ target: vectors(20) }, ({ target }, random) => {
      const [ours, theirs] = twinChains(random, { isScaled: false });
      theirs.lookAt(...target);
      expectSamePlace(ours.lookAt(target), theirs);
    }));

  test("translate and rotate use the node's own axes", () =>
    forAll({ offset: vectors(5) }, ({ offset }, random) => {
      const [ours, theirs] = twinChains(random, { isScaled: true });
      const axis = random.vector();
      theirs.rotateOnAxis(new three.Vector3(...axis).normalize(), 0.7).translateOnAxis(new three.Vector3(...offset), 1);
      expectSamePlace(ours.rotate(axis, 0.7).translate(offset), theirs);
    }));

  test.each(ORDERS)("the angles of order %s follow the quaternion", (order) =>
    forAll({}, (_, random) => {
      const node = new Group();
      node.rotation.order = order;
      node.quaternion.set(...random.numbers(4, -1, 1)).normalize();
      const { x, y, z } = new three.Euler().setFromQuaternion(new three.Quaternion(...node.quaternion), order);
      expectClose(node.rotation.toArray(), [x, y, z], 1e-9);
    }),
  );
});

describe("transforms", () => {
  test.each(ORDERS)("angles of order %s read in gimbal lock give the same rotation", (order) => {
    for (const pitch of [Math.PI / 2, -Math.PI / 2]) {
      const [locked, copy] = [new Group(), new Group()];
      locked.rotation.order = order;
      locked.quaternion = new Quat().setEuler(...[0.3, 0.5, 0.9].with("XYZ".indexOf(order[1]), pitch), order);
      copy.rotation = locked.rotation;
      expectClose(copy.worldMatrix.elements, locked.worldMatrix.elements);
    }
  });

  test("an angle keeps counting past a half turn", () => {
    const node = new Group();
    for (let step = 0; step < 10; step++) node.rotation.y += 1;
    expect(node.rotation.toArray()).toEqual([0, 10, 0]);
  });

  test("assigning a vector copies it", () => {
    const [first, second] = [new Group(), new Group()];
    first.position = [1, 2, 3];
    second.position = first.position;
    first.position.x += 1;
    expect([...first.position, ...second.position]).toEqual([2, 2, 3, 1, 2, 3]);
    expect(JSON.stringify(second.position)).toBe('{"x":1,"y":2,"z":3}');
  });

  test("lookAt copes with a target straight above, and with one at the node", () => {
    const node = new Group().lookAt([0, 5, 0]).lookAt([0, 0, 0]);
    expectClose(node.forward, [0, 1, 0]);
  });

  test("lookAt points at the target under a parent that is scaled", () => {
    const child = new Group();
    Object.assign(new Group(), { scale: [3, 3, 3], rotation: [1, 2, 3], position: [0, 4, 0] }).add(child);
    expectClose(child.lookAt([3, 0, 0]).forward, [0.6, -0.8, 0]);
  });

  test("show their numbers in a log, in JSON and when spread", () => {
    const { position, quaternion, rotation } = Object.assign(new Group(), { position: [1, 2, 3] });
    expect(inspect(position)).toBe("Vec3 { x: 1, y: 2, z: 3 }");
    expect(inspect(quaternion)).toBe("Quat { x: 0, y: 0, z: 0, w: 1 }");
    expect(inspect(rotation.set(4, 5, 6))).toBe("{ x: 4, y: 5, z: 6, order: 'XYZ' }");
    expect(JSON.stringify(rotation)).toBe('{"x":4,"y":5,"z":6,"order":"XYZ"}');
    expect([...rotation]).toEqual([4, 5, 6]);
  });

  test("live in shared columns, and survive their growth", () => {
    const nodes = times(3000, (index) => Object.assign(new Group(), { position: [index, 0, 0] }));
    expect(nodes.map((node) => node.position.x)).toEqual(times(3000, Number));
    for (const column of Object.values(nodeColumns)) expect(column.data.buffer).toBeInstanceOf(SharedArrayBuffer);
  });
});

describe("the tree", () => {
  test("add takes a node from its former parent", () => {
    const [first, second] = [named("first", named("a"), named("b")), named("second")];
    second.add(first.find("a"));
    expect([namesOf(first.children), namesOf(second.children)]).toEqual([["b"], ["a"]]);
    expect(second.children[0].parent).toBe(second);
  });

  test("adding a child again moves it to the end", () => {
    const root = named("root", named("a"), named("b"));
    expect(namesOf(root.add(root.find("a")).children)).toEqual(["b", "a"]);
  });

  test("remove leaves the children of others alone", () => {
    const root = named("root", named("a", named("b")));
    const [a, b] = [root.find("a"), root.find("b")];
    root.remove(b, a);
    expect([root.children.length, a.parent, b.parent]).toEqual([0, null, a]);
  });

  test("traverse and find go depth first, parents first", () => {
    const root = named("root", named("a", named("twin")), named("twin"));
    const visited = [];
    root.traverse((node) => visited.push(node));
    expect(namesOf(visited)).toEqual(["root", "a", "twin", "twin"]);
    expect(root.find("twin").parent.name).toBe("a");
    expect(root.find("nobody")).toBeNull();
  });

  test("may be deeper than the call stack", () => {
    const leaf = named("leaf");
    let root = leaf;
    for (let depth = 0; depth < 20_000; depth++) root = Object.assign(new Group(), { position: [1, 0, 0] }).add(root);
    expect(root.find("leaf")).toBe(leaf);
    expect(leaf.worldMatrix.elements[12]).toBe(20_000);
    root.dispose();
    expect(leaf.parent).toBeNull();
  });

  test("a refused add or remove changes nothing", () => {
    const root = named("root", named("a", named("b")));
    const [a, b] = [root.find("a"), root.find("b")];
    expectRefusal(() => b.add(named("c"), root), "invalid-argument", '"root"', "itself or to a node under it");
    expectRefusal(() => b.add(b), "invalid-argument", '"b"');
    expectRefusal(() => b.add(named("c"), boxGeometry()), "invalid-argument", "a node", "a Geometry");
    expectRefusal(() => root.remove(a, undefined), "invalid-argument", "a node", "undefined");
    expect([b.children.length, a.parent]).toEqual([0, root]);
  });

  test("clone copies the subtree, and shares geometry and materials", () => {
    const mesh = Object.assign(new Mesh(boxGeometry()), { name: "mesh", tint: "red", renderOrder: 2, visible: false });
    mesh.rotation.set(0, 7, 1, "YXZ");
    const root = Object.assign(named("root", mesh), { position: [1, 2, 3], scale: [2, 2, 2] }).rotate([1, 1, 0], 1);
    new Scene().add(root);
    const copy = root.clone();
    const meshCopy = copy.find("mesh");
    expect(copy.parent).toBeNull();
    expect(meshCopy).not.toBe(mesh);
    expect(meshCopy).toMatchObject({ tint: "red", renderOrder: 2, visible: false });
    expect(meshCopy.geometry).toBe(mesh.geometry);
    expect(meshCopy.material).toBe(mesh.material);
    expect([meshCopy.rotation.y, meshCopy.rotation.order]).toEqual([7, "YXZ"]);
    expect(meshCopy.worldMatrix.elements).toEqual(mesh.worldMatrix.elements);
  });
});

describe("getBounds", () => {
  const cornersOf = ({ min, max }) => [...min, ...max];
  const cubeAt = (position, settings) => Object.assign(new Mesh(boxGeometry()), { position }, settings);

  test("is in world space, and leaves out what is invisible or NaN", () => {
    const group = new Group().add(cubeAt([1, 0, 0]), cubeAt([9, 0, 0], { visible: false }), cubeAt([NaN, 9, 0]));
    Object.assign(new Group(), { scale: [2, 2, 2] }).add(group);
    expect(cornersOf(group.getBounds())).toEqual([1, -1, -1, 3, 1, 1]);
    expect(new Group().getBounds().isEmpty).toBe(true);
  });

  test("leaves out the nodes and instances that a zero scale hides", () => {
    const copies = new InstancedMesh(boxGeometry(), new Material(), 2);
    copies
      .setMatrixAt(0, new Mat4().compose([4, 4, 4]))
      .setMatrixAt(1, new Mat4().compose([9, 9, 9], undefined, [0, 0, 0]));
    const flattened = Object.assign(new Group(), { scale: [1, 0, 1], rotation: [3, 2, 1] });
    flattened.add(cubeAt([-9, 0, 0], { rotation: [1, 2, 3] }));
    const world = Object.assign(new VoxelWorld(), { position: [NaN, 0, 0], scale: [0, 0, 0] });
    world.setBlock(0, 0, 0, world.defineBlock({ color: "red" }));
    const group = new Group().add(copies, flattened, world, cubeAt([99, 0, 0], { scale: [0, 0, 0] }));
    expect(cornersOf(group.getBounds())).toEqual([3.5, 3.5, 3.5, 4.5, 4.5, 4.5]);
  });

  test("holds a sprite whichever way it faces", () => {
    const sprite = Object.assign(new Sprite(), { position: [10, 0, 0], scale: [6, 8, 0], rotation: [1, 2, 3] });
    expectClose(cornersOf(sprite.getBounds()), [5, -5, -5, 15, 5, 5]);
    expect(Object.assign(sprite, { scale: [0, 0, 0] }).getBounds().isEmpty).toBe(true);
  });

  test("covers the instances that are drawn", () => {
    const mesh = new InstancedMesh(boxGeometry(), new Material(), 3);
    mesh.setMatrixAt(1, new Mat4().compose([0, 4, 0])).setMatrixAt(2, new Mat4().compose([9, 9, 9])).count = 2;
    expect(cornersOf(mesh.getBounds())).toEqual([-0.5, -0.5, -0.5, 0.5, 4.5, 0.5]);
  });
});

describe("dispose", () => {
  test("takes the subtree out of its scene, for good", () => {
    const scene = new Scene().add(named("a", named("b")), named("c"));
    const [a, b] = [scene.find("a"), scene.find("b")];
    a.dispose();
    a.dispose();
    expect(namesOf(scene.children)).toEqual(["c"]);
    expectRefusal(() => scene.add(b), "disposed", '"b"');
    expectRefusal(() => a.add(new Group()), "disposed", '"a"');
    expectRefusal(() => a.clone(), "disposed", '"a"');
  });

  test("hands its row to a new node, which starts clean and is safe from the old one", () => {
    const old = Object.assign(new Group(), { position: [1, 2, 3], scale: [4, 5, 6], rotation: [1, 1, 1] });
    const { position, slot } = old;
    const { row } = slot;
    old.dispose();
    const fresh = new Group();
    position.x = 9;
    expect(fresh.slot.row).toBe(row);
    expectClose(fresh.worldMatrix.elements, new Mat4().elements, 0);
  });
});
