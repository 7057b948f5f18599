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

/** Each file costs Node over a millisecond, so what loads together is one chunk. Each takes what it imports, if no earlier one has. */
const GROUPS = {
  main: (id) => id === input.rastile,
  loading: (id) => id === input.loaders || /\/(byte-reader|decompose|load-images|scalars)\.js$/.test(id),
  rendering: (id) => id === input.node,
  gltf: (id) => id.endsWith("/read-gltf.js"),
};
const groups = Object.entries(GROUPS).map(([name, test], index, all) => ({ name, test, priority: all.length - index }));

/** Node loads all the parts of the kernels at once. As dynamic imports, each would still be a file. */
const partsInOneChunk = {
  name: "parts-in-one-chunk",
  transform(code, id) {
    if (!id.endsWith("/generated/kernel-parts.js")) return null;
    const pattern = /\(\) => import\(("\.\/parts\/(\w+)\.js")\)/g;
    const imports = [...code.matchAll(pattern)].map(([, path, name]) => `import * as ${name} from ${path};\n`);
    return imports.join("") + code.replace(pattern, "async () => $2");
  },
};

await build({
  root: fileURLToPath(new URL("..", import.meta.url)),
  configFile: false,
  logLevel: "warn",
  plugins: [partsInOneChunk],
  // The dependencies that every program would wait for. Node finds the others when an entry needs them.
  ssr: { noExternal: ["colord", "comlink", "commander", "gl-matrix"] },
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
        codeSplitting: { groups },
      },
    },
  },
});
