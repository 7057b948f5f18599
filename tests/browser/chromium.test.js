import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { findChromium } from "../support/chromium.js";

const folder = mkdtempSync(join(tmpdir(), "rastile-chromium-"));
afterAll(() => rmSync(folder, { recursive: true }));

function program(name) {
  writeFileSync(join(folder, name), "", { mode: 0o755 });
  return join(folder, name);
}

test("the setting comes before PATH, and PATH before the usual places", () => {
  const [onPath, chosen] = [program("google-chrome"), program("my-browser")];
  expect(findChromium({ PATH: folder })).toBe(onPath);
  expect(findChromium({ PATH: folder, CHROMIUM_PATH: chosen })).toBe(chosen);
});

test("a setting that names no program is an error", () => {
  expect(() => findChromium({ CHROMIUM_PATH: folder })).toThrow(/CHROMIUM_PATH is .* not a program/);
});
