// The container of a glTF file: JSON by itself, or a GLB of a JSON chunk and a binary one.
import { RastileError } from "../../errors.ts";
import { ByteReader } from "../byte-reader.ts";
import { decodeText, describeContent, type LoadContext, type SourceFile } from "../format.ts";
import { Entry } from "./entry.ts";

const EXTENSIONS = [
  "EXT_mesh_gpu_instancing",
  "EXT_meshopt_compression",
  "EXT_texture_webp",
  "KHR_draco_mesh_compression",
  "KHR_lights_punctual",
  "KHR_materials_anisotropy",
  "KHR_materials_clearcoat",
  "KHR_materials_dispersion",
  "KHR_materials_emissive_strength",
  "KHR_materials_ior",
  "KHR_materials_iridescence",
  "KHR_materials_pbrSpecularGlossiness",
  "KHR_materials_sheen",
  "KHR_materials_specular",
  "KHR_materials_transmission",
  "KHR_materials_unlit",
  "KHR_materials_variants",
  "KHR_materials_volume",
  "KHR_mesh_quantization",
  "KHR_meshopt_compression",
  "KHR_node_visibility",
  "KHR_texture_basisu",
  "KHR_texture_transform",
];

const BINARY_CHUNK = "BIN\0";
const CHUNK_HEADER_BYTES = 8;

export interface Container {
  root: Entry;
  binary?: Uint8Array;
}

export function openContainer(file: SourceFile, context: LoadContext): Container {
  const isBinary = tagAt(file.bytes, 0) === "glTF";
  const { json, binary } = isBinary ? readChunks(file) : { json: file.bytes, binary: undefined };
  const root = new Entry(parseJson(json, file.name), file.name);
  const asset = root.child("asset");
  checkVersion(root, asset.string("version"));
  const needed = asset.string("minVersion", "2.0");
  if (Number.parseFloat(needed) > 2) root.fail(`it needs glTF ${needed}, and only 2.0 is supported`, "unsupported");
  checkExtensions(root, context);
  return { root, binary };
}

function tagAt(bytes: Uint8Array, offset: number): string {
  return String.fromCharCode(...bytes.subarray(offset, offset + 4));
}

function readChunks(file: SourceFile): { json: Uint8Array; binary?: Uint8Array } {
  const reader = new ByteReader(file);
  reader.tag();
  checkVersion(new Entry({}, file.name), `${reader.uint32()}.0`);
  const length = reader.uint32();
  const chunks = new Map<string, Uint8Array>();
  // Some writers get the total length wrong, so only missing chunks count as a file cut short.
  while (reader.offset < length && !chunks.has(BINARY_CHUNK)) {
    if (reader.remaining < CHUNK_HEADER_BYTES && chunks.has("JSON") && length <= file.bytes.length) break;
    const size = reader.uint32();
    chunks.set(reader.tag(), reader.take(size, "a chunk"));
    // A chunk's length should include its padding. Some writers leave it out, and others write no padding at all.
    if (tagAt(file.bytes, reader.offset + 4) !== BINARY_CHUNK) reader.offset += Math.min(-size & 3, reader.remaining);
  }
  return { json: chunks.get("JSON") ?? reader.fail("there is no JSON chunk"), binary: chunks.get(BINARY_CHUNK) };
}

function parseJson(bytes: Uint8Array, fileName: string): unknown {
  try {
    // Chunks are padded with spaces, but some exporters use zeros.
    return JSON.parse(decodeText(bytes).replace(/\0{1,3}$/, ""));
  } catch (cause) {
    const startsRight = /^\s*{[^\0]/.test(decodeText(bytes.subarray(0, 256)));
    const reason = startsRight ? (cause as Error).message.replace(/\s+/g, " ") : describeContent(bytes);
    throw new RastileError("invalid-file", `${fileName} is not the JSON of a glTF file: ${reason}`, { cause });
  }
}

function checkVersion(root: Entry, version: string): void {
  if (Number.parseInt(version, 10) !== 2) root.fail(`it is glTF ${version}, and only 2 is supported`, "unsupported");
}

function checkExtensions(root: Entry, context: LoadContext): void {
  const unknown = (key: string) => root.strings(key).filter((name) => !EXTENSIONS.includes(name));
  const required = unknown("extensionsRequired").join(", ");
  if (required) root.fail(`it requires an extension that is not supported: ${required}`, "unsupported");
  for (const name of unknown("extensionsUsed")) context.warn(`The extension ${name} is left out`);
}
