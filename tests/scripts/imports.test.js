// The check of the direction of imports, on small trees that break its rules.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

const SCRIPT = fileURLToPath(new URL("../../scripts/check-imports.js", import.meta.url));

function check(files) {
  const root = mkdtempSync(join(tmpdir(), "rastile-imports-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const { status, stderr } = spawnSync(process.execPath, [SCRIPT, root], { encoding: "utf8" });
  return { status, headings: stderr.split("\n").filter((line) => /^\S/.test(line)) };
}

test("imports that point one way pass, whatever comments say", () => {
  const files = {
    "main/index.ts": 'export { a } from "../core/scene/a.ts";',
    "core/scene/a.ts": 'import { b } from "../math/b.ts";',
    "core/math/b.ts": '/**\n * import { a } from "../scene/a.ts";\n */\n// import "../scene/a.ts";',
  };
  expect(check(files)).toEqual({ status: 0, headings: [] });
});

test("it finds circles of files, by types and without extensions, and circles of folders that no files form", () => {
  const files = {
    "a/one.ts": 'import type {\n  Two,\n} from "./two.ts";',
    "a/two.ts": 'export * from "./three";',
    "a/three.ts": 'await import("./one.ts");',
    "b/high.ts": 'import "../c/low.ts";',
    "c/high.ts": 'import "../b/low.ts";',
  };
  expect(check(files)).toEqual({ status: 1, headings: ["A circle: a/one, a/two, a/three", "A circle: b/, c/"] });
});

test("it finds imports against the layers", () => {
  const breaches = [
    ["core/gl/a", "core/pipeline/b"],
    ["core/jobs/a", "core/effects/b"],
    ["core/kernels/raster/a", "core/kernels/scene/b"],
    ["core/kernels/scene/a", "core/kernels/voxels/b"],
    ["core/math/a", "workers/b"],
    ["core/memory/a", "core/texture/b"],
    ["core/scene/a", "core/shader/b"],
    ["main/pool/a", "core/pipeline/b"],
  ];
  const files = breaches.map(([from, to]) => [
    `${from}.ts`,
    `import "${from.replace(/[^/]+\//g, "../").slice(0, -1)}${to}.ts";`,
  ]);
  const headings = breaches.map(([from, to]) => `Against the layers: ${from} imports ${to}`);
  expect(check(Object.fromEntries(files))).toEqual({ status: 1, headings });
});
