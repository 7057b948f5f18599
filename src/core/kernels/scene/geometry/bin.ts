// A binning job takes a range of slots, so one giant mesh spreads over the threads as evenly as many small ones.

import { tryAllocate } from "../../raster/arena";
import { openBins } from "../../raster/bins";
import { HI_Z_BYTES } from "../../raster/hi-z";
import { target } from "../../raster/target";
import { at, divideUp, wordAt } from "../../support/arrays";
import { MESHLET_SHIFT, Primitive } from "../constants";
import { counters, pass, scene } from "../context";
import { Candidate, CullResult } from "../records/pass";
import { meshletAt, meshletCountOf } from "../upload/meshlets";
import { Visibility, visibilityOf } from "./boxes";
import { beginClipping, boxSurvives, objectSurvives } from "./clipping";
import { numberSlots } from "./cull";
import { beginObject, forgetMesh, keepObject, object } from "./current-object";
import { binClusters } from "./point-clusters";
import { binPoints } from "./points";
import { binStagedOfObject } from "./queues";
import { hasShell, stageShell } from "./shell";
import { stageLines, strokeMargin } from "./strokes";
import { stageTriangles } from "./triangles";

export function beginBinning(): void {
  const occluderSlots = numberSlots();
  pass.slotObjects = tryAllocate(4 * u64(pass.slotCount));
  pass.slotsPerJob = min(max(pass.slotCount / (32 * target.threadCount), 8), 256);
  pass.occludes = occluderSlots > 0 && pass.slotCount - occluderSlots > pass.slotsToOcclude;
  if (pass.occludes) pass.occluderHiZ = tryAllocate(target.tileCount * HI_Z_BYTES);
}

export function binJobCount(): i32 {
  return divideUp(pass.slotCount - 1, pass.slotsPerJob);
}

/** Bins the meshlets from slot `start` up to `end` of a candidate whose first slot is `firstSlot`. */
function binCandidate(candidate: Candidate, firstSlot: i32, start: i32, end: i32, thinnings: usize): void {
  if (!beginObject(candidate, firstSlot) || !objectSurvives()) return;
  if (object.draw.procedural) {
    binProcedural(firstSlot, start, end);
    return;
  }
  const topology = object.topology;
  const isSurface = topology.primitive === Primitive.Triangle;
  const margin = strokeMargin();
  const mayBeOccluded = pass.occludes && !candidate.isOccluder;
  if (meshletCountOf(topology) > 1) {
    const visibility = visibilityOf(object.shape.center, object.shape.extent, margin, mayBeOccluded);
    if (visibility === Visibility.Occluded) counters.slotsOccluded += end - start;
    if (visibility !== Visibility.InView) return;
  }
  if (!topology.indices) {
    binClusters(candidate.instance, firstSlot, start, end, thinnings, mayBeOccluded);
    return;
  }
  for (let slot = start; slot < end; slot++) {
    const meshlet = meshletAt(topology, slot - firstSlot);
    const visibility = visibilityOf(meshlet.center, meshlet.extent, margin, mayBeOccluded);
    if (visibility === Visibility.Occluded) counters.slotsOccluded++;
    if (visibility !== Visibility.InView || !boxSurvives(meshlet.center, meshlet.extent)) continue;
    const firstId = slot << MESHLET_SHIFT;
    if (topology.primitive === Primitive.Point) {
      binPoints(slot, meshlet.primitiveCount, candidate.instance);
      continue;
    }
    let count = isSurface ? stageTriangles(meshlet, firstId) : stageLines(meshlet, firstId);
    if (hasShell()) count += stageShell(meshlet, firstId);
    if (count === 0) continue;
    if (isSurface) counters.trianglesDrawn += count;
    binStagedOfObject();
    keepObject(slot, candidate.instance);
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

/** In a pass that occludes, the slots are gone through twice: for the occluders, and then for the rest. */
export function binSlots(job: i32, takesOccluders: bool): void {
  if (!openBins()) return;
  forgetMesh();
  beginClipping();
  let slot = 1 + job * pass.slotsPerJob;
  const end = min(slot + pass.slotsPerJob, pass.slotCount);
  while (slot < end) {
    const result = at<CullResult>(pass.cullResults, search<CullResult>(pass.cullResults, scene.cullJobCount, slot));
    const count = result.candidateCount;
    let index = search<Candidate>(result.candidates, count, slot - result.firstSlot);
    for (; index < count && slot < end; index++) {
      const candidate = at<Candidate>(result.candidates, index);
      const following = index + 1 < count ? at<Candidate>(result.candidates, index + 1).firstSlot : result.slotCount;
      const stop = min(result.firstSlot + following, end);
      const isWanted = takesOccluders === (pass.occludes && candidate.isOccluder);
      const thinnings = candidate.isThinned ? usize(wordAt(result.thinnings, index)) : 0;
      if (isWanted) binCandidate(candidate, result.firstSlot + candidate.firstSlot, slot, stop, thinnings);
      slot = stop;
    }
  }
}
