// Plans the steps that filter a panorama. They are written so that a product's bytes are each stored once, with their
// final value: a run that is stopped is simply made again, and two frames that both make one do each other no harm.
import { FilterPass, Panorama } from "../generated/environment-records.ts";
import type { Step } from "../jobs/step.ts";
import { CLUSTER_GROUP_BYTES, FilterStep, FLOAT_TEXEL_BYTES, Projection } from "../kernels/environment/constants.ts";
import type { Block, Heap } from "../memory/heap.ts";

/** What `FilterPass` says of a convolution. */
export type Convolution = Pick<FilterPass, "lobe" | "width" | "finest" | "reach" | "reachPerSize">;

type Tree = Pick<FilterPass, "tree" | "leafRows">;

/** A block that lives as long as `holder`. */
export function allocateFor(holder: Block, purpose: string, bytes: number): Block {
  const block = holder.heap.allocate(purpose, bytes);
  holder.hold(block);
  block.release();
  return block;
}

export const panoramaBytes = (width: number, height: number): number =>
  Panorama.BYTES + FLOAT_TEXEL_BYTES * width * height;

/** Lays out a panorama of floats in `panoramaBytes` bytes. */
export function placePanorama(block: Block, width: number, height: number, projection: Projection): Panorama {
  const fields = { texels: block.address + Panorama.BYTES, width, height, projection, decodingTable: 0 };
  return Object.assign(new Panorama(block.heap, block.address), fields);
}

/** Steps, and the memory that they need only while they run. */
export class Filtering {
  readonly steps: Pick<Step, "entry" | "record">[] = [];
  readonly block: Block;

  constructor(heap: Heap) {
    this.block = heap.allocate("filtering a panorama", 0);
  }

  add(entry: FilterStep, fields: Partial<FilterPass>): void {
    const { heap, address } = this.#allocate(FilterPass.BYTES);
    Object.assign(new FilterPass(heap, address), fields);
    this.steps.push({ entry, record: address });
  }

  panorama(width: number, height: number, projection: Projection): Panorama {
    return placePanorama(this.#allocate(panoramaBytes(width, height)), width, height, projection);
  }

  resample(source: Panorama, target: Panorama): void {
    this.add(FilterStep.Resample, { source: source.address, target: target.address });
  }

  /** The picture with that many rows, and twice as many columns. */
  resampled(source: Panorama, rows: number): Panorama {
    if (source.width === 2 * rows && source.height === rows) return source;
    const target = this.panorama(2 * rows, rows, Projection.Equirectangular);
    this.resample(source, target);
    return target;
  }

  /** For a result of `resampled`, whose rows are a power of two. The leaves are in half as many. */
  tree(picture: Panorama): Tree {
    const leafRows = picture.height / 2;
    const groupCount = Math.ceil((2 * leafRows * leafRows) / 3);
    const tree = { tree: this.#allocate(groupCount * CLUSTER_GROUP_BYTES).address, leafRows };
    this.add(FilterStep.PlantLeaves, { ...tree, source: picture.address });
    this.add(FilterStep.GrowBranches, tree);
    return tree;
  }

  convolve(tree: Tree, convolution: Convolution, target: Panorama): void {
    // Leaves cannot be opened. Their size is pi over their rows, and the next level's is twice that.
    const finest = Math.max(convolution.finest, 4 / tree.leafRows);
    this.add(FilterStep.Convolve, { ...tree, ...convolution, finest, target: target.address });
  }

  #allocate(bytes: number): Block {
    return allocateFor(this.block, "filtering a panorama", bytes);
  }
}
