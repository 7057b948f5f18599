// Runs the image decoders that are C libraries in WebAssembly.

interface Codec {
  decode(bytes: Uint8Array, appliesOrientation?: boolean): { data: Uint8ClampedArray } | null;
}

/** What scripts/decoders.js generates. The WebAssembly is inside the script, so a bundler needs to copy no file. */
interface CodecModule {
  createModule(options: object): Promise<unknown>;
  WASM_BASE64: string;
}

interface Instance {
  codec: Codec;
  /** The last line that the library printed. */
  log: { line: string };
}

export interface Decoded {
  data: Uint8Array;
  /** libjpeg prints only the first of a file's warnings. */
  warning: string;
}

/** An instance's memory never shrinks, so one that has decoded more than this is not reused. */
const MAX_KEPT_BYTES = 4 * 2048 * 2048;

/** The classes that the libraries look up to build their result. Node has no `ImageData`. */
const GLOBALS = {
  Uint8ClampedArray,
  ImageData: class {
    readonly data: Uint8ClampedArray;
    constructor(data: Uint8ClampedArray) {
      this.data = data;
    }
  },
};

const compiled = new Map<CodecModule, Promise<WebAssembly.Module>>();
/** Each new instance's memory sets off a full garbage collection, which takes longer than most images do. */
const idle = new Map<CodecModule, Instance>();

async function instantiate(source: CodecModule): Promise<Instance> {
  if (!compiled.has(source)) compiled.set(source, WebAssembly.compile(Buffer.from(source.WASM_BASE64, "base64")));
  const module = (await compiled.get(source)) as WebAssembly.Module;
  const log = { line: "" };
  const codec = await source.createModule({
    globals: GLOBALS,
    instantiateWasm: (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) =>
      WebAssembly.instantiate(module, imports).then(receive),
    printErr(line: string) {
      log.line = line;
    },
  });
  return { codec: codec as Codec, log };
}

/** A damaged file may corrupt an instance, so one is reused only after a decode without any warning. */
export async function runCodec(source: CodecModule, bytes: Uint8Array, ...options: boolean[]): Promise<Decoded> {
  const instance = idle.get(source) ?? (await instantiate(source));
  const { codec, log } = instance;
  if (idle.get(source) === instance) idle.delete(source);
  try {
    const { data } = codec.decode(bytes, ...options) ?? {};
    if (data && !log.line && data.length <= MAX_KEPT_BYTES) idle.set(source, instance);
    if (data) return { data: new Uint8Array(data.buffer, data.byteOffset, data.length), warning: log.line };
  } catch (error) {
    // The C library prints what is wrong, and then exits.
    if (!log.line) throw error;
  }
  throw new Error(log.line || "it is damaged");
}
