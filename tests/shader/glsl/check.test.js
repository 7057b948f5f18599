import { describe, expect, test } from "vitest";
import { compile, ES3 } from "./harness.js";

const ES1 = "precision mediump float;\n";

/** What comes after `@` is the body of `main`. */
function logOf(head, source, stage, options) {
  const [globals, body = ""] = source.split("@");
  const { log, shader } = compile(stage, `${head}${globals}\nvoid main() { ${body} }`, options);
  expect(shader === undefined).toBe(log.includes("ERROR"));
  return log;
}

/** Each line is a shader, and after `=>` a part of its log. One without a log must compile. */
function cases(title, head, stage, lines) {
  describe(title, () => {
    test.each(lines.trim().split(/\n\s*/))("%s", (line) => {
      const [source, message] = line.split(" => ");
      expect(logOf(head, source, stage)).toEqual(message ? expect.stringContaining(message) : "");
    });
  });
}

test("an error has its line and its token", () => {
  expect(compile("vertex", "void main() {\n\n  gl_Position = color;\n}").log).toBe(
    "ERROR: 0:3: 'color' : undeclared identifier\n",
  );
  expect(compile("vertex", "float\u00a0a;").log).toContain("'\\u00a0' : syntax error");
  expect(compile("vertex", "").log).toBe("ERROR: 0:1: '' : main() is missing\n");
});

test("the log has each error, and none that only follows from another", () => {
  const source = `struct Light { vec9 color; };
    uniform Light sun;
    float glow(float x) { for (int i = 0; i < 2; i++) { if (i) return x; } return 1; }
    void main() {
      float a = missing;
      gl_Position = vec4(a, sun.color);
      gl_PointSize = glow(1.0) + true;
      break;
    }`;
  const lineOf = (error) => Number(error.split(":")[2]);
  expect(compile("vertex", source).log.trim().split("\n").map(lineOf)).toEqual([1, 3, 3, 5, 7, 8]);
  expect(compile("vertex", `void main() { ${"1 + 1.0;".repeat(99)} }`).log.match(/ERROR/g)).toHaveLength(20);
});

cases(
  "expressions",
  ES3,
  "fragment",
  `
  @ vec3 v = mat2x3(1) * vec2(1) + 1.0; vec2 w = v * mat2x3(1); mat3 m = mat2x3(1) * mat3x2(1); v *= m;
  @ uvec2 u = uvec2(1) << 2; u >>= ivec2(1); u = ~u % 3u; bool b = u == u ^^ true;
  @ float f = 1; => cannot convert from 'int' to 'float'
  @ 1 + 1u; => wrong operand types
  @ vec2(1) < vec2(1); => wrong operand types
  @ mat2x3(1) * mat2x3(1); => wrong operand types
  @ float f; f *= vec2(1); => wrong operand types
  @ 1 << ivec2(1); => wrong operand types
  @ !bvec2(1); => wrong operand types
  @ bool b; b++; => wrong operand types
  @ 1 ? 1 : 1; => boolean expression expected
  struct S { int a; } s; @ true ? s : s; => wrong operand types
  void f() {} @ f(), 1; => wrong operand types
  @ 4294967296; => integer overflow
  @ 09; => invalid number
  @ vec2(1).z; => illegal swizzle
  @ vec4(1).xg; => illegal swizzle
  @ float f; f.x; => no such field
  @ vec3(1, 2); => too few
  @ vec2(1, 2, 3); => too many
  @ mat3(mat2(1), 1); => no other argument
  struct S { float a; }; @ S(1); => argument 1 is 'int', not 'float'
  @ vec2 v; v.xx = v; => repeats a component
  uniform float u; @ u = 1.0; => 'u' is read-only
  void f(out float a) {} @ f(1.0); => l-value required
  @ modf(1.0, 2.0); => l-value required
  @ constructor(1); => no matching overloaded function
`,
);

cases(
  "constants and arrays",
  ES3,
  "fragment",
  `
  const vec2 V = normalize(vec2(3, 4)); int a[int(V.y * 5.1)]; @ a = int[4](1, 2, 3, 4);
  struct S { int a[2]; }; const S s = S(int[](1, 2)); float b[s.a[1] + s.a.length()]; @ b[3];
  float[2] f(float[2] a) { return a; } @ float[] a = float[](1.0, 2.0), b = f(a); a == b;
  uniform int u; @ int a[u]; => constant integer
  @ int a[(1, 2)]; => constant integer
  @ int a[0]; => size above 0
  @ int a[]; => size above 0
  @ int[2] a[2]; => no arrays of
  @ int a[2]; a[2]; => out of the range
  @ vec2(1)[-1]; => out of the range
  @ vec2(1).length(); => only method
  uniform float u; const float c = u; => constant initializer
  uniform float u; float g = u; => must be constant
  uniform sampler2D s[2]; uniform int i; @ texture(s[i], vec2(0)); => must be constant
  uniform sampler2D s; @ textureOffset(s, vec2(0), ivec2(8)); => from -8 to 7
`,
);

cases(
  "names and functions",
  ES3,
  "fragment",
  `
  int f(int); int f(int a) { return a; } int f(uint a) { return f(1); } @ int f = f(1u);
  int a; @ int a = a; { float a; } struct S { int a; }; { S S; }
  int a; float a; => redefinition
  void f(int a) { int a; } => redefinition
  @ for (int i; ; ) { int i; } => redefinition
  int gl_a; => reserved
  struct S { int webgl_a; }; => reserved
  int a__b; => reserved
  float sin(int a) { return 1.0; } => cannot be redefined
  int f(); float f(); => another return type
  void f(in int a); void f(out int a) {} => other qualifiers
  void f() {} void f() {} => already has a body
  void f(); @ f(); => never defined
  void f(); void g() { f(); } void f() { g(); } => recursion
  int f() {} => does not return
  int f() { return; } => must return 'int'
  struct A { int a; }; struct B { A a; }; struct C { B a; }; struct D { C a; }; struct E { D a; }; => nested over 4
`,
);

cases(
  "statements",
  ES3,
  "fragment",
  `
  @ while (bool b = true) { switch (1) { case 0: int a = 1; default: a++; continue; } break; } switch (1u) {}
  @ break; => only in a loop or a switch
  @ switch (1) { case 1: continue; } => only in a loop
  @ switch (1.0) {} => needs an integer
  @ switch (1) { case 1u: ; } => constant 'int'
  @ switch (1) { case 1: case 2 - 1: ; } => duplicate label
  @ switch (1) { int a; case 1: ; } => start with a label
  @ switch (1) { case 1: } => needs a statement
  @ switch (1) { case 1: { case 2: ; } } => directly in a switch
  @ void f(); => global scope
`,
);

cases(
  "the interface of a fragment shader",
  ES3,
  "fragment",
  `
  flat in uvec2 a; centroid in mat3 b[2]; layout(location = 1) out ivec2 c[2]; layout(location = 0) out float d;
  layout(row_major) uniform; layout(std140) uniform B { layout(column_major) mat2 m; bool b[2]; } bs[2]; @ bs[1].b[0];
  in int a; => must be flat
  in bool a; => a varying cannot be
  invariant in float a; => cannot be invariant
  layout(location = 0) in float a; => not allowed here
  out mat2 a; => a fragment output cannot be
  out vec4 a; out vec4 b; => needs a location
  layout(location = 0) out vec4 a[2]; layout(location = 1) out vec4 b; => is that of 'a'
  layout(location = 8) out vec4 a; => only 8 draw buffers
  out vec4 a[2]; uniform int i; @ a[i]; => must be constant
  uniform float u = 1.0; => cannot be initialized
  uniform sampler3D s; => no precision is specified for sampler3D
  sampler2D s; => must be a uniform
  highp bool b; => takes no precision
  precision highp vec2; => no default precision
  layout(packed) uniform B { int a; }; => not allowed here
  uniform B { sampler2D s; }; => cannot have samplers
  uniform B { int a; }; int a; => redefinition
  uniform B { int a; } b; @ b == b; => wrong operand types
  @ gl_FragColor; => undeclared
`,
);

cases(
  "the interface of a vertex shader",
  ES3,
  "vertex",
  `
  layout(location = 2) in uvec2 a; invariant gl_Position; invariant flat out int b; @ b = gl_VertexID;
  in float a[2]; => an attribute cannot be
  flat in float a; => not allowed here
  void f() { gl_Position; } invariant gl_Position; => before it is used
  @ discard; => only a fragment shader
  @ dFdx(1.0); => no matching
  uniform sampler2D s; @ texture(s, vec2(0), 1.0); => no matching
`,
);

cases(
  "GLSL ES 1.00",
  ES1,
  "fragment",
  `
  uniform vec4 u[4]; @ for (int i = 0; i < 2; i++) for (float f = 1.0; f >= 0.0; f -= 0.5) gl_FragData[0] += u[2 * i + int(f)];
  uniform float u; float g = sin(u), h = g; float sin(int a) { return sin(1.0); } int a[(1, 2)];
  varying float v; float g = v; => must be constant
  attribute float a; => no such variables
  varying int v; => a varying cannot be
  @ 1 % 2; => needs GLSL ES 3.00
  @ 1.0f; => needs GLSL ES 3.00
  @ float a[2], b[2]; a = b; => cannot be assigned
  @ while (true) {} => needs GLSL ES 3.00
  @ int i; for (i = 0; i < 2; i++) {} => must declare one
  uniform int u; @ for (int i = 0; i < u; i++) {} => must compare
  @ for (int i = 1; i < 9; i *= 2) {} => must add
  void f(inout int a) {} @ for (int i = 0; i < 2; i++) f(i); => cannot be assigned within its loop
  uniform vec4 u[4]; uniform int i; @ u[i]; => only constants and loop indices
  @ gl_FragColor = gl_FragData[0]; => cannot use both
  invariant gl_FrontFacing; => cannot be invariant
  uniform sampler2D s; @ texture2DLod(s, vec2(0), 0.0); => no matching
`,
);

test("a fragment shader has no default precision for floats, and one lasts to the end of its scope", () => {
  expect(logOf("", "@ { precision lowp float; float a; } int b; lowp vec2 c;", "fragment")).toBe("");
  expect(logOf("", "@ { precision lowp float; } float a;", "fragment")).toContain(
    "no precision is specified for float",
  );
});

test("a vertex shader of GLSL ES 1.00 may index its uniforms freely", () => {
  expect(logOf("", "uniform vec4 u[4]; attribute float a; @ u[int(a)];", "vertex")).toBe("");
});

test.each([
  ["OES_standard_derivatives", "OES_standard_derivatives", "fragment", "@ fwidth(vec2(1));"],
  ["EXT_frag_depth", "EXT_frag_depth", "fragment", "@ gl_FragDepthEXT = 1.0;"],
  [
    "EXT_shader_texture_lod",
    "EXT_shader_texture_lod",
    "fragment",
    "uniform samplerCube s; @ textureCubeLodEXT(s, vec3(1), 1.0);",
  ],
  ["WEBGL_draw_buffers", "EXT_draw_buffers", "fragment", "@ gl_FragData[gl_MaxDrawBuffers - 1] = gl_FragData[1];"],
  ["WEBGL_multi_draw", "ANGLE_multi_draw", "vertex", "@ gl_DrawID;"],
])("%s needs both the context and the shader to enable it", (extension, name, stage, source) => {
  const head = `#extension GL_${name} : enable\n${ES1}`;
  expect(logOf(head, source, stage, { webgl: 1, extensions: [extension] })).toBe("");
  expect(logOf(ES1, source, stage, { webgl: 1, extensions: [extension] })).toContain("ERROR");
  expect(logOf(head, source, stage, { webgl: 1 })).toContain("ERROR");
});
