import { expect, test } from "vitest";
import { parse } from "../../../src/core/shader/glsl/parse/parse.ts";
import { tokenize } from "../../../src/core/shader/glsl/preprocess/tokens.ts";

const bodyOf = (source, version = 300) => parse(tokenize(`void main() { ${source} }`, 1), version)[0].body;

function spell({ kind, token, operands }) {
  if (kind === "name" || kind === "literal") return token.text;
  return `(${kind === "postfix" ? "post" : ""}${[token.text, ...operands.map(spell)].join(" ")})`;
}

test.each([
  ["a - b - c * d", "(- (- a b) (* c d))"],
  ["a = b += c, d", "(, (= a (+= b c)) d)"],
  [
    "a || b ^^ c && d | e ^ f & g == h < i << j + k",
    "(|| a (^^ b (&& c (| d (^ e (& f (== g (< h (<< i (+ j k))))))))))",
  ],
  ["a ? b, c : d ? e : f = g", "(? a (, b c) (? d e (= f g)))"],
  ["-a.x[1]++ * !--b", "(* (- (post++ ([ (x a) 1))) (! (-- b)))"],
  ["f(void) + g(a, (b, c)).length()", "(+ (f) (length (g a (, b c))))"],
  ["S[2](a, b)[c]", "([ (S a b) c)"],
])("groups %s", (source, tree) => expect(spell(bodyOf(`${source};`)[0].value)).toBe(tree));

test("tells declarations from expressions without knowing the types", () => {
  const kindsOf = (source) => new Set(bodyOf(source).map(({ kind }) => kind));
  expect(kindsOf("S a; S[b[1]] a; float[] a = b; float; const S a = b, c[2]; struct { int a; } b;")).toEqual(
    new Set(["declaration"]),
  );
  expect(kindsOf("S(a); a[b[1]] = c; float[](a); vec2(a).x; true; ;")).toEqual(new Set(["expression"]));
});

test("gives an else to the nearest if", () => {
  const [{ arms }] = bodyOf("if (a) if (b) c; else d;");
  expect([arms.length, arms[0].arms.length]).toEqual([1, 2]);
});

test("each version has its own keywords", () => {
  expect(bodyOf("float uint, layout, sample, mat2x3;", 100)[0].declarators).toHaveLength(4);
  expect(bodyOf("float packed;", 300)[0].declarators).toHaveLength(1);
  expect(() => bodyOf("float packed;", 100)).toThrow("'packed' : illegal use of a reserved word");
  expect(() => bodyOf("float uimage3D;", 300)).toThrow("reserved word");
});

test.each([
  ["a = 1 }", "'}' : syntax error: expected ';'"],
  ["f(a,);", "')' : syntax error"],
  ["a[];", "expected an index"],
  ["a = $;", "'$' : syntax error"],
  ["if () a;", "expected an expression"],
  ["highp const float a = 1.0;", "out of order"],
  ["struct A { struct B { int a; } b; };", "within another"],
  ["{", "'' : syntax error"],
])("refuses %s", (source, message) => expect(() => bodyOf(source)).toThrow(message));
