import type { Block, Heap } from "./heap.ts";
import type { TrackedArray } from "./tracked-array.ts";

/** A tracked array as it was at one version, in the heap, with its page versions. */
export class Copy {
  readonly block: Block;
  readonly address: number;
  readonly versionsAddress: number;
  readonly byteLength: number;
  version = 0;

  constructor(heap: Heap, purpose: string, { data, pageVersions }: TrackedArray) {
    const [block, at] = heap.allocateParts(purpose, { data: data.byteLength, versions: pageVersions.byteLength });
    this.block = block;
    this.address = at.data;
    this.versionsAddress = at.versions;
    this.byteLength = data.byteLength;
  }

  pageVersion(page: number): number {
    return this.block.heap.view.getFloat64(this.versionsAddress + 8 * page, true);
  }

  /** Copies the pages that are newer than it, and returns how many bytes they have. */
  catchUp({ data, stride, pageShift, pageVersions, version }: TrackedArray): number {
    const { heap } = this.block;
    const pageLength = stride * 2 ** pageShift;
    let copied = 0;
    for (let page = 0; page < pageVersions.length; page++) {
      if (pageVersions[page] <= this.version) continue;
      const start = page * pageLength;
      while (page < pageVersions.length && pageVersions[page] > this.version) page++;
      const changed = data.subarray(start, page * pageLength);
      heap.write(this.address + start * data.BYTES_PER_ELEMENT, changed);
      copied += changed.byteLength;
    }
    heap.write(this.versionsAddress, pageVersions);
    this.version = version;
    return copied;
  }
}
