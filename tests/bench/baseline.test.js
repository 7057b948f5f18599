import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { compareWithBaseline, readBaseline, saveBaseline } from "./baseline.js";

/** Users have such files. This text stays as it is, whatever versions follow. */
const VERSION_1 = `{
  "format": "rastile-bench-baseline",
  "version": 1,
  "cases": {
    "math/mat4-invert": {
      "revision": 1,
      "unit": "ns",
      "samples": [20, 20.1, 20.2, 20.3, 20.4, 20.5],
      "date": "2026-01-02T00:00:00.000Z",
      "machine": {
        "cpu": "Test CPU",
        "cores": 2,
        "memoryGiB": 8,
        "system": "linux x64",
        "node": "20.1.0"
      }
    }
  }
}
`;
const machine = { cpu: "Test CPU", cores: 2, memoryGiB: 8, system: "linux x64", node: "20.1.0" };
const invert = { key: "math/mat4-invert", revision: 1, unit: "ns", samples: [20, 20.1, 20.2, 20.3, 20.4, 20.5] };
const slowInvert = { ...invert, samples: invert.samples.map((time) => 2 * time) };
const knot = { key: "render/knot threads=1", revision: 1, unit: "ms", samples: [12.345678] };

let folder;
let path;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "rastile-baseline-"));
  path = join(folder, "baseline.json");
});
afterEach(() => rmSync(folder, { recursive: true }));

test("a missing file is empty, and saving makes it", () => {
  expect(readBaseline(path).cases).toEqual({});
  saveBaseline(path, [invert], machine, new Date("2026-01-02"));
  expect(readFileSync(path, "utf8")).toBe(VERSION_1);
  expect(readdirSync(folder)).toEqual(["baseline.json"]);
});

test.each([
  ["as written", VERSION_1],
  ["with a BOM and CRLF", `\uFEFF${VERSION_1.replaceAll("\n", "\r\n")}`],
])("version 1 opens %s", (_, text) => {
  writeFileSync(path, text);
  expect(readBaseline(path).cases[invert.key]).toMatchObject({ samples: invert.samples, machine });
});

test("saving some cases keeps the others, their machines and unknown fields", () => {
  writeFileSync(path, VERSION_1.replace('"cases"', '"note": "mine", "cases"'));
  const before = readBaseline(path);
  saveBaseline(path, [knot], { ...machine, cores: 16 });
  const added = expect.objectContaining({ samples: [12.346], machine: { ...machine, cores: 16 } });
  expect(readBaseline(path)).toEqual({ ...before, note: "mine", cases: { ...before.cases, [knot.key]: added } });
  saveBaseline(path, [slowInvert], machine);
  expect(readBaseline(path).cases[invert.key].samples).toEqual(slowInvert.samples);
});

test.each([
  ["empty", "", /not JSON/],
  ["cut short", VERSION_1.slice(0, 150), /not JSON/],
  ["null", "null", /"format"/],
  ["another program's", '{ "name": "app", "version": 1 }', /"format"/],
  ["from a later release", VERSION_1.replace('"version": 1', '"version": 2'), /version 2.*up to version 1/],
  ["without cases", VERSION_1.replace('"cases"', '"other"'), /no "cases"/],
  ["with a time of zero", VERSION_1.replace("20.1,", "0,"), /mat4-invert.*"samples"/],
  ["without a machine", VERSION_1.replace('"cpu"', '"gpu"'), /mat4-invert.*"machine"/],
])("a file that is %s is refused and left as it is", (_, text, message) => {
  writeFileSync(path, text);
  expect(() => readBaseline(path)).toThrow(message);
  expect(() => saveBaseline(path, [knot], machine)).toThrow(path);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("results that could not be read back are not saved", () => {
  writeFileSync(path, VERSION_1);
  expect(() => saveBaseline(path, [{ ...knot, samples: [Number.NaN] }], machine)).toThrow(/not saved/);
  expect(readFileSync(path, "utf8")).toBe(VERSION_1);
});

test("the command stops at a damaged baseline before it measures", () => {
  writeFileSync(path, "{");
  const command = [fileURLToPath(new URL("run.js", import.meta.url)), "--save", "--baseline", path];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/^Cannot use the baseline/);
});

describe("comparing", () => {
  const changeOf = (result, on = machine) => compareWithBaseline([result], JSON.parse(VERSION_1), on)[0].change;

  test("finds a slower case", () => {
    expect(changeOf(slowInvert)).toMatchObject({ verdict: "slower", ratio: expect.closeTo(2, 9) });
    expect(changeOf(slowInvert, { ...machine, node: "20.9.1", memoryGiB: 16 }).verdict).toBe("slower");
  });

  test("leaves out new and changed cases", () => {
    expect(changeOf(knot)).toEqual({ verdict: "no baseline" });
    expect(changeOf({ ...slowInvert, revision: 2 })).toEqual({ verdict: "case changed" });
  });

  test.each([{ cpu: "Other CPU" }, { cores: 8 }, { node: "22.0.0" }])(
    "blames no code on a machine with %o",
    (other) => {
      expect(changeOf(slowInvert, { ...machine, ...other })).toMatchObject({ verdict: "other machine", machine });
    },
  );
});
