// A world's draws: one for each alpha mode that its blocks have.
import { Geometry } from "../geometry/geometry.ts";
import { AlphaMode } from "../kernels/voxels/constants.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { newId } from "../memory/tracked-array.ts";
import { Material, type MaterialOptions } from "../scene/material.ts";
import type { Part } from "../scene/producer.ts";
import type { VoxelSource } from "../scene/voxel-source.ts";
import type { BlockTable } from "./block-table.ts";
import { ChunkMeshes } from "./chunk-meshes.ts";
import type { Chunks } from "./chunks.ts";

/** By alpha mode. They choose the queue; the blocks themselves have the colours and thresholds. */
const MATERIALS: readonly MaterialOptions[] = [{}, { alphaTest: 1 }, { blending: "alpha" }];

/** The share of light that each of up to three blocks around a corner takes away. */
const OCCLUSION_PER_BLOCK = 0.22;

/** More than rounding to single precision takes from a coordinate, as a share of it. */
const FLOAT_ERROR = 2 ** -22;

export class WorldParts {
  ambientOcclusion = true;
  readonly #id = newId();
  readonly #table: BlockTable;
  readonly #chunks: Chunks;
  /** A flat triangle across the box around the blocks. Culling and the fitting of shadows use it in their place. */
  readonly #proxy = new Geometry({ positions: new Float32Array(9) });
  #corners = "";
  #parts: Part[] = [];

  constructor(table: BlockTable, chunks: Chunks) {
    this.#table = table;
    this.#chunks = chunks;
  }

  /** The same objects as before, until a new kind of block needs another alpha mode or texture. */
  get current(): readonly Part[] {
    if (this.#chunks.size === 0) return [];
    this.#fitProxy();
    const { alphaModes, materials } = this.#table;
    if (this.#parts.length !== alphaModes.size || this.#parts[0]?.voxels?.materials.length !== materials.length) {
      this.#parts = [...alphaModes].sort().map((alphaMode) => ({
        geometry: this.#proxy,
        material: new Material(MATERIALS[alphaMode]),
        voxels: this.#sourceOf(alphaMode),
      }));
    }
    return this.#parts;
  }

  dispose(): void {
    announceDisposal(this.#id);
    this.#proxy.dispose();
  }

  #fitProxy(): void {
    const { min, max } = this.#chunks.getBounds();
    const low = min.toArray().map((value) => value - Math.abs(value) * FLOAT_ERROR);
    const positions = [...low, ...max.toArray().map((value) => value + Math.abs(value) * FLOAT_ERROR), ...low];
    if (positions.join() !== this.#corners) this.#proxy.update({ positions });
    this.#corners = positions.join();
  }

  #sourceOf(alphaMode: AlphaMode): VoxelSource {
    const table = this.#table;
    const capture: VoxelSource["capture"] = (cache, holder, record) => {
      const meshes = ChunkMeshes.of(cache, this.#id, this.#chunks);
      holder.hold(meshes.block);
      record.alphaMode = alphaMode;
      record.colors = cache.copyOf(table.colors, "a voxel world", holder).address;
      record.traits = cache.copyOf(table.traits, "a voxel world", holder).address;
      record.readsTraits = table.materials.length > 1 || table.hasAlphaTest;
      record.occlusion = this.ambientOcclusion ? OCCLUSION_PER_BLOCK : 0;
      return {
        planRound: () => meshes.planRound(record.traits),
        complete: () => 2 * meshes.writeTo(record),
      };
    };
    return { materials: [...table.materials], castsShadows: alphaMode !== AlphaMode.Blended, capture };
  }
}
