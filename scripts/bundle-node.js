// Builds dist/node/, which Node imports: it takes far longer over hundreds of small files than over one large one.
// The entries share chunks, so a program has one copy of each class whichever of them it imports. Nothing is minified,
// so stack traces have the source's names.
import { fileURLToPath } from "node:url";
import { build } from "vite";

const ENTRIES = {
  rastile: "gl/alias.js",
  loaders: "loaders/index.node.js",
  three: "three/index.node.js",
  webgl: "webgl/index.node.js",
  ...Object.fromEntries(
    ["lod", "node", "effects", "shaders", "viewer", "gl", "cli"].map((name) => [name, `${name}/index.js`]),
  ),
};
const inMain = (path) => fileURLToPath(new URL(`../dist/main/${path}`, import.meta.url));
const input = Object.fromEntries(Object.entries(ENTRIES).map(([name, path]) => [name, inMain(path)]));

await build({
  root: fileURLToPath(new URL("..", import.meta.url)),
  configFile: false,
  logLevel: "warn",
  // The dependencies that every program would wait for. Node finds the others when an entry needs them.
  ssr: { noExternal: ["colord", "comlink", "gl-matrix"] },
  build: {
    ssr: true,
    outDir: "dist/node",
    target: "es2022",
    license: { fileName: "LICENSES.md" },
    rolldownOptions: {
      input,
      output: {
        // Errors name a node by its class.
        keepNames: true,
        comments: { legal: true, annotation: true, jsdoc: false },
        chunkFileNames: "chunks/[name]-[hash].js",
        codeSplitting: { groups: [{ name: "main", test: (id) => id === input.rastile }] },
      },
    },
  },
});
