// Runs the image decoders that are C libraries in WebAssembly.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

interface Codec {
  decode(bytes: Uint8Array, appliesOrientation?: boolean): ImageData | null;
}

interface Instance {
  codec: Codec;
  /** The last line that the library printed. */
  log: { complaint: string };
}

type CodecFactory = (options: object) => Promise<Codec>;

/** An instance's memory never shrinks, so one that has decoded more than this is let go. */
const MAX_KEPT_BYTES = 4 * 2048 * 2048;

const compiled = new Map<string, Promise<WebAssembly.Module>>();
/** Each new instance's memory sets off a full garbage collection, which takes longer than most images do. */
const idle = new Map<string, Instance>();

async function instantiate(createCodec: CodecFactory, wasmFile: string): Promise<Instance> {
  // Left to itself it would fetch its module, and Node's fetch reads no files.
  const path = createRequire(import.meta.url).resolve(wasmFile);
  if (!compiled.has(path)) compiled.set(path, readFile(path).then(WebAssembly.compile));
  const module = (await compiled.get(path)) as WebAssembly.Module;
  const log = { complaint: "" };
  const codec = await createCodec({
    instantiateWasm: (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) =>
      WebAssembly.instantiate(module, imports).then(receive),
    printErr(text: string) {
      log.complaint = text;
    },
  });
  return { codec, log };
}

/** A damaged file may leave an instance unsound, so only one that had nothing to complain of is used again. */
export async function runCodec(
  createCodec: CodecFactory,
  wasmFile: string,
  decode: (codec: Codec) => ImageData | null,
): Promise<Uint8Array> {
  const instance = idle.get(wasmFile) ?? (await instantiate(createCodec, wasmFile));
  const { codec, log } = instance;
  if (idle.get(wasmFile) === instance) idle.delete(wasmFile);
  try {
    const { data } = decode(codec) ?? {};
    if (data && !log.complaint && data.length <= MAX_KEPT_BYTES) idle.set(wasmFile, instance);
    if (data && !/premature end/i.test(log.complaint)) return new Uint8Array(data.buffer, data.byteOffset, data.length);
  } catch (error) {
    // The C library says what is wrong, and then exits.
    if (!log.complaint) throw error;
  }
  const { complaint } = log;
  throw new Error(/premature end/i.test(complaint) ? "it is cut short or damaged" : complaint || "it is damaged");
}
