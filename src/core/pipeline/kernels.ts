// The compiled kernels, and the memory that they run in.
import { RastileError } from "../errors.ts";
import { KERNELS_BASE64, MEMORY_FLAGS_AT } from "../generated/kernels.ts";
import { DECODING_TABLE, ENCODING_STEPS, ENCODING_TABLE, TEXEL_ONE } from "../kernels/constants.ts";
import { fillEncodingTable, LINEAR_FROM_BYTE } from "../math/srgb.ts";
import { PAGE_BYTES } from "../memory/heap.ts";

const HAS_MAXIMUM = 1;
const modules = new Map<boolean, Promise<WebAssembly.Module>>();

async function compile(isShared: boolean): Promise<WebAssembly.Module> {
  const binary = Uint8Array.from(atob(KERNELS_BASE64), (character) => character.charCodeAt(0));
  // A module that asks for shared memory refuses any other, and that flag is all that differs.
  if (!isShared) binary[MEMORY_FLAGS_AT] = HAS_MAXIMUM;
  try {
    return await WebAssembly.compile(binary);
  } catch (cause) {
    const message = `rastile needs WebAssembly with SIMD, which could not be compiled here: ${(cause as Error).message}`;
    throw new RastileError("unsupported", message, { cause });
  }
}

export function compileKernels(isShared: boolean): Promise<WebAssembly.Module> {
  const module = modules.get(isShared) ?? compile(isShared);
  modules.set(isShared, module);
  return module;
}

/** A memory of one page, with the tables that the kernels look colours up in. */
export function createMemory(limit: number, isShared: boolean): WebAssembly.Memory {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: limit / PAGE_BYTES, shared: isShared });
  const decoding = new Uint16Array(memory.buffer, DECODING_TABLE, 2 * 256);
  for (let byte = 0; byte < 256; byte++) {
    decoding[byte] = Math.round(LINEAR_FROM_BYTE[byte] * TEXEL_ONE);
    decoding[256 + byte] = Math.round((byte / 255) * TEXEL_ONE);
  }
  fillEncodingTable(new Uint8Array(memory.buffer, ENCODING_TABLE, ENCODING_STEPS));
  return memory;
}
