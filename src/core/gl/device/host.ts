import { KERNELS_BASE64, MEMORY_FLAGS_AT } from "../../generated/gl.ts";
import type { ModuleSource } from "../../jobs/module-directory.ts";
import type { TaskQueue } from "../../jobs/task-queue.ts";
import { WORKSPACE_BYTES } from "../../kernels/support/constants.ts";
import type { Heap } from "../../memory/heap.ts";

/** What a device needs of a pool. */
export interface DeviceHost {
  readonly heap: Heap;
  readonly isShared: boolean;
  readonly threadCount: number;
  createQueue(): TaskQueue;
  addModule(source: ModuleSource): number;
  dropModule(module: number): void;
  release(): unknown;
}

const HAS_MAXIMUM = 1;
const sources = new Map<boolean, ModuleSource>();

/** The GL kernels, for a memory that is shared or for one that is not. */
export function kernelsFor(isShared: boolean): ModuleSource {
  let source = sources.get(isShared);
  if (!source) {
    const bytes = Uint8Array.from(atob(KERNELS_BASE64), (character) => character.charCodeAt(0));
    if (!isShared) bytes[MEMORY_FLAGS_AT] = HAS_MAXIMUM;
    source = { bytes, compiled: new WebAssembly.Module(bytes), workspaceBytes: WORKSPACE_BYTES };
    sources.set(isShared, source);
  }
  return source;
}
