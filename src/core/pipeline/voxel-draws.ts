// A snapshot's draws of voxels.
import { type Frame, VoxelDraw } from "../generated/records.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block } from "../memory/heap.ts";
import type { CapturedVoxels, MeshingRound } from "../scene/voxel-source.ts";
import type { DrawList } from "./draw-list.ts";

/** The next round that a snapshot's voxels need. It can be drawn once there is none. */
export function planMeshing(captured: readonly CapturedVoxels[]): MeshingRound | undefined {
  let round: MeshingRound | undefined;
  for (const voxels of captured) round ??= voxels.planRound();
  return round;
}

export function captureVoxels(cache: Cache, holder: Block, frame: Frame, list: DrawList): CapturedVoxels[] {
  if (list.voxels.length === 0) return [];
  const { heap } = cache;
  const numbers = list.voxels.map(({ materials }) =>
    Int32Array.from(materials.flatMap((material) => [list.mapSets.get(material) as number, material.slot.row])),
  );
  const [block, at] = heap.allocateParts("a frame", {
    draws: VoxelDraw.BYTES * numbers.length,
    materials: numbers.reduce((sum, { byteLength }) => sum + byteLength, 0),
  });
  holder.hold(block);
  block.release();
  frame.proceduralDraws = at.draws;
  return list.voxels.map((voxels, index) => {
    const record = new VoxelDraw(heap, at.draws + index * VoxelDraw.BYTES);
    record.materials = at.materials;
    heap.write(at.materials, numbers[index]);
    at.materials += numbers[index].byteLength;
    return voxels.capture(cache, holder, record);
  });
}
