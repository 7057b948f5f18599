// The compiled kernels, and the memory that they run in.
import { RastileError } from "../errors.ts";
import { KERNELS_BASE64, MEMORY_FLAGS_AT } from "../generated/kernels.ts";
import { DECODING_TABLE, ENCODING_STEPS, ENCODING_TABLE, TEXEL_ONE } from "../kernels/support/constants.ts";
import { fillEncodingTable, LINEAR_FROM_BYTE } from "../math/srgb.ts";
import { PAGE_BYTES, type Reservation } from "../memory/heap.ts";

const HAS_MAXIMUM = 1;
/** A system that will not reserve this much is not asked for less. */
const LEAST_CEILING = 32 << 20;

/** Where kernels are to run. */
export interface Host {
  /** Whether the memory is. */
  isShared: boolean;
  /** Turns base64 of deflated bytes into those bytes. */
  unpack(base64: string): Promise<Uint8Array<ArrayBuffer>>;
}

/** A module that the build compiled, as the files of `generated` hold it. */
export class Kernels {
  readonly #base64: string;
  readonly #memoryFlagsAt: number;
  readonly #modules = new Map<boolean, Promise<WebAssembly.Module>>();

  constructor(base64: string, memoryFlagsAt: number) {
    this.#base64 = base64;
    this.#memoryFlagsAt = memoryFlagsAt;
  }

  /** It is compiled once for a memory that is shared, and once for one that is not. */
  compile(host: Host): Promise<WebAssembly.Module> {
    const { isShared } = host;
    const module = this.#modules.get(isShared) ?? this.#compile(host);
    this.#modules.set(isShared, module);
    module.catch(() => this.#modules.delete(isShared));
    return module;
  }

  async #compile({ isShared, unpack }: Host): Promise<WebAssembly.Module> {
    const binary = await unpack(this.#base64);
    // A module that asks for shared memory refuses any other, and that flag is all that differs.
    if (!isShared) binary[this.#memoryFlagsAt] = HAS_MAXIMUM;
    try {
      return await WebAssembly.compile(binary);
    } catch (cause) {
      const needs = "WebAssembly with SIMD, and under a Content Security Policy 'wasm-unsafe-eval' in script-src";
      const message = `rastile needs ${needs}. It could not be compiled here: ${(cause as Error).message}`;
      throw new RastileError("unsupported", message, { cause });
    }
  }
}

export const pipelineKernels: Kernels = /* @__PURE__ */ new Kernels(KERNELS_BASE64, MEMORY_FLAGS_AT);

/** A memory's maximum is reserved at once, and iOS refuses a large one. So it is halved until it is granted. */
function reserve(ceiling: number, isShared: boolean): Reservation {
  try {
    return { memory: new WebAssembly.Memory({ initial: 1, maximum: ceiling / PAGE_BYTES, shared: isShared }), ceiling };
  } catch (cause) {
    if (ceiling > LEAST_CEILING) return reserve(Math.floor(ceiling / PAGE_BYTES / 2) * PAGE_BYTES, isShared);
    throw new RastileError("memory-limit", `The system refused a memory: ${(cause as Error).message}`, { cause });
  }
}

/** A memory of one page, with the tables that the kernels look colours up in. */
export function createMemory(limit: number, isShared: boolean): Reservation {
  const { memory, ceiling } = reserve(limit, isShared);
  const decoding = new Uint16Array(memory.buffer, DECODING_TABLE, 2 * 256);
  for (let byte = 0; byte < 256; byte++) {
    decoding[byte] = Math.round(LINEAR_FROM_BYTE[byte] * TEXEL_ONE);
    decoding[256 + byte] = Math.round((byte / 255) * TEXEL_ONE);
  }
  fillEncodingTable(new Uint8Array(memory.buffer, ENCODING_TABLE, ENCODING_STEPS));
  return { memory, ceiling };
}
