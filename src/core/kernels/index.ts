// A frame, as the kernels see it. For each stage in turn, one thread calls `openStage`, which says how many jobs the
// stage has, and then any threads call `runJob` for each of them.
import { scheduleTiles } from "./raster/schedule";
import { Chore, Frame } from "./records";
import { ChoreKind, Failure, SEGMENT_SIZE, Stage } from "./scene/constants";
import { beginBinning, binJobCount, binSlots } from "./scene/geometry/bin";
import { beginCulling, cullSegments } from "./scene/geometry/cull";
import { placeNodes } from "./scene/geometry/place";
import { beginFitting, boundCasters } from "./scene/shadows/fit";
import { openShadowStage, runShadowJob } from "./scene/shadows/passes";
import { depthJobCount, drawOccluders, drawRegions, sortRegions } from "./scene/tiles/tile";
import { deform } from "./scene/upload/deform";
import { buildMeshlets, fitMeshlets, fitShape } from "./scene/upload/meshlets";
import { buildMipmaps, decodeTexels } from "./scene/upload/texels";
import { at, divideUp } from "./support/arrays";
import { enterFrame, frame } from "./support/context";
import { meshChunk } from "./voxels/mesh";
import { MeshingJob } from "./voxels/records";

function countJobs(stage: Stage): i32 {
  switch (stage) {
    case Stage.Deform:
      return frame.deformChoreCount;
    case Stage.Unpack:
      return frame.unpackChoreCount;
    case Stage.Mipmap:
      return frame.mipmapChoreCount;
    case Stage.Place:
      if (frame.meshesChunks) frame.failure = Failure.Unmeshed;
      return divideUp(frame.scene.nodeCount, SEGMENT_SIZE);
    case Stage.Cull:
      beginCulling();
      return frame.scene.cullJobCount;
    case Stage.FitShadows:
      beginFitting();
      return frame.shadowCount > 0 ? frame.scene.cullJobCount : 0;
    case Stage.CullShadows:
    case Stage.BinShadows:
    case Stage.DrawShadows:
      return openShadowStage(stage);
    case Stage.BinOccluders:
      beginBinning();
      return frame.occludes ? binJobCount() : 0;
    case Stage.Occlude:
      return frame.occludes ? depthJobCount() : 0;
    case Stage.Bin:
      return binJobCount();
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

function runChore(chore: Chore): void {
  if (chore.kind === ChoreKind.Deform) deform(chore);
  else if (chore.kind === ChoreKind.BuildMeshlets) buildMeshlets(chore);
  else if (chore.kind === ChoreKind.FitMeshlets) fitMeshlets(chore);
  else if (chore.kind === ChoreKind.FitShape) fitShape(chore);
  else if (chore.kind === ChoreKind.MeshChunk) meshChunk(changetype<MeshingJob>(chore.target));
  else if (chore.kind === ChoreKind.DecodeTexels) decodeTexels(chore);
  else buildMipmaps(chore);
}

export function runJob(running: Frame, thread: i32, stage: Stage, job: i32): void {
  enterFrame(running, thread);
  if (stage === Stage.Deform) runChore(at<Chore>(frame.deformChores, job));
  else if (stage === Stage.Unpack) runChore(at<Chore>(frame.unpackChores, job));
  else if (stage === Stage.Mipmap) runChore(at<Chore>(frame.mipmapChores, job));
  else if (stage === Stage.Place) placeNodes(job);
  else if (stage === Stage.Cull) cullSegments(job);
  else if (stage === Stage.FitShadows) boundCasters(job);
  else if (stage <= Stage.DrawShadows) runShadowJob(stage, job);
  else if (stage === Stage.BinOccluders) binSlots(job, true);
  else if (stage === Stage.Occlude) drawOccluders(job);
  else if (stage === Stage.Bin) binSlots(job, false);
  else if (stage === Stage.Sort) sortRegions(job);
  else drawRegions(job);
}
