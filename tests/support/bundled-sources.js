// @ts-nocheck vite.config.ts imports this, and tests have no types.
// Tests run the sources from a bundle. Loaded one by one, their hundreds of files take two seconds for each test file,
// and more for each page that a test opens. Every file is an entry of the bundle, so tests import any by its own path.
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, normalizePath } from "vite";

const PROJECT = normalizePath(fileURLToPath(new URL("../..", import.meta.url)));
const SOURCES = `${PROJECT}src/`;
const BUNDLES = `${PROJECT}node_modules/.vite/sources/`;
/** Another run may be using a bundle of older sources. */
const KEPT_MS = 30 * 60_000;

/** AssemblyScript, types, workers' entries, and what finds files beside itself. The files that they import are entries. */
const NO_ENTRY =
  /^core\/kernels\/(?!.*(constants|shader-call)\.ts$)|\.d\.ts$|^workers\/\w+\.ts$|^main\/(cli|vite|gl\/alias)/;

/** Each of `roots` makes a chunk of all that it imports and no earlier one does. */
const PLATFORMS = {
  node: {
    roots: ["index.node", "webgl/index.node", "loaders/index.node", "node/index", "effects/index", "three/index.node"],
    leftOut: /^$/,
    config: { ssr: { noExternal: ["colord", "comlink", "gl-matrix"] } },
  },
  browser: {
    roots: ["index", "webgl/index", "loaders/index", "effects/index", "viewer/index"],
    // A test chooses its release of three.js through the server.
    leftOut: /^main\/(three|gl)\/|^(main|workers)\/.*\b(node|jsdom)\b/,
    config: {},
  },
};

async function writeBundle(platform, files, outDir) {
  const { roots, config } = PLATFORMS[platform];
  const entry = Object.fromEntries(files.map((file) => [file.slice(0, -".ts".length), SOURCES + file]));
  const groups = roots.map((root, index) => {
    return {
      name: `chunk-${index}`,
      test: (id) => normalizePath(id) === `${SOURCES}main/${root}.ts`,
      priority: roots.length - index,
    };
  });
  await build({
    ...config,
    root: PROJECT,
    configFile: false,
    logLevel: "error",
    build: {
      outDir,
      ssr: platform === "node",
      target: "es2022",
      minify: false,
      sourcemap: platform === "node",
      reportCompressedSize: false,
      lib: { entry, formats: ["es"] },
      rolldownOptions: {
        output: {
          keepNames: true,
          entryFileNames: "[name].mjs",
          chunkFileNames: "[name]-[hash].mjs",
          codeSplitting: { groups },
        },
      },
    },
  });
}

function removeOldBundles() {
  for (const name of readdirSync(BUNDLES)) {
    const usedAt = statSync(BUNDLES + name, { throwIfNoEntry: false })?.mtimeMs;
    if (usedAt < Date.now() - KEPT_MS) rmSync(BUNDLES + name, { recursive: true, force: true });
  }
}

/** Gives the folder of a bundle of the sources as they are now, and its entries. */
async function findOrWriteBundle(platform) {
  const all = readdirSync(SOURCES, { recursive: true })
    .map(normalizePath)
    .filter((file) => file.endsWith(".ts"))
    .sort();
  const files = all.filter((file) => !NO_ENTRY.test(file) && !PLATFORMS[platform].leftOut.test(file));
  const hash = createHash("sha256");
  const inputs = ["../package-lock.json", "../tests/support/bundled-sources.js", ...all];
  for (const file of inputs) hash.update(file).update(readFileSync(join(SOURCES, file)));
  const folder = `${BUNDLES}${platform}-${hash.digest("hex").slice(0, 16)}`;
  if (!existsSync(folder)) {
    mkdirSync(BUNDLES, { recursive: true });
    removeOldBundles();
    // Each of vitest's projects and processes may be doing the same, and the first to finish wins.
    const draft = mkdtempSync(`${folder}-`);
    await writeBundle(platform, files, draft);
    try {
      renameSync(draft, folder);
    } catch (error) {
      if (!existsSync(folder)) throw error;
      rmSync(draft, { recursive: true });
    }
  }
  utimesSync(folder, new Date(), new Date());
  return { folder, entries: new Set(files.map((file) => SOURCES + file)) };
}

/** A plugin for Vite that leads imports of the sources to their bundle for `platform`: "node" or "browser". */
export function bundledSources(platform) {
  let bundle;
  return {
    name: "bundled-sources",
    enforce: "pre",
    async resolveId(id, importer) {
      if (!id.endsWith(".ts")) return null;
      const file = normalizePath(id.startsWith(".") && importer ? join(dirname(importer), id) : id);
      if (!file.startsWith(SOURCES)) return null;
      bundle ??= findOrWriteBundle(platform);
      const { folder, entries } = await bundle;
      return entries.has(file) ? `${folder}/${file.slice(SOURCES.length, -".ts".length)}.mjs` : null;
    },
    // Vite would work out a source map for each response.
    load: (id) =>
      id.startsWith(BUNDLES) ? { code: readFileSync(id.split("?")[0], "utf8"), map: { mappings: "" } } : null,
  };
}
