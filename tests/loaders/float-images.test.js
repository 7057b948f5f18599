import venice from "@pmndrs/assets/hdri/venice.exr.js";
import { loadTexture } from "rastile/loaders";
import { FloatType } from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { expect, test } from "vitest";
import { exrBomb, exrFile, FLOAT_IMAGES, HEIGHT, hdrFile, TEXELS, WIDTH } from "./float-files.js";
import { about, expectError } from "./helpers.js";

const meanError = (values, expected) =>
  expected.reduce((sum, value, at) => sum + Math.abs(values[at] - value) / (Math.abs(value) + 0.01), 0) / values.length;

const firstTexel = async (options) => [...(await loadTexture(exrFile({ display: [0, 0, 0, 0], ...options }))).floats];

test.each(Object.entries(FLOAT_IMAGES))("reads %s, with its range", async (_, { bytes, error = 0 }) => {
  const texture = await loadTexture(bytes);
  expect([texture.width, texture.height, texture.type]).toEqual([WIDTH, HEIGHT, "float"]);
  expect(meanError(texture.floats, TEXELS)).toBeLessThanOrEqual(error);
});

test("reads a photographed sky as three.js does", async () => {
  const bytes = new Uint8Array(Buffer.from(venice.split(",")[1], "base64"));
  const { data } = new EXRLoader().setDataType(FloatType).parse(bytes.buffer);
  expect(meanError((await loadTexture(bytes)).floats, data)).toBeLessThan(0.001);
});

test("an .exr may be grey, have alpha, or hold what is no light", async () => {
  expect(await firstTexel({ channels: { A: () => 0.5, Y: () => 7 } })).toEqual([7, 7, 7, 0.5]);
  const channels = { B: () => Infinity, G: () => Number.NaN, R: () => -1 };
  expect(await firstTexel({ channels })).toEqual([0, 0, 65504, 1]);
});

test("an .exr in the primaries of ACEScg comes out in sRGB's", async () => {
  const chromaticities = [0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767];
  const inAces = (R, G, B) => firstTexel({ chromaticities, channels: { B: () => B, G: () => G, R: () => R } });
  expect(await inAces(2, 2, 2)).toEqual(about([2, 2, 2, 1]));
  expect(await inAces(0.613, 0.07, 0.021)).toEqual(about([1, 0, 0, 1], 1));
});

const cut = (bytes) => bytes.subarray(0, bytes.length - 9);

test.each([
  ["invalid-file", /cut short/, cut(hdrFile())],
  ["invalid-file", /cut short/, hdrFile({ size: "-Y 8000 +X 16000\n" })],
  ["invalid-file", /does not end in a size/, Buffer.from("#?RADIANCE\nFORM")],
  ["invalid-file", /24 pixels long, and not 25/, hdrFile({ size: "-Y 35 +X 25\n" })],
  ["limit-exceeded", /textureSize/, hdrFile({ size: "-Y 35 +X 99999\n" })],
  ["limit-exceeded", /texels/, hdrFile({ size: "-Y 16000 +X 16000\n" })],
  ["unsupported", /XYZ/, hdrFile({ header: "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n" })],
  ["invalid-file", /cut short/, cut(exrFile())],
  ["invalid-file", /far more data than its size takes/, exrBomb()],
  ["limit-exceeded", /texels/, exrFile({ display: [0, 0, 15999, 15999], data: [0, 0, 1, 1] })],
  ["unsupported", /deep pixels/, exrFile({ flags: 0x800 })],
  ["unsupported", /HTJ2K/, exrFile({ compression: 10 })],
  ["unsupported", /compression number 99/, exrFile({ compression: 99 })],
  [
    "unsupported",
    /cube map/,
    Buffer.from(
      exrFile()
        .toString("latin1")
        .replace("lineOrder\0lineOrder\0\x01\0\0\0\0", "envmap\0envmap______\0\x01\0\0\0\x01"),
      "latin1",
    ),
  ],
  ["unsupported", /neither the channels/, exrFile({ channels: { Z: () => 1 } })],
])("refuses a file as %s: %s", async (code, cause, bytes) => {
  await expectError(loadTexture(new File([bytes], "dawn.img")), code, new RegExp(`^dawn\\.img.*${cause.source}`));
});
