// Zstandard, through its reference decoder. The Basis Universal transcoder has a copy, but does not export it.
import * as library from "../../generated/zstd.ts";
import { compile } from "../libraries.ts";

interface Decoder {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  /** Gives the size of the result, or a negative error code. */
  ZSTD_decompress(target: number, capacity: number, source: number, size: number): number;
}

export async function decompress(packed: Uint8Array, size: number): Promise<Uint8Array> {
  const imports = { env: { emscripten_notify_memory_growth() {} } };
  const { exports } = await WebAssembly.instantiate(await compile(library), imports);
  const { memory, malloc, ZSTD_decompress } = exports as unknown as Decoder;
  const [source, target] = [packed.length, size].map((length) => malloc(length) >>> 0);
  if (source === 0 || target === 0) throw new Error("there is no memory for its Zstandard data");
  new Uint8Array(memory.buffer).set(packed, source);
  if (ZSTD_decompress(target, size, source, packed.length) !== size) throw new Error("its Zstandard data is damaged");
  return new Uint8Array(memory.buffer, target, size).slice();
}
