// Runs one invocation of a GLSL ES 3.00 shader straight from its syntax tree, with types found as it goes. It shares
// nothing with the checker, the lowering or the IR, so it can judge them.
//
// A number, a vector or a matrix is { scalar, columns, items }. An array is { items }, and a struct { names, items }.
// Values are never changed: an assignment replaces the whole variable.
import { parse } from "../../../src/core/shader/glsl/parse/parse.ts";
import { preprocess } from "../../../src/core/shader/glsl/preprocess/preprocess.ts";
import { BUILT_INS, basic, binary, construct, shapeOf, unary } from "./evaluator-values.js";

export class Discarded extends Error {}

const clamp = (index, { length }) => Math.min(Math.max(index, 0), length - 1);
const cell = (value) => ({
  get: () => value,
  set(next) {
    value = next;
  },
});

/** A reference to some of the items of another: `wrap` makes them a value, and `unwrap` takes one apart. */
function part(whole, positions, wrap, unwrap) {
  return {
    get: () => wrap(positions.map((position) => whole.get().items[position])),
    set(value) {
      const items = [...whole.get().items];
      for (const [index, item] of unwrap(value).entries()) items[positions[index]] = item;
      whole.set({ ...whole.get(), items });
    },
  };
}

const components = (whole, positions) =>
  part(
    whole,
    positions,
    (items) => basic(whole.get().scalar, items),
    ({ items }) => items,
  );
const member = (whole, position) =>
  part(
    whole,
    [position],
    ([item]) => item,
    (value) => [value],
  );

function literal(text) {
  if (text === "true" || text === "false") return basic("bool", [text === "true"]);
  return basic(text.includes(".") ? "float" : text.endsWith("u") ? "uint" : "int", [Number.parseFloat(text)]);
}

class Invocation {
  globals = {};
  scope = this.globals;
  structs = {};
  functions = {};

  zero(type, dimension = type.dimension) {
    const name = type.token.text;
    const shape = shapeOf(name);
    const fields = this.structs[name];
    const one = shape
      ? construct(shape, [basic("int", [0])])
      : { names: fields.map(([field]) => field), items: fields.map(([, zero]) => zero) };
    return dimension ? { items: new Array(this.value(dimension.length).items[0]).fill(one) } : one;
  }

  declare({ type, declarators }, given = {}) {
    const fieldsOf = (declaration) =>
      declaration.declarators.map(({ token, dimension }) => [token.text, this.zero(declaration.type, dimension)]);
    if (type.members) this.structs[type.token.text] = type.members.flatMap(fieldsOf);
    for (const { token, dimension, value } of declarators) {
      this.scope[token.text] = cell(given[token.text] ?? (value ? this.value(value) : this.zero(type, dimension)));
    }
  }

  reference(node) {
    const { kind, token, operands } = node;
    if (kind === "name") return this.scope[token.text];
    if (kind !== "field" && kind !== "index") return cell(this.value(node));
    const whole = this.reference(operands[0]);
    const { names, scalar, columns, items } = whole.get();
    if (names) return member(whole, names.indexOf(token.text));
    if (kind === "field") {
      return components(
        whole,
        [...token.text].map((letter) => "xyzw".indexOf(letter)),
      );
    }
    const [index] = this.value(operands[1]).items;
    if (!scalar) return member(whole, clamp(index, items));
    if (columns === 1) return components(whole, [clamp(index, items)]);
    const rows = items.length / columns;
    return components(
      whole,
      Array.from({ length: rows }, (_, row) => clamp(index, { length: columns }) * rows + row),
    );
  }

  holds(node) {
    return this.value(node).items[0];
  }

  update(target, change, givesOld) {
    const reference = this.reference(target);
    const old = reference.get();
    const changed = change(old);
    reference.set(changed);
    return givesOld ? old : changed;
  }

  binary(operator, left, right) {
    if (operator === "&&") return basic("bool", [this.holds(left) && this.holds(right)]);
    if (operator === "||") return basic("bool", [this.holds(left) || this.holds(right)]);
    if (operator === "=") return this.update(left, () => this.value(right));
    if (/^([-+*/%&|^]|<<|>>)=$/.test(operator)) {
      return this.update(left, (old) => binary(operator.slice(0, -1), old, this.value(right)));
    }
    const [first, second] = [this.value(left), this.value(right)];
    return operator === "," ? second : binary(operator, first, second);
  }

  value(node) {
    const { kind, token, operands } = node;
    const [first, second, third] = operands;
    if (kind === "literal") return literal(token.text);
    if (kind === "binary") return this.binary(token.text, first, second);
    if (kind === "conditional") return this.value(this.holds(first) ? second : third);
    if (kind === "method") return basic("int", [this.value(first).items.length]);
    if (kind === "call") return this.functions[token.text] ? this.call(token.text, operands) : this.builtIn(node);
    if (kind !== "prefix" && kind !== "postfix") return this.reference(node).get();
    if (token.text.length === 1) return unary(token.text, this.value(first));
    return this.update(first, (old) => binary(token.text[0], old, basic(old.scalar, [1])), kind === "postfix");
  }

  builtIn({ token: { text }, operands, dimension }) {
    const items = operands.map((operand) => this.value(operand));
    if (dimension) return { items };
    if (this.structs[text]) return { names: this.structs[text].map(([name]) => name), items };
    return shapeOf(text) ? construct(shapeOf(text), items) : BUILT_INS[text](...items);
  }

  call(name, operands) {
    const { parameters, body } = this.functions[name];
    const [caller, own] = [this.scope, Object.create(this.globals)];
    const copiesOut = [];
    for (const [index, { qualifiers, type, declarators }] of parameters.entries()) {
      const [direction, argument] = [qualifiers.storage?.text ?? "in", this.reference(operands[index])];
      const local = cell(direction === "out" ? this.zero(type, declarators[0].dimension) : argument.get());
      own[declarators[0].token.text] = local;
      if (direction !== "in") copiesOut.push(() => argument.set(local.get()));
    }
    this.scope = own;
    const jump = this.block(body);
    this.scope = caller;
    for (const copy of copiesOut) copy();
    return jump?.value;
  }

  /** This and the next three give the jump that ended them, if any. */
  block(statements, run = (statement) => this.run(statement)) {
    const outer = this.scope;
    this.scope = Object.create(outer);
    let jump;
    for (const statement of statements) jump ??= run(statement);
    this.scope = outer;
    return jump;
  }

  loop({ token, start, test, step, body }) {
    if (start) this.run(start);
    for (let skipsTest = token.text === "do"; skipsTest || !test || this.holds(test); skipsTest = false) {
      const jump = this.block([body]);
      if (jump && jump.kind !== "continue") return jump.kind === "break" ? undefined : jump;
      if (step) this.value(step);
    }
  }

  switch({ value, body }) {
    const [selector] = this.value(value).items;
    const labels = body.filter(({ kind }) => kind === "label");
    const entry =
      labels.find((label) => label.value && this.value(label.value).items[0] === selector) ??
      labels.find((label) => !label.value);
    const jump = entry && this.block(body.slice(body.indexOf(entry)));
    return jump?.kind === "break" ? undefined : jump;
  }

  run(statement) {
    const { kind, token, value } = statement;
    if (kind === "compound") return this.block(statement.body);
    if (kind === "if") return this.block(this.holds(value) ? statement.arms.slice(0, 1) : statement.arms.slice(1));
    if (kind === "loop") return this.block([statement], (loop) => this.loop(loop));
    if (kind === "switch") return this.switch(statement);
    if (kind === "jump" && token.text === "discard") throw new Discarded();
    if (kind === "jump") return { kind: token.text, value: value && this.value(value) };
    if (kind === "declaration") this.declare(statement);
    if (kind === "expression" && value) this.value(value);
  }
}

/** Gives a function from the values of inputs and uniforms, by name, to a reader of the shader's global variables. */
export function evaluator(source) {
  const declarations = parse(preprocess("fragment", source, { webgl: 2, extensions: new Set() }).tokens, 300);
  return (given) => {
    const invocation = new Invocation();
    for (const declaration of declarations) {
      if (declaration.kind === "declaration") invocation.declare(declaration, given);
      if (declaration.kind === "function") invocation.functions[declaration.token.text] = declaration;
    }
    invocation.call("main", []);
    return (name) => invocation.globals[name].get();
  };
}
