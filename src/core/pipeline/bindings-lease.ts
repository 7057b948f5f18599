import { RastileError } from "../errors.ts";
import type { Cache } from "../memory/cache.ts";
import { clock } from "../memory/tracked-array.ts";
import type { Scene } from "../scene/scene.ts";
import type { Texture } from "../scene/texture.ts";
import { Bindings, inputsOf } from "./bindings.ts";
import type { DrawList } from "./draw-list.ts";

/**
 * A snapshot's hold on the copies of its geometry and textures, which are most of its memory. A frame that waits for
 * memory can do without them, and make them later, provided that the originals are still what they were at its call.
 */
export class BindingsLease {
  readonly #cache: Cache;
  readonly #scene: Scene;
  readonly #list: DrawList;
  readonly #effectTextures: readonly Texture[];
  readonly #effectTextureVersions: number[];
  #bindings: Bindings | undefined;
  /** As they were at the frame's call. */
  #inputs: readonly unknown[] | undefined;

  constructor(cache: Cache, scene: Scene, list: DrawList, effectTextures: readonly Texture[]) {
    this.#cache = cache;
    this.#scene = scene;
    this.#list = list;
    this.#effectTextures = effectTextures;
    this.#effectTextureVersions = effectTextures.map(({ texels }) => texels.version);
  }

  /** Makes the copies unless it holds them. Call it first as the snapshot is taken; if that throws, it may be called again. */
  acquire(): Bindings {
    if (this.#bindings) return this.#bindings;
    if (this.#inputs) this.#prepareLateCopy();
    try {
      this.#bindings = Bindings.of(this.#cache, this.#scene, this.#list, this.#effectTextures);
      this.#bindings.block.retain();
      return this.#bindings;
    } finally {
      this.#inputs ??= this.#bindings?.inputs ?? inputsOf(this.#list);
    }
  }

  /** Lets go of the copies if they can be made again. Returns whether it did. */
  yield(): boolean {
    if (!this.#bindings || this.#isEdited()) return false;
    this.release();
    return true;
  }

  release(): void {
    this.#bindings?.block.release();
    this.#bindings = undefined;
  }

  #prepareLateCopy(): void {
    if (this.#isEdited()) {
      const cause = "There was no room under the memoryLimit to copy this frame's geometry and textures at its call";
      throw new RastileError("memory-limit", `${cause}, and they were edited while it waited. Await each such frame`);
    }
    // As at a snapshot, so that an edit from now on is newer than the copies.
    clock.now++;
  }

  #isEdited(): boolean {
    if (this.#effectTextures.some(({ texels }, index) => texels.version !== this.#effectTextureVersions[index]))
      return true;
    const inputs = inputsOf(this.#list);
    return inputs.length !== this.#inputs?.length || inputs.some((input, index) => input !== this.#inputs?.[index]);
  }
}
