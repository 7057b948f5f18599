import { describe, expect, test } from "vitest";
import { preprocess } from "../../../src/core/shader/glsl/preprocess/preprocess.ts";

const run = (source, { webgl = 2, extensions = [], stage = "fragment" } = {}) =>
  preprocess(stage, source, { webgl, extensions: new Set(extensions) });
const textOf = (source, options) =>
  run(source, options)
    .tokens.map(({ text }) => text)
    .join(" ");

describe("gives the tokens of", () => {
  test.each([
    ["operators and numbers", "a+++b<<=1.e+5-.5f 0xE+1", "a ++ + b <<= 1.e+5 - .5f 0xE + 1"],
    ["comments", "a/* é\n */b // c /*\nd/**/e /*/ f */", "a b d e"],
    ["a file with a byte order mark", "\ufeff#version 300 es\n__VERSION__", "300"],
    ["continued lines", "fl\\\noat a // b \\\n c\nd", "float a d"],
    ["every kind of line end", "#define A 1\r\nA\r#undef A\nA __LINE__", "1 A 4"],
    ["a comment within a directive", "#define A 1 /*\n*/ 2\nA __LINE__", "1 2 3"],
    ["a macro with arguments", "#define F(a, b) b a\nF((1, 2), F(3, 4)) F", "4 3 ( 1 , 2 ) F"],
    ["a space before a parenthesis", "#define A (a) a\nA", "( a ) a"],
    ["empty arguments", "#define F() 1\n#define G(a) [a]\nF() G()", "1 [ ]"],
    ["a macro that names itself", "#define A B A\n#define B A\n#define F(x) x\nF(A)", "A A"],
    ["a name whose expansion ends within arguments", "#define M(a) a\n#define A M((A)\nA)", "( A )"],
    ["a macro that yields another's name", "#define F(x) x x\n#define G F\nG\n(1)", "1 1"],
    ["arguments across a conditional", "#define F(a, b) a b\nF(1,\n#if 0\n2\n#else\n3\n#endif\n)", "1 3"],
    ["a macro that is defined again", "#define A  1 + 2\n#define A 1 + 2\nA\n#undef A\n#define A 3\nA", "1 + 2 3"],
    [
      "nested conditionals",
      "#if 0\n#if junk(\n#else x\n#endif\n#error\n#elif 1\na\n#elif 1/0\nb\n#else\nc\n#endif",
      "a",
    ],
    ["defined", "#define A 0\n#if defined A && !defined(B) && !A\na\n#endif\n#ifndef A\nb\n#endif", "a"],
    ["arithmetic", "#if 1 + 2 * 3 == 7 && -7 / 2 == -3 && (010 | 0x1) << 1 == 18 && ~0 < 0\na\n#endif", "a"],
    ["operands that are skipped", "#if 1 || B / 0\na\n#endif", "a"],
    ["__LINE__ in a macro whose arguments span lines", "#define F(a) a __LINE__\nF(__LINE__\n)", "2 3"],
    ["#line", "#line 10 7\n__LINE__ __FILE__\n__LINE__", "10 7 11"],
    ["predefined macros", "#version 300 es\n__VERSION__ GL_ES GL_FRAGMENT_PRECISION_HIGH", "300 1 1"],
    ["pragmas and empty directives", "#pragma anything $\n#\n  #  pragma\na", "a"],
  ])("%s", (_, source, tokens) => expect(textOf(source)).toBe(tokens));
});

test.each([
  ["\n/* a", "0:2: '/*' : the comment never ends"],
  ["#if 1\n", "#endif is missing"],
  ["#endif", "no #if"],
  ["#if 1\n#else\n#elif 1\n#endif", "after #else"],
  ["#if A\n#endif", "undefined macro"],
  ["#define A defined(B)\n#if A\n#endif", "undefined macro"],
  ["#if 1.0\n#endif", "expected an integer"],
  ["#if 1 % 0\n#endif", "division by zero"],
  ["#ifdef A B\n#endif", "unexpected token"],
  ["#define A 1\n#define A 2", "redefined"],
  ["#define GL_A", "reserved"],
  ["#undef __LINE__", "predefined"],
  ["#define F(a, a)", "duplicate"],
  ["#define F(a) a\nF(1, 2)", "takes 1 arguments"],
  ["#define F(a) a\nF(1", "never end"],
  ["#include <a>", "unknown directive"],
  ["#line 40\n#error too dark", "ERROR: 0:40: 'error' : too dark"],
  ["\n#version 300 es", "first line"],
  ["a\n#version 100", "before anything else"],
  ["#version 330", "does not support"],
  ["#extension GL_EXT_frag_depth : require", "not supported"],
  ["#extension all : enable", "only 'warn' or 'disable'"],
  ["#version 300 es\na\n#extension all : warn", "before any code"],
  ["#version 300 es\n#pragma STDGL invariant(all)", "vertex shader"],
])("refuses %j", (source, message) => expect(() => run(source)).toThrow(message));

test("WebGL 1 has no version 300, and shorter tokens", () => {
  expect(() => run("#version 300 es", { webgl: 1 })).toThrow("WebGL 1 does not support");
  for (const [webgl, longest] of [
    [1, 256],
    [2, 1024],
  ]) {
    expect(run("a".repeat(longest), { webgl }).tokens).toHaveLength(1);
    expect(() => run(`#define A ${"a".repeat(longest + 1)}`, { webgl })).toThrow(`over ${longest} characters`);
  }
});

test("an extension has its macro once the context enables it, and is on once the shader does", () => {
  const source = "#ifdef GL_EXT_draw_buffers\na\n#endif\n#extension GL_EXT_draw_buffers : enable";
  const options = { webgl: 1, extensions: ["WEBGL_draw_buffers", "EXT_frag_depth"] };
  expect([textOf(source, options), [...run(source, options).extensions]]).toEqual(["a", ["GL_EXT_draw_buffers"]]);
  expect(run(source)).toMatchObject({
    tokens: [],
    extensions: new Set(),
    warnings: expect.stringMatching(/^WARNING: 0:4: /),
  });
});
