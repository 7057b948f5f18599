// Builds dist/browser/ for pages with no bundler: the package's browser entries, minified, with their dependencies
// inside. They share chunks, so a page has one copy of each class whichever of them it imports.
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const inMain = (path) => fileURLToPath(new URL(`../dist/main/${path}`, import.meta.url));

const SUBPATHS = ["loaders", "lod", "effects", "three", "viewer"].filter((name) =>
  existsSync(inMain(`${name}/index.js`)),
);
const entry = {
  rastile: inMain("index.js"),
  core: inMain("core.js"),
  ...Object.fromEntries(SUBPATHS.map((name) => [name, inMain(`${name}/index.js`)])),
};

/** Nothing shakes unused code out of such a page, so core.js is the root entry without these subjects. */
const EXTRAS = /^export \* from ".*\/(cells|controls|helpers|queries|voxels)\/index\.js";$/gm;

function coreSource() {
  const [index, api] = ["index.js", "api.js"].map((name) => readFileSync(inMain(name), "utf8"));
  return index.replace('export * from "./api.js";', api.replace(EXTRAS, ""));
}

const coreEntry = {
  name: "core-entry",
  resolveId: (id) => (id === entry.core ? id : null),
  load: (id) => (id === entry.core ? coreSource() : null),
};

await build({
  root: fileURLToPath(new URL("..", import.meta.url)),
  configFile: false,
  logLevel: "warn",
  plugins: [coreEntry],
  build: {
    outDir: "dist/browser",
    target: "es2022",
    license: { fileName: "LICENSES.md" },
    lib: { formats: ["es"], entry },
    rolldownOptions: {
      // The page's own copy, which it names in an import map.
      external: ["three"],
      output: {
        minify: true,
        comments: { legal: true, annotation: false, jsdoc: false },
        chunkFileNames: "chunks/[name]-[hash].js",
        // Every page needs all that core.js imports, so it comes in one request.
        codeSplitting: { groups: [{ name: "core", test: (id) => id === entry.core }] },
      },
    },
  },
});
