// Skins, morph targets and sprites draw as the same vertices would, moved by hand.
import { Geometry, Group, Material, Mesh, Skin, Sprite, sphereGeometry, Vec3 } from "rastile";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { bendable, configured, noiseTexture, randomMatrix, randomTransform, staged, unlit } from "../support/scenes.js";

const renderer = await rendererForFile();

/** Floats round differently on the two ways, which moves a few pixels across an edge. */
function expectAlike(actual, expected) {
  expectDetail(expected);
  const off = actual.data.filter((byte, index) => Math.abs(byte - expected.data[index]) > 2).length;
  expect(off / actual.data.length).toBeLessThan(0.002);
}

function rig(random, vertexCount = 90) {
  const joints = times(3, () => configured(new Group(), randomTransform(random, { reach: 0.4 })));
  joints[0].add(joints[1].add(joints[2]));
  const binds = times(3, () => randomMatrix(random, { reach: 0.3 }));
  const arrays = {
    positions: random.numbers(3 * vertexCount, -2, 2),
    colors: random.numbers(3 * vertexCount, 0, 1),
    joints: times(4 * vertexCount, () => random.integer(0, 2)),
    weights: random.numbers(4 * vertexCount, 0, 1),
    morphTargets: times(2, () => ({ positions: random.numbers(3 * vertexCount, -1, 1) })),
  };
  const mesh = configured(new Mesh(new Geometry(arrays), unlit()), {
    skin: new Skin({ joints, inverseBindMatrices: binds.flatMap((bind) => bind.toArray()) }),
    morphWeights: random.numbers(2, -1, 1),
  });
  const posedVertex = (vertex) => {
    const of = (list) => new Vec3(...list.slice(3 * vertex, 3 * vertex + 3));
    const morphed = of(arrays.positions);
    for (const [at, target] of arrays.morphTargets.entries())
      morphed.addScaled(of(target.positions), mesh.morphWeights[at]);
    const weights = arrays.weights.slice(4 * vertex, 4 * vertex + 4);
    const sum = new Vec3();
    for (const [bond, weight] of weights.entries()) {
      const joint = arrays.joints[4 * vertex + bond];
      sum.addScaled(morphed.clone().transform(binds[joint]).transform(joints[joint].worldMatrix), weight);
    }
    return sum.scale(1 / weights.reduce((total, weight) => total + weight)).toArray();
  };
  const byHand = () =>
    new Mesh(new Geometry({ positions: times(vertexCount, posedVertex).flat(), colors: arrays.colors }), unlit());
  return { mesh, joints, byHand };
}

test("morph targets and then joints move each vertex, in every frame, whatever the mesh's own transform", () =>
  forAll(
    {},
    async (_, random) => {
      const { mesh, joints, byHand } = rig(random);
      const { scene, camera } = staged(random, [configured(mesh, randomTransform(random))]);
      const edits = [() => {}, () => joints[1].rotate([0, 1, 0], 0.5), () => mesh.morphWeights.fill(0.5, 1)];
      for (const edit of edits) {
        edit();
        const [posed, plain] = [await renderer.capture(scene, camera), byHand()];
        scene.remove(mesh).add(plain);
        expectAlike(posed, await renderer.capture(scene, camera));
        scene.remove(plain).add(mesh);
      }
    },
    6,
  ));

test("a pose that spans several jobs is whole, and a frame keeps the pose of its call", async () => {
  const random = new Random(4);
  const { mesh, joints, byHand } = rig(random, 9000);
  const { scene, camera } = staged(random, [mesh]);
  const [posed, plain] = [renderer.capture(scene, camera), byHand()];
  joints[0].position.x += 1;
  expectAlike(await posed, await renderer.capture(scene.remove(mesh).add(plain), camera));
});

test("normals turn with the joints", async () => {
  const random = new Random(2);
  const [ball, material] = [sphereGeometry(), new Material({ shading: "normal" })];
  const joint = configured(new Group(), { rotation: [1, 2, 0.5] });
  const skinned = configured(new Mesh(bendable(random, ball, 1), material), { skin: new Skin({ joints: [joint] }) });
  const { scene, camera } = staged(random, [skinned]);
  const posed = await renderer.capture(scene, camera);
  expectAlike(posed, await renderer.capture(scene.remove(skinned).add(joint.add(new Mesh(ball, material))), camera));
});

test("bounds and culling follow the pose", async () => {
  const random = new Random(3);
  const { mesh, joints, byHand } = rig(random);
  const { scene, camera } = staged(random, [mesh]);
  const near = await renderer.capture(scene, camera);
  joints[0].position.x += 64;
  camera.position.x += 64;
  expectClose(mesh.getBounds().max.toArray(), byHand().getBounds().max.toArray(), 1e-4);
  expectAlike(await renderer.capture(scene, camera), near);
});

test("a clone has joints of its own", async () => {
  const random = new Random(5);
  const { mesh, joints } = rig(random);
  const { scene, camera } = staged(random, [new Group().add(mesh, joints[0]).clone()]);
  const before = await renderer.capture(scene, camera);
  joints[0].position.x += 1;
  expectDetail(before);
  expectSameBytes(await renderer.capture(scene, camera), before);
});

test("a sprite is a square that turns with the camera", () =>
  forAll(
    {},
    async (_, random) => {
      const place = { position: random.vector(), scale: [2, 1.2, 1] };
      const sprite = configured(new Sprite(unlit({ map: noiseTexture(random) })), place);
      const { scene, camera } = staged(random, [sprite]);
      const drawn = await renderer.capture(scene, camera);
      const square = configured(new Mesh(sprite.geometry, sprite.material), place, { quaternion: camera.quaternion });
      expectAlike(drawn, await renderer.capture(scene.remove(sprite).add(square), camera));
    },
    6,
  ));

test("bad bonds and skins are refused", () => {
  const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  const bonds = { joints: new Array(12).fill(2), weights: new Array(12).fill(1) };
  expectRefusal(() => new Geometry({ positions, joints: bonds.joints }), "invalid-argument", "weights");
  expectRefusal(
    () => new Geometry({ positions, morphTargets: [{ positions: [1] }] }),
    "invalid-argument",
    "morphTargets[0]",
  );
  expectRefusal(() => new Skin({ joints: [new Group()], inverseBindMatrices: [1] }), "invalid-argument", "16");
  const mesh = new Mesh(new Geometry({ positions, ...bonds }));
  expectRefusal(() => configured(mesh, { skin: new Skin({ joints: [new Group()] }) }), "out-of-range", "3");
  expect(mesh.skin).toBe(null);
});
