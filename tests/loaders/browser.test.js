import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadModel, loadTexture } from "rastile/loaders";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startBrowser } from "../support/browser.js";
import { compressedGlb, richGltf } from "./gltf-files.js";
import { drawablesOf, folderOf, serve, TRIANGLE } from "./helpers.js";
import { BLUE, CUT_IMAGES, IMAGE_CASES, RED, rgbaPng, worstError } from "./image-files.js";
import { basisKtx2, plainKtx2 } from "./ktx2-files.js";
import { SAMPLE } from "./sample.js";

let folder;
let browser;
let page;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "rastile-loaders-"));
  const files = { ...SAMPLE, "lonely.obj": `mtllib gone.mtl\n${TRIANGLE}f 1 2 3` };
  for (const method of ["draco", "meshopt"]) files[`${method}.glb`] = await compressedGlb(method);
  Object.assign(files, { "rich.gltf": richGltf().text("rich.bin"), "rich.bin": richGltf().binary });
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  browser = await startBrowser({ publicDir: folder });
  page = await browser.newPage();
});

afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});

/** Through shared memory, which the browser's decoders do not take as it is. */
function decodeInPage(cases) {
  return page.evaluate(
    async (files) => {
      const { loadTexture } = await load("rastile/loaders");
      const decode = async (file) => {
        const bytes = new Uint8Array(new SharedArrayBuffer(file.length));
        bytes.set(file);
        const { width, height, data } = await loadTexture(bytes);
        return { width, height, data: [...data] };
      };
      return Promise.all(files.map((file) => decode(file).catch(({ code, message }) => ({ code, message }))));
    },
    cases.map(({ bytes }) => [...bytes]),
  );
}

test("images decode as they do in Node", async () => {
  const textures = await decodeInPage(IMAGE_CASES);
  for (const [index, { name, width, height, texels, tolerance }] of IMAGE_CASES.entries()) {
    expect(textures[index], name).toMatchObject({ width, height });
    expect(worstError(textures[index].data, texels), name).toBeLessThanOrEqual(tolerance);
  }
});

test("images that are cut short are refused", async () => {
  expect((await decodeInPage(CUT_IMAGES)).map(({ code }) => code)).toEqual(CUT_IMAGES.map(() => "invalid-file"));
});

test("a model from a relative URL, or from dropped files, is the one that Node loads", async () => {
  const models = await page.evaluate(async (names) => {
    const { loadModel } = await load("rastile/loaders");
    const dropped = new Map();
    for (const name of names) dropped.set(name, new File([await (await fetch(name)).blob()], name));
    const resolve = (path) => dropped.get(path);
    return [await loadModel("sign.obj"), await loadModel(dropped.get("sign.obj"), { resolve })].map((model) => {
      const parts = [];
      model.traverse(({ geometry, material }) => {
        if (geometry) parts.push([[...geometry.positions], material.color, [...(material.map?.data ?? [])]]);
      });
      return { parts, warnings: model.warnings };
    });
  }, Object.keys(SAMPLE));
  const parts = drawablesOf(await loadModel(join(folder, "sign.obj"))).map(({ geometry, material }) => [
    [...geometry.positions],
    material.color,
    [...(material.map?.data ?? [])],
  ]);
  expect(models).toEqual([
    { parts, warnings: [] },
    { parts, warnings: [] },
  ]);
  expect(page.errors).toEqual([]);
});

test("glTF, compressed or in a FileList, is what Node loads", async () => {
  const models = await page.evaluate(async () => {
    const { loadModel } = await load("rastile/loaders");
    const { items, files } = new DataTransfer();
    for (const name of ["rich.bin", "rich.gltf"]) items.add(new File([await (await fetch(name)).blob()], name));
    const loaded = await Promise.all(["draco.glb", "meshopt.glb", files].map((source) => loadModel(source)));
    return loaded.map((model) => [
      [...model.find("square").geometry.positions],
      [...model.find("square").material.map.data],
    ]);
  });
  for (const [index, name] of ["draco.glb", "meshopt.glb", "rich.gltf"].entries()) {
    const { geometry, material } = (await loadModel(join(folder, name))).find("square");
    expect(models[index]).toEqual([[...geometry.positions], [...material.map.data]]);
  }
  expect(page.errors).toEqual([]);
});

test("a dropped folder keeps its paths, and its least nested model is loaded", async () => {
  const face = (name) => `o ${name}\nusemtl ${name}\nf 1/1 2/1 3/1\n`;
  const root = await folderOf({
    "chair/._chair.obj": "\0\x05\x16\x07",
    "chair/README.txt": "A chair",
    "chair/a/diffuse.png": rgbaPng([[RED]]),
    "chair/a/leg.obj": `${TRIANGLE}f 1 2 3`,
    "chair/b/diffuse.png": rgbaPng([[BLUE]]),
    "chair/chair.mtl": "newmtl a\nmap_Kd a/diffuse.png\nnewmtl b\nmap_Kd b/diffuse.png",
    "chair/chair.obj": `mtllib chair.mtl\n${TRIANGLE}vt 0 0\n${face("a")}${face("b")}`,
    // Chromium lists a folder a hundred entries at a time.
    ...Object.fromEntries(Array.from({ length: 110 }, (_, index) => [`chair/${index}.txt`, ""])),
  });
  await page.evaluate(async () => {
    const { droppedFiles, loadModel } = await load("rastile/loaders");
    document.ondragover = (event) => event.preventDefault();
    globalThis.dropped = new Promise((resolve) => {
      document.ondrop = (event) => resolve(event.preventDefault() ?? droppedFiles(event.dataTransfer));
    }).then(async (files) => {
      const model = await loadModel(files);
      const texels = ["a", "b"].map((name) => [...model.find(name).material.map.data]);
      return { count: files.length, texels, warnings: model.warnings };
    });
  });
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(root, "chair")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 50, y: 50, data });
  }
  expect(await page.evaluate(() => dropped)).toEqual({
    count: 117,
    texels: [RED, BLUE],
    warnings: [expect.stringMatching(/chair\/chair\.obj is loaded, and not chair\/a\/leg\.obj$/)],
  });
});

test("files, URLs and signals may come from another frame", async () => {
  const counts = await page.evaluate(async (text) => {
    const { loadModel } = await load("rastile/loaders");
    const other = document.body.appendChild(document.createElement("iframe")).contentWindow;
    const file = new other.File([text], "a.obj");
    const sources = [file, [file], new other.Blob([text]), new other.URL(URL.createObjectURL(file))];
    const { signal } = new other.AbortController();
    return Promise.all(sources.map(async (source) => (await loadModel(source, { signal })).children.length));
  }, `${TRIANGLE}f 1 2 3`);
  expect(counts).toEqual([1, 1, 1, 1]);
});

test("a missing library, or one on another origin, is a warning", async () => {
  const other = await serve({ "a.mtl": "newmtl a" });
  await page.route("**/abroad.obj", (route) => route.fulfill({ body: `mtllib ${other.url}a.mtl\n${TRIANGLE}f 1 2 3` }));
  const warnings = await page.evaluate(async () => {
    const { loadModel } = await load("rastile/loaders");
    return [...(await loadModel("lonely.obj")).warnings, ...(await loadModel("abroad.obj")).warnings];
  });
  expect(warnings).toEqual([
    expect.stringMatching(/gone\.mtl .*no such file/),
    expect.stringMatching(/outside the model's origin/),
  ]);
  expect(other.requests).toEqual([]);
});

test("the page runs during a long parse, and can abort it", async () => {
  const outcome = await page.evaluate(async (triangle) => {
    const { loadModel } = await load("rastile/loaders");
    const controller = new AbortController();
    let share = 0;
    const onProgress = ({ stage, loaded, total }) => {
      if (stage !== "parse") return;
      share = loaded / total;
      setTimeout(() => controller.abort());
    };
    const file = new Blob([triangle, "f 1 2 3\n".repeat(5e6)]);
    const { code } = await loadModel(file, { signal: controller.signal, onProgress }).catch((error) => error);
    return { code, wasUnfinished: share < 1 };
  }, TRIANGLE);
  expect(outcome).toEqual({ code: "aborted", wasUnfinished: true });
});

test("KTX2 has the same texels as in Node, on a page that forbids eval", async () => {
  const files = [
    await basisKtx2({ isUASTC: false }),
    await basisKtx2({ isUASTC: true }),
    plainKtx2(Buffer.alloc(16, 7), { scheme: 2 }),
  ];
  const strict = await browser.newPage();
  const texels = await strict.evaluate(
    async (lists) => {
      const { loadTexture } = await load("rastile/loaders");
      const content = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
      document.head.append(
        Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }),
      );
      // The debugger lifts the policy for the task that it starts.
      await new Promise((resolve) => setTimeout(resolve));
      const canEvaluate = await Promise.try(() => Function("return true")()).catch(() => false);
      const textures = await Promise.all(lists.map((list) => loadTexture(Uint8Array.from(list))));
      return [canEvaluate, ...textures.map(({ data }) => [...data])];
    },
    files.map((file) => [...file]),
  );
  expect(texels).toEqual([
    false,
    ...(await Promise.all(files.map(async (file) => [...(await loadTexture(file)).data]))),
  ]);
  await strict.close();
});
