import { describe, expect, test } from "vitest";
import { cornersOf, drawablesOf, loadFiles, TRIANGLE } from "./helpers.js";
import { BLUE, GREEN, RED, rgbaPng, WHITE } from "./image-files.js";

const FACE = `${TRIANGLE}vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n`;
const IMAGE = rgbaPng([[RED], [BLUE]]);

async function loadMaterial(statements, files) {
  const model = await loadFiles({
    "a.obj": `mtllib a.mtl\nusemtl a\n${FACE}`,
    "a.mtl": `newmtl a\n${statements}`,
    ...files,
  });
  return { material: model.children[0].material, mesh: model.children[0], warnings: model.warnings };
}

describe("properties", () => {
  test.each([
    ["d 1\nTr 0", 1],
    ["Tr 1\nd 1", 1],
    ["d 0.25\nTr 0", 0.25],
    ["Tr 0.25", 0.75],
    ["Tr 1.000000", 1],
    ["d nan", 1],
    ["d 0", 1],
    ["d -halo 0.5", 0.5],
    ["d 7", 1],
    ["", 1],
  ])("%j gives an opacity of %d", async (statements, opacity) => {
    const { material } = await loadMaterial(statements);
    expect([material.opacity, material.blending]).toEqual([opacity, opacity < 1 ? "alpha" : "opaque"]);
  });

  test.each([
    ["Kd 1 0.5 0\nKe 0 0 0.2\nKs 1 1 1\nillum 2", 0xff8000, 0x000033],
    ["KD 0.2", 0x333333, 0],
    ["Kd 20 -1 1", 0xff00ff, 0],
    ["Kd 255 128 0\nKe 17 12 4", 0xff8000, 0xffffff],
    ["Kd nan nan nan", 0xffffff, 0],
    ["Kd 0 0 0", 0, 0],
    ["Kd 0 0 0\nmap_Kd a.png", 0xffffff, 0],
    ["Ke 1 1 1\nmap_Ke gone.png", 0xffffff, 0],
    ["Ke 0 0 0\nmap_Ke a.png", 0xffffff, 0xffffff],
  ])("%j gives its colours", async (statements, color, emissive) => {
    expect((await loadMaterial(statements, { "a.png": IMAGE })).material).toMatchObject({ name: "a", color, emissive });
  });

  test("d 0 hides a material if another shows", async () => {
    const { children, warnings } = await loadFiles({ "a.obj": `newmtl a\nd 0\n${FACE}usemtl a\n${FACE}` });
    expect([children.map(({ material }) => material.opacity), warnings]).toEqual([[1, 0], []]);
  });

  test("names may have spaces and #, and be in any one encoding", async () => {
    const names = ["Material #1", "Material #2", "__proto__", "\xb2\xc4", "\xb2\xc5"];
    const model = await loadFiles({
      "a.obj": Buffer.from(
        `${TRIANGLE}${names.map((name) => `usemtl ${name}\nf 1 2 3\n`).join("")}mtllib a.mtl`,
        "latin1",
      ),
      "a.mtl": Buffer.from(names.map((name, index) => `newmtl ${name} \nKd 0 0 ${index / 255}\n`).join(""), "latin1"),
    });
    expect(model.children.map(({ material }) => material.color)).toEqual([0, 1, 2, 3, 4]);
    expect(model.children[1].material.name).toBe("Material #2");
  });
});

test.each(["old\u00a0oak", "old \t oak", "old oak\0\0"])("the material %j is the one called old oak", async (name) => {
  const model = await loadFiles({
    "a.obj": `mtllib a.mtl\nusemtl old oak\n${FACE}`,
    "a.mtl": `newmtl ${name}\nKd 1 0 0`,
  });
  expect(model.children[0].material.color).toBe(0xff0000);
});

describe("maps", () => {
  test.each([
    ["-s 2 2 1 my file.png", "my file.png"],
    ["-blendu on -mm 0 1 -o 0.5 -imfchan r 1 a.png", "1 a.png"],
    ["a - b.png -bm 1", "a - b.png"],
    ['"my file.png"', "my file.png"],
    ["my\\ file.png", "my file.png"],
    ["Map #1.png", "Map #1.png"],
    [".\\maps\\wood.png", "maps/wood.png"],
    ["MAPS/Wood.PNG", "maps/wood.png"],
    ["caf\u00e9.png", "cafe\u0301.png"],
    ["C:\\Users\\artist\\maps\\wood.png", "maps/wood.png"],
    ["/home/artist/wood.png", "wood.png"],
    ["../../maps/wood.png", "maps/wood.png"],
    ["really-a-png.jpg", "really-a-png.jpg"],
    [`data:image/png;base64,${IMAGE.toString("base64")}`, "unused"],
  ])("map_Kd %s is found", async (statement, path) => {
    const { material, warnings } = await loadMaterial(`map_Kd ${statement}`, { [path]: IMAGE });
    expect(warnings).toEqual([]);
    expect([...material.map.data]).toEqual([...BLUE, ...RED]);
  });

  test("-s, -o and -clamp apply", async () => {
    const { mesh, material } = await loadMaterial("map_Kd -s 2 3 1 -clamp on a.png -o 0.5", { "a.png": IMAGE });
    expect(cornersOf(mesh, "uvs").flat()).toEqual([0.5, 0, 2.5, 0, 0.5, 3]);
    expect(material.map.wrap).toBe("clamp");
  });

  test("several libraries, in folders of their own, find their images and share them", async () => {
    const { children, warnings } = await loadFiles({
      "a.obj": `mtllib one.mtl lib\\number two.MTL\nmtllib three.mtl\n${["a", "b", "c"].map((name) => `usemtl ${name}\n${FACE}`).join("")}`,
      "one.mtl": "newmtl a\nmap_Kd a.png",
      "lib/number two.mtl": "newmtl b\nmap_Kd a.png\nnewmtl a\nKd 0 0 0",
      "three.mtl": "newmtl c\nmap_Kd ./a.png",
      "a.png": rgbaPng([[RED]]),
      "lib/a.png": rgbaPng([[GREEN]]),
    });
    expect(warnings).toEqual([]);
    expect(children.map(({ material }) => [...material.map.data])).toEqual([RED, GREEN, RED]);
    expect(children[0].material.map).toBe(children[2].material.map);
  });

  test("map_d of the same image takes its alpha, and a hard edge is a cut-out", async () => {
    const { material } = await loadMaterial("map_Kd a.png\nmap_d a.png", { "a.png": rgbaPng([[RED, [0, 9, 0, 0]]]) });
    expect([...material.map.data]).toEqual([...RED, 0, 9, 0, 0]);
    expect(material).toMatchObject({ alphaTest: 0.5, blending: "opaque" });
  });

  test("map_d of another image has its own size and place, and replaces the colours' alpha", async () => {
    const files = { "a.png": rgbaPng([[[255, 0, 0, 0]]]), "b.png": rgbaPng([[WHITE, [64, 64, 64, 255]]]) };
    const { material } = await loadMaterial("d 0\nmap_Kd a.png\nmap_d -s 2 1 b.png", files);
    expect([...material.map.data, ...material.alphaMap.data]).toEqual([...RED, ...WHITE, 64, 64, 64, 255]);
    expect(material).toMatchObject({ opacity: 1, blending: "alpha", uvTransforms: { alphaMap: { scale: [2, 1] } } });
  });

  test("map_d with an alpha of its own uses that", async () => {
    const { material } = await loadMaterial("map_d b.png", { "b.png": rgbaPng([[BLUE, [0, 255, 0, 0]]]) });
    expect([[...material.alphaMap.data], material.alphaTest]).toEqual([[...WHITE, 0, 0, 0, 255], 0.5]);
  });

  test.each([
    ["a cut-out", [255, 255, 100, 0, 0], 0.5],
    ["a gloss map", [255, 180, 100, 60, 0], 0],
    ["left blank", [0, 0], 0],
    ["opaque", [255, 255], 0],
  ])("without map_d, an alpha in map_Kd that is %s", async (_, alphas, alphaTest) => {
    const image = rgbaPng([alphas.map((alpha) => [255, 0, 0, alpha])]);
    expect((await loadMaterial("map_Kd a.png", { "a.png": image })).material).toMatchObject({
      alphaTest,
      blending: "opaque",
    });
  });
});

describe("detail", () => {
  const files = { "a.png": IMAGE, "normals.png": rgbaPng([[[128, 128, 255, 255]]]), "heights.png": rgbaPng([[WHITE]]) };
  const linear = expect.objectContaining({ colorSpace: "linear" });

  test.each([
    ["Kd 1 1 1\nNs 900", { shading: "lambert" }],
    ["Pr 0.25\nPm 1", { shading: "pbr", roughness: 0.25, metalness: 1 }],
    ["Pr 0.25\nmap_Pr a.png", { shading: "pbr", roughness: 1, roughnessMap: linear, metalness: 0 }],
    ["map_Pm a.png", { shading: "pbr", roughness: 0.5, metalness: 1, metalnessMap: linear }],
    ["map_Ke a.png", { emissiveMap: expect.objectContaining({ colorSpace: "srgb" }) }],
    ["map_Ka a.png", { map: expect.objectContaining({ height: 2 }) }],
    ["map_Kd heights.png\nmap_Ka a.png", { map: expect.objectContaining({ height: 1 }) }],
    [
      "map_Pr -imfchan r a.png",
      { roughnessMap: expect.objectContaining({ data: Uint8Array.of(0, 0, 0, 255, ...WHITE) }) },
    ],
    ["norm a.png", { normalMap: linear, bumpMap: null }],
    ["map_Bump -bm 0.5 normals.png", { normalMap: linear, normalScale: 0.5, bumpMap: null }],
    ["bump heights.png -bm 2", { normalMap: null, bumpMap: linear, bumpScale: 2 }],
  ])("%j", async (statements, expected) => {
    const { material, warnings } = await loadMaterial(statements, files);
    expect(warnings).toEqual([]);
    for (const [name, value] of Object.entries(expected)) expect(material[name], name).toEqual(value);
  });

  test("each map has its own -s and -o", async () => {
    const { material, mesh } = await loadMaterial("map_Kd -s 2 2 -o 1 0 a.png\nnorm -s 6 2 normals.png", files);
    expect(cornersOf(mesh, "uvs")[1]).toEqual([3, 0]);
    expect(material.uvTransforms.normalMap).toMatchObject({ scale: [3, 1], offset: [-3, 0] });
  });
});

test("a material may be defined in the OBJ file itself", async () => {
  const model = await loadFiles({
    "a.obj": `newmtl a\nKa 1 1 1\nKd 0 0 1\nmap_Kd a.png\nusemtl a\n${FACE}`,
    "a.png": IMAGE,
  });
  expect(model.warnings).toEqual([]);
  expect(model.children[0].material).toMatchObject({ color: 0x0000ff, map: { height: 2 } });
});

describe("what is missing", () => {
  test("a library costs one warning", async () => {
    const model = await loadFiles({ "a.obj": `mtllib gone.mtl\nmtllib gone.mtl\nusemtl a\n${FACE}usemtl b\n${FACE}` });
    expect(drawablesOf(model).map(({ material }) => material.color)).toEqual([0xffffff, 0xffffff]);
    expect(model.warnings).toEqual([expect.stringMatching(/gone\.mtl cannot be read: there is no such file/)]);
  });

  test.each([
    [{}, /wood\.png cannot be read/],
    [{ "wood.png": IMAGE.subarray(0, 40) }, /wood\.png cannot be decoded: it is cut short/],
    [{ "wood.png": "GIF89a\0" }, /wood\.png is not a PNG, JPEG, WebP, KTX2, TGA or BMP/],
  ])("a texture costs one warning, however many use it (%#)", async (files, message) => {
    const model = await loadFiles({
      "a.obj": `mtllib a.mtl\nusemtl a\n${FACE}usemtl b\n${FACE}`,
      "a.mtl": "newmtl a\nKd 1 0 0\nmap_Kd wood.png\nnewmtl b\nmap_Kd wood.png\nnewmtl unused\nmap_Kd other.png",
      ...files,
    });
    expect(model.children[0].material).toMatchObject({ color: 0xff0000, map: null });
    expect(model.warnings).toEqual([expect.stringMatching(message)]);
  });

  test.each(["mtllib untitled.mtl", ""])("with %j, the library of the model's own name serves", async (statement) => {
    const model = await loadFiles({
      "chair.obj": `${statement}\nusemtl a\n${FACE}`,
      "chair.mtl": "newmtl a\nKd 1 0 0",
    });
    expect([model.children[0].material.color, model.warnings]).toEqual([0xff0000, []]);
  });

  test("a name in a Windows code page gets a warning that says so", async () => {
    const library = Buffer.from("newmtl a\nmap_Kd gr\xfcn.png", "latin1");
    const { warnings } = await loadFiles({
      "a.obj": `mtllib a.mtl\nusemtl a\n${FACE}`,
      "a.mtl": library,
      "grün.png": IMAGE,
    });
    expect(warnings).toEqual([expect.stringMatching(/n\.png cannot be read.*not written in UTF-8/)]);
  });

  test("materials that no library defines cost one warning", async () => {
    const model = await loadFiles({ "a.obj": `mtllib a.mtl\nusemtl x\n${FACE}usemtl y\n${FACE}`, "a.mtl": "" });
    expect(model.warnings).toEqual([expect.stringMatching(/"x", "y"/)]);
  });
});
