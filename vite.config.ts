import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import isolate from "./src/main/vite/index.ts";
import { bundledSources } from "./tests/support/bundled-sources.js";

const inProject = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Resolves the package's entry points to their sources, as its `exports` map resolves them to `dist`. */
function entryPoints(index: "index" | "index.node"): { find: RegExp; replacement: string }[] {
  return [
    { find: /^rastile(\/loaders|\/three|\/webgl)?$/, replacement: inProject(`src/main$1/${index}.ts`) },
    { find: /^rastile\/webgl\/polyfill$/, replacement: inProject("src/main/webgl/polyfill.ts") },
    { find: /^rastile\/(\w+)$/, replacement: inProject("src/main/$1/index.ts") },
  ];
}

/** What `npm run test:quick` leaves out: all that needs a browser or the built package, or that runs for long. */
const SLOW_TESTS = ["tests/{browser,command}/*.test.js", "tests/**/*{browser,fuzz,endurance,slow}.test.js"];

/** A long file that started late would run on alone, so the kinds that take longest go first, and the quick ones last. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const kinds = [/tests\/package\//, /(browser|fuzz|endurance)\.test|tests\/(browser|command)\//, /slow\.test/, /./];
    const rank = ({ moduleId }: TestSpecification): number => kinds.findIndex((kind) => kind.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig(({ mode }) => ({
  root: inProject("examples"),
  base: "./",
  plugins: mode === "test" ? [bundledSources("node")] : [isolate({ serviceWorker: true })],
  resolve: { alias: entryPoints(mode === "test" ? "index.node" : "index") },
  test: {
    root: inProject("."),
    // Tests start threads and browsers of their own, but wait for them often enough that two files leave cores idle.
    maxWorkers: Math.max(3, availableParallelism() >> 1),
    sequence: { sequencer: LongestFirst },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // A project's set-up runs only if some of its tests do.
    projects: [
      {
        extends: true,
        root: inProject("."),
        test: {
          name: "quick",
          include: ["tests/**/*.test.js"],
          exclude: [...SLOW_TESTS, "tests/package/**"],
          env: { IS_QUICK_TEST: "1" },
        },
      },
      {
        extends: true,
        root: inProject("."),
        test: { name: "slow", include: SLOW_TESTS, exclude: ["tests/package/**"] },
      },
      {
        extends: true,
        root: inProject("."),
        test: { name: "package", include: ["tests/package/*.test.js"], globalSetup: "tests/package/install.js" },
      },
    ],
  },
}));
