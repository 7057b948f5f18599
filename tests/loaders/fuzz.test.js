// Whatever is done to a file, it loads as a sound model or is refused with a RastileError that blames the file.
// `FUZZ=20 SEED=1 npx vitest run fuzz` tries twenty times as many cases, and other ones.
import fc from "fast-check";
import { RastileError } from "rastile";
import { loadModel, loadTexture } from "rastile/loaders";
import { expect, test } from "vitest";
import { packageOf, RICH_PART, zipOf } from "./archive-files.js";
import { binaryStl, plyFile, textStl, voxFile, voxGroup, voxInstance, voxShape, voxTransform } from "./binary-files.js";
import { FLOAT_IMAGES } from "./float-files.js";
import { compressedGlb, Gltf, QUARTERS_PNG, richGltf, SQUARE } from "./gltf-files.js";
import { drawablesOf } from "./helpers.js";
import { IMAGE_CASES } from "./image-files.js";
import { basisKtx2, plainKtx2 } from "./ktx2-files.js";
import { SAMPLE } from "./sample.js";

const RUNS = 3000;
const WORDS = "0 -1 9 - . / // # \\ 1e38 -3e38 1e-45 1e999 nan 99999999999 -s -o -clamp data:, %".split(" ");
const STATEMENTS = [
  "v 1 2 3 1 0 1",
  "v 3e38 -3e38 0",
  "vt 3e38",
  "vn 0 0 0",
  "f 1 3 2 5 4 1",
  "f 1/1 2//1 3",
  "s 2",
  "o",
  "l 1//1 2",
  "p",
  "mtllib",
  "newmtl",
  "map_d paint.png",
  "Tr 2",
];

const insertion = fc.oneof(
  fc.constantFrom("", " ", "\n", "\r", "\\\n", ...WORDS).map((text) => Buffer.from(text)),
  fc.constantFrom(...STATEMENTS).map((text) => Buffer.from(`\n${text}\n`)),
  fc.uint8Array({ maxLength: 3 }),
);

/** Each edit overwrites, inserts or removes a few bytes, or cuts the file short. */
function damaged(file) {
  const removed = fc.constantFrom(0, 0, 0, 1, 1, 5, "as many", "as many", file.length);
  const edit = fc.tuple(fc.noBias(fc.nat(file.length)), removed, insertion);
  const apply = (bytes, [at, count, inserted]) =>
    Buffer.concat([
      bytes.subarray(0, at),
      inserted,
      bytes.subarray(at + (count === "as many" ? inserted.length : count)),
    ]);
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce(apply, Buffer.from(file)));
}

async function fuzz(files, load, numRuns = RUNS) {
  const outcomes = { loaded: 0, refused: 0 };
  const property = fc.asyncProperty(files, async (bytes) => {
    try {
      await load(bytes);
      outcomes.loaded++;
    } catch (error) {
      if (!(error instanceof RastileError)) throw error;
      expect(["invalid-file", "unsupported", "limit-exceeded"], error.message).toContain(error.code);
      outcomes.refused++;
    }
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 7), numRuns: numRuns * Number(process.env.FUZZ ?? 1) });
  expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(numRuns / 50);
}

test.each(["sign.obj", "sign.mtl"])("a damaged %s", (name) =>
  fuzz(damaged(SAMPLE[name]), async (bytes) => {
    const open = (path) => (path in SAMPLE ? Buffer.from(path === name ? bytes : SAMPLE[path]) : undefined);
    const model = await loadModel(new File([open("sign.obj")], "sign.obj"), { resolve: open });
    for (const { geometry } of drawablesOf(model)) {
      const { normals = [] } = geometry;
      for (let at = 0; at < normals.length; at += 3) expect(Math.hypot(...normals.subarray(at, at + 3))).toBeCloseTo(1);
    }
    model.dispose();
  }),
);

test("a damaged image", () => {
  const samples = IMAGE_CASES.filter(({ name }) => /WebP|TGA|BMP|orientation 6|11x9, type 3, 2 bits/.test(name));
  const files = fc.oneof(...samples.map(({ bytes }) => damaged(bytes)));
  return fuzz(files, (bytes) => loadTexture(bytes, { limits: { textureSize: 512 } }));
});

test("a damaged .hdr or .exr", () => {
  const files = fc.oneof(...Object.values(FLOAT_IMAGES).map(({ bytes }) => damaged(bytes)));
  return fuzz(files, (bytes) => loadTexture(bytes, { limits: { textureSize: 512 } }), 600);
});

test("a damaged KTX2 image", async () => {
  const encodings = [{ isUASTC: false }, { isUASTC: true, needSupercompression: true }];
  const plain = [0, 2, 3].map((scheme) => plainKtx2(Buffer.alloc(16, 7), { scheme }));
  const files = fc.oneof(...[...(await Promise.all(encodings.map(basisKtx2))), ...plain].map(damaged));
  return fuzz(files, (bytes) => loadTexture(bytes, { limits: { textureSize: 512 } }), 400);
});

/** All that a viewer would do with it short of drawing. */
async function loadAndUse(bytes, name) {
  const limits = { textureSize: 512, unpackedBytes: 1e7, objects: 1000 };
  const model = await loadModel(new File([bytes], name), { limits, resolve: () => QUARTERS_PNG });
  for (const clip of model.clips) clip.apply(clip.duration / 3);
  model.getBounds();
  model.dispose();
}

const TRIANGLES = [SQUARE.slice(0, 9), SQUARE.slice(3)];
const PLY = {
  vertex: [
    "float x, float y, double z, uchar red, uchar green, uchar blue",
    ...[0, 3, 6, 9].map((at) => [...SQUARE.slice(at, at + 3), 9, 99, 255]),
  ],
  face: ["list uchar int vertex_indices, list uchar float texcoord", [[0, 1, 2, 3], SQUARE.slice(4)]],
  tristrips: ["list int int vertex_indices", [[0, 1, 2, -1, 1, 2, 3]]],
  edge: ["int vertex1, int vertex2", [0, 2]],
};
const VOX = [
  ...voxShape([2, 2, 2], [0, 0, 0, 1], [1, 1, 1, 2]),
  voxTransform(0, 1, { _r: "17", _t: "1 2 3" }),
  voxGroup(1, 2, 2),
  voxInstance(2, 0),
  ["LAYR", 1, { _hidden: "1" }, -1],
  ["MATL", 2, { _type: "_glass", _trans: "0.5" }],
];

test.each([
  ["text.stl", () => textStl(TRIANGLES), 600],
  ["binary.stl", () => binaryStl(TRIANGLES, { header: "COLOR=abcd" }), 600],
  ["text.ply", () => plyFile(PLY, { comment: "TextureFile a.png" }), 1000],
  ["binary.ply", () => plyFile(PLY, { format: "binary_big_endian" }), 1000],
  ["a.vox", () => voxFile(VOX), 600],
  ["a.zip", () => zipOf({ "m/a.zip": zipOf({ "a.stl": textStl(TRIANGLES) }), README: "" }, { isZip64: true }), 600],
  ["a.3mf", () => packageOf(RICH_PART, { "3D/a.png": QUARTERS_PNG }), 400],
  ["plain.glb", () => richGltf().glb(), 500],
  ["draco.glb", () => compressedGlb("draco"), 300],
  ["meshopt.glb", () => compressedGlb("meshopt"), 300],
])("a damaged %s", async (name, makeFile, runs) =>
  fuzz(damaged(await makeFile()), (bytes) => loadAndUse(bytes, name), runs),
);

test("a 3MF whose zip is sound and whose XML says anything", () => {
  const config = `<config><object id="9"><volume firstid="0" lastid="1"><metadata key="extruder" value="2"/></volume></object></config>`;
  const others = {
    "3D/a.png": QUARTERS_PNG,
    "Metadata/Slic3r_PE_model.config": config,
    "Metadata/Slic3r_PE.config": "; filament_colour = #110000;#220000",
  };
  const values = RICH_PART.split('"');
  const word = fc.constantFrom(
    "",
    ...WORDS,
    ..."123456789",
    "1e15 0 0 0 0 0 1e-300 1 1 0 0 1e15",
    "7 7",
    "5 3 2",
    "FFFF3333",
  );
  const edit = fc.tuple(fc.noBias(fc.nat((values.length - 3) / 2)), word);
  const reworded = fc
    .array(edit, { minLength: 1, maxLength: 2 })
    .map((edits) => edits.reduce((all, [at, text]) => all.with(2 * at + 1, text), values).join('"'));
  const files = fc.oneof(damaged(RICH_PART), reworded).map((part) => packageOf(part, others, { method: 0 }));
  return fuzz(files, (bytes) => loadAndUse(bytes, "a.3mf"), 1000);
});

/** Every path of keys into some JSON. */
function pathsInto(json) {
  const own = typeof json === "object" ? Object.keys(json) : [];
  return own.flatMap((key) => [[key], ...pathsInto(json[key]).map((path) => [key, ...path])]);
}

test("glTF whose JSON is well formed and says anything", () => {
  const rich = richGltf();
  const use = { index: 0, texCoord: 1 };
  const extensions = {
    KHR_materials_pbrSpecularGlossiness: {
      diffuseTexture: use,
      specularGlossinessTexture: use,
      specularFactor: [1, 1, 1],
    },
    KHR_materials_transmission: { transmissionFactor: 1, transmissionTexture: use },
    KHR_materials_volume: { thicknessFactor: 1, attenuationDistance: 1, attenuationColor: [1, 1, 1] },
    KHR_materials_ior: { ior: 2 },
    KHR_materials_clearcoat: { clearcoatFactor: 1, clearcoatNormalTexture: { index: 0, scale: 1 } },
    KHR_materials_iridescence: { iridescenceFactor: 1, iridescenceIor: 2, iridescenceThicknessMinimum: 1 },
    KHR_materials_emissive_strength: { emissiveStrength: 2 },
  };
  const material = rich.add("materials", {
    extensions,
    emissiveFactor: [1, 1, 1],
    alphaMode: "MASK",
    alphaCutoff: 0.5,
  });
  const sparse = { count: 1, indices: { bufferView: 7, componentType: 5123 }, values: { bufferView: 1 } };
  const targets = [{ POSITION: rich.add("accessors", { type: "VEC3", componentType: 5126, count: 3, sparse }) }];
  const instancing = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0, _COLOR_0: 3 } } };
  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 1, 2, 3, 1];
  rich.json.extensions = { ...rich.json.extensions, KHR_materials_variants: { variants: [{ name: "navy" }] } };
  const variants = { KHR_materials_variants: { mappings: [{ material, variants: [0] }] } };
  const node = rich.shape(
    { material, targets, mode: 5, extensions: variants },
    { extensions: instancing, weights: [1], matrix },
  );
  rich.json.scenes[0].nodes.push(node);
  rich.animation("swell", [node, "weights", [0, 1], [0, 1, 0, 0, 1, 0], "CUBICSPLINE"]);

  const values = [
    undefined,
    null,
    true,
    "",
    "constructor",
    [],
    [0],
    {},
    -1,
    0,
    0,
    1,
    1,
    2,
    3,
    7,
    0.5,
    5121,
    1e9,
    3e38,
    1e300,
    "VEC4",
  ];
  const edits = fc.array(fc.noBias(fc.tuple(fc.constantFrom(...pathsInto(rich.json)), fc.constantFrom(...values))), {
    minLength: 1,
    maxLength: 2,
  });
  const files = edits.map((list) => {
    const json = JSON.parse(JSON.stringify(rich.json));
    for (const [path, value] of list) {
      const owner = path.slice(0, -1).reduce((inner, key) => inner?.[key], json);
      if (typeof owner === "object" && owner !== null) owner[path.at(-1)] = structuredClone(value);
    }
    return Object.assign(new Gltf(), { json, binary: rich.binary }).glb();
  });
  return fuzz(files, (bytes) => loadAndUse(bytes, "a.glb"), 1500);
});
