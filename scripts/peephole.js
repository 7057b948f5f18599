// Rewrites of the compiled kernels, in their text form, that let the source stay plain and still suit V8.

/** `splat(record.field)` is one load that broadcasts, where V8 would load, move between register files and shuffle. */
function fuseLoads(text) {
  return text
    .replace(/v128\.load( offset=\d+)?\s+([if]32)x4\.extract_lane 0/g, "$2.load$1")
    .replace(/[if]32\.load( offset=\d+)?\s+[if]32x4\.splat/g, "v128.load32_splat$1")
    .replace(/f64\.load( offset=\d+)?\s+f64x2\.splat/g, "v128.load64_splat$1");
}

/** V8 has 15 vector registers, and a loop needs some for its own values. */
const MOST_HOISTED = 6;
const VECTOR_CONSTANT = /v128\.const i32x4(?: 0x[0-9a-f]{8}){4}/g;

/** V8 moves nothing out of a loop. This puts the constants that an innermost loop uses most in locals before it. */
function hoistConstants(text) {
  const innermostLoop = /^( +)loop .*\n(?:(?! +(?:loop|call) )\1 .*\n)*\1end$/gm;
  const locals = Array.from({ length: MOST_HOISTED }, (_, index) => `(local $hoisted${index} v128)`).join(" ");
  return text.replace(/^( \(func .*\n(?: +\(local .*\n)*)([\s\S]*?)^ \)$/gm, (whole, head, body) => {
    const rewritten = body.replace(innermostLoop, (loop) => {
      const uses = new Map();
      for (const [constant] of loop.matchAll(VECTOR_CONSTANT)) uses.set(constant, (uses.get(constant) ?? 0) + 1);
      const hoisted = [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a)).slice(0, MOST_HOISTED);
      const read = (constant) =>
        hoisted.includes(constant) ? `local.get $hoisted${hoisted.indexOf(constant)}` : constant;
      const sets = hoisted.map((constant, index) => `${constant} local.set $hoisted${index}\n`);
      return sets.join("") + loop.replace(VECTOR_CONSTANT, read);
    });
    return rewritten === body ? whole : `${head}${locals}\n${rewritten} )`;
  });
}

/**
 * V8 builds a vector constant from two 64-bit immediates at every use, even inside a loop. A load is a quarter of
 * the work. Each thread's instance writes the same bytes to the pool again, which harms none that is running.
 */
function poolConstants(text, [start, end]) {
  const addresses = new Map();
  const loads = text.replace(/v128\.const i32x4((?: 0x[0-9a-f]{8}){4})/g, (instruction, lanes) => {
    if (/^( 0x0{8})+$|^( 0xf{8})+$/.test(lanes)) return instruction;
    if (!addresses.has(lanes)) addresses.set(lanes, start + 16 * addresses.size);
    return `i32.const 0 v128.load offset=${addresses.get(lanes)}`;
  });
  if (start + 16 * addresses.size > end) throw new Error("The kernels have too many vector constants");
  const words = Uint32Array.from([...addresses.keys()].join("").trim().split(" "), Number);
  const bytes = Buffer.from(words.buffer).toString("hex").replace(/../g, "\\$&");
  return loads.replace(/\)\s*$/, () => `(data (i32.const ${start}) "${bytes}"))`);
}

/** `pool` is the range of addresses in which the module may keep its vector constants. */
export function applyPeepholes(text, pool) {
  if (text.includes("(data ")) throw new Error("The kernels have static data, which all threads would share");
  return poolConstants(hoistConstants(fuseLoads(text)), pool);
}
