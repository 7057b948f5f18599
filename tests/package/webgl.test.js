// The packed package's WebGL, as Node programs and bundlers take it.
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { viteBuild, webpackBuild } from "./bundlers.js";
import { BUILD_TIMEOUT_MS, run } from "./install.js";
import { APP, folderForTest, INSTALLED } from "./installed.js";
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

test("under the name gl, the package is headless-gl", async () => {
  const folder = await folderForTest();
  await mkdir(join(folder, "node_modules"));
  await symlink(INSTALLED, join(folder, "node_modules/gl"), "junction");
  const use = `const gl = createGL(1, 1); ${DRAW} console.log(pixel.join(), gl instanceof createGL.WebGLRenderingContext)`;
  expect(await evaluate(folder, "module", `import createGL from "gl"; ${use}`)).toBe("255,0,0,255 true");
  if (!process.features.require_module) return;
  expect(await evaluate(folder, "commonjs", `const createGL = require("gl"); ${use}`)).toBe("255,0,0,255 true");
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
