import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { RastileError, Vec3 } from "rastile";
import { loadModel } from "rastile/loaders";
import { expect, onTestFinished } from "vitest";

export const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

export const loadText = (text, options) => loadModel(Buffer.from(text), options);

/** A folder of files that lasts for one test. */
export async function folderOf(files) {
  const folder = await mkdtemp(join(tmpdir(), "rastile-loaders-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}

/** Loads the first of the files from disk. */
export async function loadFiles(files, options) {
  return loadModel(join(await folderOf(files), Object.keys(files)[0]), options);
}

/** A server that lasts for one test. A file may be a function that answers. */
export async function serve(files) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.split("?")[0].slice(1));
    requests.push(path);
    if (typeof files[path] === "function") files[path](response, request);
    else Object.assign(response, { statusCode: path in files ? 200 : 404 }).end(files[path]);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}

export async function expectError(promise, code, message) {
  const error = await promise.then(
    () => "no error",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(RastileError);
  expect(error.message).toMatch(message);
  expect(error.code).toBe(code);
  return error;
}

export function drawablesOf(model) {
  const drawables = [];
  model.traverse((node) => node.geometry && drawables.push(node));
  return drawables;
}

/** An attribute's value at each index in turn. */
export function cornersOf({ geometry }, attribute = "positions") {
  const values = geometry[attribute];
  const size = values?.length / geometry.vertexCount;
  const order = geometry.indices ?? Array(geometry.vertexCount).keys();
  return values && [...order].map((vertex) => [...values.subarray(vertex * size, (vertex + 1) * size)]);
}

/** For `toEqual`: the same nested lists of numbers, to some digits. */
export function about(numbers, digits = 5) {
  return typeof numbers === "number"
    ? expect.closeTo(numbers, digits)
    : [...numbers].map((each) => about(each, digits));
}

/** Each triangle's normal, as long as its area. */
export function areasOf(mesh) {
  const corners = cornersOf(mesh).map((position) => new Vec3(...position));
  return Array.from({ length: corners.length / 3 }, (_, triangle) => {
    const [a, b, c] = corners.slice(triangle * 3);
    return b.subtract(a).cross(c.subtract(a)).scale(0.5);
  });
}

/** All that shows of a model, as plain data. */
export function summaryOf(model) {
  const drawables = drawablesOf(model).map((node) => {
    const { name, color, emissive, opacity, map } = node.material;
    return {
      kind: node.constructor.name,
      name: node.name,
      material: { name, color, emissive, opacity, texels: map && [...map.data] },
      corners: ["positions", "normals", "uvs", "colors"].map((attribute) => cornersOf(node, attribute)),
    };
  });
  return { drawables, warnings: model.warnings };
}
