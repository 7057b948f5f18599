// A world's kinds of block, and the same as the kernels read them.
import { BlockTraits } from "../generated/records.ts";
import { Coat } from "../kernels/voxels/constants.ts";
import { toLinear } from "../math/color.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { sharedArray, TrackedArray } from "../memory/tracked-array.ts";
import { Material } from "../scene/material.ts";
import type { Texture } from "../scene/texture.ts";
import { AIR, type BlockType } from "./block-types.ts";

const PAGE_SHIFT = 6;

function coatOf({ opacity, alphaTest, texture }: BlockType): Coat {
  if (opacity === 0) return Coat.None;
  if (opacity < 1) return Coat.Blended;
  return alphaTest > 0 && Object.values(texture).some(Boolean) ? Coat.Cutout : Coat.Opaque;
}

export class BlockTable {
  readonly types: BlockType[] = [];
  readonly colors: TrackedArray<Float32Array> = new TrackedArray(sharedArray(Float32Array, 4), 4, PAGE_SHIFT);
  readonly traits: TrackedArray<Uint8Array> = new TrackedArray(
    sharedArray(Uint8Array, BlockTraits.BYTES),
    BlockTraits.BYTES,
    PAGE_SHIFT,
  );
  /** The first has no texture, and each of the others has one. */
  readonly looks: Material[] = [new Material()];
  /** Those that any kind has. */
  readonly coats = new Set<Coat>();
  hasAlphaTest = false;
  readonly #lookNumbers = new Map<Texture | null, number>([[null, 0]]);
  readonly #mediums = new Map<string, number>();

  constructor() {
    this.add(AIR);
  }

  add(type: BlockType): number {
    const id = this.types.push(type) - 1;
    for (const column of [this.colors, this.traits]) {
      if (id === column.rowCount) column.grow(4 * id);
      column.touch(id);
    }
    const { color, texture, opacity, alphaTest, solid } = type;
    this.colors.data.set([...toLinear("color", color), opacity], 4 * id);

    const coat = coatOf(type);
    const [topLook, sideLook, bottomLook] = [texture.top, texture.side, texture.bottom].map((map) => this.#lookOf(map));
    const key = [topLook, sideLook, bottomLook, opacity, alphaTest, solid || coat === Coat.Opaque].join();
    const medium = this.#mediums.get(key) ?? this.#mediums.set(key, this.#mediums.size).size - 1;
    const record = new BlockTraits({ view: new DataView(this.traits.data.buffer) }, id * BlockTraits.BYTES);
    Object.assign(record, { coat, medium, alphaTest, topLook, sideLook, bottomLook });
    if (coat !== Coat.None) this.coats.add(coat);
    this.hasAlphaTest ||= alphaTest > 0;
    return id;
  }

  /** Frees the pools' copies, and the textures that nothing else uses. */
  dispose(): void {
    announceDisposal(this.colors.id);
    announceDisposal(this.traits.id);
    for (const texture of this.#lookNumbers.keys()) if (texture && --texture.users === 0) texture.dispose();
  }

  #lookOf(map: Texture | null): number {
    if (map && !this.#lookNumbers.has(map)) {
      map.users++;
      this.#lookNumbers.set(map, this.looks.push(new Material({ map })) - 1);
    }
    return this.#lookNumbers.get(map) as number;
  }
}
