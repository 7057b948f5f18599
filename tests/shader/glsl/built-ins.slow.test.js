// Each built-in function, run in WebAssembly, against JavaScript's doubles. Folding must give the same bits.
import { describe, expect, test } from "vitest";
import { constantBits } from "../../../src/core/shader/ir/nodes.ts";
import { Random, times } from "../../support/random.js";
import { ES3, floatsOf, link, lower, range, run, wordsOf } from "./harness.js";

const shaderOf = (type, expression, inputs) =>
  `${ES3}${inputs}\n${type.includes("mat") ? "" : "flat"} out ${type} r; void main() { r = ${expression}; }`;

/** The words of an expression of `a`, `b` and `c`, for each list of their twelve floats. */
function wordsFor(type, expression, inputs) {
  const declarations = [..."abc"].map((name, location) => `layout(location = ${location}) in vec4 ${name};`).join("");
  const program = link({ vertex: shaderOf(type, expression, declarations), feedback: ["r"] });
  return run(program, "vertex", inputs.map(wordsOf)).map((words) => words.slice(4));
}

function folded(type, expression, input) {
  const words = wordsOf([...input, ...new Array(12).fill(0)]);
  const constants = [..."abc"].map(
    (name, index) => `const vec4 ${name} = intBitsToFloat(ivec4(${words.slice(4 * index, 4 * index + 4)}));`,
  );
  const vertex = shaderOf(type, "value", `${constants.join("")} const ${type} value = ${expression};`);
  return lower(link({ vertex, feedback: ["r"] }), "vertex").result.feedback[0].map(constantBits);
}

/** The largest error, as a share of the result or of `floor`, whichever is larger. */
function worstError(type, expression, inputs, reference, floor) {
  const results = wordsFor(type, expression, inputs);
  expect(floatsOf(folded(type, expression, inputs[0]))).toEqual(floatsOf(results[0]));
  const errors = inputs.flatMap((input, index) => {
    const expected = [reference(...range(3).map((at) => input.slice(4 * at, 4 * at + 4)))].flat();
    return floatsOf(results[index]).map(
      (found, at) => Math.abs(found - expected[at]) / Math.max(Math.abs(expected[at]), floor),
    );
  });
  return Math.max(...errors);
}

const samples = (count, low, high) => times(count, (seed) => new Random(seed).numbers(12, low, high).map(Math.fround));
const perComponent = (formula) => (a, b, c) => range(4).map((index) => formula(a[index], b[index], c[index]));
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const ease = (t) => clamp(t, 0, 1) ** 2 * (3 - 2 * clamp(t, 0, 1));
const TINY = 1e-30;

describe("of each component", () => {
  test.each([
    ["sin(a)", Math.sin, -10, 10, 3e-7, 1],
    ["sin(a)", Math.sin, -1e-3, 1e-3, 2e-7, TINY],
    ["sin(a)", Math.sin, -2e4, 2e4, 1e-6, 1],
    ["cos(a)", Math.cos, -2e4, 2e4, 1e-6, 1],
    ["tan(a)", Math.tan, -1.4, 1.4, 2e-6, TINY],
    ["asin(a)", Math.asin, -1, 1, 5e-7, TINY],
    ["acos(a)", Math.acos, -1, 1, 5e-7, TINY],
    ["atan(a)", Math.atan, -5, 5, 4e-7, TINY],
    ["atan(a, b)", Math.atan2, -5, 5, 4e-7, TINY],
    ["sinh(a)", Math.sinh, -5, 5, 6e-7, 1],
    ["cosh(a)", Math.cosh, -5, 5, 6e-7, 1],
    ["tanh(a)", Math.tanh, -100, 100, 3e-7, 1],
    ["asinh(a)", Math.asinh, -50, 50, 3e-7, 1],
    ["acosh(a)", Math.acosh, 1, 50, 3e-7, 1],
    ["atanh(a)", Math.atanh, -0.99, 0.99, 3e-7, 1],
    ["exp2(a)", (x) => 2 ** x, -90, 127.9, 2.5e-7, TINY],
    ["exp(a)", Math.exp, -4, 4, 5e-7, TINY],
    ["log2(a)", Math.log2, 0, 3, 3e-7, TINY],
    ["log(a)", Math.log, 0, 1e30, 3e-7, TINY],
    ["pow(a, b)", Math.pow, 0, 3, 1e-6, 1e-3],
    ...[5, 0.5, -1.5, 0].map((power) => [`pow(a, vec4(${power}))`, (x) => x ** power, 0.1, 3, 4e-7, TINY]),
    ["sqrt(a)", Math.sqrt, 0, 9, 6e-8, TINY],
    ["inversesqrt(a)", (x) => x ** -0.5, 0, 9, 1.2e-7, TINY],
    ["radians(a)", (x) => (x * Math.PI) / 180, -9, 9, 1.2e-7, TINY],
    ["degrees(a)", (x) => (x * 180) / Math.PI, -9, 9, 1.2e-7, TINY],
    ["mod(a, b)", (x, y) => x - y * Math.floor(x / y), 1, 9, 1e-6, 1],
    ["mix(a, b, c)", (x, y, t) => x + (y - x) * t, 0, 1, 2e-7, 1],
    ["smoothstep(a, a + 2.0, c)", (low, _, x) => ease((x - low) / 2), -2, 2, 4e-7, 1],
    ["smoothstep(-1.0, 2.0, a)", (x) => ease((x + 1) / 3), -3, 3, 4e-7, 1],
  ])("%s", (expression, formula, low, high, tolerance, floor) => {
    const reference = perComponent(formula);
    expect(worstError("vec4", expression, samples(1000, low, high), reference, floor)).toBeLessThan(tolerance);
  });

  const roundEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
  /** The same case on integers from `least` up. */
  const onIntegers =
    (type, least) =>
    ([expression, formula]) => [
      `vec4(${expression.replace(/\b[abc]\b/g, `${type}($& * 2.0 + ${least + 8}.0)`)})`,
      (...operands) => formula(...operands.map((x) => x * 2 + least + 8)),
    ];
  const RELATIONS = {
    lessThan: (x, y) => x < y,
    lessThanEqual: (x, y) => x <= y,
    greaterThan: (x, y) => x > y,
    greaterThanEqual: (x, y) => x >= y,
    equal: (x, y) => x === y,
    notEqual: (x, y) => x !== y,
  };
  const ORDERS = [
    ["min(a, b)", (x, y) => Math.min(x, y)],
    ["max(a, b)", (x, y) => Math.max(x, y)],
    ["clamp(a, min(b, c), c)", (x, y, z) => clamp(x, Math.min(y, z), z)],
    ...Object.entries(RELATIONS).map(([name, holds]) => [`vec4(${name}(a, b))`, holds]),
  ];

  test.each([
    ...["abs", "sign", "floor", "ceil", "trunc"].map((name) => [`${name}(a)`, Math[name]]),
    ["round(a)", roundEven],
    ["roundEven(a)", roundEven],
    ["fract(a)", (x) => x - Math.floor(x)],
    ["step(a, b)", (edge, x) => x >= edge],
    ["mix(a, b, bvec4(c))", (x, y, takesY) => (takesY ? y : x)],
    ["vec4(not(equal(bvec4(a), bvec4(b))))", (x, y) => !x !== !y],
    ...ORDERS,
    ...[["abs(a)", Math.abs], ["sign(a)", Math.sign], ...ORDERS].map(onIntegers("ivec4", -8)),
    ...ORDERS.map(onIntegers("uvec4", 0)),
  ])("%s is exact", (expression, formula) => {
    const halves = samples(50, -4, 4).map((input) => input.map((x) => Math.round(2 * x) / 2));
    expect(worstError("vec4", expression, halves, perComponent(formula), 1)).toBe(0);
  });
});

describe("of vectors and matrices", () => {
  const dot = (x, y) => x.reduce((sum, component, index) => sum + component * y[index], 0);
  const combine = (s, x, t, y) => x.map((component, index) => s * component + t * y[index]);
  const cross = (x, y) => range(3).map((i) => x[(i + 1) % 3] * y[(i + 2) % 3] - x[(i + 2) % 3] * y[(i + 1) % 3]);
  const refract = (incident, normal, [eta]) => {
    const k = 1 - (3 * eta) ** 2 * (1 - dot(normal, incident) ** 2);
    return k < 0 ? [0, 0, 0, 0] : combine(3 * eta, incident, -(3 * eta * dot(normal, incident) + Math.sqrt(k)), normal);
  };
  const identity = (order) => () => range(order * order).map((index) => Number(index % (order + 1) === 0));
  const dominant = (order) => `(mat${order}(mat4(a, b, c, a * b)) + mat${order}(4.0))`;

  test.each([
    ["float", "dot(a, b)", dot],
    ["float", "length(a)", (a) => Math.hypot(...a)],
    ["float", "distance(a.x, b.x)", (a, b) => Math.abs(a[0] - b[0])],
    ["vec4", "normalize(a)", (a) => a.map((x) => x / Math.hypot(...a))],
    ["vec3", "cross(a.xyz, b.xyz)", cross],
    ["vec4", "faceforward(a, b, c)", (a, b, c) => a.map((x) => (dot(b, c) < 0 ? x : -x))],
    ["vec4", "reflect(a, b)", (a, b) => combine(1, a, -2 * dot(a, b), b)],
    ["vec4", "refract(a, b, 3.0 * c.x)", refract],
    [
      "vec2",
      "vec2(any(lessThan(a, b)), all(lessThan(a.xy, b.xy)))",
      (a, b) => [a.some((x, i) => x < b[i]), a[0] < b[0] && a[1] < b[1]],
    ],
    ["mat2", "matrixCompMult(mat2(a), mat2(b))", perComponent((x, y) => x * y)],
    ["mat2x4", "outerProduct(a, b.xy)", (a, b) => [0, 1].flatMap((column) => a.map((x) => x * b[column]))],
    ["mat4x2", "transpose(mat2x4(a, b))", (a, b) => a.flatMap((x, row) => [x, b[row]])],
    ["mat3", "mat3(mat4x2(a, b))", (a, b) => [a[0], a[1], 0, a[2], a[3], 0, b[0], b[1], 1]],
    ["float", "determinant(mat2(a))", (a) => a[0] * a[3] - a[1] * a[2]],
    ["float", "determinant(mat4(mat3(mat3x4(a, b, c))))", (a, b, c) => dot(cross(a, b), c)],
    ...[2, 3, 4].map((order) => [`mat${order}`, `inverse(${dominant(order)}) * ${dominant(order)}`, identity(order)]),
  ])("%s %s", (type, expression, reference) => {
    expect(worstError(type, expression, samples(50, -1, 1), reference, 1)).toBeLessThan(3e-6);
  });
});

const NAN = Number.NaN;

test.each([
  ["exp2(a)", [0, -126, 127, 128], [1, 2 ** -126, 2 ** 127, Infinity]],
  ["exp(a)", [0, -1000, -Infinity, 1000], [1, 0, 0, Infinity]],
  ["log2(a)", [1, 0.125, 0, Infinity], [0, -3, -Infinity, Infinity]],
  ["pow(a, b)", [0, 0, 1, 2, 0.01, 0, 500, 10], [0, 1, 1, 1024]],
  ["vec4(sin(a.xy), cos(a.zw))", [0, Math.PI / 2, 0, Math.PI], [0, 1, 1, -1]],
  ["vec4(acos(a.xy), tanh(a.zw))", [1, 1.0000001, 1e9, -1e9], [0, 0, 1, -1]],
  ["mod(a, 3.0)", [3, 6, -3, 33], [0, 0, 0, 0]],
  ["mix(a, b, c)", [0.1, 1e9, 0, 0, 1e9, 0.1, 0, 0, 0, 1], [Math.fround(0.1), Math.fround(0.1), 0, 0]],
  ["vec4(max(a.x, 0.0), min(1.0, a.x), clamp(a.x, 0.0, 1.0), sign(a.x))", [NAN], [0, 1, 0, 0]],
  ["vec4(isnan(a.xy), isinf(a.xy))", [NAN, -Infinity], [1, 0, 0, 1]],
])("%s is right at its edges", (expression, input, expected) => {
  expect(floatsOf(wordsFor("vec4", expression, [input])[0])).toEqual(expected);
});

test("modf stores the whole part", () => {
  expect(floatsOf(wordsFor("vec4", "vec4(modf(a.xy, r.zw), r.zw)", [[-2.25, Infinity]])[0])).toEqual([
    -0.25,
    0,
    -2,
    Infinity,
  ]);
});

describe("bits", () => {
  test("a NaN that arithmetic makes has the same bits on every CPU", () => {
    const expression =
      "uvec4(floatBitsToUint(vec2(a.x / a.y, -(a.x / a.y))), floatBitsToInt(sqrt(a.z)), packHalf2x16(a.xx / a.y))";
    expect(wordsFor("uvec4", expression, [[0, 0, -1]])[0]).toEqual([0x7fc00000, 0x7fc00000, 0x7fc00000, 0x7e007e00]);
  });

  test("other bits pass through a float unchanged", () => {
    expect(wordsFor("uint", "floatBitsToUint(uintBitsToFloat(~uint(a.x)))", [[0], [255]])).toEqual([[-1], [-256]]);
  });

  test("normalized integers are clamped and rounded", () => {
    expect(wordsFor("uvec2", "uvec2(packSnorm2x16(a.xy), packUnorm2x16(a.zw))", [[-2, 0.25, 0.25, 2]])[0]).toEqual([
      0x20008001,
      0xffff4000 | 0,
    ]);
    const [words] = wordsFor(
      "vec4",
      "vec4(unpackSnorm2x16(0x7fff8000u + uint(a.x)), unpackUnorm2x16(0x3333ffffu + uint(a.x)))",
      [[0]],
    );
    expect(floatsOf(words)).toEqual([-1, 1, 1, Math.fround(0.2)]);
  });

  test("every half float is unpacked exactly, and values between two are packed to the nearer or the even one", () => {
    const floatOf = (half) => (half < 0x400 ? half * 2 ** -24 : (0x400 + (half & 0x3ff)) * 2 ** ((half >> 10) - 25));
    const halves = range(0x7c00);
    const unpacked = wordsFor(
      "vec2",
      "unpackHalf2x16(uint(a.x) * 0x10001u + 0x80000000u)",
      [...halves, 0x7c00, 0x7c01].map((half) => [half]),
    );
    expect(floatsOf(unpacked.flat())).toEqual(
      [...halves.map(floatOf), Infinity, NAN].flatMap((value) => [value, -value]),
    );
    const between = halves.map((half) =>
      [0, 0.49, 0.5, 0.51].map((share) => floatOf(half) + share * (floatOf(half + 1) - floatOf(half))),
    );
    const packed = wordsFor("uvec2", "uvec2(packHalf2x16(a.xy), packHalf2x16(vec2(a.z, -a.w)))", between);
    expect(packed.flat()).toEqual(
      halves.flatMap((half) => [half | (half << 16), (half + (half & 1)) | ((half + 0x8001) << 16)]),
    );
  });
});
