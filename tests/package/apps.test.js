// The packed package draws with threads in apps that configure nothing for it.
import { readdirSync, statSync } from "node:fs";
import { cp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { eventually } from "../browser/demo-page.js";
import { drawEngineScenes } from "../browser/engine-scenes.js";
import { startNginx } from "../support/nginx.js";
import { draw, OPTIONS } from "./app/src/cube.js";
import { effectsWith } from "./app/src/pages/effects.js";
import { loadPair } from "./app/src/pages/loaders.js";
import { drawWithThree } from "./app/src/pages/three.js";
import { startVite, viteBuild, webpackBuild } from "./bundlers.js";
import { BUILD_TIMEOUT_MS, makeFolder, PROJECT } from "./install.js";
import { APP, CUBE, folderForTest, INSTALLED, pictureFrom } from "./installed.js";
import {
  addToHead,
  expectThreads,
  expectViewer,
  ISOLATED,
  openerForFile,
  plainSite,
  serve,
  serveElsewhere,
} from "./pages.js";

const open = await openerForFile();

const models = ["draco.glb", "meshopt.glb"].map((name) => join(APP, "public", name));
/** What each of the app's pages must show. */
const PICTURES = {
  mesh: CUBE,
  "own-worker": CUBE,
  "worker-url": CUBE,
  loaders: await pictureFrom(await draw({ workers: 0 }, await loadPair(...models))),
  effects: await pictureFrom(await draw({ workers: 0, effects: effectsWith() })),
  three: await pictureFrom(await drawWithThree({ workers: 0 })),
};

/** Each builds the app in a folder, if it needs to, and serves it. */
const SET_UPS = {
  "vite dev": () => startVite("dev"),
  async "vite build and preview"(outDir) {
    expect(await viteBuild(outDir)).toBe("");
    const assets = join(outDir, "assets");
    const large = readdirSync(assets).filter((name) => statSync(join(assets, name)).size > 500_000);
    expect(
      large.filter((name) => !name.startsWith("three-")),
      "chunks that Vite would warn of",
    ).toEqual([]);
    return startVite("preview", "--outDir", outDir);
  },
  async webpack(outDir) {
    expect(await webpackBuild(outDir, { mode: "production" })).toBe("");
    return startNginx(outDir, ISOLATED);
  },
};

describe.each(Object.keys(SET_UPS))("with %s", (setUp) => {
  let folder;
  let server;
  beforeAll(async () => {
    folder = await makeFolder();
    server = await SET_UPS[setUp](folder);
  }, BUILD_TIMEOUT_MS);
  afterAll(async () => {
    await server?.close();
    await rm(folder, { recursive: true });
    expect(server?.warnings?.() ?? "").toBe("");
  });

  test.each(Object.keys(PICTURES))("the page %s", async (name) => {
    await expectThreads(await open(`${server.url}?${name}`), PICTURES[name]);
  });

  if (setUp.startsWith("vite")) {
    test("an effect in TypeScript, on workers from the worker's file", async () => {
      await expectThreads(await open(`${server.url}?vite-only`), PICTURES.effects);
    });
  }

  test("the viewer", () => expectViewer(open, `${server.url}?viewer`));

  test("React in StrictMode, which leaves no worker behind", async () => {
    const page = await open(`${server.url}?react`);
    await expectThreads(page);
    expect(await page.evaluate(() => globalThis.mounts)).toBe(setUp === "vite dev" ? 2 : 1);
    expect(page.workers()).toHaveLength(OPTIONS.workers);
    await page.evaluate(() => globalThis.root.unmount());
    await eventually(() => page.workers().length).toBe(0);
    expect(page.errors).toEqual([]);
  });
});

// Its minifier has miscompiled a plain condition in the pool, and one cube reaches little of the code.
test(
  "minified by webpack, it draws materials, shadows, voxels, cells and effects as Node does",
  async () => {
    const site = await folderForTest();
    const settings = {
      mode: "production",
      entry: join(PROJECT, "tests/browser/engine-scenes.js"),
      output: { library: "scenes" },
      // The checkout's tsconfig.json would lead "rastile" to the sources.
      resolve: { tsconfig: false },
    };
    expect(await webpackBuild(site, settings)).toBe("");
    const page = await open(await serve(site, ISOLATED));
    const glb = [...(await readFile(models[0]))];
    const pictures = await page.evaluate((inputs) => scenes.drawEngineScenes(...inputs), [OPTIONS.workers, glb]);
    const expected = await drawEngineScenes(0, glb);
    expect(Object.keys(expected).filter((name) => pictures[name].base64 !== expected[name].base64)).toEqual([]);
    expect([...page.errors, ...page.warnings]).toEqual([]);
  },
  BUILD_TIMEOUT_MS,
);

describe("with no bundler", () => {
  test.each(["mesh", "own-worker"])("the page %s needs no import map", async (name) => {
    await expectThreads(await open(`${await serve(await plainSite(), ISOLATED)}?${name}`));
  });

  test("the page three maps only three", async () => {
    const site = await plainSite();
    await symlink(join(APP, "node_modules/three/build"), join(site, "three"), "junction");
    await addToHead(site, '<script type="importmap">{ "imports": { "three": "/three/three.module.js" } }</script>');
    await expectThreads(await open(`${await serve(site, ISOLATED)}?three`), PICTURES.three);
  });

  test("a frame whose code does not load says so, and the next one asks for it again", async () => {
    const page = await open(`${await serve(await plainSite(), ISOLATED)}?mesh`);
    await page.route("**/tones-*.js", (route) => route.abort(), { times: 1 });
    const outcomes = await page.evaluate(`import("/src/cube.js").then(async ({ draw, stage }) => {
      const [renderer, { scene, camera }] = [await draw({ workers: 0 }), stage()];
      scene.toneMapping = "aces";
      const render = () => renderer.render(scene, camera).then(() => "drawn", ({ code }) => code);
      return [await render(), await render()];
    })`);
    expect(outcomes).toEqual(["read-failed", "drawn"]);
  });

  test("the modules may come from a second origin", async () => {
    const library = await serveElsewhere(join(INSTALLED, "dist/browser"), "add_header Access-Control-Allow-Origin *;");
    const url = await serve(await plainSite({ library }), ISOLATED);
    await expectThreads(await open(`${url}?loaders`), PICTURES.loaders);
    await expectThreads(await open(`${url}?effects`), PICTURES.effects);
    await expectViewer(open, `${url}?viewer`);
  });
});

describe("a page that draws one mesh downloads under 110 kB gzipped", { timeout: BUILD_TIMEOUT_MS }, () => {
  const sites = {
    async vite(outDir) {
      const root = join(APP, "one-mesh");
      await cp(join(APP, "src"), join(root, "src"), { recursive: true });
      await cp(join(APP, "index.html"), join(root, "index.html"));
      await writeFile(join(root, "src/index.js"), 'import "./one-mesh.js";');
      await viteBuild(outDir, { root });
      return outDir;
    },
    async webpack(outDir) {
      await webpackBuild(outDir, { mode: "production", entry: "./src/one-mesh.js" });
      return outDir;
    },
    "no bundler": () => plainSite({ root: "core" }),
  };

  test.each(Object.keys(sites))("with %s", async (name) => {
    const url = await serve(await sites[name](await folderForTest()), ISOLATED);
    const page = await open("about:blank");
    const bodies = [];
    page.on("response", (response) => response.url().startsWith("http") && bodies.push(response.body()));
    await page.goto(`${url}?mesh`);
    await expectThreads(page);
    const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
    console.info(`One mesh with ${name}: ${bytes} bytes gzipped`);
    expect(bytes).toBeGreaterThan(30_000);
    expect(bytes).toBeLessThan(110_000);
    expect(Buffer.concat(await Promise.all(bodies)).toString()).not.toMatch(/texStorage3D|gl_FragCoord/);
  });
});
