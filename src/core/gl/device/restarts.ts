// Threads each take a range of a draw's primitives, which needs their number to tell where they are. A restart index
// breaks that, so a draw that has one is rewritten as a plain list, which is kept while its buffer stays the same.
import { listModeOf, toList } from "./indices.ts";
import type { DeviceBuffer, Resource } from "./resources.ts";
import type { DrawCall } from "./state.ts";

interface Buffers {
  createBuffer(bytes: number): DeviceBuffer;
  release(resource: Resource): void;
}

/** What is known of one version of a buffer, read as indices of so many bytes. */
interface Scan {
  version: number;
  indexBytes: number;
  hasRestart?: boolean;
  /** By mode and range. */
  lists: Map<string, DeviceBuffer>;
  listBytes: number;
}

/** A strip's list has three words for each index. Ranges that overlap could take any amount, so this bounds them. */
const MOST_BYTES_PER_INDEX = 24;
/** What a list is taken to cost besides its indices. */
const LIST_OVERHEAD = 64;

export class RestartLists {
  readonly #buffers: Buffers;
  readonly #scans = new WeakMap<Resource, Scan>();

  constructor(buffers: Buffers) {
    this.#buffers = buffers;
  }

  /** The call itself, unless it has a restart among its own indices. */
  withoutRestarts(call: DrawCall): DrawCall {
    const indices = call.indices && call.restartsPrimitives && this.#listFor(call, call.indices);
    if (!indices) return call;
    return { ...call, mode: listModeOf(call.mode), indices, indexBytes: 4, first: 0, count: indices.bytes / 4 };
  }

  forget(buffer: Resource): void {
    const scan = this.#scans.get(buffer);
    if (scan) this.#releaseLists(scan);
    this.#scans.delete(buffer);
  }

  #listFor({ mode, first, count, indexBytes }: DrawCall, buffer: DeviceBuffer): DeviceBuffer | undefined {
    let scan = this.#scans.get(buffer);
    if (scan?.version !== buffer.version || scan.indexBytes !== indexBytes) scan = undefined;
    if (scan?.hasRestart === false) return undefined;
    const Kind = indexBytes === 1 ? Uint8Array : indexBytes === 2 ? Uint16Array : Uint32Array;
    const { heap, address } = buffer.block;
    const all = new Kind(heap.bytes.buffer as ArrayBuffer, address, Math.floor(buffer.bytes / indexBytes));
    const restart = 2 ** (8 * indexBytes) - 1;
    // A buffer may be rewritten between small draws, so it is scanned whole only once it is drawn twice as it is.
    if (scan) scan.hasRestart ??= all.includes(restart);
    else scan = this.#begin(buffer, indexBytes);
    const name = `${mode} ${first} ${count}`;
    const own = all.subarray(first / indexBytes, first / indexBytes + count);
    if (scan.lists.has(name) || !own.includes(restart)) return scan.lists.get(name);

    if (scan.listBytes > MOST_BYTES_PER_INDEX * all.length) this.#releaseLists(scan);
    const corners = toList(mode, own, restart);
    const list = this.#buffers.createBuffer(corners.byteLength);
    heap.write(list.block.address, corners);
    scan.lists.set(name, list);
    scan.listBytes += list.bytes + LIST_OVERHEAD;
    return list;
  }

  #begin(buffer: DeviceBuffer, indexBytes: number): Scan {
    const scan = { version: buffer.version, indexBytes, lists: new Map(), listBytes: 0 };
    this.forget(buffer);
    this.#scans.set(buffer, scan);
    return scan;
  }

  #releaseLists(scan: Scan): void {
    for (const list of scan.lists.values()) this.#buffers.release(list);
    scan.lists.clear();
    scan.listBytes = 0;
  }
}
