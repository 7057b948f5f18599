import { join } from "node:path";
import { boxGeometry } from "rastile";
import { loadTexture } from "rastile/loaders";
import { encodePNG } from "rastile/node";
import { describe, expect, test } from "vitest";
import { expectError, folderOf, serve } from "./helpers.js";
import { BLUE, CUT_IMAGES, IMAGE_CASES, jpegFile, pngFile, RED, rgbaPng, worstError } from "./image-files.js";

const RED_OVER_BLUE = rgbaPng([[RED], [BLUE]]);

describe("loadTexture", () => {
  test.each(IMAGE_CASES)("decodes $name", async ({ bytes, width, height, texels, tolerance }) => {
    const texture = await loadTexture(bytes);
    expect([texture.width, texture.height]).toEqual([width, height]);
    expect(worstError(texture.data, texels)).toBeLessThanOrEqual(tolerance);
  });

  test("puts the top of the picture at the top of a box", async () => {
    const { data } = await loadTexture(RED_OVER_BLUE);
    const { positions, normals, uvs, vertexCount } = boxGeometry();
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      if (normals[vertex * 3 + 1] !== 0) continue;
      const row = uvs[vertex * 2 + 1];
      expect([...data.subarray(row * 4, row * 4 + 4)]).toEqual(positions[vertex * 3 + 1] > 0 ? RED : BLUE);
    }
  });

  test("reads paths, URLs and Blobs, and takes a texture's options", async () => {
    const files = { "a.png": RED_OVER_BLUE };
    const options = { filter: "nearest", wrap: ["clamp", "mirror"], colorSpace: "linear", mipmaps: false };
    for (const source of [
      join(await folderOf(files), "a.png"),
      `${(await serve(files)).url}a.png`,
      new Blob([RED_OVER_BLUE]),
    ]) {
      const texture = await loadTexture(source, options);
      expect(texture).toMatchObject(options);
      expect([...texture.data]).toEqual([...BLUE, ...RED]);
    }
    await expectError(loadTexture(RED_OVER_BLUE, { filter: "linear" }), "invalid-argument", /"bilinear"/);
    await expectError(loadTexture(RED_OVER_BLUE, { repeat: 2 }), "unknown-option", /wrap/);
    await expectError(loadTexture(RED_OVER_BLUE, { signal: AbortSignal.abort() }), "aborted", /aborted/);
  });

  test.each(CUT_IMAGES)("refuses $name", ({ bytes }) =>
    expectError(loadTexture(new File([bytes], "cut")), "invalid-file", /^cut cannot be decoded/),
  );

  test("refuses other files, saying what they look like", async () => {
    await expectError(loadTexture(Buffer.from("GIF89a\0")), "unsupported", /not a PNG, .*BMP, \.hdr or \.exr/);
    await expectError(loadTexture(Buffer.from("<html>")), "unsupported", /starts with "<html>"/);
  });

  test("refuses sizes that the data does not bear out", async () => {
    const png = (width, height, rows = [0]) => loadTexture(pngFile({ width, height, rows }));
    await expectError(png(2e9, 2e9), "limit-exceeded", /textureSize to be at least 2000000000/);
    await expectError(png(16384, 16384), "invalid-file", /too little data/);
    await expectError(png(0, 0), "invalid-file", /cannot be decoded/);
    await expectError(png(1, 1, Buffer.alloc(1e7)), "invalid-file", /more data than/);
    const jpeg = jpegFile([[RED]]);
    jpeg.writeUInt32BE(0x4000_4000, jpeg.indexOf("ffc0", "hex") + 5);
    await expectError(loadTexture(jpeg), "invalid-file", /cut short/);
    for (const [kind, sizeAt, size] of [
      ["TGA in runs", 12, "00400040"],
      ["BMP of 24 bits", 18, "0040000000400000"],
    ]) {
      const bytes = Buffer.from(IMAGE_CASES.find(({ name }) => name === kind).bytes);
      bytes.write(size, sizeAt, "hex");
      await expectError(loadTexture(bytes), "invalid-file", /cut short/);
    }
  });
});

describe("encodePNG", () => {
  test("keeps every byte, even if the pixels are reused at once", async () => {
    const data = Uint8ClampedArray.from({ length: 7 * 2 * 4 }, (_, index) => (index * 37) % 256);
    const bottomFirst = [...data.subarray(28), ...data.subarray(0, 28)];
    const encoding = encodePNG({ width: 7, height: 2, data });
    data.fill(0);
    const texture = await loadTexture(await encoding);
    expect([texture.width, [...texture.data]]).toEqual([7, bottomFirst]);
  });

  test("refuses what is not pixels", async () => {
    await expectError(encodePNG(Promise.resolve()), "invalid-argument", /not a Promise/);
    await expectError(encodePNG({ width: 0, height: 1, data: [] }), "out-of-range", /width/);
    await expectError(encodePNG({ width: 2, height: 1, data: [1, 2, 3] }), "invalid-argument", /8 bytes/);
  });
});

test("a JPEG that lacks only its last marker loads, and one that lacks pixels does not", async () => {
  const jpeg = jpegFile([
    [RED, BLUE],
    [BLUE, RED],
  ]);
  expect((await loadTexture(jpeg.subarray(0, -2))).data).toEqual((await loadTexture(jpeg)).data);
  await expectError(loadTexture(jpeg.subarray(0, -6)), "invalid-file", /cut short/);
});

test("a harmless warning of the JPEG decoder's does not hide that pixels are missing", async () => {
  const jpeg = jpegFile(Array(32).fill(Array(16).fill([RED, BLUE]).flat()));
  const clean = await loadTexture(jpeg);
  // Some cameras write zero for the end of a baseline scan's spectral range.
  const scan = jpeg.indexOf("ffda", "hex");
  jpeg[scan + jpeg.readUInt16BE(scan + 2)] = 0;
  expect((await loadTexture(jpeg)).data).toEqual(clean.data);
  await expectError(loadTexture(jpeg.subarray(0, -40)), "invalid-file", /cut short/);
});
