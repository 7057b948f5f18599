// glTF's geometry and scenes.
import { Mat4, Quat } from "rastile";
import { loadModel } from "rastile/loaders";
import { describe, expect, test } from "vitest";
import { between, forAll, vectors } from "../support/property.js";
import { CORNERS, compressedGlb, gltfOf, richGltf, SQUARE } from "./gltf-files.js";
import { about, areasOf, cornersOf, drawablesOf, loadFiles, loadText, serve, summaryOf } from "./helpers.js";

const load = (fill, options) => loadModel(gltfOf(fill).glb(), options);
const firstOf = async (fill) => drawablesOf(await load(fill))[0];

describe("containers", () => {
  const rich = richGltf();

  test.each([
    ["a data URL", () => loadText(rich.text())],
    ["a file beside it", () => loadFiles({ "a.GLTF": rich.text("my%20%E2%9D%A4.bin"), "my ❤.bin": rich.binary })],
    [
      "a name that was not encoded",
      () => loadFiles({ "a.gltf": rich.text("100% a%20.bin"), "100% a%20.bin": rich.binary }),
    ],
    [
      "a server",
      async () => loadModel(`${(await serve({ a: rich.text("b/c.bin?v=2"), "b/c.bin": rich.binary })).url}a`),
    ],
    ["dropped files", () => loadModel([new File([rich.binary], "C.BIN"), new File([rich.text("b/c.bin")], "a.gltf")])],
    ["a BOM and CRLF", () => loadText(`\ufeff${rich.text().replaceAll("\n", "\r\n")}`)],
    ["UTF-16", () => loadModel(Buffer.from(`\ufeff${rich.text()}`, "utf16le"))],
    ["a GLB at an odd offset", () => loadModel(Buffer.concat([Buffer.of(0), rich.glb(), Buffer.of(0)]).subarray(1))],
  ])("%s gives what the GLB gives", async (_, loadVariant) => {
    const model = await loadVariant();
    expect(summaryOf(model)).toEqual(summaryOf(await loadModel(rich.glb())));
    expect(model).toMatchObject({ format: "gltf", warnings: [] });
    expect(cornersOf(model.find("square"))).toHaveLength(6);
  });

  test.each(["draco", "meshopt"])("%s gives the triangles that went in", async (method) => {
    const cornerRows = (model) => {
      const names = ["positions", "normals", "uvs", "colors", "weights"];
      const columns = names.map((name) => cornersOf(model.find("square"), name));
      const rows = columns[0].map((_, corner) => columns.flatMap((column) => column[corner]));
      return rows.map((row) => row.map((value) => Math.round(value * 50)).join()).sort();
    };
    const [plain, packed] = [await loadModel(rich.glb()), await loadModel(await compressedGlb(method))];
    expect(cornerRows(packed)).toEqual(cornerRows(plain));
    expect(areasOf(packed.find("square"))).toEqual([0, 1].map(() => expect.objectContaining({ z: about(0.5, 3) })));
    packed.clips[0].apply(1);
    expect([...packed.getBounds().max]).toEqual(about([2, 2, 0], 2));
  });
});

describe("accessors", () => {
  test("interleaved in one view", async () => {
    const mesh = await firstOf((gltf) => {
      const rows = [0, 1, 2].flatMap((vertex) => [
        9,
        ...CORNERS.slice(vertex * 3, vertex * 3 + 3),
        vertex,
        -vertex - 1,
      ]);
      const shared = {
        bufferView: gltf.view(Float32Array.from(rows), { byteStride: 24 }),
        componentType: 5126,
        count: 3,
      };
      const POSITION = gltf.add("accessors", { ...shared, type: "VEC3", byteOffset: 4 });
      gltf.shape({
        attributes: { POSITION, TEXCOORD_0: gltf.add("accessors", { ...shared, type: "VEC2", byteOffset: 16 }) },
      });
    });
    expect([...mesh.geometry.positions]).toEqual(CORNERS);
    expect([...mesh.geometry.uvs]).toEqual([0, -1, 1, -2, 2, -3]);
  });

  test.each([
    ["over a view", true, [0, 0, 0, 1, 0, 0, 7, 8, 9]],
    ["with no view", false, [0, 0, 0, 0, 0, 0, 7, 8, 9]],
  ])("sparse, %s", async (_, hasView, expected) => {
    const model = await load((gltf) => {
      const indices = { bufferView: gltf.view(Uint8Array.of(5, 2)), byteOffset: 1, componentType: 5121 };
      const sparse = { count: 1, indices, values: { bufferView: gltf.view(Float32Array.of(7, 8, 9)) } };
      const plain = gltf.accessor("VEC3", CORNERS);
      const bufferView = hasView ? gltf.json.accessors[plain].bufferView : undefined;
      gltf.shape({
        attributes: { POSITION: gltf.add("accessors", { ...gltf.json.accessors[plain], bufferView, sparse }) },
      });
      gltf.shape({ attributes: { POSITION: plain } });
    });
    expect(model.children.map(({ geometry }) => [...geometry.positions])).toEqual([expected, CORNERS]);
  });

  test.each([
    [Int8Array.of(-128, -127, 127), true, [-1, -1, 1]],
    [Uint8Array.of(0, 51, 255), true, [0, 0.2, 1]],
    [Int16Array.of(-32768, 0, 32767), true, [-1, 0, 1]],
    [Uint16Array.of(0, 13107, 65535), true, [0, 0.2, 1]],
    [Int16Array.of(-300, 0, 300), false, [-300, 0, 300]],
  ])("quantized as %o", async (values, normalized, expected) => {
    const points = await firstOf((gltf) =>
      gltf.shape({ mode: 0, attributes: { POSITION: gltf.accessor("VEC3", values, { normalized }) } }),
    );
    expect([...points.geometry.positions]).toEqual(about(expected));
  });

  test("primitives that share their vertices keep only those that they use", async () => {
    const fill = (gltf) => {
      const attributes = { POSITION: gltf.accessor("VEC3", [...CORNERS, ...CORNERS.map((value) => value + 5)]) };
      for (const indices of [Uint8Array.of(2, 0, 1), Uint32Array.of(3, 4, 5)])
        gltf.shape({ attributes, indices: gltf.accessor("SCALAR", indices) });
    };
    const [first, second] = (await load(fill, { limits: { vertices: 6 } })).children;
    expect(cornersOf(first).flat()).toEqual([0, 1, 0, 0, 0, 0, 1, 0, 0]);
    expect([...second.getBounds().min]).toEqual([5, 5, 5]);
  });

  test("normals that are all zero or NaN give flat shading, and NaN UVs are 0", async () => {
    const { geometry } = await firstOf((gltf) => {
      const [NORMAL, TEXCOORD_0] = [
        gltf.accessor("VEC3", Array(9).fill(0).fill(NaN, 6)),
        gltf.accessor("VEC2", [1, 1, 1, 1, NaN, 1]),
      ];
      gltf.shape({ attributes: { NORMAL, TEXCOORD_0 } });
    });
    expect([geometry.normals, [...geometry.uvs]]).toEqual([undefined, [1, 1, 1, 1, 0, 1]]);
  });
});

describe("primitive modes", () => {
  const withMode = (mode, positions, indices) =>
    firstOf((gltf) =>
      gltf.shape({
        mode,
        attributes: { POSITION: gltf.accessor("VEC3", positions) },
        indices: indices && gltf.accessor("SCALAR", Uint8Array.from(indices)),
      }),
    );

  test.each([
    [0, "Points", undefined, 3],
    [1, "Lines", "pairs", 2],
    [2, "Lines", "loop", 3],
    [3, "Lines", "strip", 3],
    [4, "Mesh", undefined, 3],
  ])("%d gives %s %s", async (mode, kind, joining, corners) => {
    const node = await withMode(mode, CORNERS);
    expect([node.constructor.name, node.mode, cornersOf(node).length]).toEqual([kind, joining, corners]);
  });

  test.each([
    ["a strip", 5, SQUARE, [0, 1, 3, 2]],
    ["a strip with no indices", 5, [...CORNERS, 1, 1, 0]],
    ["a fan", 6, SQUARE, [1, 2, 3, 0]],
    ["a fan with no indices", 6, SQUARE],
    ["triangles with a corner left over", 4, SQUARE, [0, 1, 2, 0, 2, 3, 1]],
  ])("%s covers the square, facing one way", async (_, mode, positions, indices) => {
    const mesh = await withMode(mode, positions, indices);
    expect(areasOf(mesh).map(({ z }) => z)).toEqual([0.5, 0.5]);
    expect(cornersOf(mesh).reduce((sum, [x]) => sum + x, 0)).toBe(3);
  });
});

describe("nodes", () => {
  test("any matrix of a translation, a rotation and a scale comes out whole, with mirrors and a zero", () =>
    forAll({ position: vectors(9), angles: vectors(3), scale: vectors(4), flat: between(0, 6) }, async (given) => {
      const scale = given.scale.map((size, axis) => (axis === Math.floor(given.flat) ? 0 : size || 1));
      const matrix = new Mat4().compose(given.position, new Quat().setEuler(...given.angles), scale).toArray();
      expect((await firstOf((gltf) => gltf.shape({}, { matrix }))).worldMatrix.toArray()).toEqual(about(matrix));
    }));

  test("a node of one thing is that thing, and meshes share their geometry", async () => {
    const model = await load((gltf) => {
      const one = gltf.shape({}, { name: "one", translation: [1, 0, 0] });
      const [primitive] = gltf.json.meshes[0].primitives;
      gltf.add("nodes", {
        name: "two",
        mesh: gltf.add("meshes", { primitives: [primitive, primitive] }),
        children: [one],
        scale: [2, 2, 2],
      });
      gltf.add("nodes", { name: "again", mesh: 0, extensions: { KHR_node_visibility: { visible: false } } });
    });
    expect(model.find("two").children.map(({ constructor: { name } }) => name)).toEqual(["Mesh", "Mesh", "Mesh"]);
    expect([...model.find("one").getBounds().max]).toEqual([4, 2, 0]);
    expect(model.find("again").geometry).toBe(model.find("one").geometry);
    expect(model.find("again").visible).toBe(false);
  });

  test("the default scene is loaded, and a file without nodes shows its meshes", async () => {
    const model = await load((gltf) => {
      for (const name of ["a", "b"]) gltf.json.scene = gltf.add("scenes", { nodes: [gltf.shape({}, { name })] });
    });
    expect(model.children.map(({ name }) => name)).toEqual(["b"]);
    expect(model.warnings).toEqual([expect.stringMatching(/scenes\[1\] is loaded.*other scenes/)]);
    expect(cornersOf(await firstOf((gltf) => gltf.shape() + gltf.json.nodes.pop())).flat()).toEqual(CORNERS);
  });

  test("a chain far deeper than the stack loads", async () => {
    const model = await load((gltf) => {
      for (let node = gltf.shape({}, { name: "tip" }); node < 20_000; node++) gltf.add("nodes", { children: [node] });
    });
    expect(model.find("tip").geometry.vertexCount).toBe(3);
  });

  test("instances of triangles and of points", async () => {
    const { children } = await load((gltf) => {
      const attributes = {
        TRANSLATION: gltf.accessor("VEC3", [0, 0, 0, 10, 0, 0]),
        ROTATION: gltf.accessor("VEC4", Int8Array.of(0, 0, 0, 127, 0, 0, 127, 0), { normalized: true }),
        SCALE: gltf.accessor("VEC3", [1, 1, 1, 2, 3, 1]),
      };
      for (const mode of [4, 0])
        gltf.shape({ mode }, { translation: [0, 0, 5], extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    });
    expect([children[0].count, children[1].children.length]).toEqual([2, 2]);
    for (const { min, max } of children.map((node) => node.getBounds()))
      expect([...min, ...max]).toEqual(about([0, -3, 5, 10, 1, 5]));
  });

  test("cameras", async () => {
    const { cameras } = await load((gltf) => {
      gltf.add("nodes", {
        camera: gltf.add("cameras", { type: "perspective", perspective: { yfov: Math.PI / 4, znear: 2 } }),
        translation: [1, 2, 3],
      });
      gltf.add("nodes", {
        camera: gltf.add("cameras", {
          name: "plan",
          type: "orthographic",
          orthographic: { xmag: 1, ymag: 3, znear: 0, zfar: 9 },
        }),
      });
    });
    expect(cameras).toMatchObject([
      { fov: 45, near: 2, far: Infinity, position: { x: 1, y: 2, z: 3 } },
      { name: "plan", height: 6, near: 0, far: 9 },
    ]);
  });

  test("lights", async () => {
    const { children } = await load((gltf) => {
      const lights = [
        { type: "directional", intensity: Math.PI, color: [1, 0.5, 0] },
        { type: "point", range: 7 },
        { type: "spot", spot: { innerConeAngle: 0.25, outerConeAngle: 1 } },
      ];
      gltf.json.extensions = { KHR_lights_punctual: { lights } };
      for (const light of lights.keys()) gltf.add("nodes", { extensions: { KHR_lights_punctual: { light } } });
    });
    expect(children).toMatchObject([
      { intensity: 1, color: [1, 0.5, 0], direction: { x: 0, y: 0, z: 1 } },
      { intensity: 1 / Math.PI, range: 7, falloff: "inverse-square" },
      { angle: 1, penumbra: 0.75, range: Infinity },
    ]);
  });
});

describe("skins and morph targets", () => {
  test("a vertex follows its four heaviest joints, even if they are in no scene", async () => {
    const mesh = await firstOf((gltf) => {
      const joints = [100, 1, 2, 3, 4].map((x) => gltf.add("nodes", { translation: [x, 0, 0] }));
      const matrices = joints.flatMap(() => new Mat4().compose([0, -1, 0]).toArray());
      const attributes = {
        POSITION: gltf.accessor("VEC3", [0, 0, 0]),
        JOINTS_0: gltf.accessor("VEC4", Uint8Array.of(1, 0, 2, 3)),
        WEIGHTS_0: gltf.accessor("VEC4", [0.24, 0.04, 0.24, 0.24]),
        JOINTS_1: gltf.accessor("VEC4", Uint8Array.of(4, 99, 0, 0)),
        WEIGHTS_1: gltf.accessor("VEC4", [0.24, 0, 0, 0]),
      };
      const skin = gltf.add("skins", { joints, inverseBindMatrices: gltf.accessor("MAT4", matrices) });
      gltf.add("scenes", { nodes: [gltf.shape({ attributes, mode: 0 }, { skin, translation: [50, 50, 50] })] });
    });
    expect([...mesh.getBounds().min]).toEqual(about([2.5, -1, 0]));
  });

  test("a node's weights come before its mesh's", async () => {
    const { children } = await load((gltf) => {
      gltf.shape({ targets: [{ POSITION: gltf.accessor("VEC3", CORNERS) }, {}] }, { weights: [3, 0] });
      gltf.json.meshes[0].weights = [1, 1];
      gltf.add("nodes", { mesh: 0 });
    });
    expect(children.map((node) => node.getBounds().max.x)).toEqual([4, 2]);
  });
});
