import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/core/shader/glsl/index.ts";
import { times } from "../../support/random.js";
import { BLOCK_WORDS, ES3, floatsOf, link, range, run, tryLink, wordsOf } from "./harness.js";

const shader = (globals, body = "") => `${ES3}${globals}\nvoid main() { ${body} }`;
const oldShader = (globals, body = "") => `precision highp float;\n${globals}\nvoid main() { ${body} }`;
const columns = (list, ...keys) => list.map((item) => keys.map((key) => item[key]));

describe("attributes", () => {
  const vertex = shader(
    "in vec2 a; in mat2x3 b; layout(location = 0) in int c; in float unused; in uint d;",
    "a; b; c; d; gl_VertexID;",
  );

  test("a layout wins over a binding, and the rest fill the gaps", () => {
    const { attributes, attributeTypes } = link({ vertex, bindings: { c: 5, d: 2 } });
    expect(columns(attributes, "name", "type", "location")).toEqual([
      ["gl_VertexID", 0x1404, -1],
      ["a", 0x8b50, 1],
      ["b", 0x8b65, 3],
      ["c", 0x1404, 0],
      ["d", 0x1405, 2],
    ]);
    expect(attributeTypes).toEqual(["int", "float", "uint", "float", "float"]);
  });

  test.each([{ a: 0 }, { b: 1, d: 2 }, { b: 15 }, { unused: 0 }])("refuses the bindings %j", (bindings) => {
    expect(tryLink({ vertex, bindings }).log).toContain("is taken, or past the last");
  });

  test("a matrix takes a location for each column", () => {
    const program = link({ vertex: shader("in mat2x3 m;", "gl_Position = vec4(m[1], m[0].y);") });
    expect(floatsOf(run(program, "vertex", [wordsOf(range(8))])[0])).toEqual([4, 5, 6, 1]);
  });
});

describe("uniforms", () => {
  test("are flattened, packed tightly and shared by the stages", () => {
    const globals =
      "struct S { vec3 v; sampler2D s[2]; bool b; }; uniform S a[2]; uniform mat2 m[3]; uniform float unused;";
    const program = link({
      vertex: shader(`${globals} void f() { unused; }`, "a;"),
      fragment: shader(globals, "a; m;"),
    });
    expect(columns(program.uniforms, "name", "size", "word", "sampler")).toEqual([
      ["a[0].v", 1, 0, -1],
      ["a[0].s[0]", 2, -1, 0],
      ["a[0].b", 1, 3, -1],
      ["a[1].v", 1, 4, -1],
      ["a[1].s[0]", 2, -1, 2],
      ["a[1].b", 1, 7, -1],
      ["m[0]", 3, 8, -1],
    ]);
    expect([program.uniformWords, program.samplers.length]).toEqual([20, 4]);
  });

  test("include gl_DepthRange, which takes no words, once a shader reads it", () => {
    const { uniforms, uniformWords } = link({ fragment: shader("", "gl_DepthRange.far;") });
    expect(columns(uniforms, "name", "word")).toEqual(
      ["near", "far", "diff"].map((name) => [`gl_DepthRange.${name}`, -1]),
    );
    expect(uniformWords).toBe(0);
  });

  const block = `struct S { float f; vec2 v; };
    uniform B { float a; vec2 b; vec3 c; bool d; float e[2]; mat2x3 f; layout(row_major) mat2x3 g; S s[2]; int h; } bs[2];`;

  test("blocks follow std140", () => {
    const { uniforms, uniformBlocks } = link({ vertex: shader(block), fragment: shader(block, "bs[0].a;") });
    expect(columns(uniforms, "name", "offset", "arrayStride", "matrixStride", "isRowMajor")).toEqual([
      ["B.a", 0, 0, 0, false],
      ["B.b", 8, 0, 0, false],
      ["B.c", 16, 0, 0, false],
      ["B.d", 28, 0, 0, false],
      ["B.e[0]", 32, 16, 0, false],
      ["B.f", 64, 0, 16, false],
      ["B.g", 96, 0, 16, true],
      ["B.s[0].f", 144, 0, 0, false],
      ["B.s[0].v", 152, 0, 0, false],
      ["B.s[1].f", 160, 0, 0, false],
      ["B.s[1].v", 168, 0, 0, false],
      ["B.h", 176, 0, 0, false],
    ]);
    expect(columns(uniformBlocks, "name", "bytes", "stages")).toEqual(
      range(2).map((index) => [`B[${index}]`, 192, ["fragment"]]),
    );
  });

  test("and are read by that layout", () => {
    const vertex = shader(
      `${block} in int i;`,
      "gl_Position = vec4(bs[0].e[i], bs[1].f[i].z, bs[1].g[i][2 * i], bs[0].s[i].v.y);",
    );
    const words = Float32Array.from(range(3 * BLOCK_WORDS), (word) => word - BLOCK_WORDS);
    expect(run(link({ vertex }), "vertex", [[0], [1]], words).map(floatsOf)).toEqual([
      [8, BLOCK_WORDS + 18, BLOCK_WORDS + 24, 39],
      [12, BLOCK_WORDS + 22, BLOCK_WORDS + 33, 43],
    ]);
  });
});

test("only the varyings that the fragment shader reads are passed", () => {
  const varyings = (direction) => `${direction} float a; flat ${direction} ivec2 b; centroid ${direction} float c;`;
  const program = link({
    vertex: shader(varyings("out"), "a = 1.0; b = ivec2(2, 3);"),
    fragment: shader(varyings("in"), "c; b;"),
  });
  expect(program.varyings.map(({ interpolation }) => interpolation)).toEqual(["flat", "flat", "centroid"]);
  expect(run(program, "vertex", [[]])[0].slice(4)).toEqual([2, 3, 0]);
});

test("varyings are packed as Appendix A says", () => {
  const fits = (...arrays) => {
    const globals = arrays.map(([type, length], index) => `varying ${type} v${index}[${length}];`).join("");
    return (
      tryLink({
        vertex: oldShader(globals),
        fragment: oldShader(globals, times(arrays.length, (i) => `v${i};`).join("")),
      }).log === ""
    );
  };
  expect([
    fits(["vec3", 30], ["float", 30]),
    fits(["vec2", 30], ["vec2", 20], ["float", 10], ["float", 10]),
    fits(["mat2", 15]),
  ]).toEqual([true, true, true]);
  expect([fits(["float", 31]), fits(["vec3", 30], ["vec2", 1]), fits(["mat2", 15], ["float", 1])]).toEqual([
    false,
    false,
    false,
  ]);
});

test("outputs have their locations and types", () => {
  const program = link({
    fragment: shader("layout(location = 1) out uvec2 a[2]; layout(location = 4) out float b;", "a[1].y = 7u;"),
  });
  expect([columns(program.outputs, "name", "location"), program.outputTypes]).toEqual([
    [
      ["a", 1],
      ["b", 4],
    ],
    [undefined, "uint", "uint"],
  ]);
  expect(run(program, "fragment", [[]])[0].slice(0, 8)).toEqual([0, 0, 0, 0, 0, 7, 0, 0]);
});

test("gl_FragColor goes to every draw buffer only under GL_EXT_draw_buffers", () => {
  const fragment = oldShader("", "gl_FragColor = vec4(1);");
  const options = { webgl: 1, extensions: ["WEBGL_draw_buffers"] };
  const programs = [fragment, `#extension GL_EXT_draw_buffers : require\n${fragment}`].map((fragment) =>
    link({ fragment, ...options }),
  );
  expect(programs.map(({ broadcastsColor, outputTypes }) => [broadcastsColor, outputTypes.length])).toEqual([
    [false, 1],
    [true, 8],
  ]);
});

describe("transform feedback", () => {
  const vertex = shader("flat out int a[3]; out mat3 m;", "a = int[](1, 2, 3);");

  test("captures variables and elements", () => {
    const program = link({ vertex, feedback: ["a[2]", "gl_PointSize", "a[0]"] });
    expect(run(program, "vertex", [[]])[0].slice(4)).toEqual([3, 0, 1]);
    expect(columns(link({ vertex, feedback: ["a", "m"] }).feedback, "name", "type", "size")).toEqual([
      ["a", 0x1404, 3],
      ["m", 0x8b5b, 1],
    ]);
  });

  test.each([
    [["b"], "no output 'b'"],
    [["a[3]"], "no output"],
    [["a", "a[1]"], "twice"],
    [["m"], "no room"],
  ])("refuses %j", (feedback, message) =>
    expect(tryLink({ vertex, feedback, separates: true }).log).toContain(message),
  );
});

test.each([
  [shader(""), oldShader(""), "different versions"],
  [shader(""), shader("in float v;", "v;"), "does not declare the varying 'v'"],
  [shader("out vec2 v;"), shader("in vec3 v;"), "type of the varying"],
  [shader("flat out float v;"), shader("in float v;"), "interpolation"],
  [oldShader("invariant varying float v;"), oldShader("varying float v;"), "invariance"],
  [oldShader("#pragma STDGL invariant(all)\nvarying float v;"), oldShader("varying float v;"), "invariance"],
  [oldShader(""), oldShader("invariant gl_FragCoord;"), "only if gl_Position is"],
  [shader("uniform float u;", "u;"), shader("uniform lowp float u;", "u;"), "uniform 'u' differs"],
  [shader("uniform struct S { int a; } u;"), shader("uniform struct S { int b; } u;"), "uniform 'u' differs"],
  [shader("uniform B { vec4 a; };"), shader("layout(row_major) uniform B { vec4 a; };"), "uniform 'B' differs"],
  [shader("uniform B { vec4 a; };"), shader("uniform C { vec4 a; };"), "named 'a'"],
  [shader(`uniform float u[${LIMITS.uniformVectors + 1}];`, "u;"), shader(""), "uniforms do not fit"],
  [shader(""), shader("uniform sampler2D s[17];", "s;"), "over 16 samplers"],
  [shader("uniform B { int a; } b[13];"), shader(""), "over 12 uniform blocks"],
  [shader("uniform B { int a[4097]; };"), shader(""), "over 65536 bytes"],
])("refuses to link, case %#", (vertex, fragment, message) =>
  expect(tryLink({ vertex, fragment }).log).toContain(message),
);

test("an attribute may share its name with a uniform of the fragment shader", () => {
  expect(tryLink({ vertex: shader("in float a;", "a;"), fragment: shader("uniform int a;", "a;") }).log).toBe("");
});
