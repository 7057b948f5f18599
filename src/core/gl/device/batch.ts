import { Surface } from "../../generated/gl-records.ts";
import type { Entry } from "../../kernels/gl/constants.ts";
import type { Block, Heap } from "../../memory/heap.ts";
import type { RecordKind } from "../../memory/record-view.ts";
import { TEXEL_BYTES } from "../../texture/image.ts";
import type { Image, Resource } from "./resources.ts";
import type { Attachment } from "./state.ts";

const PAGE_BYTES = 1 << 15;

/** Steps that are submitted together, with their records and all else that must live until they are done. */
export class Batch {
  readonly heap: Heap;
  /** It has passed once this batch is done. */
  readonly fence: number;
  readonly steps: { entry: Entry; record: number }[] = [];
  /** These run when it is done, before its memory is released. */
  readonly onDone: (() => void)[] = [];
  readonly #blocks: Block[] = [];
  #cursor = 0;
  #end = 0;

  constructor(heap: Heap, fence: number) {
    this.heap = heap;
    this.fence = fence;
  }

  /** The bytes start as zeros. */
  allocate(bytes: number): number {
    const padded = (bytes + 15) & ~15;
    if (padded > this.#end - this.#cursor) {
      const page = this.heap.allocateZeroed("GL commands", Math.max(padded, PAGE_BYTES));
      this.#blocks.push(page);
      if (padded > PAGE_BYTES / 4) return page.address;
      this.#cursor = page.address;
      this.#end = page.address + PAGE_BYTES;
    }
    this.#cursor += padded;
    return this.#cursor - padded;
  }

  create<View>(Kind: RecordKind<View>, count = 1): View {
    return new Kind(this.heap, this.allocate(count * Kind.BYTES));
  }

  /** Returns the address of a copy. */
  copy(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    this.heap.write(address, data);
    return address;
  }

  hold(block: Block): void {
    this.#blocks.push(block.retain());
  }

  read(resource: Resource): void {
    if (resource.usedUntil === this.fence) return;
    resource.usedUntil = this.fence;
    this.hold(resource.block);
  }

  write(resource: Resource): void {
    this.read(resource);
    resource.writtenUntil = this.fence;
    resource.version++;
  }

  /** Returns the address of a `Surface` for each. */
  surfaces(...attachments: Attachment[]): number {
    const surface = this.create(Surface, attachments.length);
    const first = surface.address;
    for (const { image, layer } of attachments) {
      describe(surface, image, layer);
      surface.address += Surface.BYTES;
    }
    return first;
  }

  release(): void {
    for (const block of this.#blocks.splice(0)) block.release();
  }
}

function describe(surface: Surface, image: Image, layer: number): void {
  surface.origin = image.origin + layer * image.layerBytes;
  surface.rowBytes = image.rowBytes;
  surface.layerBytes = image.layerBytes;
  surface.texelShift = Math.log2(TEXEL_BYTES[image.format.storage]);
  surface.width = image.width;
  surface.height = image.height;
  surface.splitFlags = image.splitFlags;
}
