import { expect, test } from "vitest";
import { applyPeepholes } from "../../scripts/peephole.js";

const ONES = "v128.const i32x4 0x00000001 0x00000001 0x00000001 0x00000001";
const TWOS = "v128.const i32x4 0x00000002 0x00000002 0x00000002 0x00000002";
const ZEROS = "v128.const i32x4 0x00000000 0x00000000 0x00000000 0x00000000";
const STRICT = { pool: [1024, 1056], needsEveryRewrite: true };

/** Code for each rewrite to find. */
const CASES = {
  "load one lane": ["v128.load offset=16", "f32x4.extract_lane 0"],
  "load and splat a word": ["i32.load offset=4", "i32x4.splat"],
  "load and splat a double": ["f64.load", "f64x2.splat"],
  "rotate loops": ["loop $counting", "local.get $0", "if", "call $body", "br $counting", "end", "end"],
  "hoist constants": ["loop $inner", "if", ZEROS, "end", "end"],
  "pool constants": [ONES],
};

function moduleOf(instructions, indent = " ") {
  const lines = ["(func $kernel (param $0 i32)", "(local $1 v128)", ...instructions, ")"];
  return `(module\n${lines.map((line) => `${indent}${line}\n`).join("")})\n`;
}

const words = (text) => text.trim().split(/\s+/).join(" ");

test.each(["", " ", "\t", "      "])("every rewrite applies to lines that are indented by %j", (indent) => {
  const rewritten = words(applyPeepholes(moduleOf(Object.values(CASES).flat(), indent), STRICT));
  expect(rewritten).toContain("(local $1 v128) (local $hoisted0 v128)");
  expect(rewritten).toContain("f32.load offset=16 v128.load32_splat offset=4 v128.load64_splat");
  expect(rewritten).toContain(`${ZEROS} local.set $hoisted0 loop $inner if local.get $hoisted0 end end`);
  expect(rewritten).toContain("i32.const 0 v128.load offset=1024");
  expect(rewritten).toContain(`(data (i32.const 1024) "${"\\01\\00\\00\\00".repeat(4)}")`);
});

test.each(Object.keys(CASES))("the build fails if %j finds nothing, unless the module can do without it", (name) => {
  const text = moduleOf(Object.entries(CASES).flatMap(([other, code]) => (other === name ? [] : code)));
  expect(() => applyPeepholes(text, STRICT)).toThrow(`"${name}" of scripts/peephole.js found nothing`);
  expect(applyPeepholes(text, { pool: STRICT.pool })).not.toBe(text);
});

test("a loop's test moves to its bottom, unless something else jumps to its top", () => {
  const continuing = ["loop $while", "local.get $0", "if", "local.get $0", "br_if $while", "br $while", "end", "end"];
  const rewritten = words(applyPeepholes(moduleOf([...CASES["rotate loops"], ...continuing]), { pool: STRICT.pool }));
  expect(rewritten).toContain("v128) local.get $0 if loop $counting call $body local.get $0 br_if $counting end end");
  expect(rewritten).toContain(continuing.join(" "));
});

test("constants are hoisted only from loops that hold no loop and no call", () => {
  const nested = ["loop $outer", ZEROS, "loop $inner", ZEROS, "end", "end"];
  const calling = ["loop $calling", ZEROS, "block $b", "call $other", "end", "end"];
  const rewritten = words(applyPeepholes(moduleOf([...nested, ...calling]), { pool: STRICT.pool }));
  expect(rewritten).toContain(`loop $outer ${ZEROS} ${ZEROS} local.set $hoisted0 loop $inner local.get $hoisted0 end`);
  expect(rewritten).toContain(calling.join(" "));
});

test("constants that do not fit the pool, and static data, fail the build", () => {
  expect(() => applyPeepholes(moduleOf([ONES, TWOS, ONES]), { pool: [1024, 1040] })).toThrow("2 vector constants");
  expect(() => applyPeepholes('(module (data (i32.const 8) "a"))', STRICT)).toThrow("static data");
});
