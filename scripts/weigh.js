// Prints what a page with one mesh downloads, bundled from the sources, and what it leaves for later. It takes a
// second. tests/package/apps.test.js weighs the packed package, which is a few kB more with no bundler.
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const { output } = await build({
  root: inProject(""),
  configFile: false,
  logLevel: "warn",
  resolve: { alias: { rastile: inProject("src/main/index.ts") } },
  build: { write: false, rolldownOptions: { input: "tests/package/app/src/one-mesh.js" } },
});

const atOnce = new Set(output.filter(({ isEntry }) => isEntry));
for (const { imports } of atOnce) for (const chunk of output) if (imports.includes(chunk.fileName)) atOnce.add(chunk);
const kilobytes = (chunks) => (chunks.reduce((sum, { code }) => sum + gzipSync(code).length, 0) / 1000).toFixed(1);
console.log(`One mesh: ${kilobytes([...atOnce])} kB gzipped`);
for (const chunk of output) if (!atOnce.has(chunk)) console.log(`  on demand, ${chunk.name}: ${kilobytes([chunk])}`);
