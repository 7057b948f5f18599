import { RastileError } from "../errors.ts";
import { DECODING_TABLE, ENCODING_STEPS, ENCODING_TABLE, TEXEL_ONE } from "../kernels/support/constants.ts";
import { fillEncodingTable, LINEAR_FROM_BYTE } from "../math/srgb.ts";
import { PAGE_BYTES, type Reservation } from "./heap.ts";

/** A system that will not reserve this much is not asked for less. */
const LEAST_CEILING = 32 << 20;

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
