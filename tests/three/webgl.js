import { fileURLToPath } from "node:url";
import { startBrowser } from "../support/browser.js";

/** SwiftShader comes with Chromium, so this WebGL needs no GPU and no driver. */
const WEBGL_FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-background-networking",
  "--disable-component-update",
];

export function startBrowserWithWebGL({ publicDir, alias } = {}) {
  const entries = ["page.js", "fiber-page.js"].map((name) => fileURLToPath(new URL(name, import.meta.url)));
  return startBrowser({
    publicDir,
    config: { resolve: { alias }, optimizeDeps: { entries } },
    launch: { args: WEBGL_FLAGS },
  });
}

/** Calls a function of page.js. Gives the picture of `WebGLRenderer`, the adapter's, and its `info.reason`. */
export function drawInPage(page, name, ...parameters) {
  return page.evaluate(
    async ([name, parameters]) => (await load("tests/three/page.js"))[name](...parameters),
    [name, parameters],
  );
}
