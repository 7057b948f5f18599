// No step of a large load keeps the thread for long: decoders run on another, and meshes are built in slices.
import { Worker } from "node:worker_threads";
import { Material, Mesh, PerspectiveCamera, planeGeometry, Scene, Texture } from "rastile";
import { loadModel, loadTexture } from "rastile/loaders";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { uploadAhead } from "../../src/core/pipeline/upload-ahead.ts";
import { loadModelOn } from "../../src/main/loaders/load-model.ts";
import { loadTextureOn } from "../../src/main/loaders/load-texture.ts";
import { nodePlatform } from "../../src/main/loaders/node/platform.ts";
import { encodePNG } from "../../src/main/node/encode-png.ts";
import { compressPixels } from "../../src/main/node/png.ts";
import { expectSameBytes } from "../support/pictures.js";
import { rendererForTest } from "../support/renderers.js";
import { FLOAT_IMAGES } from "./float-files.js";
import { compressedGlb } from "./gltf-files.js";
import { drawablesOf, expectError } from "./helpers.js";
import { IMAGE_CASES } from "./image-files.js";
import { basisKtx2 } from "./ktx2-files.js";

const offload = vi.fn((decode, signal) => nodePlatform.offload({ ...decode, resultBytes: 5e6 }, signal));
const threaded = { ...nodePlatform, offload };
const blank = (width, height) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) });

describe("a decoder's thread", () => {
  test("gives the texels that the caller's does", async () => {
    const images = IMAGE_CASES.filter(({ name }) => /JPEG|WebP|TGA|BMP|orientation 6/.test(name));
    const files = [...images, FLOAT_IMAGES[".exr with DWAA"], { bytes: await basisKtx2({ isUASTC: true }) }];
    for (const { bytes } of files) {
      offload.mockClear();
      const [there, here] = [await loadTextureOn(threaded, bytes, {}), await loadTexture(bytes)];
      expect(offload).toHaveBeenCalled();
      expect([there.width, there.floats ?? there.data]).toEqual([here.width, here.floats ?? here.data]);
    }
  });

  test("gives the same Draco meshes", async () => {
    const file = await compressedGlb("draco");
    const arraysOf = (model) => drawablesOf(model).map(({ geometry }) => [geometry.indices, geometry.positions]);
    offload.mockClear();
    expect(arraysOf(await loadModelOn(threaded, file, {}))).toEqual(arraysOf(await loadModel(file)));
    expect(offload).toHaveBeenCalled();
  });

  test("tells what is wrong with a file", async () => {
    const file = Buffer.from(await encodePNG(blank(8, 8)));
    file.writeUInt32BE(9, 20);
    await expectError(loadTextureOn(threaded, new File([file], "a.png"), {}), "invalid-file", /^a\.png.*too little/);
  });

  test("that cannot start leaves the work to the caller's", async () => {
    const [png, exr, draco] = [
      await encodePNG(blank(8, 8)),
      FLOAT_IMAGES[".exr with DWAA"],
      await compressedGlb("draco"),
    ];
    const loadAll = async (platform) => [
      (await loadTextureOn(platform, png, {})).data,
      (await loadTextureOn(platform, exr.bytes, {})).floats,
      drawablesOf(await loadModelOn(platform, draco, {})).map(({ geometry }) => geometry.positions),
    ];
    const spy = vi.spyOn(Worker.prototype, "postMessage").mockImplementation(function () {
      setImmediate(() => this.emit("error", Object.assign(new Error("EAGAIN"), { code: "ERR_WORKER_INIT_FAILED" })));
    });
    onTestFinished(() => spy.mockRestore());
    expect(await loadAll(threaded)).toEqual(await loadAll(nodePlatform));
    expect(spy).toHaveBeenCalled();
  });

  test("takes two of a load's huge images at a time, and another load's beside them", async () => {
    const posted = [];
    const spy = vi.spyOn(Worker.prototype, "postMessage").mockImplementation(function ({ bytes }) {
      posted.push({ number: bytes[0], finish: () => this.emit("message", bytes[0]) });
    });
    onTestFinished(() => spy.mockRestore());
    const [load, other] = [new AbortController(), new AbortController()];
    const decode = (number, { signal }) =>
      nodePlatform.offload({ kind: "image", bytes: Uint8Array.of(number), resultBytes: 64 << 20 }, signal);
    const numbers = () => posted.map(({ number }) => number).sort();
    const results = Promise.allSettled([...[0, 1, 2, 3].map((number) => decode(number, load)), decode(4, other)]);
    await expect.poll(numbers, { timeout: 30_000 }).toEqual([0, 1, 4]);
    posted.find(({ number }) => number === 0).finish();
    await expect.poll(numbers, { timeout: 30_000 }).toEqual([0, 1, 2, 4]);
    load.abort();
    other.abort();
    expect((await results).map(({ value }) => value)).toEqual([0, undefined, undefined, undefined, undefined]);
    expect(numbers()).toEqual([0, 1, 2, 4]);
  });

  test("takes any image of over a megapixel, and an abort ends it", async () => {
    const [file, stopping] = [await encodePNG(blank(1025, 1024)), new AbortController()];
    const ended = new Promise((resolve) => {
      const spy = vi.spyOn(Worker.prototype, "postMessage").mockImplementation(function () {
        this.once("exit", resolve);
        queueMicrotask(() => stopping.abort());
      });
      onTestFinished(() => spy.mockRestore());
    });
    await expectError(loadTexture(file, { signal: stopping.signal }), "aborted", /aborted/);
    await ended;
  });
});

const FACES = 200_000;
const PLY_HEADER = `ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z
element face ${FACES}\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n`;

test.each([
  ["OBJ", `v 0 0 0\nv 1 0 0\nv 0 1 0\n${"f 1 2 3\n".repeat(FACES)}`],
  ["PLY", PLY_HEADER + "3 0 1 2\n".repeat(FACES)],
])("the mesh of a parsed %s is built in slices", async (_, text) => {
  const pausesFor = async (file) => {
    const reserve = vi.fn(async () => {});
    const [mesh] = drawablesOf(await loadModelOn(nodePlatform, Buffer.from(file), {}, { reserve }));
    return [reserve.mock.calls.length, mesh.geometry.indices];
  };
  // The other file is as long, and has one face.
  const lone = text
    .replace(`face ${FACES}`, "face 1")
    .replace(/(f 1 2 3|3 0 1 2)\n.*/s, "$1\n")
    .padEnd(text.length);
  const [[few], [many, indices]] = [await pausesFor(lone), await pausesFor(text)];
  expect(many - few).toBeGreaterThanOrEqual(Math.floor(FACES / 2 ** 16));
  expect([indices.length, ...indices.subarray(-3)]).toEqual([3 * FACES, 0, 1, 2]);
});

test("a PNG is compressed a few bands at a time, and an abort leaves out the rest", async () => {
  const [pixels, stopping] = [blank(512, 2048), new AbortController()];
  const compressing = compressPixels(pixels, 2, stopping.signal);
  stopping.abort(new Error("enough"));
  await expect(compressing).rejects.toThrow("enough");
  expect((await compressPixels(pixels, 2)).equals(await compressPixels(pixels, Infinity))).toBe(true);
});

test("what is uploaded ahead is not copied by the frame, unless it is edited", async () => {
  const renderer = await rendererForTest({ width: 4, height: 4, workers: 0 });
  const map = new Texture({ ...blank(256, 256), type: "float" });
  const scene = new Scene().add(
    new Mesh(planeGeometry({ width: 99, depth: 99 }), new Material({ map, shading: "unlit" })),
  );
  const camera = new PerspectiveCamera();
  camera.position.y = 1;
  camera.rotation.x = -Math.PI / 2;
  await renderer.render(new Scene(), camera);
  expect([...uploadAhead(renderer.cache, scene)].length).toBeGreaterThan(2);
  map.update(new Float32Array(4 * 256).fill(1), { x: 0, y: 0, width: 256, height: 1 });
  const { uploadedBytes } = await renderer.render(scene, camera);
  expect(uploadedBytes).toBeGreaterThanOrEqual(4 * 256);
  expect(uploadedBytes).toBeLessThan(4 * 256 * 256);
  const fresh = await rendererForTest({ width: 4, height: 4, workers: 1 });
  expectSameBytes(renderer.readPixels(), await fresh.capture(scene, camera));
});
