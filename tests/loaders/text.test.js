import fc from "fast-check";
import { expect, test } from "vitest";
import { cornersOf, expectError, loadFiles, loadText, summaryOf, TRIANGLE } from "./helpers.js";
import { SAMPLE } from "./sample.js";

const rewritten = (rewrite) => ({
  ...SAMPLE,
  "sign.obj": rewrite(SAMPLE["sign.obj"]),
  "sign.mtl": rewrite(SAMPLE["sign.mtl"]),
});

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR alone", (text) => text.replaceAll("\n", "\r")],
  ["tabs", (text) => text.replace(/ (?!wood)/g, "\t")],
  ["a BOM", (text) => `\ufeff${text.replace(/^#.*\n/, "")}`],
  ["a BOM where two files were joined", (text) => text.replace("\nv ", "\n\ufeffv ")],
  ["trailing spaces", (text) => text.replaceAll("\n", " \t \n")],
  ["indents and blank lines", (text) => text.replaceAll("\n", "\n\n  ")],
  ["no last newline", (text) => text.trimEnd()],
  [".5", (text) => text.replaceAll("0.5", ".5")],
  ["1e-3", (text) => text.replaceAll("0.001", "1e-3")],
  ["+5.E-01", (text) => text.replaceAll(" 0.5", " +5.E-01")],
  ["a comment after each statement", (text) => text.replaceAll("\n", " # C:\\notes\\\n")],
  ["a comment against a number", (text) => text.replace(/^(v .*|f .*|d .*)$/gm, "$1#a note")],
  [
    "continued lines",
    (text) => text.replace(/^(v|f|Kd|usemtl|mtllib|map_Kd) /gm, "$1 \\ \r\n").replaceAll(" 0", "\\\n0"),
  ],
])("%s gives the same as the clean file", async (_, rewrite) => {
  const clean = summaryOf(await loadFiles(SAMPLE));
  expect(clean.drawables.map(({ kind }) => kind)).toEqual(["Mesh", "Mesh", "Lines", "Points"]);
  expect(clean.warnings).toEqual([]);
  expect(summaryOf(await loadFiles(rewritten(rewrite)))).toEqual(clean);
});

test.each(["SIGN.OBJ", "sign", "sign.obj.txt"])("a file called %s loads", async (name) => {
  const model = await loadFiles({ [name]: SAMPLE["sign.obj"], ...SAMPLE });
  expect(summaryOf(model)).toEqual(summaryOf(await loadFiles(SAMPLE)));
});

test.each([
  ["little-endian", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("UTF-16, %s, gives the same as the clean file", async (_, encode) => {
  expect(summaryOf(await loadFiles(rewritten(encode)))).toEqual(summaryOf(await loadFiles(SAMPLE)));
  expect(summaryOf(await loadText(encode(TRIANGLE)))).toEqual(summaryOf(await loadText(TRIANGLE)));
});

test("UTF-16 with no mark is refused by name", async () => {
  const encode = (text) => Buffer.from(text, "utf16le");
  await expectError(loadFiles(rewritten(encode)), "invalid-file", /sign\.obj.*UTF-16.*no byte order mark/);
  await expectError(loadText(encode(TRIANGLE)), "unsupported", /UTF-16/);
  const library = encode(SAMPLE["sign.mtl"]);
  await expectError(loadFiles({ ...SAMPLE, "sign.mtl": library }), "invalid-file", /sign\.mtl.*UTF-16/);
});

test("decimal commas are refused by name", async () => {
  await expectError(loadText("v 0 0 0\r\nv 1 -0,5 0"), "invalid-file", /line 2: .*"-0,5".*point, not a comma/);
  const withLibrary = (text) => loadFiles({ ...SAMPLE, "sign.mtl": `newmtl glass\n${text}` });
  await expectError(withLibrary("Kd 0,5 0 0"), "invalid-file", /sign\.mtl, line 2: .*comma/);
  await expectError(withLibrary("map_Kd -s 0,5 1 paint.png"), "invalid-file", /line 2: .*decimal point.*0,5/);
});

test("a no-break space is shown, not passed over", async () => {
  await expectError(loadText("v 0 0 0\nv\u00a01 0 0"), "invalid-file", /line 2: .*<U\+a0>/);
  await expectError(loadText("v 0\u00a00 0"), "invalid-file", /line 1: .*<U\+a0>/);
  await expectError(
    loadFiles({ ...SAMPLE, "sign.mtl": "newmtl glass\nd\u00a00.5" }),
    "invalid-file",
    /line 2: .*<U\+a0>/,
  );
});

test("numbers read as the nearest float, however they are printed", async () => {
  const value = fc.double({ min: -3e38, max: 3e38, noNaN: true });
  const printed = fc
    .tuple(fc.oneof(value, fc.float({ min: -9, max: 9, noNaN: true })), fc.nat(70))
    .chain(([number, digits]) =>
      fc.constantFrom(String(number), number.toFixed(digits), number.toExponential(digits).toUpperCase()),
    );
  const texts = fc.sample(printed, { numRuns: 5000, seed: 1 });
  const model = await loadText(`v 0 0 0\n${texts.map((text) => `v ${text} 0 0`).join("\n")}`);
  const read = cornersOf(model.children[0])
    .slice(1)
    .map(([x]) => x);
  expect(read).toEqual(texts.map((text) => Math.fround(Number(text))));
});

test.each(["1.2.3", "--1", "1e", "0x10", "-", ".", "1f"])("%s is no coordinate", (word) =>
  expectError(loadText(`${TRIANGLE}v 0 ${word} 0`), "invalid-file", `line 4: expected a number, not "${word}"`),
);

test.each(["nan", "1e39", "-1.#IND00", "-inf"])("%s is a coordinate that is not finite", async (word) => {
  const { warnings } = await loadText(`${TRIANGLE}v 0 ${word} 0\nf 1 2 3\nf 1 2 4`);
  expect(warnings).toEqual([expect.stringMatching(/1 face or line is left out/)]);
});
