// Builds dist/browser/ for pages with no bundler: the package's browser entries, minified, with their dependencies
// inside. They share chunks, so a page has one copy of each class whichever of them it imports.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const SUBPATHS = ["loaders", "lod", "effects", "three", "viewer"].filter((name) =>
  existsSync(`dist/main/${name}/index.js`),
);

await build({
  root: fileURLToPath(new URL("..", import.meta.url)),
  configFile: false,
  logLevel: "warn",
  build: {
    outDir: "dist/browser",
    target: "es2022",
    license: { fileName: "LICENSES.md" },
    lib: {
      formats: ["es"],
      entry: {
        rastile: "dist/main/index.js",
        ...Object.fromEntries(SUBPATHS.map((name) => [name, `dist/main/${name}/index.js`])),
      },
    },
    rolldownOptions: {
      // The page's own copy, which it names in an import map.
      external: ["three"],
      output: { minify: true, comments: false, chunkFileNames: "chunks/[name]-[hash].js" },
    },
  },
});
