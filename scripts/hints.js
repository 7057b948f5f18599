// Four comments in the kernels' source are instructions to the build.

/** `// @unroll` repeats the body of the counting loop below it, since neither the compiler nor V8 would. */
function unroll(source) {
  const loop = /^( *)\/\/ @unroll\n *for \(let (\w+) = 0; \2 < (\d+); \2\+\+\) \{\n([\s\S]*?)^\1\}$/gm;
  return source.replace(loop, (_, _indent, counter, count, body) =>
    Array.from({ length: count }, (_, value) => `{ const ${counter} = ${value};\n${body}}`).join("\n"),
  );
}

/**
 * `// @optional name` makes the function below it an entry of the part with that name. `onEntry` is told of both, and
 * gives the part's bit. Without it, the module is to stay whole.
 */
function guardOptional(source, onEntry) {
  const head = /^\/\/ @optional (\w+)(\n(?:export )?function (\w+)\([^{]*\{)/gm;
  return source.replace(head, (_, part, signature, name) =>
    onEntry ? `${signature} requirePart(${onEntry(part, name)});` : signature,
  );
}

/** `// @inline` and `// @global` are the decorators, which Biome cannot parse on a free function. */
export function expandHints(source, onEntry) {
  const expanded = unroll(guardOptional(source, onEntry).replace(/^\/\/ (@inline|@global)$/gm, "$1"));
  if (/^ *\/\/ @optional/m.test(expanded)) throw new Error("// @optional must name a part, just above a function");
  if (expanded.includes("// @unroll")) throw new Error("// @unroll must precede `for (let i = 0; i < 4; i++) {`");
  return expanded;
}
