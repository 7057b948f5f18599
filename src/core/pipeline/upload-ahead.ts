// A snapshot copies all that is new to the pool in one stretch. A caller that must not keep its thread for that long can
// have the copies made beforehand, one at a time.
import { RastileError } from "../errors.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block } from "../memory/heap.ts";
import { clock } from "../memory/tracked-array.ts";
import { Drawable, Mesh } from "../scene/drawables.ts";
import type { SceneNode } from "../scene/node.ts";
import type { Texture } from "../scene/texture.ts";
import { TextureCopy } from "./texture-copy.ts";

type Upload = (holder: Block) => unknown;

function* uploadsOf(cache: Cache, node: Drawable): Generator<Upload> {
  const { geometry, material } = node;
  for (const name of material.mapNames.filter((each) => material.samples(each))) {
    const texture = material[name] as Texture;
    yield (holder) => TextureCopy.of(cache, texture, holder);
  }
  if (!(node instanceof Mesh) || material.wireframe) return;
  for (const array of [...Object.values(geometry.attributes), geometry.topology("triangles").indices])
    yield (holder) => cache.copyOf(array, "a geometry", holder);
}

/** Yields after each copy. It ends early if there is no room, which the frame then waits for or reports. */
export function* uploadAhead(cache: Cache, root: SceneNode): Generator<void, void, void> {
  const pending = [root];
  try {
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (!node.visible) continue;
      for (const child of node.children) pending.push(child);
      for (const upload of node instanceof Drawable ? uploadsOf(cache, node) : []) {
        // As at a snapshot, so that an edit from now on is newer than the copy.
        clock.now++;
        // Nothing stays pinned, so the frames of others can still have the room.
        const holder = cache.heap.allocate("a frame", 0);
        holder.fillWith(() => upload(holder));
        holder.release();
        yield;
      }
    }
  } catch (error) {
    if (!(error instanceof RastileError && error.code === "memory-limit")) throw error;
  }
}
