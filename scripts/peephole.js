// Rewrites of the compiled kernels, in their text form, that let the source stay plain and still suit V8.
// The text has one instruction to a line. Nothing here depends on how the lines are indented.

/** V8 has 15 vector registers, and a loop needs some for its own values. */
const MOST_HOISTED = 6;
const VECTOR_CONSTANT = /v128\.const i32x4((?: 0x[0-9a-f]{8}){4})/g;

const opcodeOf = (line) => line.trim().split(/\s/)[0];

/** The first and the last line of each loop that holds no other loop and no call. */
function innermostLoops(lines) {
  const open = [];
  const loops = [];
  for (const [index, opcode] of lines.map(opcodeOf).entries()) {
    if (opcode === "loop" || opcode === "call") for (const outer of open) outer.isInnermostLoop = false;
    if (["block", "if", "loop"].includes(opcode)) open.push({ first: index, isInnermostLoop: opcode === "loop" });
    if (opcode !== "end") continue;
    const { first, isInnermostLoop } = open.pop();
    if (isInnermostLoop) loops.push([first, index]);
  }
  return loops;
}

/** The last line of the block, loop or `if` that starts at a line, or its `else`. */
function endOfBlock(opcodes, first) {
  for (let index = first + 1, depth = 0; ; index++) {
    if (["block", "if", "loop"].includes(opcodes[index])) depth++;
    else if (opcodes[index] === "else" && depth === 0) return index;
    else if (opcodes[index] === "end" && depth-- === 0) return index;
  }
}

/**
 * The compiler tests a loop's condition at its top. V8 may then compute what comes before the loop only where it is used,
 * which is again in each turn, since the body might never run. With the test at the bottom, it stays outside.
 */
function rotateLoops(text) {
  const lines = text.split("\n").map((line) => line.trim());
  const opcodes = lines.map(opcodeOf);
  const rotated = [...lines];
  for (const [first, line] of lines.entries()) {
    const label = line.match(/^loop (\S+)$/)?.[1];
    if (!label) continue;
    let test = first + 1;
    while (!/^(block|if|loop|end|br.*|return)$/.test(opcodes[test])) test++;
    if (lines[test] !== "if") continue;
    const last = endOfBlock(opcodes, test);
    const jump = lines.slice(test, last).findIndex((inner) => inner.split(" ").includes(label)) + test;
    if (jump !== last - 1 || opcodes[jump] !== "br" || last + 1 !== endOfBlock(opcodes, first)) continue;
    rotated[first] = "nop";
    rotated[test] = `if\n${line}`;
    rotated[jump] = [...lines.slice(first + 1, test), `br_if ${label}`].join("\n");
  }
  return rotated.some((line, index) => line !== lines[index])
    ? rotated.filter((line) => line !== "nop").join("\n")
    : text;
}

function hoistFromLoop(loop) {
  const uses = new Map();
  for (const [constant] of loop.matchAll(VECTOR_CONSTANT)) uses.set(constant, (uses.get(constant) ?? 0) + 1);
  const hoisted = [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a)).slice(0, MOST_HOISTED);
  const read = (constant) => (hoisted.includes(constant) ? `local.get $hoisted${hoisted.indexOf(constant)}` : constant);
  const sets = hoisted.map((constant, index) => `${constant} local.set $hoisted${index}\n`);
  return sets.join("") + loop.replace(VECTOR_CONSTANT, read);
}

/** V8 moves no load out of a loop. This puts the constants that an innermost loop uses most in locals before it. */
function hoistConstants(text) {
  const locals = Array.from({ length: MOST_HOISTED }, (_, index) => `(local $hoisted${index} v128)`).join(" ");
  // A function is its first line, its locals, and then all lines up to the next that starts with a bracket.
  return text.replace(/^([ \t]*\(func .*\n(?:[ \t]*\(local .*\n)*)((?:[ \t]*[^\s()].*\n)*)/gm, (whole, head, body) => {
    const lines = body.split("\n");
    for (const [first, last] of innermostLoops(lines).reverse()) {
      lines.splice(first, last + 1 - first, hoistFromLoop(lines.slice(first, last + 1).join("\n")));
    }
    const rewritten = lines.join("\n");
    return rewritten === body ? whole : `${head}${locals}\n${rewritten}`;
  });
}

/**
 * V8 builds a vector constant from two 64-bit immediates at every use, even inside a loop. A load is a quarter of
 * the work. Each thread's instance writes the same bytes to the pool again, which harms none that is running.
 */
function poolConstants(text, [start, end]) {
  const addresses = new Map();
  const loads = text.replace(VECTOR_CONSTANT, (instruction, lanes) => {
    if (/^( 0x0{8})+$|^( 0xf{8})+$/.test(lanes)) return instruction;
    if (!addresses.has(lanes)) addresses.set(lanes, start + 16 * addresses.size);
    return `i32.const 0 v128.load offset=${addresses.get(lanes)}`;
  });
  if (addresses.size === 0) return text;
  if (start + 16 * addresses.size > end) {
    throw new Error(`${addresses.size} vector constants do not fit the module's pool, from ${start} to ${end}`);
  }
  const words = Uint32Array.from([...addresses.keys()].join("").trim().split(" "), Number);
  const bytes = Buffer.from(words.buffer).toString("hex").replace(/../g, "\\$&");
  return loads.replace(/\)\s*$/, () => `(data (i32.const ${start}) "${bytes}"))`);
}

/** In order. The first three each make one instruction where V8 would load, move between register files and shuffle. */
const REWRITES = {
  "load one lane": (text) => text.replace(/v128\.load( offset=\d+)?\s+([if]32)x4\.extract_lane 0/g, "$2.load$1"),
  "load and splat a word": (text) =>
    text.replace(/[if]32\.load( offset=\d+)?\s+[if]32x4\.splat/g, "v128.load32_splat$1"),
  "load and splat a double": (text) => text.replace(/f64\.load( offset=\d+)?\s+f64x2\.splat/g, "v128.load64_splat$1"),
  "rotate loops": rotateLoops,
  "hoist constants": hoistConstants,
  "pool constants": poolConstants,
};

/**
 * `pool` is the range of addresses in which the module may keep its vector constants. If the compiler's output changed
 * its form, a rewrite would find nothing and only speed would show it. So in a module that `needsEveryRewrite`, that
 * is an error. A small module may simply have no use for one.
 */
export function applyPeepholes(text, { pool, needsEveryRewrite = false }) {
  if (text.includes("(data ")) throw new Error("The kernels have static data, which all threads would share");
  for (const [name, rewrite] of Object.entries(REWRITES)) {
    const rewritten = rewrite(text, pool);
    if (needsEveryRewrite && rewritten === text) {
      throw new Error(`The rewrite "${name}" of scripts/peephole.js found nothing. Has the compiler's text changed?`);
    }
    text = rewritten;
  }
  return text;
}
