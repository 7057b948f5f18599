// Turns the classes of files of records into TypeScript views, with the offsets that the compiler chose.

/** Any other type is an address. */
const KINDS = ["bool", "u8", "i32", "u32", "u64", "f32", "f64", "v128"];

function layoutOf({ name, members, nextMemoryOffset }) {
  const own = [...members.values()].map((member) => member.instance).filter((field) => field?.isField);
  const fields = own.map(({ name, type, memoryOffset }) => {
    return { name, kind: KINDS.find((kind) => kind === type.toString()) ?? "u32", offset: memoryOffset };
  });
  return { name, bytes: (nextMemoryOffset + 15) & ~15, fields };
}

/** `program` is the AssemblyScript compiler's, and `paths` have no extension. */
export function recordLayouts(program, paths) {
  const exports = paths.flatMap((path) => [...program.filesByName.get(path).exports.values()]);
  const classes = exports.filter(({ instanceMembers }) => instanceMembers);
  return classes.map((prototype) => layoutOf(program.resolver.resolveClass(prototype, null)));
}

function declaration({ name, kind }) {
  if (kind === "v128") return `set ${name}(lanes: ArrayLike<number>);`;
  return `${name}: ${kind === "bool" ? "boolean" : "number"};`;
}

function view({ name, bytes, fields }) {
  const offsets = {};
  for (const field of fields) offsets[field.kind] = { ...offsets[field.kind], [field.name]: field.offset };
  return `export interface ${name} extends RecordView {
  ${fields.map(declaration).join("\n  ")}
}
export const ${name} = /* @__PURE__ */ recordKind<${name}>(${bytes}, ${JSON.stringify(offsets)});
export const ${name}Offsets = ${JSON.stringify(Object.assign({}, ...Object.values(offsets)))} as const;`;
}

export function recordViews(layouts) {
  const header = 'import { type RecordView, recordKind } from "../memory/record-view.ts";';
  return `${[header, ...layouts.map(view)].join("\n\n")}\n`;
}
