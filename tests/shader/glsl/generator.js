// Writes random fragment shaders that always end, and whose every result GLSL and WebGL define.
import { times } from "../../support/random.js";

const HEAD = `#version 300 es
precision highp float;
precision highp int;
flat in ivec4 n;
in vec4 x;
uniform ivec4 un;
uniform vec3 ux[3];
layout(location = 0) out ivec4 whole;
layout(location = 1) out vec4 real;
struct S { int i; vec3 v; float a[3]; };
const int TABLE[6] = int[](3, -1, 4, 1, -5, 9);
int g = 2;
S gs;
int big[70];
`;

const GLOBALS = [
  { name: "n", type: "ivec4" },
  { name: "x", type: "vec4" },
  { name: "un", type: "ivec4" },
  { name: "ux", type: "vec3[3]" },
  { name: "TABLE", type: "int[6]" },
  ...Object.entries({ whole: "ivec4", real: "vec4", g: "int", gs: "S", big: "int[70]" }).map(([name, type]) => ({
    name,
    type,
    isWritable: true,
  })),
];

const TYPES = ["int", "int", "int", "uint", "float", "float", "bool", "vec3", "ivec4", "mat3", "S", "float[3]"];
const NUMERIC = ["int", "int", "uint", "float", "vec3", "ivec4"];

/** The parts of each type: how to reach one, and its type. A number stands for an index below it. */
const PARTS = {
  vec3: [
    [".y", "float"],
    [".zxy", "vec3"],
    [3, "float"],
  ],
  vec4: [
    [".x", "float"],
    [".w", "float"],
    [".wxz", "vec3"],
    [4, "float"],
  ],
  ivec4: [
    [".x", "int"],
    [".z", "int"],
    [".wzyx", "ivec4"],
    [4, "int"],
  ],
  mat3: [[3, "vec3"]],
  S: [
    [".i", "int"],
    [".v", "vec3"],
    [".a", "float[3]"],
  ],
  "float[3]": [[3, "float"]],
  "vec3[3]": [[3, "vec3"]],
  "int[6]": [[6, "int"]],
  "int[70]": [[70, "int"]],
};

/** In a form, `{type}` stands for any expression of that type. */
const INTEGER_FORMS = (type, one) => [
  ...["+", "-", "*", "&", "|", "^"].map((operator) => `({${type}} ${operator} {${type}})`),
  ...["/", "%"].map((operator) => `({${type}} ${operator} (({${type}} & 7${one}) + 1${one}))`),
  ...["/ 4", "% 8", "/ 3", "% 7", "/ 1000"].map((operation) => `({${type}} ${operation}${one})`),
  ...["<<", ">>"].map((operator) => `({${type}} ${operator} ({int} & 31))`),
  `(~{${type}})`,
  `min({${type}}, {${type}})`,
];
const FLOAT_FORMS = (type) => [
  ...["+", "-"].map((operator) => `({${type}} ${operator} {${type}})`),
  `({${type}} * {float})`,
  `({${type}} / (abs({float}) + 0.5))`,
  `(-{${type}})`,
  ...["abs", "floor", "fract", "sign"].map((name) => `${name}({${type}})`),
  ...["min", "max", "step"].map((name) => `${name}({${type}}, {${type}})`),
];
const FORMS = {
  int: [...INTEGER_FORMS("int", ""), "int({float})", "int({bool})", "int({uint})", "abs({int})", "(-{int})"],
  uint: [...INTEGER_FORMS("uint", "u"), "uint({int})"],
  ivec4: [...INTEGER_FORMS("ivec4", ""), "ivec4({int}, {vec3})", "ivec4({int})"],
  float: [...FLOAT_FORMS("float"), "float({int} % 100)", "float({bool})", "dot({vec3}, {vec3})"],
  vec3: [...FLOAT_FORMS("vec3"), "vec3({float}, {int} & 3, {bool})", "({mat3} * {vec3})", "({vec3} * {mat3})"],
  mat3: ["mat3({float})", "mat3({vec3}, {vec3}, {vec3})", "({mat3} * {mat3})", "({mat3} - {mat3})"],
  bool: [
    ...["<", ">", "<=", ">="].flatMap((operator) =>
      ["int", "float", "uint"].map((type) => `({${type}} ${operator} {${type}})`),
    ),
    ...["&&", "||", "^^", "&&", "||"].map((operator) => `({bool} ${operator} {bool})`),
    ...[
      "({S} == {S})",
      "({vec3} != {vec3})",
      "(!{bool})",
      "any(lessThan({vec3}, {vec3}))",
      "all(lessThan({ivec4}, {ivec4}))",
    ],
    ...new Array(8).fill("(({int} & 1) == 0)"),
  ],
  S: ["S({int}, {vec3}, {float[3]})"],
  "float[3]": ["float[]({float}, {float}, {float})"],
};

class Generator {
  variables = [...GLOBALS];
  functions = [];
  names = 0;
  /** What the statement in hand lies within. */
  around = { returns: "void", loops: 0, breaks: false };

  constructor(random) {
    this.random = random;
  }

  below = (count) => this.random.integer(0, count - 1);
  pick = (list) => this.random.pick(list);
  chance = (share) => this.random.chance(share);
  fill = (form, depth) => form.replace(/\{(.*?)\}/g, (_, type) => this.expression(type, depth));

  index(count, depth) {
    if (this.chance(0.4)) return `[${this.below(count)}]`;
    const counters = this.variables.filter(({ isCounter }) => isCounter).map(({ name }) => name);
    const unknown = this.pick(["n.y", "un.y", "g", ...counters, ...counters]);
    return this.chance(0.5) ? `[${unknown}]` : `[(${unknown} + ${this.expression("int", depth - 1)}) % ${count + 1}]`;
  }

  /** A variable of the type, or such a part of one. */
  place(wanted, depth, mustBeWritable) {
    for (let tries = 0; tries < 12; tries++) {
      let { name, type, isWritable } = this.pick(this.chance(0.5) ? this.variables : this.variables.slice(-5));
      const steps = [];
      while (PARTS[type] && (type !== wanted || this.chance(0.1))) {
        const [step, inner] = this.pick(PARTS[type]);
        steps.push(step);
        type = inner;
      }
      if (type !== wanted || (mustBeWritable && !isWritable)) continue;
      return name + steps.map((step) => (typeof step === "number" ? this.index(step, depth) : step)).join("");
    }
  }

  call({ name, parameters }, depth) {
    const operands = parameters.map(({ type, direction }) =>
      direction === "in" ? this.expression(type, depth) : this.place(type, depth, true),
    );
    return operands.every(Boolean) ? `${name}(${operands.join(", ")})` : undefined;
  }

  assignment(type, depth) {
    const target = this.place(type, depth, true);
    const isNumeric = NUMERIC.includes(type);
    if (target && isNumeric && this.chance(0.15)) return this.pick([`${target}++`, `--${target}`]);
    return target && `${target} ${isNumeric ? this.pick(["=", "+=", "-="]) : "="} ${this.expression(type, depth)}`;
  }

  leaf(type, depth) {
    const place = this.chance(0.8) && this.place(type, depth);
    const literal = { int: `${this.below(9)}`, uint: `${this.below(9)}u`, float: (this.below(16) / 4).toFixed(2) }[
      type
    ];
    return place || literal || this.fill(this.pick(FORMS[type].filter((form) => !form.includes(`{${type}}`))), 0);
  }

  expression(type, depth) {
    if (depth <= 0 || this.chance(0.15)) return this.leaf(type, depth);
    const callees = this.functions.filter(({ returns }) => returns === type);
    const isBasic = type !== "S" && type !== "float[3]";
    const special =
      (callees.length > 0 && this.chance(0.2) && this.call(this.pick(callees), depth - 1)) ||
      (this.chance(0.05) && this.assignment(type, depth - 1)) ||
      (isBasic && this.chance(0.1) && this.fill(`{bool} ? {${type}} : {${type}}`, depth - 1)) ||
      (isBasic && this.chance(0.02) && this.fill(`{int}, {${type}}`, depth - 1));
    return special ? `(${special})` : this.fill(this.pick(FORMS[type]), depth - 1);
  }

  block(depth, changes = {}, added = []) {
    const [variables, around] = [this.variables, this.around];
    [this.variables, this.around] = [[...variables, ...added], { ...around, ...changes }];
    const statements = times(1 + this.below(3) + (depth > 2 ? 2 : 0), () => this.statement(depth - 1));
    if (changes.returns ? changes.returns !== "void" : this.chance(0.15)) statements.push(this.jump());
    [this.variables, this.around] = [variables, around];
    return `{\n${statements.join("\n")}\n}`;
  }

  jump() {
    const { returns, loops, breaks } = this.around;
    const leave = returns === "void" ? "return;" : `return ${this.expression(returns, 2)};`;
    return this.pick([
      leave,
      ...(breaks ? ["break;", "break;"] : []),
      ...(loops > 0 ? ["continue;", "continue;"] : []),
    ]);
  }

  loop(depth) {
    const name = `i${this.names++}`;
    const bound = this.pick(["3", "2", "(un.x & 3)", "(n.x & 3)", "(n.w & 3)"]);
    const body = this.block(depth, { loops: this.around.loops + 1, breaks: true }, [
      { name, type: "int", isCounter: true },
    ]);
    return this.pick([
      `for (int ${name} = 0; ${name} < ${bound}; ${name}++) ${body}`,
      `for (int ${name} = ${bound}; ${name} >= 0; ${name} -= 2) ${body}`,
      `for (int ${name} = 0; ${name} < 4 && ${this.expression("bool", 2)}; ++${name}, ${this.assignment("int", 1) ?? "g"}) ${body}`,
      `{ int ${name} = 0; while (${name}++ < ${bound}) ${body} }`,
      `{ int ${name} = 0; do ${body} while (++${name} < ${bound}); }`,
      `for (int ${name} = 0; ; ${name}++) { if (${name} == ${bound}) break; ${body} }`,
    ]);
  }

  switch(depth) {
    const labels = ["case 0:", "case 1: case 4:", "default:", "case 2:"].filter(() => this.chance(0.75));
    const clauses = labels.map(
      (label) => `${label} ${this.block(depth, { breaks: true })} ${this.chance(0.6) ? "break;" : ""}`,
    );
    return `switch (${this.expression("int", 2)} & 3) {\n${clauses.join("\n")}\n}`;
  }

  statement(depth) {
    const [kind, type] = [this.below(depth > 0 ? 20 : 11), this.pick(TYPES)];
    if (kind < 3) {
      const [name, value] = [`v${this.names++}`, this.chance(0.85) ? ` = ${this.expression(type, 2)}` : ""];
      this.variables.push({ name, type, isWritable: true });
      return `${type} ${name}${value};`;
    }
    if (kind < 6) return `${this.assignment(type, 2) ?? ""};`;
    if (kind < 8) {
      return this.fill(this.pick(["whole = whole * 3 + {ivec4};", "whole.x ^= {int};", "real.yzw += {vec3};"]), 2);
    }
    if (kind < 9) return `${(this.functions.length > 0 && this.call(this.pick(this.functions), 1)) || ""};`;
    if (kind < 11) {
      return this.chance(0.1)
        ? this.fill("if (({int} & 7) == 3) discard;", 1)
        : `if (${this.expression("bool", 2)}) ${this.jump()}`;
    }
    if (kind < 15) {
      return `if (${this.expression("bool", 2)}) ${this.block(depth)}${this.chance(0.5) ? ` else ${this.block(depth)}` : ""}`;
    }
    return kind < 18 ? this.loop(depth) : this.switch(depth);
  }

  function() {
    const [name, returns] = [`f${this.names++}`, this.pick(["void", ...TYPES])];
    const parameters = times(this.below(4), () => ({
      name: `p${this.names++}`,
      type: this.pick(TYPES),
      direction: this.pick(["in", "in", "out", "inout"]),
      isWritable: true,
    }));
    const body = this.block(2, { returns }, parameters);
    this.functions.push({ name, returns, parameters });
    return `${returns} ${name}(${parameters.map(({ direction, type, name }) => `${direction} ${type} ${name}`).join(", ")}) ${body}\n`;
  }
}

/** Its inputs are `n` and `x`, its uniforms `un` and `ux`, and its outputs `whole` and `real`. */
export function randomShader(random) {
  const generator = new Generator(random);
  const functions = times(generator.below(4), () => generator.function());
  return `${HEAD}${functions.join("")}
void work() ${generator.block(3, { returns: "void" })}
void main() {
whole = n + un;
real = x + ux[0].x;
work();
${generator.block(2, { returns: "void" })}
whole += ivec4(g, gs.i, big[n.z & 63], big[1]);
real.xyz += gs.v + gs.a[1];
}`;
}
