// Whatever is done to a file, it loads as a sound model or is refused with a RastileError that blames the file.
import fc from "fast-check";
import { RastileError } from "rastile";
import { loadModel, loadTexture } from "rastile/loaders";
import { expect, test } from "vitest";
import { drawablesOf } from "./helpers.js";
import { IMAGE_CASES } from "./image-files.js";
import { SAMPLE } from "./sample.js";

const RUNS = 3000;
const WORDS = "0 -1 9 - . / // # \\ 1e38 -3e38 1e-45 1e999 nan 99999999999 -s -o -clamp data:, %".split(" ");
const STATEMENTS = [
  "v 1 2 3 1 0 1",
  "v 3e38 -3e38 0",
  "vt 3e38",
  "vn 0 0 0",
  "f 1 3 2 5 4 1",
  "f 1/1 2//1 3",
  "s 2",
  "o",
  "l 1//1 2",
  "p",
  "mtllib",
  "newmtl",
  "map_d paint.png",
  "Tr 2",
];

const insertion = fc.oneof(
  fc.constantFrom("", " ", "\n", "\r", "\\\n", ...WORDS).map((text) => Buffer.from(text)),
  fc.constantFrom(...STATEMENTS).map((text) => Buffer.from(`\n${text}\n`)),
  fc.uint8Array({ maxLength: 3 }),
);

/** Each edit overwrites, inserts or removes a few bytes, or cuts the file short. */
function damaged(file) {
  const removed = fc.constantFrom(0, 0, 0, 1, 1, 5, "as many", "as many", file.length);
  const edit = fc.tuple(fc.noBias(fc.nat(file.length)), removed, insertion);
  const apply = (bytes, [at, count, inserted]) =>
    Buffer.concat([
      bytes.subarray(0, at),
      inserted,
      bytes.subarray(at + (count === "as many" ? inserted.length : count)),
    ]);
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce(apply, Buffer.from(file)));
}

async function fuzz(files, load) {
  const outcomes = { loaded: 0, refused: 0 };
  const property = fc.asyncProperty(files, async (bytes) => {
    try {
      await load(bytes);
      outcomes.loaded++;
    } catch (error) {
      if (!(error instanceof RastileError)) throw error;
      expect(["invalid-file", "unsupported", "limit-exceeded"]).toContain(error.code);
      outcomes.refused++;
    }
  });
  await fc.assert(property, { seed: 7, numRuns: RUNS });
  expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(RUNS / 50);
}

test.each(["sign.obj", "sign.mtl"])("a damaged %s", (name) =>
  fuzz(damaged(SAMPLE[name]), async (bytes) => {
    const open = (path) => (path in SAMPLE ? new File([path === name ? bytes : SAMPLE[path]], path) : undefined);
    const model = await loadModel(open("sign.obj"), { resolve: open });
    for (const { geometry } of drawablesOf(model)) {
      const { normals = [] } = geometry;
      for (let at = 0; at < normals.length; at += 3) expect(Math.hypot(...normals.subarray(at, at + 3))).toBeCloseTo(1);
    }
    model.dispose();
  }),
);

test("a damaged image", () => {
  const samples = IMAGE_CASES.filter(({ name }) => /WebP|orientation 6|11x9, type 3, 2 bits/.test(name));
  const files = fc.oneof(...samples.map(({ bytes }) => damaged(bytes)));
  return fuzz(files, (bytes) => loadTexture(bytes, { limits: { textureSize: 512 } }));
});
