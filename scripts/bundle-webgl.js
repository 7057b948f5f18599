// Builds the two forms of WebGL that are no ES modules: the polyfill as one classic script, and CommonJS for `require`.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const inDist = (path) => fileURLToPath(new URL(`../dist/${path}`, import.meta.url));
const common = { root: fileURLToPath(new URL("..", import.meta.url)), configFile: false, logLevel: "warn" };

await build({
  ...common,
  // Prototype.js, MooTools and older pages replace it with one that takes no callback. The polyfill loads before them.
  define: { "Array.from": "originalArrayFrom" },
  build: {
    outDir: "dist/browser",
    emptyOutDir: false,
    target: "es2022",
    license: { fileName: "rastile-webgl.LICENSES.md" },
    lib: { formats: ["iife"], name: "rastileWebGL", entry: inDist("main/webgl/polyfill.js") },
    rolldownOptions: {
      output: {
        entryFileNames: "rastile-webgl.js",
        intro: "const originalArrayFrom = Array.from.bind(Array);",
        strict: true,
        minify: true,
        comments: { legal: true, annotation: false, jsdoc: false },
      },
    },
  },
});

/** A module with nothing but a default export becomes `module.exports = ...`, as headless-gl's users expect. */
const GL_ENTRY = inDist("main/gl/required.js");
const glEntry = {
  name: "gl-entry",
  resolveId: (id) => (id === GL_ENTRY ? id : null),
  load: (id) => (id === GL_ENTRY ? 'export { default } from "./index.js";' : null),
};

/** Jest runs CommonJS in jsdom's global scope, which lacks these or has the browser's kind. */
const NODE_GLOBALS = `const { setImmediate, setTimeout, clearTimeout } = require("node:timers");
const { TextDecoder, TextEncoder } = require("node:util");`;

await build({
  ...common,
  plugins: [glEntry],
  ssr: { noExternal: true },
  build: {
    ssr: true,
    outDir: "dist/node",
    emptyOutDir: false,
    target: "es2022",
    license: { fileName: "webgl.LICENSES.md" },
    rolldownOptions: {
      input: { gl: GL_ENTRY, webgl: inDist("main/webgl/index.node.js") },
      output: {
        format: "cjs",
        intro: NODE_GLOBALS,
        strict: true,
        entryFileNames: "[name].cjs",
        chunkFileNames: "chunks/[name]-[hash].cjs",
        comments: { legal: true, annotation: false, jsdoc: false },
      },
    },
  },
});

const typeOf = (path) => `typeof import("../main/${path}", { with: { "resolution-mode": "import" } })`;
writeFileSync(inDist("node/gl.d.cts"), `declare const gl: ${typeOf("gl/index.js")}.default;\nexport = gl;\n`);
writeFileSync(inDist("node/webgl.d.cts"), `declare const webgl: ${typeOf("webgl/index.js")};\nexport = webgl;\n`);
