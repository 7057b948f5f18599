import { BenchError } from "../errors.js";
import { withPages } from "../pages.js";

/** A driver is chosen when Chromium starts, so each contender has a browser of its own. */
const CONTENDERS = [
  {
    name: "llvmpipe",
    library: "browser",
    driver: /llvmpipe/i,
    needs: "Linux with Mesa; on Debian, apt-get install libgl1-mesa-dri libegl1 libegl-mesa0 libgles2",
    launch: {
      args: ["--enable-gpu", "--ignore-gpu-blocklist", "--use-gl=angle", "--use-angle=gl-egl"],
      env: { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1", EGL_PLATFORM: "surfaceless" },
    },
  },
  {
    name: "SwiftShader",
    library: "browser",
    driver: /swiftshader/i,
    needs: "a Chromium that includes it",
    launch: { args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"] },
  },
  { name: "rastile", library: "rastile" },
];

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
export function withContenders(attempt, use) {
  return withPages(new URL(".", import.meta.url), async (open) => {
    const start = async (contender) => {
      const { browser, page } = await open(contender.launch);
      await checkDriver(contender, page);
      const call = (...message) => page.evaluate(([method, ...args]) => globalThis.bench[method](...args), message);
      return { name: contender.name, library: contender.library, version: browser.version(), call };
    };
    const started = [];
    for (const contender of CONTENDERS) started.push(await attempt(contender.name, () => start(contender)));
    return use(started.filter(Boolean));
  });
}
