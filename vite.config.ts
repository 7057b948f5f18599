import { fileURLToPath } from "node:url";
// @ts-expect-error The plugin has no type declarations.
import crossOriginIsolation from "vite-plugin-cross-origin-isolation";
import { defineConfig } from "vitest/config";

const inProject = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Resolves the package's entry points to their sources, as its `exports` map resolves them to `dist`. */
function entryPoints(index: "index" | "index.node"): { find: RegExp; replacement: string }[] {
  return [
    { find: /^rastile(\/loaders)?$/, replacement: inProject(`src/main$1/${index}.ts`) },
    { find: /^rastile\/(\w+)$/, replacement: inProject("src/main/$1/index.ts") },
  ];
}

export default defineConfig(({ mode }) => ({
  root: inProject("examples"),
  base: "./",
  plugins: [crossOriginIsolation()],
  resolve: { alias: entryPoints(mode === "test" ? "index.node" : "index") },
  test: {
    root: inProject("."),
    include: ["tests/**/*.test.js"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
}));
