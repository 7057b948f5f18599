// A frame's records of its clipping planes.
import { ClipSet } from "../generated/records.ts";
import type { Block } from "../memory/heap.ts";
import { equationsOf } from "../scene/clipping.ts";
import type { Scene } from "../scene/scene.ts";
import type { DrawList } from "./draw-list.ts";

/** Returns the frame's `clipSets`. */
export function captureClipping(holder: Block, scene: Scene, list: DrawList): number {
  if (scene.clippingPlanes.length + list.clipSets.size === 0) return 0;
  const { heap } = holder;
  const ofScene = equationsOf("scene.clippingPlanes", scene.clippingPlanes);
  const sets = [undefined, ...list.clipSets.keys()].flatMap((material) => {
    const ofMaterial = equationsOf("clippingPlanes", material?.clippingPlanes ?? []);
    return [false, true].map((isForShadows) => {
      const shared = !isForShadows || scene.clipShadows ? ofScene : [];
      const all = shared.concat(!isForShadows || material?.clipShadows ? ofMaterial : []);
      return { all, firstIntersected: (material?.clipIntersection ? shared : all).length };
    });
  });
  const numbers = Float64Array.from(sets.flatMap(({ all }) => all.flat()));
  const [block, at] = heap.allocateParts("a frame", { sets: ClipSet.BYTES * sets.length, planes: numbers.byteLength });
  holder.hold(block);
  block.release();
  heap.write(at.planes, numbers);
  let { planes } = at;
  for (const [index, { all, firstIntersected }] of sets.entries()) {
    Object.assign(new ClipSet(heap, at.sets + index * ClipSet.BYTES), { planes, count: all.length, firstIntersected });
    planes += 4 * numbers.BYTES_PER_ELEMENT * all.length;
  }
  return at.sets;
}
