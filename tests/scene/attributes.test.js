// Stored tangents, morphed colours and UVs, separate filters, and the alpha of colours, from the API to the pixels.
import {
  AmbientLight,
  DirectionalLight,
  GridHelper,
  Group,
  InstancedMesh,
  Mat4,
  MeshBuilder,
  OrthographicCamera,
  raycast,
  Skin,
  Texture,
  VoxelWorld,
} from "rastile";
import { describe, expect, test } from "vitest";
import { colorOf, drawPatch, expectLight, flatMap, patch } from "../pipeline/swatch.js";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { countColors, pixelAt } from "../support/pictures.js";
import { times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured } from "../support/scenes.js";

const renderer = await rendererForFile({ workers: 0 });

/** The same numbers for each of a patch's four vertices. */
const each = (...values) => times(4, () => values).flat();

describe("stored tangents", () => {
  // The map's normal is (0.48, 0.64, 0.6).
  const normalMap = flatMap(0.74, 0.82, 0.8);
  const tilted = (tangent, options, arrays) =>
    patch({ normalMap, ...options }, { normals: each(0, 0, 1), tangents: each(...tangent), ...arrays });
  async function expectNormal(mesh, normal) {
    mesh.material.shading = "normal";
    const bytes = (await colorOf(renderer, [mesh])).slice(0, 3);
    expectClose(
      bytes.map((byte) => byte / 127.5 - 1),
      normal,
      0.02,
    );
  }

  test.each([
    [
      [1, 0, 0, 1],
      [0.48, 0.64, 0.6],
    ],
    [
      [1, 0, 0, -1],
      [0.48, -0.64, 0.6],
    ],
    [
      [0, 5, 0, 1],
      [-0.64, 0.48, 0.6],
    ],
  ])("%j turns the map to %j, whatever the UVs", async (tangent, normal) => {
    await expectNormal(tilted(tangent), normal);
    await expectNormal(tilted(tangent, { uvTransforms: { normalMap: { scale: [3, -1] } } }), normal);
  });

  test("follow turns, uneven scales, mirrors and back faces", async () => {
    await expectNormal(configured(tilted([1, 0, 0, 1]), { rotation: [0, 0, Math.PI / 2] }), [-0.64, 0.48, 0.6]);
    await expectNormal(configured(tilted([1, 1, 0, 1]), { scale: [4, 3, 1] }), [0, 0.8, 0.6]);
    await expectNormal(configured(tilted([1, 0, 0, 1]), { scale: [-1, 1, 1] }), [-0.48, 0.64, 0.6]);
    await expectNormal(
      configured(tilted([1, 0, 0, 1], { side: "double" }), { rotation: [0, Math.PI, 0] }),
      [0.48, -0.64, 0.6],
    );
  });

  test("follow skins, morph targets and edits", async () => {
    const skinned = tilted([1, 0, 0, -1], {}, { joints: each(0, 0, 0, 0), weights: each(1, 0, 0, 0) });
    skinned.skin = new Skin({ joints: [configured(new Group(), { rotation: [0, 0, Math.PI / 2] })] });
    await expectNormal(skinned, [0.64, 0.48, 0.6]);
    skinned.geometry.update({ tangents: each(1, 0, 0, 1) });
    await expectNormal(skinned, [-0.64, 0.48, 0.6]);
    const morphed = tilted([1, 0, 0, -1], {}, { morphTargets: [{ tangents: each(-1, 1, 0) }] });
    await expectNormal(configured(morphed, { morphWeights: [1] }), [0.64, 0.48, 0.6]);
  });

  test("give way to the UVs under flat shading, and for a mesh of the same material that has none", async () => {
    await expectNormal(tilted([0, 1, 0, 1], { flatShading: true }), [0.48, 0.64, 0.6]);
    const left = configured(tilted([1, 0, 0, -1], { shading: "normal" }), { position: [-1, 0, 0] });
    const right = configured(patch(), { material: left.material, position: [1, 0, 0] });
    const picture = await drawPatch(renderer, [left, right], { size: 4 });
    expectClose([pixelAt(picture, 1, 1)[1], pixelAt(picture, 2, 1)[1]], [46, 209], 2);
  });

  test("have four numbers for each vertex", () => {
    expectRefusal(() => tilted([1, 0, 0]), "invalid-argument", "tangents", "4 for each");
  });
});

describe("morph targets", () => {
  test("move colours, keep them between 0 and 1, and leave other nodes alone", async () => {
    const morphTargets = [{ colors: each(-1, 1, 0) }, { colors: each(0, 0, 0, -1) }];
    const mesh = patch(
      { shading: "unlit", color: [0.5, 0.5, 0.5], blending: "alpha" },
      { colors: each(1, 0, 0, 1), morphTargets },
    );
    const other = mesh.clone();
    expectLight(await colorOf(renderer, [configured(mesh, { morphWeights: [0.25, 0] })]), [0.375, 0.125, 0]);
    expectLight(await colorOf(renderer, [configured(mesh, { morphWeights: [2, 0] })]), [0, 0.5, 0]);
    expectLight(await colorOf(renderer, [other]), [0.5, 0, 0]);
    mesh.morphWeights = [0, 0.75];
    expect((await colorOf(renderer, [mesh], { background: null }))[3]).toBe(64);
    mesh.geometry.update({ colors: each(0, 0, 1, 1) });
    expectLight(await colorOf(renderer, [other]), [0, 0, 0.5]);
  });

  test.each([0, 1])("move UV set %i", async (uvSet) => {
    const map = new Texture({ width: 2, height: 1, data: [255, 0, 0, 255, 0, 255, 0, 255], filter: "nearest" });
    const morphTargets = [{ [uvSet ? "uvs2" : "uvs"]: each(0.5, 0) }];
    const arrays = { uvs: each(0.25, 0.5), uvs2: each(0.25, 0.5), morphTargets };
    const mesh = patch({ shading: "unlit", map, uvTransforms: { map: { uvSet } } }, arrays);
    expectLight(await colorOf(renderer, [mesh]), [1, 0, 0]);
    mesh.morphWeights[0] = 1;
    expectLight(await colorOf(renderer, [mesh]), [0, 1, 0]);
    expectClose(raycast(mesh, [0.1, 0.3, 1], [0, 0, -1]).uv, [uvSet ? 0.25 : 0.75, 0.5], 1e-6);
  });
});

describe("separate filters", () => {
  const SIDE = 10;
  const data = times(SIDE * SIDE, (at) =>
    (at + Math.floor(at / SIDE)) % 2 ? [255, 255, 255, 255] : [0, 0, 0, 255],
  ).flat();
  async function isBlended(sampler, size) {
    const map = new Texture({ width: SIDE, height: SIDE, data, mipmaps: false, ...sampler });
    return Object.keys(countColors(await drawPatch(renderer, [patch({ shading: "unlit", map })], { size }))).length > 2;
  }

  test.each(["nearest", "linear"])(
    "decide apart for large and small texels, with mipmapFilter %s",
    async (mipmapFilter) => {
      for (const magFilter of ["nearest", "linear"]) {
        for (const minFilter of ["nearest", "linear"]) {
          const sampler = { magFilter, minFilter, mipmapFilter };
          expect([await isBlended(sampler, 33), await isBlended(sampler, 7)]).toEqual([
            magFilter === "linear",
            minFilter === "linear",
          ]);
        }
      }
    },
  );

  test("default to what filter says", () => {
    const made = (options) => new Texture({ width: SIDE, height: SIDE, data, ...options });
    expect(made({ filter: "nearest" })).toMatchObject({
      magFilter: "nearest",
      minFilter: "nearest",
      mipmapFilter: "nearest",
    });
    expect(made({ filter: "trilinear", magFilter: "nearest" })).toMatchObject({
      minFilter: "linear",
      mipmapFilter: "linear",
    });
    expectRefusal(() => made({ minFilter: "bilinear" }), "invalid-argument", "minFilter", '"linear"');
  });
});

describe("the alpha of a CSS colour", () => {
  const HALF_RED = "#ff000080";
  const unlitPatch = (options) => patch({ shading: "unlit", ...options });
  const overBlue = (nodes) => colorOf(renderer, nodes, { background: "blue" });

  test("makes a material, a tint and a built face translucent", async () => {
    const corners = [
      [-1, -1, 0],
      [1, -1, 0],
      [0, 1, 0],
    ];
    const built = new MeshBuilder()
      .triangle(...corners, { color: HALF_RED, emissive: true, doubleSided: true })
      .build();
    for (const node of [unlitPatch({ color: HALF_RED }), configured(unlitPatch(), { tint: HALF_RED }), built]) {
      expectClose(await overBlue([node]), [128, 0, 127, 255], 1);
    }
    expectClose(await overBlue([unlitPatch({ color: HALF_RED, opacity: 0.5 })]), [64, 0, 191, 255], 1);
    expect(new GridHelper({ color: HALF_RED }).material.blending).toBe("alpha");
  });

  test("makes one instance translucent, while the others stay opaque and can be picked", async () => {
    const { geometry, material } = unlitPatch();
    const mesh = new InstancedMesh(geometry, material, 2).setColorAt(0, HALF_RED).setColorAt(1, "lime");
    mesh.setMatrixAt(1, new Mat4().compose([0, 0, -1]));
    expectClose(await overBlue([mesh]), [128, 127, 0, 255], 1);
    await configured(renderer, { pickAlpha: 1 }).render(
      mesh.parent,
      configured(new OrthographicCamera(), { position: [0, 0, 5] }),
    );
    expect(renderer.pick(64, 64).instance).toBe(1);
    renderer.pickAlpha = undefined;
    expect(await overBlue([mesh.setColorAt(0, "red")])).toEqual([255, 0, 0, 255]);
  });

  test("goes into a block's opacity, and is saved with it", () => {
    const world = new VoxelWorld();
    const id = world.defineBlock({ color: HALF_RED, opacity: 0.5 });
    expect(VoxelWorld.load(world.save()).blockTypes[id]).toMatchObject({ color: 0xff0000, opacity: 64 / 255 });
  });

  test("dims light, and thins fog", async () => {
    const half = [128 / 255, 0, 0];
    expectLight(await colorOf(renderer, [patch(), new AmbientLight({ color: HALF_RED })]), half);
    expectLight(
      await colorOf(renderer, [patch(), new DirectionalLight({ color: HALF_RED, direction: [0, 0, 1] })]),
      half,
    );
    expectLight(await colorOf(renderer, [patch({ emissive: HALF_RED })]), half);
    expectLight(await colorOf(renderer, [configured(patch(), { flash: HALF_RED })]), half);
    expectClose(await colorOf(renderer, [patch()], { fog: { color: HALF_RED, near: 0, far: 1 } }), [128, 0, 0, 255], 1);
  });
});
