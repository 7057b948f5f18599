import { getEventListeners } from "node:events";
import { symlink, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { loadModel } from "rastile/loaders";
import { describe, expect, test, vi } from "vitest";
import { loadModelOn } from "../../src/main/loaders/load-model.ts";
import { nodePlatform } from "../../src/main/loaders/node/platform.ts";
import { binaryStl, plyFile, textStl, voxFile, voxShape } from "./binary-files.js";
import { CORNERS, gltfOf, QUARTERS_PNG } from "./gltf-files.js";
import { expectError, folderOf, loadFiles, loadText, serve, summaryOf, TRIANGLE } from "./helpers.js";
import { SAMPLE } from "./sample.js";

const OBJ = SAMPLE["sign.obj"];
const RED_LIBRARY = "newmtl a\nKd 1 0 0";
const using = (library) => `mtllib ${library}\nusemtl a\n${TRIANGLE}f 1 2 3`;
const colorOf = (model) => model.children[0].material.color;
/** Over 6 MB, which is read and parsed in several steps. */
const LARGE = `${TRIANGLE}${`f 1 2 3 # ${"padding ".repeat(99)}\n`.repeat(8000)}`;

describe("sources", () => {
  test("paths, URLs and every kind of bytes give the same model", async () => {
    const path = join(await folderOf(SAMPLE), "sign.obj");
    const url = `${(await serve(SAMPLE)).url}sign.obj?version=2`;
    const expected = summaryOf(await loadModel(path));
    for (const source of [relative(".", path), pathToFileURL(path), pathToFileURL(path).href, url, new URL(url)]) {
      expect(summaryOf(await loadModel(source))).toEqual(expected);
    }
    const bytes = new TextEncoder().encode(OBJ);
    const padded = new TextEncoder().encode(`xx${OBJ}xx`);
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
    shared.set(bytes);
    const views = [bytes, bytes.buffer, shared, padded.subarray(2, -2), new DataView(padded.buffer, 2, bytes.length)];
    for (const source of [...views, new Blob([OBJ]), new File([OBJ], "sign.obj"), `data:,${encodeURIComponent(OBJ)}`]) {
      expect(summaryOf(await loadModel(source, { resolve: (name) => Buffer.from(SAMPLE[name]) }))).toEqual(expected);
    }
  });

  test("what cannot be read is named, with the reason", async () => {
    const folder = await folderOf({});
    const { url } = await serve({ "cut.obj": (response) => response.write("v 0", () => response.destroy()) });
    await expectError(loadModel(join(folder, "gone.obj")), "read-failed", /gone\.obj .*no such file/);
    await expectError(loadModel(folder), "read-failed", /it is a folder/);
    await expectError(loadModel(`${url}gone.obj?token=secret`), "read-failed", /gone\.obj cannot be read: .*404/);
    await expectError(loadModel(`${url}cut.obj`), "read-failed", /cut\.obj cannot be read/);
    await expectError(loadModel("http://"), "read-failed", /not a valid URL/);
  });

  test("a .bin that was renamed with its .gltf is found, if it has the right length", async () => {
    const gltf = gltfOf((each) => each.shape());
    const files = { "chair.gltf": gltf.text("scene.bin"), "chair.bin": gltf.binary };
    expect((await loadFiles(files)).children).toHaveLength(1);
    await expectError(
      loadFiles({ ...files, "chair.bin": Buffer.alloc(99) }),
      "read-failed",
      /scene\.bin cannot be read/,
    );
  });

  test("wrong arguments are refused", async () => {
    for (const source of [undefined, 7, "", [1], {}])
      await expectError(loadModel(source), "invalid-argument", /A source/);
    await expectError(loadModel(TRIANGLE), "invalid-argument", /text goes in a Blob/);
    await expectError(loadText(OBJ, { onprogress() {} }), "unknown-option", /onProgress/);
    await expectError(loadText(OBJ, { signal: new AbortController() }), "invalid-argument", /AbortSignal/);
    await expectError(loadText(OBJ, { resolve: {} }), "invalid-argument", /resolve must be a function/);
    await expectError(loadText(OBJ, { resolve: () => 7 }), "invalid-argument", /not 7/);
    await expectError(loadText(OBJ, { limits: { faces: 1 } }), "unknown-option", /triangles/);
    await expectError(loadText(OBJ, { limits: { bytes: -1 } }), "out-of-range", /limits\.bytes/);
  });
});

describe("what a model on disk may reach", () => {
  test("nothing outside its folder, by any spelling or link", async () => {
    const root = await folderOf({
      "secret.mtl": RED_LIBRARY,
      "in-2/secret.mtl": RED_LIBRARY,
      "in/..a.mtl": RED_LIBRARY,
    });
    const secret = join(root, "secret.mtl");
    await symlink(secret, join(root, "in/link.mtl"));
    await symlink(root, join(root, "in/up"), "junction");
    const load = async (library) => {
      await writeFile(join(root, "in/a.obj"), using(library));
      return loadModel(join(root, "in/a.obj"));
    };
    const spellings = ["../secret.mtl", "..\\secret.mtl", "x/../../secret.mtl", "../in-2/secret.mtl", "../absent.mtl"];
    for (const library of [...spellings, secret, pathToFileURL(secret).href, "link.mtl", "LINK.mtl", "up/secret.mtl"]) {
      const model = await load(library);
      expect(model.warnings, library).toEqual([expect.stringMatching(/outside the model's folder/)]);
      expect(colorOf(model)).toBe(0xffffff);
    }
    for (const library of ["..a.mtl", join(root, "in/..a.mtl")]) expect(colorOf(await load(library))).toBe(0xff0000);
  });

  test("not the network, unless resolve says so", async () => {
    const { url, requests } = await serve({ "a.mtl": RED_LIBRARY });
    const files = { "a.obj": using(`${url}a.mtl`) };
    expect((await loadFiles(files)).warnings).toEqual([expect.stringMatching(/a\.mtl is on the network/)]);
    expect((await loadText(files["a.obj"])).warnings).toEqual([expect.stringMatching(/a\.mtl .*resolve/)]);
    expect(requests).toEqual([]);
    expect(colorOf(await loadFiles(files, { resolve: async (path) => path }))).toBe(0xff0000);
  });

  test("resolve may leave a file to the usual search, and its failure is a warning", async () => {
    const asked = [];
    const model = await loadFiles(SAMPLE, { resolve: (path) => void asked.push(path) });
    expect([asked, model.warnings]).toEqual([["sign.mtl", "paint.png"], []]);
    const { warnings } = await loadText(OBJ, { resolve: () => Promise.reject(new Error("the store is down")) });
    expect(warnings).toEqual([expect.stringMatching(/sign\.mtl .*the store is down/)]);
  });
});

describe("what a model from the web may reach", () => {
  const redirect = (location) => (response) => response.writeHead(302, { location }).end();

  test.each(["../lib/a #1?%.mtl", "/LIB/A #1?%.MTL", "moved.mtl"])("its own origin: %s", async (library) => {
    const files = { "lib/a #1?%.mtl": RED_LIBRARY, "in/moved.mtl": redirect("/b.mtl"), "b.mtl": RED_LIBRARY };
    const { url } = await serve({ ...files, "in/a.obj": using(library) });
    expect(colorOf(await loadModel(`${url}in/a.obj`))).toBe(0xff0000);
  });

  test("no other origin, even by a redirect, and not the disk", async () => {
    const other = await serve({ "a.mtl": RED_LIBRARY });
    const onDisk = pathToFileURL(join(await folderOf({ "a.mtl": RED_LIBRARY }), "a.mtl")).href;
    for (const library of [`${other.url}a.mtl`, "moved.mtl", onDisk]) {
      const { url } = await serve({ "a.obj": using(library), "moved.mtl": redirect(`${other.url}a.mtl`) });
      expect((await loadModel(`${url}a.obj`)).warnings).toEqual([expect.stringMatching(/outside the model's origin/)]);
    }
    const { url } = await serve({ "a.obj": using(`${other.url.replace("http:", "")}a.mtl`) });
    expect(colorOf(await loadModel(`${url}a.obj`))).toBe(0xffffff);
    expect(other.requests).toEqual([]);
  });

  test.each([
    ["beside the target", { "v2/a.mtl": RED_LIBRARY, "latest/a.mtl": "newmtl a" }],
    ["beside the link", { "latest/a.mtl": RED_LIBRARY }],
  ])("after a redirect, files are found %s, also on the target's origin", async (_, files) => {
    const store = await serve({ ...files, "v2/a.obj": using("a.mtl") });
    const { url } = await serve({ ...files, "latest/a.obj": redirect(`${store.url}v2/a.obj?signature=1`) });
    expect(colorOf(await loadModel(`${url}latest/a.obj`))).toBe(0xff0000);
  });

  test("a redirected library finds its images beside itself", async () => {
    const moved = { "sign.mtl": redirect("/lib/sign.mtl"), "lib/sign.mtl": SAMPLE["sign.mtl"] };
    const { url } = await serve({ "sign.obj": OBJ, ...moved, "lib/paint.png": SAMPLE["paint.png"] });
    expect((await loadModel(`${url}sign.obj`)).warnings).toEqual([]);
  });

  test("a URL's password goes to its own origin, and to no other", async () => {
    const heard = [];
    const noting = (body) => (response, request) => heard.push(request.headers.authorization) && response.end(body);
    const store = await serve({ "a.obj": noting(using("a.mtl")), "a.mtl": noting(RED_LIBRARY) });
    const { url } = await serve({ "a.obj": redirect(`${store.url}a.obj`) });
    for (const base of [store.url, url]) {
      expect(colorOf(await loadModel(`${base.replace("//", "//me:p%40ss@")}a.obj`))).toBe(0xff0000);
    }
    expect(heard).toEqual([...Array(2).fill(`Basic ${btoa("me:p@ss")}`), undefined, undefined]);
  });

  test("a glTF buffer's query reaches the server", async () => {
    const gltf = gltfOf((each) => each.shape());
    const signed = (response, { url }) => response.writeHead(url.endsWith("?key=a%2Fb") ? 200 : 403).end(gltf.binary);
    const { url } = await serve({ "a.gltf": gltf.text("data.bin?key=a%2Fb"), "data.bin": signed });
    expect((await loadModel(`${url}a.gltf`)).children).toHaveLength(1);
  });

  test("no error, warning or progress report has a password or a query", async () => {
    const secret = (base, name) => `${base.replace("//", "//me:secret@")}${name}?token=secret`;
    const files = { "junk.png": "junk" };
    const [{ url }, other] = [await serve(files), await serve({})];
    const maps = [secret(url, "gone.png"), secret(url, "junk.png"), secret(other.url, "a.png"), "b.png?token=secret"];
    const text = maps.map((map, at) => `newmtl ${at}\nmap_Kd ${map}\nusemtl ${at}\n${TRIANGLE}f 1 2 3\n`).join("");
    files["a.obj"] = text;
    const said = [];
    const onProgress = ({ file }) => said.push(file);
    for (const source of [secret(url, "a.obj"), join(await folderOf(files), "a.obj"), Buffer.from(text)]) {
      const { warnings } = await loadModel(source, { onProgress });
      expect(warnings).toHaveLength(maps.length);
      said.push(warnings);
    }
    const spoilt = [secret(url, "gone.obj"), secret("http://[/", "a.obj"), secret("s3://bucket/", "a.obj")];
    for (const source of [...spoilt, `${spoilt[0]}\n`]) said.push(await loadModel(source).catch((error) => error));
    expect(inspect(said, { depth: 9 })).not.toMatch(/secret/);
  });

  test("an app's page in place of a file counts as missing", async () => {
    const page = (response) => response.setHeader("Content-Type", "text/html").end("<!doctype html>");
    const { url } = await serve({ "a.obj": using("a.mtl"), "a.mtl": page });
    expect((await loadModel(`${url}a.obj`)).warnings).toEqual([expect.stringMatching(/a\.mtl .*no such file/)]);
  });
});

describe("limits", () => {
  const bytes = Object.values(SAMPLE).reduce((sum, file) => sum + file.length, 0);

  test.each(Object.entries({ bytes, files: 2, objects: 4, vertices: 5, triangles: 6, textureSize: 2, texels: 2 }))(
    "%s lets %d pass, and no more",
    async (name, needed) => {
      expect((await loadFiles(SAMPLE, { limits: { [name]: needed } })).warnings).toEqual([]);
      expect((await loadFiles(SAMPLE, { limits: { [name]: Infinity } })).warnings).toEqual([]);
      const message = `needs limits.${name} to be at least ${needed}, and it is ${needed - 1}`;
      await expectError(loadFiles(SAMPLE, { limits: { [name]: needed - 1 } }), "limit-exceeded", message);
    },
  );

  test("a response that claims too much is refused unread, and an endless one is hung up on", async () => {
    let endless;
    const hungUp = new Promise((resolve) => {
      endless = (response) => {
        const timer = setInterval(() => response.write("#".repeat(4000)), 1);
        response.on("close", () => resolve(clearInterval(timer)));
      };
    });
    const huge = (response) => response.writeHead(200, { "Content-Length": 9e12 }).write("v");
    const { url } = await serve({ "huge.obj": huge, "endless.obj": endless });
    await expectError(loadModel(`${url}huge.obj`), "limit-exceeded", /9000000000000/);
    await expectError(loadModel(`${url}endless.obj`, { limits: { bytes: 10_000 } }), "limit-exceeded", /limits\.bytes/);
    await hungUp;
  });
});

describe("progress and abort", () => {
  test("each stage rises to the file's size", async () => {
    const events = [];
    await loadFiles({ "large.obj": LARGE }, { onProgress: (event) => events.push(event) });
    for (const stage of ["read", "parse"]) {
      const steps = events.filter((event) => event.stage === stage).map(({ loaded }) => loaded);
      expect(steps.length).toBeGreaterThan(1);
      expect(steps).toEqual([...new Set(steps)].sort((a, b) => a - b));
      expect(steps.at(-1)).toBe(LARGE.length);
    }
    expect(events.every(({ file, total }) => file.endsWith("large.obj") && total === LARGE.length)).toBe(true);
  });

  test.each(["read", "parse"])("an abort in the %s stage is the last that is heard", async (stage) => {
    const controller = new AbortController();
    let late = 0;
    const onProgress = (event) => {
      if (controller.signal.aborted) late++;
      if (event.stage === stage) controller.abort("enough");
    };
    const load = loadFiles({ "large.obj": LARGE }, { signal: controller.signal, onProgress });
    expect((await expectError(load, "aborted", /large\.obj/)).cause).toBe("enough");
    await loadText(LARGE);
    expect(late).toBe(0);
  });

  // Each is a little over one slice of 1 MiB.
  const facet = textStl([CORNERS]).replace(/^.*solid.*\n/gm, "");
  const zeros = (header) => Buffer.concat([header, Buffer.alloc(1_200_000)]);
  const cloud = plyFile({ vertex: ["double x, double y, double z"] }, { format: "binary_little_endian" });
  test.each([
    ["text STL", () => Buffer.from(`solid\n${facet.repeat(13_000)}endsolid`)],
    ["binary STL", () => zeros(binaryStl([], { count: 24_000 }))],
    ["PLY", () => zeros(Buffer.from(`${cloud}`.replace("vertex 0", "vertex 50000")))],
    ["glTF", () => gltfOf((gltf) => [gltf.shape(), gltf.shape()]).glb()],
    ["MagicaVoxel", () => voxFile([["NOTE", "x".repeat(1 << 20)], ...voxShape([1, 1, 1], [0, 0, 0, 1])])],
  ])("%s tells of its progress, and can be aborted part way", async (_, makeFile) => {
    const [file, controller] = [makeFile(), new AbortController()];
    const onProgress = ({ stage, loaded, total }) =>
      stage === "parse" && loaded > 0 && loaded < total && controller.abort();
    await expectError(loadModel(file, { signal: controller.signal, onProgress }), "aborted", /The model/);
  });

  test("an abort ends a wait for a server or for resolve, and one beforehand reads nothing", async () => {
    const [first, second] = [new AbortController(), new AbortController()];
    const { url, requests } = await serve({ "a.obj": using("a.mtl"), "a.mtl": () => first.abort() });
    await expectError(loadModel(`${url}a.obj`, { signal: first.signal }), "aborted", /a\.obj/);
    await expectError(loadModel(`${url}b.obj`, { signal: first.signal }), "aborted", /b\.obj/);
    expect(requests).toEqual(["a.obj", "a.mtl"]);
    const resolve = () => new Promise(() => second.abort());
    await expectError(loadText(OBJ, { signal: second.signal, resolve }), "aborted", /aborted/);
  });

  test("an abort is heard between one embedded image and the next", async () => {
    const file = gltfOf((gltf) => {
      for (let count = 0; count < 5; count++) {
        const baseColorTexture = { index: gltf.texture(QUARTERS_PNG) };
        gltf.shape({ material: gltf.add("materials", { pbrMetallicRoughness: { baseColorTexture } }) });
      }
    }).glb();
    const controller = new AbortController();
    const decodePixels = vi.fn(async () => {
      queueMicrotask(() => setImmediate(() => controller.abort()));
      return new Uint8Array(16);
    });
    const loading = loadModelOn({ ...nodePlatform, decodePixels }, file, { signal: controller.signal });
    await expectError(loading, "aborted", /aborted/);
    expect(decodePixels.mock.calls.length).toBeLessThan(3);
  });

  test("a finished load leaves nothing on its signal", async () => {
    const { signal } = new AbortController();
    await loadFiles(SAMPLE, { signal });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});
