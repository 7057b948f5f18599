// Runs the image decoders that are C libraries in WebAssembly.
import { type EmscriptenLibrary, instantiate } from "../../../core/formats/libraries.ts";

interface Codec {
  decode(bytes: Uint8Array, appliesOrientation?: boolean): { data: Uint8ClampedArray } | null;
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

/** Each new instance's memory sets off a full garbage collection, which takes longer than most images do. */
const idle = new Map<EmscriptenLibrary, Instance>();

async function createInstance(source: EmscriptenLibrary): Promise<Instance> {
  const log = { line: "" };
  const printErr = (line: string): unknown => (log.line = line);
  return { codec: await instantiate<Codec>(source, { globals: GLOBALS, printErr }), log };
}

/** A damaged file may corrupt an instance, so one is reused only after a decode without any warning. */
export async function runCodec(source: EmscriptenLibrary, bytes: Uint8Array, ...options: boolean[]): Promise<Decoded> {
  const instance = idle.get(source) ?? (await createInstance(source));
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
