// Turns the classes of a records.ts into TypeScript views, with the offsets that the compiler chose.

const SCALARS = { u8: "Uint8", i32: "Int32", u32: "Uint32", f32: "Float32", f64: "Float64" };

function accessors(name, type, offset) {
  const at = `this.address + ${offset}`;
  const view = "this.memory.view";
  if (type === "v128") {
    return `set ${name}(lanes: ArrayLike<number>) { writeVector(${view}, ${at}, lanes); }`;
  }
  if (type === "bool") {
    return `get ${name}(): boolean { return ${view}.getUint8(${at}) !== 0; }
  set ${name}(value: boolean) { ${view}.setUint8(${at}, +value); }`;
  }
  if (type === "u64") {
    return `get ${name}(): number { return Number(${view}.getBigUint64(${at}, true)); }
  set ${name}(value: number) { ${view}.setBigUint64(${at}, BigInt(value), true); }`;
  }
  const scalar = SCALARS[type] ?? "Uint32";
  const endian = type === "u8" ? "" : ", true";
  return `get ${name}(): number { return ${view}.get${scalar}(${at}${endian}); }
  set ${name}(value: number) { ${view}.set${scalar}(${at}, value${endian}); }`;
}

function viewClass(record) {
  const fields = [...record.members.values()].map((member) => member.instance).filter((field) => field?.isField);
  return `export class ${record.name} extends RecordView {
  static readonly BYTES = ${(record.nextMemoryOffset + 15) & ~15};
  ${fields.map((field) => accessors(field.name, field.type.toString(), field.memoryOffset)).join("\n  ")}
}`;
}

/** `program` is the AssemblyScript compiler's, and `path` has no extension. */
export function recordViews(program, path) {
  const file = program.filesByName.get(path);
  const records = [...file.exports.values()].map((prototype) => program.resolver.resolveClass(prototype, null));
  const header = 'import { RecordView, writeVector } from "../memory/record-view.ts";';
  return `${[header, ...records.map(viewClass)].join("\n\n")}\n`;
}
