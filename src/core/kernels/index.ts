// A frame, as the kernels see it. For each stage in turn, one thread calls `openStage`, which says how many jobs the
// stage has, and then any threads call `runJob` for each of them.
import { ChoreKind, SEGMENT_SIZE, Stage, TILE_SHIFT, TILE_SIZE } from "./constants";
import { binSlots } from "./geometry/bin";
import { CullResult, cullSegments, numberSlots } from "./geometry/cull";
import { placeNodes } from "./geometry/place";
import { Chore, Frame } from "./records";
import { tryAllocate } from "./support/arena";
import { at, bytesOf } from "./support/arrays";
import { enterFrame, frame } from "./support/context";
import { HORIZON_BYTES } from "./tiles/horizon";
import { scheduleTiles } from "./tiles/schedule";
import { drawOccluders, drawRegions, sortRegions, TILES_PER_OCCLUSION_JOB } from "./tiles/tile";
import { buildMeshlets, fitMeshlets } from "./unpack/meshlets";
import { buildMipmaps, decodeTexels } from "./unpack/texels";

function divideUp(count: i32, size: i32): i32 {
  return (count + size - 1) / size;
}

function beginCulling(): void {
  frame.tilesAcross = divideUp(frame.width, TILE_SIZE);
  frame.tileCount = frame.tilesAcross * ((frame.height + TILE_SIZE - 1) >> TILE_SHIFT);
  frame.boxLimits = i32x4(i32.MAX_VALUE, i32.MAX_VALUE, frame.width - 1, frame.height - 1);
  frame.cullResults = tryAllocate(frame.scene.cullJobCount * bytesOf<CullResult>());
}

function beginBinning(): void {
  const occluderSlots = numberSlots();
  frame.slotItems = tryAllocate(4 * u64(frame.slotCount));
  frame.slotsPerJob = min(max(frame.slotCount / (32 * frame.threadCount), 8), 256);
  frame.occludes = occluderSlots > 0 && frame.slotCount - occluderSlots > frame.slotsToOcclude;
  if (frame.occludes) frame.occluderHorizons = tryAllocate(frame.tileCount * HORIZON_BYTES);
}

function countJobs(stage: Stage): i32 {
  switch (stage) {
    case Stage.Unpack:
      return frame.unpackChoreCount;
    case Stage.Mipmap:
      return frame.mipmapChoreCount;
    case Stage.Place:
      return divideUp(frame.scene.nodeCount, SEGMENT_SIZE);
    case Stage.Cull:
      beginCulling();
      return frame.scene.cullJobCount;
    case Stage.BinOccluders:
      beginBinning();
      return frame.occludes ? countJobs(Stage.Bin) : 0;
    case Stage.Occlude:
      return frame.occludes ? divideUp(frame.tileCount, TILES_PER_OCCLUSION_JOB) : 0;
    case Stage.Bin:
      return divideUp(frame.slotCount - 1, frame.slotsPerJob);
    case Stage.Sort:
      scheduleTiles();
      return frame.sortsApart ? frame.tileJobCount : 0;
    case Stage.Raster:
      return frame.tileJobCount;
    default:
      return 0;
  }
}

/** After a failure, every stage is empty. */
export function openStage(opened: Frame, thread: i32, stage: Stage): i32 {
  enterFrame(opened, thread);
  const jobCount = frame.failure ? 0 : countJobs(stage);
  return frame.failure ? 0 : jobCount;
}

function unpack(chore: Chore): void {
  if (chore.kind === ChoreKind.BuildMeshlets) buildMeshlets(chore);
  else if (chore.kind === ChoreKind.FitMeshlets) fitMeshlets(chore);
  else decodeTexels(chore);
}

export function runJob(running: Frame, thread: i32, stage: Stage, job: i32): void {
  enterFrame(running, thread);
  if (stage === Stage.Unpack) unpack(at<Chore>(frame.unpackChores, job));
  else if (stage === Stage.Mipmap) buildMipmaps(at<Chore>(frame.mipmapChores, job));
  else if (stage === Stage.Place) placeNodes(job);
  else if (stage === Stage.Cull) cullSegments(job);
  else if (stage === Stage.BinOccluders) binSlots(job, true);
  else if (stage === Stage.Occlude) drawOccluders(job);
  else if (stage === Stage.Bin) binSlots(job, false);
  else if (stage === Stage.Sort) sortRegions(job);
  else drawRegions(job);
}
