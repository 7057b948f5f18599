// Three comments in the kernels' source are instructions to the build.

/** `// @unroll` repeats the body of the counting loop below it, since neither the compiler nor V8 would. */
function unroll(source) {
  const loop = /^( *)\/\/ @unroll\n *for \(let (\w+) = 0; \2 < (\d+); \2\+\+\) \{\n([\s\S]*?)^\1\}$/gm;
  return source.replace(loop, (_, _indent, counter, count, body) =>
    Array.from({ length: count }, (_, value) => `{ const ${counter} = ${value};\n${body}}`).join("\n"),
  );
}

/** `// @inline` and `// @global` are the decorators, which Biome cannot parse on a free function. */
export function expandHints(source) {
  const expanded = unroll(source.replace(/^\/\/ (@inline|@global)$/gm, "$1"));
  if (expanded.includes("// @unroll")) throw new Error("// @unroll must precede `for (let i = 0; i < 4; i++) {`");
  return expanded;
}
