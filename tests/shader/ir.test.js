import { describe, expect, test } from "vitest";
import { Builder } from "../../src/core/shader/ir/builder.ts";
import { removeDeadCode } from "../../src/core/shader/ir/dead-code.ts";
import { findDivergence } from "../../src/core/shader/ir/divergence.ts";
import { constantFloat, walk } from "../../src/core/shader/ir/nodes.ts";
import { bitsOfFloat, floatOfBits, LANE_OPS } from "../../src/core/shader/ir/ops.ts";
import { predicate } from "../../src/core/shader/ir/predicate.ts";
import { runRoutine } from "./run.js";

const input = (b, index = 0) => b.load("v128.load", b.record, 16 * index);
const output = (b, value) => b.store("v128.store", b.record, 0, value);

function statementsOf({ body }) {
  const all = [];
  walk(body, (statement) => all.push(statement));
  return all;
}
const opsOf = (routine) => statementsOf(routine).map((statement) => statement.op ?? statement.kind);

/** The results of `build(b, x)` for integers x, a lane each. */
function mapped(values, build, parameter) {
  const b = new Builder();
  output(b, build(b, input(b)));
  const records = Int32Array.from(values);
  expect(runRoutine(b.finish(), { records, recordBytes: 16, parameter })).toBe(false);
  return [...records];
}

const range = (count, first = 0) => Array.from({ length: count }, (_, index) => first + index);

describe("building", () => {
  test("folds constants, and shares equal instructions", () => {
    const b = new Builder();
    expect(constantFloat(b.fmad(2, 3, 0.5))).toBe(6.5);
    const [x, y] = [input(b), input(b, 1)];
    expect(b.fmul(x, 1)).toBe(x);
    expect(b.fadd(x, y)).toBe(b.fadd(y, x));
    expect(b.fdiv(x, 4)).toBe(b.fmul(x, 0.25));
    expect(b.fdiv(x, 3).op).toBe("fdiv");
  });

  test("leaves what is the same for the whole draw out of the body", () => {
    const b = new Builder();
    output(b, b.fmul(input(b), b.sqrt(b.loadWord(b.parameter, 0))));
    expect(opsOf(b.finish())).toEqual(["v128.load", "fmul", "v128.store"]);
  });

  test("turns a cheap branch into a select", () => {
    const b = new Builder();
    const x = b.variable(input(b));
    b.if(b.flt(x.value, 0), () => b.assign(x, b.fneg(x.value)));
    output(b, x.value);
    expect(opsOf(b.finish())).toEqual(["v128.load", "flt", "fneg", "select", "v128.store"]);
  });
});

/** Counts up to `limit`, and adds 1 to x on each turn. */
function countTo(b, limit, x) {
  const [counter, sum] = [b.variable(b.int(0)), b.variable(x)];
  b.loop([counter, sum], (done) => {
    b.if(b.ile(limit, counter.value), () => b.exit(done));
    b.assign(sum, b.iadd(sum.value, 1));
    b.assign(counter, b.iadd(counter.value, 1));
  });
  return sum.value;
}

describe("passes", () => {
  test("a loop whose result nothing reads is removed", () => {
    const b = new Builder();
    countTo(b, input(b, 1), input(b));
    output(b, input(b));
    const routine = b.finish();
    removeDeadCode(routine);
    expect(opsOf(routine)).toEqual(["v128.load", "v128.store"]);
  });

  test.each([
    ["a uniform", (b) => b.loadWord(b.parameter, 0), false],
    ["each lane's own number", (b) => input(b, 1), true],
  ])("a loop up to %s", (_, limitOf, isMasked) => {
    const b = new Builder();
    output(b, countTo(b, limitOf(b), input(b)));
    const routine = b.finish();
    const divergent = findDivergence(routine);
    const { phis } = statementsOf(routine).find(({ kind }) => kind === "loop");
    expect(phis.map((phi) => divergent.has(phi))).toEqual([false, true]);
    predicate(routine, divergent);
    expect(opsOf(routine).includes("any")).toBe(isMasked);
  });
});

describe("running", () => {
  const FLOATS = [0, -0, 1, -1.5, 2.5, 0.1, 3e9, -3e9, 1e-40, Infinity, -Infinity, NaN].map(bitsOfFloat);
  const INTEGERS = [0, 1, -1, 7, -7, 31, 33, 2 ** 31 - 1, -(2 ** 31), 12345678, -2, 256];

  test.each(Object.keys(LANE_OPS))("%s gives what folding gives", (op) => {
    const { operands, evaluate } = LANE_OPS[op];
    const samples = operands[0] === "f" ? FLOATS : INTEGERS;
    const cases = samples.flatMap((x, i) => samples.map((y, j) => [x, y, samples[(i + j) % samples.length]]));
    const records = new Int32Array(3 * cases.length);
    const placeOf = (index, operand) => 12 * (index >> 2) + 4 * operand + (index & 3);
    for (const [index, bits] of cases.entries()) for (const k of range(3)) records[placeOf(index, k)] = bits[k];
    const b = new Builder();
    output(b, b[op](...range(operands.length).map((index) => input(b, index))));
    runRoutine(b.finish(), { records, recordBytes: 48 });
    const canonical = (bits) => (operands[0] === "f" ? bitsOfFloat(floatOfBits(bits)) : bits);
    expect(cases.map((_, index) => canonical(records[placeOf(index, 0)]))).toEqual(
      cases.map((bits) => canonical(evaluate(...bits))),
    );
  });

  test("lanes leave nested loops at their own times, by break, continue and return", () => {
    function expected(x) {
      let sum = 0;
      for (let i = 0; i < 9; i++) {
        if ((x + i) % 3 === 0) continue;
        for (let j = 0; j < x % 5; j++) {
          sum += i * j + x;
          if (sum > 300) return -sum;
        }
        if (i > x % 11) break;
      }
      return sum;
    }
    const results = mapped(range(64), (b, x) => {
      const [sum, i] = [b.variable(b.int(0)), b.variable(b.int(0))];
      b.block((returned) =>
        b.loop([sum, i], (done) => {
          b.if(b.ile(9, i.value), () => b.exit(done));
          b.block((next) => {
            b.if(b.ieq(b.irem(b.iadd(x, i.value), 3), 0), () => b.exit(next));
            const j = b.variable(b.int(0));
            b.loop([sum, j], (innerDone) => {
              b.if(b.ile(b.irem(x, 5), j.value), () => b.exit(innerDone));
              b.assign(sum, b.iadd(sum.value, b.iadd(b.imul(i.value, j.value), x)));
              b.if(b.ilt(300, sum.value), () => {
                b.assign(sum, b.ineg(sum.value));
                b.exit(returned);
              });
              b.assign(j, b.iadd(j.value, 1));
            });
            b.if(b.ilt(b.irem(x, 11), i.value), () => b.exit(done));
          });
          b.assign(i, b.iadd(i.value, 1));
        }),
      );
      return sum.value;
    });
    expect(results).toEqual(range(64).map(expected));
  });

  test("tables, uniforms and private arrays take each lane's own index", () => {
    const results = mapped(
      range(8),
      (b, x) => {
        const first = b.allocatePrivate(8);
        for (const word of range(8)) b.writePrivate(b.int(first + word), b.int(word));
        b.if(b.ilt(x, 4), () => b.writePrivate(b.iadd(x, first), b.gather(b.parameter, b.shl(x, 2))));
        return b.iadd(
          b.readPrivate(b.iadd(x, first)),
          b.gather(b.table(range(8, 1).map((n) => 1000 * n)), b.shl(x, 2)),
        );
      },
      Int32Array.from(range(8, 50)),
    );
    expect(results).toEqual([1050, 2051, 3052, 4053, 5004, 6005, 7006, 8007]);
  });

  test("a loop that never ends is given up", () => {
    const b = new Builder();
    const x = b.variable(input(b));
    b.loop([x], (done) => {
      b.if(b.ilt(x.value, 0), () => b.exit(done));
      // Divisions count for much, so the fuel is soon gone.
      for (const _ of range(20)) b.assign(x, b.urem(x.value, 7));
    });
    output(b, x.value);
    expect(runRoutine(b.finish(), { records: new Int32Array(8), recordBytes: 16 })).toBe(true);
  });
});
