import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, preview } from "vite";
import { launchChromium } from "../../support/chromium.js";
import { BenchError } from "../errors.js";

/** A driver is chosen when Chromium starts, so each contender has a browser of its own. */
const CONTENDERS = [
  {
    name: "llvmpipe",
    library: "three",
    driver: /llvmpipe/i,
    needs: "Linux with Mesa; on Debian, apt-get install libgl1-mesa-dri libegl1 libegl-mesa0 libgles2",
    launch: {
      args: ["--enable-gpu", "--ignore-gpu-blocklist", "--use-gl=angle", "--use-angle=gl-egl"],
      env: { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1", EGL_PLATFORM: "surfaceless" },
    },
  },
  {
    name: "SwiftShader",
    library: "three",
    driver: /swiftshader/i,
    needs: "a Chromium that includes it",
    launch: { args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"] },
  },
  { name: "rastile", library: "rastile" },
];

const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** The page is bundled from `dist`, as a user's would be. */
async function servePage(outDir) {
  const root = fileURLToPath(new URL(".", import.meta.url));
  const config = { root, configFile: false, logLevel: "error", build: { outDir, emptyOutDir: true, minify: false } };
  await build(config);
  return preview({ ...config, preview: { host: "127.0.0.1", port: 0, headers: ISOLATION } });
}

function findWebGlDriver() {
  const gl = document.createElement("canvas").getContext("webgl2");
  return gl?.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL) ?? "no WebGL";
}

/** Chromium falls back to another driver without a word, whose times would then go under the wrong name. */
async function checkDriver({ name, driver, needs }, page) {
  const found = driver && (await page.evaluate(findWebGlDriver));
  if (driver?.test(found) === false)
    throw new BenchError(`Chromium has ${found} in place of ${name}, which needs ${needs}`);
}

/** Calls `use` with each contender that starts, as `{ name, library, version, call }`, and then cleans up. */
export async function withContenders(attempt, use) {
  const outDir = await mkdtemp(join(tmpdir(), "rastile-bench-"));
  const closers = [() => rm(outDir, { recursive: true })];
  try {
    const server = await servePage(outDir);
    closers.push(() => server.close());
    const start = async (contender) => {
      const browser = await launchChromium(contender.launch);
      closers.push(() => browser.close());
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls.local[0]);
      await checkDriver(contender, page);
      const call = (...message) => page.evaluate(([method, ...args]) => globalThis.bench[method](...args), message);
      return { name: contender.name, library: contender.library, version: browser.version(), call };
    };
    const started = [];
    for (const contender of CONTENDERS) started.push(await attempt(contender.name, () => start(contender)));
    return await use(started.filter(Boolean));
  } finally {
    for (const close of closers.reverse()) await close();
  }
}
