// Shaders that would overflow the stack, or take for ever, if nothing stopped them.
import { expect, test } from "vitest";
import { times } from "../../support/random.js";
import { compile, ES3, floatsOf, link, run, tryLink, wordsOf } from "./harness.js";

const HEAD = `${ES3}in float x; uniform sampler2D s;\n`;
const inMain = (body, globals = "") => `${HEAD}${globals}\nvoid main() { float y = x; ${body} gl_Position.x = y; }`;
const lines = (count, line) => times(count, line).join("\n");
const nest = (open, inner, close, depth = 50_000) => open.repeat(depth) + inner + close.repeat(depth);
const chain = (count, body) =>
  `float f0(float a) { return a * a + x; }\n${lines(count, (i) => `float f${i + 1}(float a) { ${body(`f${i}`)} }`)}`;
const doubling = (count) => chain(count, (f) => `return ${f}(${f}(a));`);

test.each([
  ["source", () => " ".repeat(2 ** 22 + 1), "characters"],
  ["parentheses", () => inMain(`${nest("(", "1", ")")};`), "nested"],
  ["prefixes", () => inMain(`${nest("- ", "1", "")};`), "nested"],
  ["sums", () => inMain(`${nest("", "x", " + x")};`), "nested"],
  ["swizzles", () => inMain(`${nest("", "vec2(x)", ".yx")};`), "nested"],
  ["assignments", () => inMain(`${nest("y = ", "x", "")};`), "nested"],
  ["array sizes", () => inMain(`${nest("int[", "1", "](1)[0]")};`), "nested"],
  ["braces", () => inMain(nest("{", "", "}")), "nested"],
  ["else ifs", () => inMain(nest("if (true) ; else ", ";", "")), "nested"],
  ["conditions", () => `#if ${nest("(", "1", ")")}\n#endif`, "nested"],
  ["macro arguments", () => `#define F(a) a\n${nest("F(", "1", ")", 500)}`, "nested"],
  ["macros that double", () => `${lines(60, (i) => `#define M${i + 1} M${i} M${i}`)}\nM60`, "tokens"],
  [
    "macros that double nothing",
    () => `#define M0\n${lines(60, (i) => `#define M${i + 1} M${i} M${i}`)}\nM60`,
    "tokens",
  ],
  ["an array", () => inMain("mat4 a[2147483647];"), "components"],
  [
    "constants",
    () =>
      inMain(
        lines(300, () => "A == A;"),
        `const mat4 M = mat4(1), A[] = mat4[](${times(1000, () => "M")});`,
      ),
    "constants",
  ],
  [
    "a chain of calls",
    () =>
      inMain(
        "y = f5000(y);",
        chain(5000, (f) => `return ${f}(a);`),
      ),
    "nested",
  ],
  [
    "uniforms",
    () =>
      inMain(
        "",
        lines(20, (i) => `uniform mat4 u${i}[4096];`),
      ),
    "uniforms are too large",
  ],
  ["continued lines", () => "\\\n".repeat(2 ** 21), "main() is missing"],
  ["a comment", () => `/*${"*".repeat(2 ** 21)}`, "never ends"],
  ["lookups", () => inMain(lines(10_000, () => "y += texture(s, vec2(y)).x;")), "too large"],
  ["calls that double", () => inMain("y = f60(y);", doubling(60)), "too large"],
])("refuses to compile too much of %s", (_, source, message) => {
  expect(compile("vertex", source()).log).toContain(message);
});

test.each([
  ["instructions", inMain(lines(9000, (i) => (i < 96 ? "y = texture(s, vec2(y)).x;" : "y = tan(y);"))), "instructions"],
  ["arrays", inMain("float a[10000], b[10000]; a[int(x)] = x; b[int(x)] = x;"), "arrays"],
])("refuses to link too many %s", (_, vertex, message) => {
  expect(tryLink({ vertex }).log).toMatch(new RegExp(`too large: .*${message}`));
});

test.each([
  ["parentheses", inMain(`y = ${nest("(", "x", " + x)", 190)};`), 191],
  ["branches", inMain(nest("if (y < 1e3) { y += x; ", "", "}", 190)), 191],
  ["loops", inMain(nest("do { y += x; ", "", "} while (y < 0.0);", 190)), 191],
  ["loops that unroll", inMain(nest("for (int i = 0; i < 2; i++) { if (y > 40.5) break; y++; ", "", "}", 40)), 41],
  [
    "calls",
    inMain(
      "y = f140(y);",
      chain(140, (f) => `if (a < 0.0) return a; return ${f}(a);`),
    ),
    2,
  ],
  [
    "early returns",
    inMain("y = f(y);", `float f(float a) { ${lines(500, (i) => `if (a > ${499 - i}.5) return ${i}.0;`)} return a; }`),
    499,
  ],
  [
    "reads of a large table",
    inMain(
      lines(300, () => "y = f(y);"),
      `float f(float a) { int t[] = int[](${times(4000, (i) => i + 1)}); return float(t[int(a)]); }`,
    ),
    301,
  ],
  ["cases", inMain(`switch (int(x)) { ${lines(500, (i) => `case ${i}: y++;`)} }`), 500],
])("runs %s that are within the limits", (_, vertex, result) => {
  expect(floatsOf(run(link({ vertex }), "vertex", [wordsOf([1])])[0])[0]).toBe(result);
});
