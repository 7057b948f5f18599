// Cuts the optional parts out of a compiled module. src/core/jobs/split-module.ts puts them back.

const CODE_SECTION = 10;
/** A function's body of three bytes: no locals, `unreachable`, `end`. */
const STUB = Buffer.from([3, 0, 0x00, 0x0b]);
/** The code section's size is padded to this many bytes, so that a larger one fits in its place. */
const SIZE_BYTES = 5;

/** The LEB128 number at `at`, and where it ends. */
function readNumber(binary, at) {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    value |= (binary[at] & 0x7f) << shift;
    if (binary[at++] < 0x80) return [value, at];
  }
}

/** Where the code section's size lies, and where each function's body starts. The last start is the section's end. */
function findBodies(binary) {
  let sectionAt = 8;
  const skipSized = (at) => readNumber(binary, at).reduce((size, start) => start + size);
  while (binary[sectionAt] !== CODE_SECTION) sectionAt = skipSized(sectionAt + 1);
  const [, countAt] = readNumber(binary, sectionAt + 1);
  const [count, first] = readNumber(binary, countAt);
  const starts = [first];
  while (starts.length <= count) starts.push(skipSized(starts.at(-1)));
  return { sizeAt: sectionAt + 1, countAt, starts };
}

/** What each function calls, in the order of the code section. */
function callGraph(text) {
  const functions = text.split(/^[ \t]*\(func (?=\$)/m).slice(1);
  const calleesOf = (code) => Array.from(code.matchAll(/\bcall \$(\S+)/g), ([, name]) => name);
  return new Map(functions.map((code) => [code.match(/^\$(\S+)/)[1], calleesOf(code)]));
}

/**
 * `text` is the module's text form, and `entries` gives the names of each part's entry functions. A part holds those,
 * and all that they reach which the core does not. Two parts may so hold the same function.
 */
export function splitModule(binary, text, entries) {
  const graph = callGraph(text);
  const optional = new Set(Object.values(entries).flat());
  for (const name of optional) if (!graph.has(name)) throw new Error(`Nothing calls the optional function ${name}`);
  function reach(roots) {
    const reached = new Set(roots);
    for (const name of reached)
      for (const callee of graph.get(name) ?? []) if (!optional.has(callee)) reached.add(callee);
    return reached;
  }
  const roots = text.matchAll(/\(export "[^"]*" \(func \$([^\s)]+)|\(start \$([^\s)]+)/g);
  const inCore = reach(Array.from(roots, ([, exported, start]) => exported ?? start));

  const { sizeAt, countAt, starts } = findBodies(binary);
  const pieces = [binary.subarray(0, sizeAt), Buffer.alloc(SIZE_BYTES), binary.subarray(countAt, starts[0])];
  const lengthSoFar = () => pieces.reduce((sum, { length }) => sum + length, 0);
  /** Each is the place of its stub and its length, as two words, and then the body. */
  const patches = new Map();
  for (const [index, name] of [...graph.keys()].entries()) {
    const body = binary.subarray(starts[index], starts[index + 1]);
    const header = Buffer.from(Uint32Array.of(lengthSoFar(), body.length).buffer);
    if (!inCore.has(name)) patches.set(name, Buffer.concat([header, body]));
    pieces.push(inCore.has(name) ? body : STUB);
  }
  const codeSize = lengthSoFar() - sizeAt - SIZE_BYTES;
  const partOf = (reached) =>
    Buffer.concat([...patches].flatMap(([name, patch]) => (reached.has(name) ? [patch] : [])));
  return {
    core: Buffer.concat([...pieces, binary.subarray(starts.at(-1))]),
    codeSection: { sizeAt, size: codeSize },
    parts: Object.entries(entries).map(([name, functions]) => ({ name, bytes: partOf(reach(functions)) })),
  };
}
