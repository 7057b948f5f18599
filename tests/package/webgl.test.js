// The packed package's WebGL, as Node programs and bundlers take it.
import { readFileSync } from "node:fs";
import { copyFile, mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { decode, encode } from "fast-png";
import { describe, expect, inject, test } from "vitest";
import { viteBuild, webpackBuild } from "./bundlers.js";
import { BUILD_TIMEOUT_MS, PROJECT, run } from "./install.js";
import { APP, folderForTest } from "./installed.js";
import { ISOLATED, openerForFile, serve } from "./pages.js";

const open = await openerForFile();

/** Leaves the bytes of a red pixel in `pixel`. */
const DRAW = `
  const pixel = new Uint8Array(4);
  gl.clearColor(1, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);`;

async function evaluate(folder, type, script, ...flags) {
  return (await run(folder, process.execPath, ...flags, `--input-type=${type}`, "--eval", script)).stdout.trim();
}

test.each([
  [
    "module",
    'import { createCanvas } from "rastile/webgl"; const gl = createCanvas(99, 99, { workers: 2 }).getContext("webgl2");',
  ],
  ["commonjs", 'const gl = require("rastile/webgl").createCanvas(99, 99).getContext("webgl");'],
  ["module", 'import createGL from "rastile/gl"; const gl = createGL(99, 99);'],
  ["commonjs", 'const gl = require("rastile/gl")(99, 99);'],
])("a %s draws and exits by itself: %s", async (type, start) => {
  expect(await evaluate(APP, type, `${start} ${DRAW} console.log(pixel.join())`)).toBe("255,0,0,255");
});

/** A registry that has this package alone. It lists no dependencies, since neither entry of `gl` loads any. */
async function serveRegistry() {
  const folder = await folderForTest();
  const url = await serve(folder);
  const release = { name: "rastile", version: "0.1.0", dist: { tarball: new URL("rastile.tgz", url) } };
  const listing = { name: "rastile", "dist-tags": { latest: "0.1.0" }, versions: { "0.1.0": release } };
  await writeFile(join(folder, "rastile"), JSON.stringify(listing));
  await copyFile(inject("tarball"), join(folder, "rastile.tgz"));
  return url;
}

test.each(["file", "npm"])(
  "installed under the name gl by %s:, the package is headless-gl, also for a library that depends on that",
  async (protocol) => {
    const folder = await folderForTest();
    const [spec, ...flags] =
      protocol === "npm"
        ? ["npm:rastile", `--registry=${await serveRegistry()}`, `--cache=${await folderForTest()}`]
        : [`file:${inject("tarball")}`, "--prefer-offline"];
    const files = {
      "package.json": {
        dependencies: { gl: spec, chart: "file:chart" },
        overrides: { gl: "$gl" },
      },
      "chart/package.json": { name: "chart", version: "1.0.0", dependencies: { gl: "^8.0.0" } },
    };
    await mkdir(join(folder, "chart"));
    for (const [name, json] of Object.entries(files)) await writeFile(join(folder, name), JSON.stringify(json));
    await writeFile(join(folder, "chart/index.js"), 'module.exports = require("gl");');
    await run(folder, "npm", "install", "--install-links", "--no-audit", "--no-fund", ...flags);
    const use = `const gl = createGL(1, 1); ${DRAW} console.log(pixel.join(), gl instanceof createGL.WebGLRenderingContext)`;
    expect(await evaluate(folder, "module", `import createGL from "gl"; ${use}`)).toBe("255,0,0,255 true");
    if (!process.features.require_module) return;
    expect(await evaluate(folder, "commonjs", `const createGL = require("chart"); ${use}`)).toBe("255,0,0,255 true");
  },
  BUILD_TIMEOUT_MS,
);

describe("the guide's recipes, as they are written", () => {
  const guide = readFileSync(join(PROJECT, "docs/webgl.md"), "utf8");
  const blocks = [...guide.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
  const recipeWith = (text) => blocks.find((code) => code.includes(text));

  /** A folder within the app, which has these packages too. */
  async function projectWith(...packages) {
    const folder = join(APP, `with-${packages[0]}`);
    await mkdir(join(folder, "node_modules"), { recursive: true });
    for (const name of packages)
      await symlink(join(PROJECT, "node_modules", name), join(folder, "node_modules", name), "junction");
    return folder;
  }

  test("three.js with a texture", async () => {
    const folder = await projectWith("pngjs");
    const data = Uint8Array.of(200, 0, 0, 255, 0, 0, 200, 255);
    await writeFile(join(folder, "crate.png"), encode({ width: 1, height: 2, data }));
    await evaluate(folder, "module", recipeWith("THREE.Texture"));
    const cube = decode(await readFile(join(folder, "cube.png")));
    const column = [10, 150, 330].flatMap((y) => [...cube.data.subarray(4 * (640 * y + 320)).subarray(0, 4)]);
    expect(column).toEqual([0, 0, 0, 255, ...data]);
  });

  test("regl, and the extensions of headless-gl", async () => {
    const script = `${recipeWith("createREGL")} ${recipeWith("STACKGL_")}
      console.log(pixels.length, pixels.subarray(-4).join(), gl.canvas.width, gl.isContextLost());`;
    expect(await evaluate(await projectWith("regl"), "commonjs", script)).toBe("262144 0,0,255,255 512 true");
  });

  test("PixiJS in Vitest", async () => {
    const folder = await projectWith("vitest", "jsdom", "pixi.js");
    const setUp = recipeWith("setupFiles");
    await writeFile(join(folder, "vitest.config.js"), `export default { ${/vitest.config.js: (.*)/.exec(setUp)[1]} };`);
    await writeFile(join(folder, "webgl-setup.js"), setUp);
    await writeFile(join(folder, "square.test.js"), recipeWith("pixi.js"));
    const flags = ["run", "--reporter=json", "--testTimeout=50000"];
    const { stdout } = await run(folder, process.execPath, "node_modules/vitest/vitest.mjs", ...flags);
    expect(JSON.parse(stdout)).toMatchObject({ numTotalTests: 1, numPassedTests: 1 });
  });
});

test("contexts and textures that are dropped give their memory back", async () => {
  const script = `
    import { createCanvas } from "rastile/webgl";
    const open = () => createCanvas(1024, 1024, { memoryLimit: 64 << 20 }).getContext("webgl2", { antialias: false });
    const kept = open();
    let whole = 0;
    for (let round = 0; round < 30; round++) {
      kept.bindTexture(kept.TEXTURE_2D, kept.createTexture());
      kept.texStorage2D(kept.TEXTURE_2D, 1, kept.RGBA8, 1024, 1024);
      whole += (() => { const gl = open(); ${DRAW} return gl.drawingBufferWidth === 1024 && !kept.getError(); })();
      await new Promise(setImmediate);
      gc();
      await new Promise((resolve) => setTimeout(resolve));
    }
    console.log(whole);`;
  expect(await evaluate(APP, "module", script, "--expose-gc")).toBe("30");
});

test.each(["vite", "webpack"])(
  "%s keeps the polyfill, though nothing is imported from it",
  async (bundler) => {
    const [root, outDir] = [join(APP, `polyfill-${bundler}`), await folderForTest()];
    await mkdir(root);
    await writeFile(
      join(root, "index.html"),
      '<link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
    );
    await writeFile(
      join(root, "main.js"),
      `import "rastile/webgl/polyfill";
      const gl = document.createElement("canvas").getContext("webgl"); ${DRAW} document.title = pixel.join();`,
    );
    const entry = join(root, "main.js");
    const complaints =
      bundler === "vite"
        ? await viteBuild(outDir, { root })
        : await webpackBuild(outDir, { mode: "production", entry });
    expect(complaints).toBe("");
    const page = await open(await serve(outDir, ISOLATED));
    await expect.poll(() => page.title(), { timeout: 30_000 }).toBe("255,0,0,255");
  },
  BUILD_TIMEOUT_MS,
);
