// Turns the classes of files of records into TypeScript views, with the offsets that the compiler chose.

/** Any other type is an address. */
const KINDS = ["bool", "u8", "i32", "u32", "u64", "f32", "f64", "v128"];

function kindOf(field) {
  const type = field.type.toString();
  return KINDS.includes(type) ? type : "u32";
}

function declaration(field) {
  if (kindOf(field) === "v128") return `set ${field.name}(lanes: ArrayLike<number>);`;
  return `${field.name}: ${kindOf(field) === "bool" ? "boolean" : "number"};`;
}

function view({ name, members, nextMemoryOffset }) {
  const fields = [...members.values()].map((member) => member.instance).filter((field) => field?.isField);
  const offsets = {};
  for (const field of fields) offsets[kindOf(field)] = { ...offsets[kindOf(field)], [field.name]: field.memoryOffset };
  return `export interface ${name} extends RecordView {
  ${fields.map(declaration).join("\n  ")}
}
export const ${name} = /* @__PURE__ */ recordKind<${name}>(${(nextMemoryOffset + 15) & ~15}, ${JSON.stringify(offsets)});
export const ${name}Offsets = ${JSON.stringify(Object.assign({}, ...Object.values(offsets)))} as const;`;
}

/** `program` is the AssemblyScript compiler's, and `paths` have no extension. */
export function recordViews(program, paths) {
  const prototypes = paths.flatMap((path) => [...program.filesByName.get(path).exports.values()]);
  const records = prototypes.map((prototype) => program.resolver.resolveClass(prototype, null));
  const header = 'import { type RecordView, recordKind } from "../memory/record-view.ts";';
  return `${[header, ...records.map(view)].join("\n\n")}\n`;
}
