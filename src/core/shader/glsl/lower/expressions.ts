// Lowers expressions to lists of scalars.
import type { Builder } from "../../ir/builder.ts";
import type { Environment, SamplerType, Textures } from "../../ir/environment.ts";
import { constantBits, type Value } from "../../ir/nodes.ts";
import { type Expression, isAccess, type Statement, type UserFunction, type Variable } from "../language/tree.ts";
import { range } from "../language/types.ts";
import {
  areConstant,
  constantStorage,
  elementOf,
  memberOf,
  type Place,
  placeOf,
  privateStorage,
  read,
  registerStorage,
  type Storage,
  swizzleOf,
  valueStorage,
  write,
} from "./places.ts";
import { isInMemory } from "./usage.ts";

/** Thrown to drop the rest of a statement, when a call in it never comes back. */
const UNREACHABLE = Symbol("unreachable");

type Of<Kind> = Extract<Expression, { kind: Kind }>;

export abstract class ExpressionLowering {
  protected readonly b: Builder;
  /** There is no recursion, so a variable is in one place at a time. */
  readonly places = new Map<Variable, Place>();
  readonly #textures: Textures;
  readonly #samplers: readonly SamplerType[];
  readonly #tables = new Map<readonly number[], Storage>();
  readonly #memory = new Map<Variable, Required<Storage>>();

  constructor({ builder, textures }: Environment, samplers: readonly SamplerType[]) {
    [this.b, this.#textures, this.#samplers] = [builder, textures, samplers];
  }

  /** Lowers a function's body, and gives what it returns. */
  protected abstract inline(body: readonly Statement[], size: number): Value[];

  protected zeros(size: number): Value[] {
    return new Array(size).fill(this.b.int(0));
  }

  protected whileReachable(build: () => void): void {
    try {
      if (this.b.isReachable) build();
    } catch (error) {
      if (error !== UNREACHABLE) throw error;
    }
  }

  #checkReachable(): void {
    if (!this.b.isReachable) throw UNREACHABLE;
  }

  /** Without values, it starts at zero. */
  protected declare(variable: Variable, values: readonly Value[] | undefined): void {
    const { b } = this;
    const isTable = !variable.isWritten && (!values || areConstant(values));
    const storage =
      isInMemory(variable) && !isTable
        ? this.#fillMemory(variable, values)
        : (variable.isWritten ? registerStorage : valueStorage)(b, values ?? this.zeros(variable.type.size));
    this.places.set(variable, placeOf(storage));
  }

  #fillMemory(variable: Variable, values: readonly Value[] | undefined): Storage {
    const { b } = this;
    const { size } = variable.type;
    const storage = this.#memory.get(variable) ?? privateStorage(b, size);
    this.#memory.set(variable, storage);
    if (values) write(placeOf(storage), values);
    else {
      const word = b.variable(b.int(0));
      b.loop([word], (done) => {
        b.if(b.ieq(word.value, size), () => b.exit(done));
        storage.write(0, [{ value: word.value, count: size, stride: 1 }], b.int(0));
        b.assign(word, b.iadd(word.value, 1));
      });
    }
    return storage;
  }

  protected place(expression: Expression): Place {
    const { b } = this;
    const [base, index] = expression.operands;
    switch (expression.kind) {
      case "variable":
        return this.places.get(expression.variable) as Place;
      case "member":
        return memberOf(this.place(base), expression.offset);
      case "swizzle":
        return swizzleOf(this.place(base), expression.components);
      case "index":
        return elementOf(b, this.place(base), this.evaluate(index)[0], base.type.length, expression.type.size);
      case "constant": {
        const storage = this.#tables.get(expression.words) ?? constantStorage(b, expression.words);
        this.#tables.set(expression.words, storage);
        return placeOf(storage);
      }
      default:
        return placeOf(valueStorage(b, this.evaluate(expression)));
    }
  }

  protected evaluate(expression: Expression): Value[] {
    const { b } = this;
    const { type, operands } = expression;
    switch (expression.kind) {
      case "constant":
        return expression.words.map((word) => b.int(word));
      case "operation":
        return expression.operation.formula(b, this.#evaluateAll(operands), type);
      case "texture":
        return this.#sample(expression);
      case "call":
        return this.#call(expression.callee, operands);
      case "assign":
        return this.#assign(expression);
      case "conditional": {
        const [condition, consequent, alternate] = operands;
        return this.#choose(type.size, (give) => {
          const arm = (operand: Expression) => () => this.whileReachable(() => give(this.evaluate(operand)));
          b.if(this.evaluate(condition)[0], arm(consequent), arm(alternate));
        });
      }
      case "sequence":
        return this.#evaluateAll(operands)[1];
      default:
        return read(this.place(expression), type.size);
    }
  }

  #evaluateAll(operands: readonly Expression[]): Value[][] {
    const values: Value[][] = [];
    for (const operand of operands) values.push(this.evaluate(operand));
    return values;
  }

  /** Gives a value that branches decide on. */
  #choose(size: number, build: (give: (values: Value[]) => void) => void): Value[] {
    const result = placeOf(registerStorage(this.b, this.zeros(size)));
    build((values) => write(result, values));
    this.#checkReachable();
    return read(result, size);
  }

  #assign({ type, operands: [target, source], operation, isPostfix }: Of<"assign">): Value[] {
    const place = this.place(target);
    const before = operation && read(place, type.size);
    const given = this.evaluate(source);
    const after = operation && before ? operation.formula(this.b, [before, given], type) : given;
    write(place, after);
    return isPostfix && before ? before : after;
  }

  #sample({ type, operands, formula }: Of<"texture">): Value[] {
    const { b } = this;
    const values = this.#evaluateAll(operands);
    const [[sampler]] = values;
    const known = constantBits(sampler);
    if (known !== undefined) return formula(b, this.#textures, known, values);
    // The loop that picks the sampler was not unrolled, so each of its type gets a branch.
    return this.#choose(type.size, (give) => {
      for (const index of range(this.#samplers.length)) {
        if (this.#samplers[index] !== operands[0].type.sampler) continue;
        b.if(b.ieq(sampler, index), () => give(formula(b, this.#textures, index, values)));
      }
    });
  }

  #call({ parameters, returns, body }: UserFunction, operands: readonly Expression[]): Value[] {
    // All arguments are evaluated before any is bound, since one may call the same function.
    const given = parameters.map(({ variable, direction }, index) => {
      const operand = operands[index];
      const isLarge =
        !operand.type.scalar && (operand.kind === "variable" || operand.kind === "constant" || isAccess(operand));
      if (direction === "in" && !isLarge) return { values: this.evaluate(operand) };
      const place = this.place(operand);
      // An array or a struct that neither side can change is not copied, so a uniform one is still read by parts.
      const isShared = !variable.isWritten && !place.storage.write && place.indices.length === 0;
      return { place, isShared, values: isShared || direction === "out" ? undefined : read(place, operand.type.size) };
    });
    for (const [index, { place, isShared, values }] of given.entries()) {
      if (place && isShared) this.places.set(parameters[index].variable, place);
      else this.declare(parameters[index].variable, values);
    }
    const result = this.inline(body as Statement[], returns.size);
    this.#checkReachable();
    for (const [index, { variable, direction }] of parameters.entries()) {
      if (direction !== "in") write(given[index].place as Place, this.valuesOf(variable));
    }
    return result;
  }

  /** An output that the shader never names is zero. */
  valuesOf(variable: Variable): Value[] {
    const place = this.places.get(variable);
    return place ? read(place, variable.type.size) : this.zeros(variable.type.size);
  }
}
