import { RastileError } from "../errors.ts";
import type { ModuleSource } from "./module-directory.ts";

const HAS_MAXIMUM = 1;

/** Turns base64 of deflated bytes into those bytes. */
export type Unpack = (base64: string) => Promise<Uint8Array<ArrayBuffer>>;

/** A module that the build compiled, as a file of `generated` holds it. */
export interface EmbeddedModule {
  KERNELS_BASE64: string;
  MEMORY_FLAGS_AT: number;
}

/** Gives the promise that `make` gave for this key before, unless that was rejected. */
export function onceFor<Key, Value>(
  known: Map<Key, Promise<Value>>,
  key: Key,
  make: () => Promise<Value>,
): Promise<Value> {
  const value = known.get(key) ?? make();
  known.set(key, value);
  value.catch(() => known.delete(key));
  return value;
}

/** `bytes` are its own to change. */
export async function compileModule(
  bytes: Uint8Array<ArrayBuffer>,
  memoryFlagsAt: number,
  isShared: boolean,
): Promise<ModuleSource> {
  // A module that asks for shared memory refuses any other, and that flag is all that differs.
  if (!isShared) bytes[memoryFlagsAt] = HAS_MAXIMUM;
  try {
    return { bytes, compiled: await WebAssembly.compile(bytes) };
  } catch (cause) {
    const needs = "WebAssembly with SIMD, and under a Content Security Policy 'wasm-unsafe-eval' in script-src";
    const message = `rastile needs ${needs}. It could not be compiled here: ${(cause as Error).message}`;
    throw new RastileError("unsupported", message, { cause });
  }
}
