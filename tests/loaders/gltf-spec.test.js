// Corners of the glTF specification, and of the files that bend it, that are easy to get silently wrong.
import draco from "draco3dgltf";
import { createRenderer, DirectionalLight, OrthographicCamera, Scene } from "rastile";
import { loadModel } from "rastile/loaders";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CORNERS, gltfOf } from "./gltf-files.js";
import { about, areasOf, cornersOf, expectError } from "./helpers.js";
import { rgbaPng } from "./image-files.js";

const COVER = [-2, -2, 0, 6, -2, 0, -2, 6, 0];
const MATT = { metallicFactor: 0 };
const load = (fill) => loadModel(gltfOf(fill).glb());

let renderer;
beforeAll(async () => {
  renderer = await createRenderer({ width: 4, height: 4, workers: 0 });
});
afterAll(() => renderer.dispose());

/** A pixel near the middle, seen along -Z. */
async function pixelOf(...nodes) {
  const camera = new OrthographicCamera({ height: 1 });
  camera.position.z = 5;
  const { data } = await renderer.capture(new Scene().add(...nodes), camera);
  return [...data.subarray(20, 24)];
}
const headlight = () => new DirectionalLight({ direction: [0, 0, 1] });

describe("a light's node", () => {
  const lit = (light, node, parent = {}) =>
    load((gltf) => {
      gltf.shape({
        attributes: { POSITION: gltf.accessor("VEC3", COVER) },
        material: gltf.add("materials", { pbrMetallicRoughness: MATT }),
      });
      gltf.json.extensions = { KHR_lights_punctual: { lights: [{ intensity: 2, ...light }] } };
      const child = gltf.add("nodes", { ...node, extensions: { KHR_lights_punctual: { light: 0 } } });
      gltf.add("nodes", { translation: [0, 0, 2], ...parent, children: [child] });
    }).then(pixelOf);

  test.each(["point", "spot"])("does not scale a %s light's range or intensity", async (type) => {
    const plain = await lit({ type, range: 3 }, {});
    expect(plain[0]).toBeGreaterThan(50);
    expect(await lit({ type, range: 3 }, { scale: [0.1, 0.1, 0.1] }, { scale: [3, 3, 3] })).toEqual(plain);
  });

  test.each(["directional", "spot"])("aims a %s light through mirrors and uneven scales", async (type) => {
    const plain = await lit({ type }, {});
    expect(await lit({ type }, { rotation: [0, 1, 0, 0] }, { scale: [1, 1, -1] })).toEqual(plain);
    expect(await lit({ type }, { rotation: [0, 0.5, 0, 0.866] }, { scale: [1e-6, 1, 1] })).toEqual(plain);
    expect((await lit({ type }, { scale: [1, 1, -1] }))[0]).toBe(0);
  });
});

describe("a skinned mesh's own transform is ignored", () => {
  const skinned = (node, hasChild) =>
    load((gltf) => {
      const joint = gltf.add("nodes", {});
      const attributes = {
        POSITION: gltf.accessor("VEC3", COVER),
        NORMAL: gltf.accessor("VEC3", [0.6, 0, 0.8, 0.6, 0, 0.8, 0.6, 0, 0.8]),
        JOINTS_0: gltf.accessor("VEC4", new Uint8Array(12)),
        WEIGHTS_0: gltf.accessor("VEC4", [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]),
      };
      const children = hasChild ? [gltf.add("nodes", { name: "child", translation: [1, 0, 0] })] : [];
      const material = gltf.add("materials", { pbrMetallicRoughness: MATT });
      const skin = gltf.add("skins", { joints: [joint] });
      const mesh = gltf.shape({ attributes, material }, { skin, children, ...node });
      gltf.animation("shrink", [mesh, "scale", [0], [0, 0, 0]]);
    });

  test.each([[[-1, 1, 1]], [[0, 0, 0]], [[5, 1, 1]]])("a scale of %j, which its child still gets", async (scale) => {
    const plain = await pixelOf(await skinned({}), headlight());
    expect(plain[0]).toBeGreaterThan(100);
    expect(await pixelOf(await skinned({ scale }), headlight())).toEqual(plain);
    const model = await skinned({ scale }, true);
    expect(await pixelOf(model, headlight())).toEqual(plain);
    expect(model.find("child").worldMatrix.elements[12]).toBeCloseTo(scale[0]);
  });

  test("also when a clip sets it", async () => {
    const model = await skinned({});
    model.clips[0].apply(0);
    expect((await pixelOf(model, headlight()))[0]).toBeGreaterThan(100);
  });
});

describe.each([0, 0.5])("with a transmission of %d", (transmissionFactor) => {
  const painted = ({ texel = 255, vertex = 1, alphaMode }) =>
    load((gltf) => {
      const baseColorTexture = { index: gltf.texture(rgbaPng([[[255, 0, 0, texel]]])) };
      const material = gltf.add("materials", {
        alphaMode,
        pbrMetallicRoughness: { ...MATT, baseColorTexture },
        extensions: { KHR_materials_transmission: { transmissionFactor } },
      });
      const attributes = {
        POSITION: gltf.accessor("VEC3", COVER),
        TEXCOORD_0: gltf.accessor("VEC2", Array(6).fill(0.5)),
        COLOR_0: gltf.accessor("VEC4", Array(3).fill([1, 1, 1, vertex]).flat()),
      };
      gltf.shape({ attributes, material });
    }).then((model) => pixelOf(model, headlight()));

  test("OPAQUE ignores the alpha of textures and vertices, and MASK rounds it", async () => {
    const solid = await painted({});
    // What it transmits is the black behind it.
    expect(solid[0]).toBeGreaterThan(transmissionFactor ? 180 : 200);
    expect(await painted({ texel: 0 })).toEqual(solid);
    expect(await painted({ vertex: 0 })).toEqual(solid);
    expect(await painted({ texel: 140, alphaMode: "MASK" })).toEqual(solid);
    expect((await painted({ texel: 120, alphaMode: "MASK" }))[0]).toBe(0);
  });
});

test("a Draco strip decodes to its triangles", async () => {
  const module = await draco.createEncoderModule();
  const [mesh, builder, packed] = [new module.Mesh(), new module.MeshBuilder(), new module.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, 2, Uint32Array.of(0, 1, 2, 2, 1, 3));
  const positions = Float32Array.of(0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0);
  const POSITION = builder.AddFloatAttribute(mesh, module.POSITION, 4, 3, positions);
  const length = new module.Encoder().EncodeMeshToDracoBuffer(mesh, packed);
  const model = await load((gltf) => {
    const bufferView = gltf.view(Int8Array.from({ length }, (_, at) => packed.GetValue(at)));
    gltf.shape({
      mode: 5,
      attributes: { POSITION: gltf.add("accessors", { type: "VEC3", componentType: 5126, count: 4 }) },
      extensions: { KHR_draco_mesh_compression: { bufferView, attributes: { POSITION } } },
    });
  });
  expect(areasOf(model.children[0]).map(({ z }) => z)).toEqual(about([0.5, 0.5]));
});

test("a later version loads, unless its minVersion is later too", async () => {
  const versioned = (asset) => load((gltf) => [gltf.shape(), Object.assign(gltf.json, { asset })]);
  expect((await versioned({ version: "2.1", minVersion: "2.0" })).children).toHaveLength(1);
  await expectError(versioned({ version: "2.1", minVersion: "2.1" }), "unsupported", /needs glTF 2\.1/);
});

test.each([
  ["padding that its length leaves out", "   ", 0],
  ["no padding", "", 0],
  ["a total length that is too long", "   ", 8],
])("a GLB with %s loads", async (_, padding, excess) => {
  const { json, binary } = gltfOf((gltf) => gltf.shape());
  const text = JSON.stringify(json);
  const chunk = text.padEnd(4 * Math.ceil(text.length / 4) + 1);
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
  const pieces = [word(chunk.length), `JSON${chunk}${padding}`, word(binary.length), "BIN\0", binary];
  const body = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
  const model = await loadModel(Buffer.concat([Buffer.from("glTF"), word(2), word(body.length + 12 + excess), body]));
  expect(cornersOf(model.children[0]).flat()).toEqual(CORNERS);
});
