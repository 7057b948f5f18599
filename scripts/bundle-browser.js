// Builds dist/browser/ for pages with no bundler: the package's browser entries, minified, with their dependencies
// inside. They share chunks, so a page has one copy of each class whichever of them it imports.
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const inMain = (path) => fileURLToPath(new URL(`../dist/main/${path}`, import.meta.url));

const SUBPATHS = ["loaders", "lod", "effects", "shaders", "three", "viewer", "webgl"].filter((name) =>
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

/** Or a page would hear of the kernels only once it had the chunk that imports them, a round trip later. */
const earlyKernels = {
  name: "early-kernels",
  generateBundle(_options, bundle) {
    const chunks = Object.values(bundle);
    const [core, kernels] = ["core", "kernels"].map((name) => chunks.find((it) => it.name === name && !it.isEntry));
    for (const chunk of chunks) {
      if (chunk.isEntry && chunk.imports.includes(core.fileName)) chunk.code += `import"./${kernels.fileName}";`;
    }
  },
};

await build({
  root: fileURLToPath(new URL("..", import.meta.url)),
  configFile: false,
  logLevel: "warn",
  plugins: [coreEntry, earlyKernels],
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
        codeSplitting: {
          groups: [
            // Base64 and code spoil each other's compression.
            { name: "kernels", test: /generated[\\/]kernels\.js$/, priority: 1 },
            // Every page needs all that core.js imports, and one file compresses better than ten.
            { name: "core", test: (id) => id === entry.core },
          ],
        },
      },
    },
  },
});
