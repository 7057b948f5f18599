// A world's kinds of block, and the same as the kernels read them.
import { BlockTraits } from "../generated/records.ts";
import { AlphaMode } from "../kernels/voxels/constants.ts";
import { toLinear } from "../math/color.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { sharedArray, TrackedArray } from "../memory/tracked-array.ts";
import { Material } from "../scene/material.ts";
import type { Texture } from "../scene/texture.ts";
import { AIR, type BlockType } from "./block-types.ts";

const PAGE_SHIFT = 6;

function alphaModeOf({ opacity, alphaTest, texture }: BlockType): AlphaMode {
  if (opacity === 0) return AlphaMode.None;
  if (opacity < 1) return AlphaMode.Blended;
  return alphaTest > 0 && Object.values(texture).some(Boolean) ? AlphaMode.Cutout : AlphaMode.Opaque;
}

const shadingKeyOf = ({ metalness, roughness, emissive }: BlockType): string => [metalness, roughness, emissive].join();

export class BlockTable {
  readonly types: BlockType[] = [];
  readonly colors: TrackedArray<Float32Array> = new TrackedArray(sharedArray(Float32Array, 4), 4, PAGE_SHIFT);
  readonly traits: TrackedArray<Uint8Array> = new TrackedArray(
    sharedArray(Uint8Array, BlockTraits.BYTES),
    BlockTraits.BYTES,
    PAGE_SHIFT,
  );
  /** The first is plain. Each of the others has a texture, reflects or glows. */
  readonly materials: Material[] = [new Material()];
  /** The alpha modes that are in use. */
  readonly alphaModes = new Set<AlphaMode>();
  hasAlphaTest = false;
  readonly #materialNumbers = new Map<Texture | null, Map<string, number>>([[null, new Map([[shadingKeyOf(AIR), 0]])]]);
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

    const alphaMode = alphaModeOf(type);
    const [topMaterial, sideMaterial, bottomMaterial] = [texture.top, texture.side, texture.bottom].map((map) =>
      this.#materialOf(map, type),
    );
    const key = [
      topMaterial,
      sideMaterial,
      bottomMaterial,
      opacity,
      alphaTest,
      solid || alphaMode === AlphaMode.Opaque,
    ].join();
    const medium = this.#mediums.get(key) ?? this.#mediums.set(key, this.#mediums.size).size - 1;
    const record = new BlockTraits({ view: new DataView(this.traits.data.buffer) }, id * BlockTraits.BYTES);
    Object.assign(record, { alphaMode, medium, alphaTest, topMaterial, sideMaterial, bottomMaterial });
    if (alphaMode !== AlphaMode.None) this.alphaModes.add(alphaMode);
    this.hasAlphaTest ||= alphaTest > 0;
    return id;
  }

  /** Frees the pools' copies, and the textures that nothing else uses. */
  dispose(): void {
    announceDisposal(this.colors.id);
    announceDisposal(this.traits.id);
    for (const texture of this.#materialNumbers.keys()) if (texture && --texture.users === 0) texture.dispose();
  }

  #materialOf(map: Texture | null, type: BlockType): number {
    if (map && !this.#materialNumbers.has(map)) {
      map.users++;
      this.#materialNumbers.set(map, new Map());
    }
    const numbers = this.#materialNumbers.get(map) as Map<string, number>;
    const key = shadingKeyOf(type);
    if (!numbers.has(key)) {
      const { metalness, roughness, emissive } = type;
      const shading = metalness > 0 || roughness < 1 ? "pbr" : "lambert";
      numbers.set(key, this.materials.push(new Material({ map, shading, metalness, roughness, emissive })) - 1);
    }
    return numbers.get(key) as number;
  }
}
