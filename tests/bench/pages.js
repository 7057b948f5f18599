import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, preview } from "vite";
import { launchChromium } from "../support/chromium.js";

const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/**
 * Bundles a folder's page from `dist`, as a user's would be, and serves it while `use(open)` runs. `open(launchOptions)`
 * gives `{ browser, page }`: a Chromium of its own that shows the page.
 */
export async function withPages(folder, use) {
  const outDir = await mkdtemp(join(tmpdir(), "rastile-bench-"));
  const closers = [() => rm(outDir, { recursive: true })];
  try {
    const root = fileURLToPath(folder);
    const config = { root, configFile: false, logLevel: "error", build: { outDir, emptyOutDir: true, minify: false } };
    await build(config);
    const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0, headers: ISOLATION } });
    closers.push(() => server.close());
    return await use(async (launchOptions) => {
      const browser = await launchChromium(launchOptions);
      closers.push(() => browser.close());
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls.local[0]);
      return { browser, page };
    });
  } finally {
    for (const close of closers.reverse()) await close();
  }
}
