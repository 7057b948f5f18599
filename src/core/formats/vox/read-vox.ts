import { CHUNK_SHIFT, CHUNK_SIZE, CHUNK_VOLUME } from "../../kernels/voxels/constants.ts";
import { VoxelWorld } from "../../voxels/voxel-world.ts";
import type { LoadContext, SourceFile } from "../format.ts";
import type { Budget } from "../limits.ts";
import { Model } from "../model.ts";
import { blocksOf } from "./palette.ts";
import { parseVox, type Triple, VOXEL_BYTES } from "./parse-vox.ts";
import { findPlacements, type Placement } from "./placements.ts";

const SLICE_BYTES = VOXEL_BYTES << 16;
const LAST = CHUNK_SIZE - 1;

/** All that is visible becomes one world, whose block ids are the palette's numbers. */
export async function readVox(source: SourceFile, context: LoadContext): Promise<Model> {
  const file = await parseVox(source, context);
  const placements = findPlacements(file, source.name, context);
  for (const { shape } of placements) context.budget.unpackedBytes.spend(shape.voxels.length, source.name);

  const chunks = new ChunkBuilder(context.budget, source.name);
  for (const placement of placements) {
    const { voxels } = placement.shape;
    for (let start = 0; start < voxels.length; start += SLICE_BYTES) {
      await context.checkpoint(0);
      chunks.add(voxels.subarray(start, start + SLICE_BYTES), placement);
    }
  }

  const world = new VoxelWorld();
  for (const block of blocksOf(file)) world.defineBlock(block);
  for (const { corner, ids } of chunks.byCorner.values()) {
    await context.checkpoint(0);
    world.setBlocks(corner, [CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE], ids);
  }
  return new Model().add(world);
}

interface Chunk {
  corner: Triple;
  ids: Uint8Array;
}

/** Collects voxels by chunk, since a world takes whole chunks far faster than single blocks. */
class ChunkBuilder {
  readonly byCorner = new Map<string, Chunk>();
  readonly #budget: Budget;
  readonly #fileName: string;
  #latest: Chunk | undefined;

  constructor(budget: Budget, fileName: string) {
    this.#budget = budget;
    this.#fileName = fileName;
  }

  add(voxels: Uint8Array, { worldFromVoxel: { elements } }: Placement): void {
    const along = (axis: number, at: number) =>
      Math.floor(
        elements[axis] * voxels[at] +
          elements[4 + axis] * voxels[at + 1] +
          elements[8 + axis] * voxels[at + 2] +
          elements[12 + axis],
      );
    for (let at = 0; at < voxels.length; at += VOXEL_BYTES) {
      const color = voxels[at + 3];
      if (color !== 0) this.#set(along(0, at), along(1, at), along(2, at), color);
    }
  }

  #set(x: number, y: number, z: number, id: number): void {
    const [dx, dy, dz] = [x & LAST, y & LAST, z & LAST];
    this.#chunkAt(x - dx, y - dy, z - dz).ids[dx | (dy << CHUNK_SHIFT) | (dz << (2 * CHUNK_SHIFT))] = id;
  }

  #chunkAt(x: number, y: number, z: number): Chunk {
    const latest = this.#latest;
    if (latest?.corner[0] === x && latest.corner[1] === y && latest.corner[2] === z) return latest;
    const key = `${x} ${y} ${z}`;
    if (!this.byCorner.has(key)) {
      this.#budget.unpackedBytes.spend(CHUNK_VOLUME, this.#fileName);
      this.byCorner.set(key, { corner: [x, y, z], ids: new Uint8Array(CHUNK_VOLUME) });
    }
    this.#latest = this.byCorner.get(key) as Chunk;
    return this.#latest;
  }
}
