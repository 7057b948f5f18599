// Turns the classes in files of records into TypeScript views, with the offsets that the compiler chose.

/** What a `DataView` calls each type. Any type that is not here is an address. */
const VIEW_TYPES = { bool: "Uint8", u8: "Uint8", i32: "Int32", u64: "BigUint64", f32: "Float32", f64: "Float64" };

function accessors({ name, type, memoryOffset }) {
  const kind = type.toString();
  if (kind === "v128") return `  set ${name}(lanes: ArrayLike<number>) { this.setLanes(${memoryOffset}, lanes); }`;
  const viewType = VIEW_TYPES[kind] ?? "Uint32";
  const at = `this.address + ${memoryOffset}`;
  const order = viewType === "Uint8" ? "" : ", true";
  const stored = `this.memory.view.get${viewType}(${at}${order})`;
  const [valueType, read, written] = {
    bool: ["boolean", `${stored} !== 0`, "+value"],
    u64: ["number", `Number(${stored})`, "BigInt(value)"],
  }[kind] ?? ["number", stored, "value"];
  return `  get ${name}(): ${valueType} { return ${read}; }
  set ${name}(value: ${valueType}) { this.memory.view.set${viewType}(${at}, ${written}${order}); }`;
}

function view({ name, members, nextMemoryOffset }) {
  const fields = [...members.values()].map((member) => member.instance).filter((field) => field?.isField);
  return `export class ${name} extends RecordView {
  static readonly BYTES: number = ${(nextMemoryOffset + 15) & ~15};
${fields.map(accessors).join("\n")}
}`;
}

/** `program` is the AssemblyScript compiler's, and `paths` have no extension. */
export function recordViews(program, paths) {
  const prototypes = paths.flatMap((path) => [...program.filesByName.get(path).exports.values()]);
  const records = prototypes.map((prototype) => program.resolver.resolveClass(prototype, null));
  const header = 'import { RecordView } from "../memory/record-view.ts";';
  return `${[header, ...records.map(view)].join("\n\n")}\n`;
}
