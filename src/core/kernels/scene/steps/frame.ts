// The steps of a frame up to its shadow maps: what opens each, and what its jobs are.
import { at, divideUp } from "../../support/arrays";
import { FIRST_UPLOAD_STAGE, SEGMENT_SIZE, Stage, UploadKind } from "../constants";
import { enterFrame, frame, hasFailed, isUnwantedBackdrop, lighting, pass, scene } from "../context";
import { beginCulling, cullSegments } from "../geometry/cull";
import { fitDepthRange } from "../geometry/depth-range";
import { placeNodes } from "../geometry/place";
import { Frame } from "../records/frame";
import { UploadJob, UploadList } from "../records/uploads";
import { beginBounding, boundObjects } from "../shadows/bounds";
import { deform } from "../upload/deform";
import { buildMeshlets, fitMeshlets, fitShape } from "../upload/meshlets";
import { buildMipmapBand, joinMipmapBands } from "../upload/mipmaps";
import { openShadowStep, runShadowJob } from "./shadows";

// @inline
function uploadsOf(stage: Stage): UploadList {
  return at<UploadList>(frame.uploads, stage - FIRST_UPLOAD_STAGE);
}

function countJobs(stage: Stage): i32 {
  if (stage < Stage.Place) return uploadsOf(stage).jobCount;
  if (stage > Stage.Cull && (isUnwantedBackdrop() || pass.selection !== 0 || frame.shadowBytes > 0)) return 0;
  switch (stage) {
    case Stage.Place:
      return divideUp(scene.nodeCount, SEGMENT_SIZE);
    case Stage.FitDepth:
      return frame.depthRanges ? scene.cullJobCount : 0;
    case Stage.Cull:
      beginCulling();
      return scene.cullJobCount;
    case Stage.FitShadows:
      beginBounding();
      return lighting.shadowCount > 0 ? scene.cullJobCount : 0;
    case Stage.CullShadows:
    case Stage.BinShadows:
    case Stage.DrawShadows:
      return lighting.hasShadows ? openShadowStep(stage) : 0;
    default:
      return 0;
  }
}

/** Returns how many jobs the step has. After a failure, every step is empty. */
export function openFrameStep(opened: Frame, thread: i32, stage: Stage): i32 {
  enterFrame(opened, thread);
  const jobCount = hasFailed() ? 0 : countJobs(stage);
  return hasFailed() ? 0 : jobCount;
}

function runUpload(job: UploadJob): void {
  if (job.kind === UploadKind.Deform) deform(job);
  else if (job.kind === UploadKind.BuildMeshlets) buildMeshlets(job);
  else if (job.kind === UploadKind.FitMeshlets) fitMeshlets(job);
  else if (job.kind === UploadKind.FitShape) fitShape(job);
  else if (job.kind === UploadKind.BuildMipmapBand) buildMipmapBand(job);
  else joinMipmapBands(job);
}

export function runFrameJob(running: Frame, thread: i32, stage: Stage, job: i32): void {
  enterFrame(running, thread);
  if (stage < Stage.Place) runUpload(at<UploadJob>(uploadsOf(stage).jobs, job));
  else if (stage === Stage.Place) placeNodes(job);
  else if (stage === Stage.FitDepth) fitDepthRange(job);
  else if (stage === Stage.Cull) cullSegments(job);
  else if (stage === Stage.FitShadows) boundObjects(job);
  else runShadowJob(stage, job);
}
