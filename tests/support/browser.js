// Serves the gallery and the sources on localhost, and opens them in Chromium.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createServer, loadConfigFromFile, mergeConfig, normalizePath } from "vite";
import { bundledSources } from "./bundled-sources.js";
import { launchChromium } from "./chromium.js";

const PROJECT = normalizePath(fileURLToPath(new URL("../..", import.meta.url)));
const BLANK_PATH = "/blank";

// vitest rewrites `import()` in a test's own code, so functions sent to the page call `load` in its place.
const BLANK_PAGE = `<!doctype html>
<link rel="icon" href="data:,">
<body style="margin: 0">
<script>
  const project = ${JSON.stringify(`/@fs/${PROJECT.replace(/^\//, "")}`)};
  globalThis.load = (name) => import(name.startsWith("rastile") ? "/@id/" + name : project + name);
</script>`;

const blankPage = {
  name: "blank-page",
  configureServer({ middlewares }) {
    middlewares.use(BLANK_PATH, (_request, response) => {
      response.setHeader("Content-Type", "text/html").end(BLANK_PAGE);
    });
  },
};

/**
 * The project's own vite server, on a free port. Without `isolated` it runs no plugin, and so sends no COOP or COEP.
 * `publicDir` is a folder whose files it serves from `/`, and `config` is merged into vite's last.
 */
export async function startServer({ isolated = true, publicDir, config = {} } = {}) {
  const { config: project } = await loadConfigFromFile(
    { command: "serve", mode: "development" },
    `${PROJECT}vite.config.ts`,
  );
  const cacheDir = await mkdtemp(join(tmpdir(), "rastile-vite-"));
  const forTests = mergeConfig(isolated ? project : { ...project, plugins: [] }, {
    configFile: false,
    logLevel: "error",
    cacheDir,
    publicDir,
    plugins: [blankPage, bundledSources("browser")],
    server: { host: "127.0.0.1", port: 0, watch: null, hmr: false, forwardConsole: false },
    // A dependency that vite first meets in the middle of a test would reload the page.
    optimizeDeps: {
      entries: ["index.html", `${PROJECT}src/main/**/index.ts`, `!${PROJECT}src/main/{cli,gl,node,vite}/**`],
    },
  });
  const server = await createServer(mergeConfig(forTests, config));
  await server.listen();
  return {
    url: server.resolvedUrls.local[0],
    async close() {
      await server.close();
      await rm(cacheDir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

/**
 * Opens a URL in a context of its own, with Playwright's `options`. The page gains `errors` and `warnings`:
 * the texts of its uncaught exceptions and console errors, and of its console warnings.
 */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 }, ...options });
  Object.assign(page, { errors: [], warnings: [] });
  page.on("pageerror", (error) => page.errors.push(error.stack || error.message));
  page.on("console", (message) => {
    if (message.type() === "error") page.errors.push(message.text());
    if (message.type() === "warning") page.warnings.push(message.text());
  });
  await page.goto(url);
  return page;
}

/**
 * A server and a browser. `newPage(options)` is an empty page on which `load` imports the package's entry points
 * or, by path, the project's files. `open(path, options)` is a page of the gallery. `launch` goes to `launchChromium`.
 *
 * @example
 * const browser = await startBrowser();
 * const page = await browser.newPage();
 * const length = await page.evaluate(async () => {
 *   const { Vec3 } = await load("rastile"); // or load("rastile/loaders"), or load("tests/support/scenes.js")
 *   return new Vec3(3, 4, 0).length();
 * });
 * await browser.close();
 */
export async function startBrowser({ launch, ...serverOptions } = {}) {
  const browser = await launchChromium(launch);
  const server = await startServer(serverOptions).catch(async (error) => {
    await browser.close();
    throw error;
  });
  const open = (path, options) => openPage(browser, new URL(path, server.url).href, options);
  return {
    url: server.url,
    open,
    newPage: (options) => open(BLANK_PATH, options),
    async close() {
      await browser.close();
      await server.close();
    },
  };
}
