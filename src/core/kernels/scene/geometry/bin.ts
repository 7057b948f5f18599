// A binning job takes a range of slots, so one giant mesh spreads over the threads as evenly as many small ones.
import { openBins } from "../../raster/bins";
import { HORIZON_BYTES } from "../../raster/hi-z";
import { binStaged } from "../../raster/staging";
import { Candidate, CullResult } from "../../records";
import { tryAllocate } from "../../support/arena";
import { at, divideUp } from "../../support/arrays";
import { frame, lane } from "../../support/context";
import { binChunks } from "../../voxels/bin";
import { MESHLET_SHIFT, Primitive } from "../constants";
import { Pass, passOf } from "../draws";
import { meshletAt, meshletCountOf } from "../upload/meshlets";
import { Sight, sightOf } from "./boxes";
import { numberSlots } from "./cull";
import { beginItem, forgetMesh, item, keepExactMatrix, keepItem } from "./item";
import { binDots } from "./points";
import { stageStrokes, strokeMargin } from "./strokes";
import { stageTriangles } from "./triangles";

export function beginBinning(): void {
  const occluderSlots = numberSlots();
  frame.slotItems = tryAllocate(4 * u64(frame.slotCount));
  frame.slotsPerJob = min(max(frame.slotCount / (32 * frame.threadCount), 8), 256);
  frame.occludes = occluderSlots > 0 && frame.slotCount - occluderSlots > frame.slotsToOcclude;
  if (frame.occludes) frame.occluderHorizons = tryAllocate(frame.tileCount * HORIZON_BYTES);
}

export function binJobCount(): i32 {
  return divideUp(frame.slotCount - 1, frame.slotsPerJob);
}

/** Bins the meshlets from slot `start` up to `end` of a candidate whose first slot is `firstSlot`. */
function binCandidate(candidate: Candidate, firstSlot: i32, start: i32, end: i32): void {
  if (!beginItem(candidate, firstSlot)) return;
  if (item.draw.voxels) {
    binChunks(firstSlot, start, end);
    return;
  }
  const topology = item.topology;
  const isSurface = topology.primitive === Primitive.Triangle;
  const areDots = topology.primitive === Primitive.Point && passOf(item.draw) === Pass.Opaque;
  const margin = strokeMargin();
  const mayBeOccluded = frame.occludes && !candidate.isOccluder;
  if (meshletCountOf(topology) > 1) {
    const sight = sightOf(item.shape.center, item.shape.extent, margin, mayBeOccluded);
    if (sight === Sight.Occluded) lane.slotsOccluded += end - start;
    if (sight !== Sight.InView) return;
  }
  for (let slot = start; slot < end; slot++) {
    const meshlet = meshletAt(topology, slot - firstSlot);
    const sight = sightOf(meshlet.center, meshlet.extent, margin, mayBeOccluded);
    if (sight === Sight.Occluded) lane.slotsOccluded++;
    if (sight !== Sight.InView) continue;
    const firstId = slot << MESHLET_SHIFT;
    if (areDots) {
      keepItem(slot, candidate.instance);
      keepExactMatrix();
      binDots(meshlet, firstId);
      continue;
    }
    const count = isSurface ? stageTriangles(meshlet, firstId) : stageStrokes(meshlet, firstId);
    if (count === 0) continue;
    if (isSurface) lane.trianglesDrawn += count;
    binStaged();
    keepItem(slot, candidate.instance);
  }
}

/** The last of `count` records whose `firstSlot` is at most `slot`. */
// @inline
function search<Record>(records: usize, count: i32, slot: i32): i32 {
  let found = 0;
  for (let step = 1 << (31 - clz(count)); step > 0; step >>= 1) {
    const probe = found + step;
    const firstSlot = changetype<usize>(at<Record>(records, probe)) + offsetof<Record>("firstSlot");
    if (probe < count && load<i32>(firstSlot) <= slot) found = probe;
  }
  return found;
}

/** In a frame that occludes, the slots are gone through twice: for the occluders, and then for the rest. */
export function binSlots(job: i32, takesOccluders: bool): void {
  if (!openBins()) return;
  forgetMesh();
  let slot = 1 + job * frame.slotsPerJob;
  const end = min(slot + frame.slotsPerJob, frame.slotCount);
  while (slot < end) {
    const result = at<CullResult>(
      frame.cullResults,
      search<CullResult>(frame.cullResults, frame.scene.cullJobCount, slot),
    );
    const count = result.candidateCount;
    let index = search<Candidate>(result.candidates, count, slot - result.firstSlot);
    for (; index < count && slot < end; index++) {
      const candidate = at<Candidate>(result.candidates, index);
      const following = index + 1 < count ? at<Candidate>(result.candidates, index + 1).firstSlot : result.slotCount;
      const stop = min(result.firstSlot + following, end);
      const isWanted = takesOccluders === (frame.occludes && candidate.isOccluder);
      if (isWanted) binCandidate(candidate, result.firstSlot + candidate.firstSlot, slot, stop);
      slot = stop;
    }
  }
}
