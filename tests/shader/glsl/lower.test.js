import { describe, expect, test } from "vitest";
import { removeDeadCode } from "../../../src/core/shader/ir/dead-code.ts";
import { constantBits, constantFloat, walk } from "../../../src/core/shader/ir/nodes.ts";
import { ES3, floatsOf, link, lower, range, run, wordsOf } from "./harness.js";

/** A fragment shader from the varying `x` to the output `y`. */
function program(body, globals = "") {
  const fragment = `${ES3}in float x; out float y; uniform int count; ${globals}\nvoid main() { y = x; ${body} }`;
  return link({ vertex: `${ES3}out float x; void main() {}`, fragment });
}

/** Gives null for a pixel that is discarded. */
function results(body, xs, globals, uniforms = []) {
  const outputs = run(
    program(body, globals),
    "fragment",
    xs.map((x) => wordsOf([x])),
    Int32Array.from(uniforms),
  );
  return outputs.map((words) => (words[4] ? floatsOf(words)[0] : null));
}

/** What is left in the routine's body, which is all that is not hoisted. */
function opsOf(body, globals) {
  const { routine } = lower(program(body, globals), "fragment");
  removeDeadCode(routine);
  const ops = [];
  walk(routine.body, (statement) => ops.push(statement.op ?? statement.kind));
  return ops.filter((op) => !op.startsWith("v128."));
}

describe("the code", () => {
  test("leaves out what follows from uniforms alone", () => {
    expect(opsOf("y *= normalize(m * vec3(count)).x;", "uniform mat3 m;")).toEqual(["fmul"]);
  });

  test("has no branch for a cheap early return", () => {
    const globals = "float f(float a) { if (a < 0.0) return 1.0; if (a > 9.0) return 2.0; return a; }";
    expect(opsOf("y = f(x);", globals)).toEqual(["flt", "flt", "select", "select"]);
  });

  test("unrolls a short loop, even if its bound is an argument, and keeps a long one", () => {
    const globals = "void f(int n) { for (int i = 0; i < n; i++) y *= x; }";
    expect(opsOf("f(3);", globals)).toEqual(["fmul", "fmul", "fmul"]);
    expect(opsOf("f(3000);", globals)).toContain("loop");
  });

  test("reads one element of a uniform array, also through a parameter", () => {
    const globals = "uniform float a[500]; float f(float b[500]) { return b[int(x)]; }";
    expect(opsOf("y = f(a);", globals).filter((op) => op === "gather" || op === "select")).toEqual(["gather"]);
  });

  test("has a table for an array that is filled with constants", () => {
    const assignments = range(100).map((index) => `a[${index}] = ${index * index}.0;`);
    const body = `float a[100]; ${assignments.join("")} y = a[int(x)];`;
    expect(opsOf(body)).toEqual(["floatToInt", "imax", "imin", "shl", "gather"]);
    expect(results(body, [3, 99, 100])).toEqual([9, 9801, 9801]);
  });

  test("shifts to divide by a power of two", () => {
    const body = "y = float(int(x) / 4 * 100 + int(x) % 4);";
    expect(opsOf(body).filter((op) => op === "idiv" || op === "irem")).toEqual([]);
    expect(results(body, [7, 8, -7, -8])).toEqual([103, 200, -103, -200]);
  });

  test("multiplies for a small power", () => {
    expect(opsOf("y = pow(x, 2.5);").sort()).toEqual(["fabs", "fmul", "fmul", "sqrt"]);
  });
});

describe("an index is clamped in", () => {
  test.each([
    ["a vector", "vec3 a = vec3(1, 2, 3);", 3],
    ["a swizzle", "vec4 v = vec4(3, 0, 1, 2);\n#define a v.zwx\n", 3],
    ["a table", "const float a[] = float[](1.0, 2.0, 0.0, 0.0, 0.0, 3.0);", 3],
    ["a small array", "float a[3]; a[0] = 1.0; a[1] = 2.0; a[int(x) + 9999] = 3.0;", 3],
    ["a large array", "float a[200]; a[0] = 1.0; a[1] = 2.0; a[int(x) + 9999] = 3.0;", 3],
    ["a uniform array", "\n#define a u\n", 3],
  ])("%s", (_, declaration, last) => {
    const found = results(
      `${declaration} y = a[int(x)];`,
      [-5, 0, 1, 999],
      "uniform float u[3];",
      wordsOf([1, 2, 3, 4]),
    );
    expect(found).toEqual([1, 1, 2, last]);
  });
});

test("variables start at zero, each time that they are declared", () => {
  const body = "for (int i = 0; i < count; i++) { float a, b[100]; y += a + b[int(x)] + g; a = b[int(x)] = 5.0; }";
  expect(results(body, [1, 2], "float g;", [3])).toEqual([1, 2]);
});

test("a later case can use what an earlier one declares", () => {
  expect(results("switch (int(x)) { case 0: float a = 5.0; case 1: y = a + 1.0; }", [0, 1, 2])).toEqual([6, 1, 2]);
});

test("the built-in inputs reach the shader", () => {
  const body = "y = gl_FragCoord[int(x)] + gl_PointCoord.y * 100.0 + (gl_FrontFacing ? gl_DepthRange.diff : 0.0);";
  expect(results(body, [0, 3])).toEqual([2110.75, 2113.75]);
  const vertex =
    "#version 300 es\n#extension GL_ANGLE_multi_draw : require\nvoid main() { gl_Position.xyz = vec3(gl_VertexID, gl_InstanceID, gl_DrawID); }";
  expect(floatsOf(run(link({ vertex, extensions: ["WEBGL_multi_draw"] }), "vertex", [[]])[0])).toEqual([1, 2, 3, 0]);
});

test("depth is an output only if the shader writes it", () => {
  const depths = ["gl_FragDepth = 0.5;", ""].map((body) => lower(program(body), "fragment").result.depth);
  expect([constantFloat(depths[0]), depths[1]]).toEqual([0.5, undefined]);
});

describe("discard", () => {
  test("leaves a pixel's value for its neighbours' derivatives", () => {
    expect(results("if (x == 2.0) discard; y = x * x; y = dFdx(y) + 100.0 * dFdy(y);", [1, 2, 3, 5])).toEqual([
      803,
      null,
      816,
      2116,
    ]);
  });

  test("ends a loop, from within a call too", () => {
    const globals = "float stop() { discard; return 1.0; }";
    expect(results("for (;;) { if (y > 4.0) break; y += y > 0.0 ? y : 2.0 * stop(); }", [1, 0, 3], globals)).toEqual([
      8,
      null,
      6,
    ]);
  });

  test("keeps a pixel out of a loop that it would never leave", () => {
    expect(results("if (x <= 0.0) discard; while (y < 4.0) y *= 2.0;", [1, 0, 3])).toEqual([4, null, 6]);
  });
});

test.each(["for (;;) {}", "y = f() + 1.0;", "y = x > 0.0 ? f() : f();"])(
  "a loop with no way out is kept, so that it loses the context: %s",
  (body) => {
    expect(opsOf(body, "float f() { while (true) y++; return y; }")).toContain("loop");
  },
);

describe("textures", () => {
  const oldProgram = (body, globals) => link({ fragment: `precision highp float; ${globals} void main() { ${body} }` });

  test.each([
    ["is unrolled", 4, 4],
    ["is too long to unroll", 4000, 4],
  ])("a loop that %s picks samplers", (_, trips, lookups) => {
    const body = `for (int i = 0; i < ${trips}; i++) gl_FragColor += texture2D(s[i], vec2(1));`;
    const linked = oldProgram(body, "uniform sampler2D s[4];");
    expect(lower(linked, "fragment").lookups).toHaveLength(lookups);
    expect(floatsOf(run(linked, "fragment", [[]])[0])[0]).toBe(3 * trips - 6);
  });

  test("a sampler passes through structs and parameters", () => {
    const globals =
      "struct S { float f; sampler2D t; }; uniform S s[3]; vec4 f(S a) { return texture2D(a.t, vec2(1)); }";
    expect(lower(oldProgram("f(s[2]);", globals), "fragment").lookups[0].sampler).toBe(2);
  });

  test.each([
    ["sampler2D", "texture(s, vec2(1, 2), 3.0)", { coordinates: [1, 2], bias: 3 }],
    ["sampler2D", "textureProj(s, vec4(2, 4, 9, 2))", { coordinates: [1, 2] }],
    [
      "usampler2D",
      "textureProjLodOffset(s, vec3(2, 4, 2), 3.0, ivec2(-8, 7))",
      { coordinates: [1, 2], lod: 3, offset: [-8, 7] },
    ],
    [
      "sampler2DShadow",
      "textureProjOffset(s, vec4(2, 4, 6, 2), ivec2(1), 5.0)",
      { coordinates: [1, 2], reference: 3, bias: 5, offset: [1, 1] },
    ],
    ["samplerCubeShadow", "texture(s, vec4(1, 2, 3, 4))", { coordinates: [1, 2, 3], reference: 4 }],
    [
      "sampler2DArrayShadow",
      "textureGrad(s, vec4(1, 2, 3, 4), vec2(5), vec2(6))",
      {
        coordinates: [1, 2, 3],
        reference: 4,
        gradients: [
          [5, 5],
          [6, 6],
        ],
      },
    ],
    [
      "isampler3D",
      "textureProjGrad(s, vec4(2), vec3(5), vec3(6))",
      {
        coordinates: [1, 1, 1],
        gradients: [
          [5, 5, 5],
          [6, 6, 6],
        ],
      },
    ],
  ])("%s: %s", (type, call, expected) => {
    const [lookup] = lower(program(`${call};`, `uniform highp ${type} s;`), "fragment").lookups;
    expect(JSON.parse(JSON.stringify(lookup, (_, value) => (value?.op ? constantFloat(value) : value)))).toEqual({
      sampler: 0,
      ...expected,
    });
  });

  test("texelFetchOffset moves along the axes, and not among the layers", () => {
    const body = "texelFetchOffset(s, ivec3(1, 2, 3), 4, ivec2(5, 6));";
    const [{ coordinates, lod }] = lower(program(body, "uniform highp sampler2DArray s;"), "fragment").lookups;
    expect([...coordinates, lod].map(constantBits)).toEqual([6, 8, 3, 4]);
  });

  test("textureSize has as many sizes as the texture", () => {
    const globals = "uniform samplerCube c; uniform highp sampler2DArray a;";
    expect(
      results("y = float(textureSize(c, 0) == ivec2(1, 2) && textureSize(a, 0) == ivec3(1, 2, 3));", range(1), globals),
    ).toEqual([1]);
  });
});
