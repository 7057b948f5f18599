// Compiles the engine's GLSL, in src/core/shading, with the project's own shader compiler. A page so needs no compiler.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runnerImport } from "vite";

export const SHADING = "src/core/shading";
/** What `compileShading` imports. */
export const COMPILER = [
  "src/core/shader/glsl/standalone.ts",
  "src/core/kernels/scene/material-constants.ts",
  "src/core/kernels/environment/constants.ts",
];

const upperSnake = (name) => name.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toUpperCase();

/** The file's lines with their origins. Each `#include "name"` is replaced by that file, the first time that it is met. */
function linesOf(root, file, included = new Set([file])) {
  const lines = readFileSync(join(root, SHADING, file), "utf8").split("\n");
  return lines.flatMap((text, index) => {
    const name = text.match(/^#include "(.+)"/)?.[1];
    if (!name) return [{ text, origin: `${SHADING}/${file}:${index + 1}` }];
    return included.has(name) ? [] : linesOf(root, name, included.add(name));
  });
}

/** `MapSlot.Normal` becomes MAP_SLOT_NORMAL. */
function declareConstants(exports) {
  const members = ([name, value]) =>
    typeof value === "object"
      ? Object.entries(value).map(([member, number]) => [`${name}_${member}`, number])
      : [[name, value]];
  const numbers = Object.entries(exports)
    .flatMap(members)
    .filter(([, value]) => typeof value === "number");
  return numbers.map(
    ([name, value]) => `const ${Number.isInteger(value) ? "int" : "float"} ${upperSnake(name)} = ${value};`,
  );
}

/** The GLSL type of each kind of field, and how it is read. */
const FIELDS = {
  bool: ["bool", (at) => `(intAt(at, ${at}) & 255) != 0`],
  u8: ["int", (at) => `intAt(at, ${at}) & 255`],
  i32: ["int", (at) => `intAt(at, ${at})`],
  u32: ["int", (at) => `intAt(at, ${at})`],
  f32: ["float", (at) => `floatAt(at, ${at})`],
  v128: ["vec4", (at) => `vec4(${[0, 4, 8, 12].map((lane) => `floatAt(at, ${at + lane})`)})`],
};

/** For a record `Light`: LIGHT_BYTES, an offset such as LIGHT_COLOR, and if the source calls it, `Light LightAt(int)`. */
function declareRecord({ name, bytes, fields }, source) {
  const offsets = fields.map((field) => [field.name, field.offset]);
  const constants = declareConstants({ [name]: { bytes, ...Object.fromEntries(offsets) } });
  if (!new RegExp(`\\b${name}At\\(`).test(source)) return constants;
  const readable = fields.filter(({ kind }) => kind in FIELDS);
  const members = readable.map((field) => `${FIELDS[field.kind][0]} ${field.name};`);
  const values = readable.map(({ kind, offset }) => FIELDS[kind][1](offset));
  return [
    ...constants,
    `struct ${name} { ${members.join(" ")} };`,
    `${name} ${name}At(int at) { return ${name}(${values}); }`,
  ];
}

/** Gives each module in base64, from its name and its vectors in flight. `layouts` are those of the kernels' records, which the GLSL may read. */
export async function compileShading(root, modules, layouts) {
  const load = async (path) => (await runnerImport(join(root, path), { configFile: false, logLevel: "warn" })).module;
  const [{ compileStandalone }, ...ofConstants] = await Promise.all(COMPILER.map(load));
  const constants = Object.assign({}, ...ofConstants);
  return Object.entries(modules).map(([name, vectors]) => {
    const file = `${name}.glsl`;
    const own = linesOf(root, file);
    const source = own.map(({ text }) => text).join("\n");
    const prelude = [...declareConstants(constants), ...layouts.flatMap((layout) => declareRecord(layout, source))];
    try {
      const { bytes, invariantBytes } = compileStandalone(
        ["#version 300 es", ...prelude, "#line 1", source].join("\n"),
        vectors,
      );
      if (invariantBytes > constants.MAX_LIGHTING_INVARIANT_BYTES)
        throw new Error("raise MAX_LIGHTING_INVARIANT_BYTES");
      return Buffer.from(bytes).toString("base64");
    } catch (error) {
      const located = error.message.replace(/^ERROR: 0:(\d+)/, (_, line) => own[line - 1]?.origin);
      throw new Error(`${file} does not compile: ${located}`, { cause: error });
    }
  });
}
