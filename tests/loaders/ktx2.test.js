import { loadModel, loadTexture } from "rastile/loaders";
import { expect, test } from "vitest";
import { gltfOf } from "./gltf-files.js";
import { drawablesOf, expectError } from "./helpers.js";
import { BLOCKS, basisKtx2, plainKtx2 } from "./ktx2-files.js";

const HALF_SAMPLE = {
  bitOffset: 0,
  bitLength: 15,
  channelType: 0xc0,
  samplePosition: [0, 0, 0, 0],
  sampleLower: 0,
  sampleUpper: 1,
};
const RGBA = Array.from({ length: 16 }, (_, at) => 10 * at);
/** A texture's first row is the picture's last. */
const upright = (texels) => [...texels.slice(8), ...texels.slice(0, 8)];
const load = (bytes, options) => loadTexture(new File([bytes], "a.ktx2"), options);
const texelAt = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
const etc1s = await basisKtx2({ isUASTC: false });

test.each([
  ["ETC1S", async () => etc1s, 8],
  ["UASTC", () => basisKtx2({ isUASTC: true, needSupercompression: false }), 0],
  ["UASTC with Zstandard", () => basisKtx2({ isUASTC: true, needSupercompression: true }), 0],
])("%s is upright, with its alpha", async (_, make, tolerance) => {
  const texture = await load(await make());
  expect([texture.width, texture.height, texture.colorSpace]).toEqual([7, 8, "srgb"]);
  const corners = [texelAt(texture, 0, 7), texelAt(texture, 6, 7), texelAt(texture, 0, 0), texelAt(texture, 6, 0)];
  const errors = corners.flat().map((value, at) => Math.abs(value - BLOCKS.colors.flat()[at]));
  expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
});

const each = (texel) => [0, 1, 2, 3].flatMap(() => texel);

test.each([
  ["RGBA", RGBA, {}, upright(RGBA)],
  ["RGBA with Zstandard", RGBA, { scheme: 2 }, upright(RGBA)],
  ["RGBA with zlib", RGBA, { scheme: 3 }, upright(RGBA)],
  ["RGBA stored from the bottom up", RGBA, { keyValue: { KTXorientation: "ru" } }, RGBA],
  ["BGR", each([1, 2, 3]), { vkFormat: 36 }, each([3, 2, 1, 255])],
  ["red alone", each([7]), { vkFormat: 9 }, each([7, 0, 0, 255])],
  ["grey with alpha", each([7, 9]), { vkFormat: 22, keyValue: { KTXswizzle: "rrrg" } }, each([7, 7, 7, 9])],
  ["premultiplied RGBA", each([10, 20, 51, 51]), { descriptor: { flags: 1 } }, each([50, 100, 255, 51])],
])("plain %s", async (_, texels, options, expected) => {
  expect([...(await load(plainKtx2(texels, options))).data]).toEqual(expected);
});

test("the file's colour space is the default", async () => {
  const linear = plainKtx2(RGBA, { vkFormat: 37, descriptor: { transferFunction: 1 } });
  expect((await load(linear)).colorSpace).toBe("linear");
  expect((await load(linear, { colorSpace: "srgb" })).colorSpace).toBe("srgb");
});

test("glTF that requires KHR_texture_basisu has its textures, top row first", async () => {
  const gltf = gltfOf((file) => {
    const source = file.add("images", { uri: `data:image/ktx2;base64,${etc1s.toString("base64")}` });
    const index = file.add("textures", { extensions: { KHR_texture_basisu: { source } } });
    file.json.extensionsUsed = file.json.extensionsRequired = ["KHR_texture_basisu"];
    return file.shape({ material: file.add("materials", { pbrMetallicRoughness: { baseColorTexture: { index } } }) });
  });
  const model = await loadModel(gltf.glb());
  expect(model.warnings).toEqual([]);
  expect(texelAt(drawablesOf(model)[0].material.map, 0, 0)).toEqual(texelAt(await load(etc1s), 0, 7));
});

const resized = (file, side) => {
  const bytes = Buffer.from(file);
  for (const offset of [20, 24]) bytes.writeUInt32LE(side, offset);
  return bytes;
};

test.each([
  ["it is cut short", etc1s.subarray(0, -2)],
  ["it is cut short", etc1s.subarray(0, 60)],
  ["its Basis Universal header is damaged", Buffer.from(etc1s).fill(0xff, 64, 72)],
  ["it has 16 bytes of texels, where 9000x9000 take 324000000", resized(plainKtx2(RGBA, { scheme: 2 }), 9000)],
  ["its Zstandard data is damaged", ((file) => file.fill(0, file.length - 25))(plainKtx2(RGBA, { scheme: 2 }))],
  ["it has vkFormat 145, and only ETC1S, UASTC and plain bytes", plainKtx2(RGBA).fill(145, 12, 13)],
  ["it has a GPU's own compression", plainKtx2(RGBA, { vkFormat: 145, descriptor: { colorModel: 134 } })],
  ["it has high-range texels", plainKtx2(RGBA, { vkFormat: 0, descriptor: { colorModel: 167 } })],
  ["it has high-range texels", plainKtx2(RGBA, { vkFormat: 97, descriptor: { samples: [HALF_SAMPLE] } })],
  ["it is an array of textures", plainKtx2(RGBA).fill(2, 32, 33)],
  ["it is a cube map", plainKtx2(RGBA).fill(6, 36, 37)],
  ["it is KTX 1", Buffer.from("\xabKTX 11\xbb\r\n\x1a\n", "latin1")],
])("a bad file is refused: %s", (reason, bytes) =>
  expectError(load(bytes), "invalid-file", `a.ktx2 cannot be decoded: ${reason}`),
);

test("a file that claims a huge size is refused before it is transcoded", async () => {
  await expectError(load(resized(etc1s, 60_000)), "limit-exceeded", "a.ktx2 needs limits.textureSize");
  await expectError(load(etc1s, { limits: { texels: 55 } }), "limit-exceeded", "limits.texels to be at least 56");
});
