// A frame, as the kernels see it. For each stage in turn, one thread calls `openStep`, which says how many jobs the
// stage has, and then any threads call `runJob` for each of them.
import { target } from "./raster/target";
import { SEGMENT_SIZE, Stage, UploadKind } from "./scene/constants";
import { enterFrame, frame, hasFailed, lighting, pass, scene } from "./scene/context";
import { beginBinning, binJobCount, binSlots } from "./scene/geometry/bin";
import { beginCulling, cullSegments } from "./scene/geometry/cull";
import { placeNodes } from "./scene/geometry/place";
import { Frame } from "./scene/records/frame";
import { UploadJob } from "./scene/records/uploads";
import { beginFitting, boundCasters } from "./scene/shadows/fit";
import { openShadowStage, runShadowJob } from "./scene/shadows/passes";
import { beginSorting, depthJobCount, drawOccluders, drawRegions, sortRegions } from "./scene/tiles/tile";
import { deform } from "./scene/upload/deform";
import { buildMeshlets, fitMeshlets, fitShape } from "./scene/upload/meshlets";
import { buildMipmaps, decodeTexels } from "./scene/upload/texels";
import { at, divideUp } from "./support/arrays";
import { meshChunk } from "./voxels/mesh";
import { MeshingJob } from "./voxels/records";
import "./voxels/procedural";

function countJobs(stage: Stage): i32 {
  switch (stage) {
    case Stage.Deform:
      return frame.uploads.deformJobCount;
    case Stage.Unpack:
      return frame.uploads.unpackJobCount;
    case Stage.Mipmap:
      return frame.uploads.mipmapJobCount;
    case Stage.Place:
      return divideUp(scene.nodeCount, SEGMENT_SIZE);
    case Stage.Cull:
      beginCulling();
      return scene.cullJobCount;
    case Stage.FitShadows:
      beginFitting();
      return lighting.shadowCount > 0 ? scene.cullJobCount : 0;
    case Stage.CullShadows:
    case Stage.BinShadows:
    case Stage.DrawShadows:
      return openShadowStage(stage);
    case Stage.BinOccluders:
      beginBinning();
      return pass.occludes ? binJobCount() : 0;
    case Stage.Occlude:
      return pass.occludes ? depthJobCount() : 0;
    case Stage.Bin:
      return binJobCount();
    case Stage.Sort:
      return beginSorting();
    case Stage.Raster:
      return target.jobCount;
    default:
      return 0;
  }
}

/** After a failure, every stage is empty. */
export function openStep(opened: Frame, thread: i32, stage: Stage): i32 {
  enterFrame(opened, thread);
  if (frame.uploads.meshesChunks && stage > Stage.Mipmap) return 0;
  const jobCount = hasFailed() ? 0 : countJobs(stage);
  return hasFailed() ? 0 : jobCount;
}

function runUpload(job: UploadJob): void {
  if (job.kind === UploadKind.Deform) deform(job);
  else if (job.kind === UploadKind.BuildMeshlets) buildMeshlets(job);
  else if (job.kind === UploadKind.FitMeshlets) fitMeshlets(job);
  else if (job.kind === UploadKind.FitShape) fitShape(job);
  else if (job.kind === UploadKind.MeshChunk) meshChunk(changetype<MeshingJob>(job.target));
  else if (job.kind === UploadKind.DecodeTexels) decodeTexels(job);
  else buildMipmaps(job);
}

export function runJob(running: Frame, thread: i32, stage: Stage, job: i32): void {
  enterFrame(running, thread);
  if (stage === Stage.Deform) runUpload(at<UploadJob>(frame.uploads.deformJobs, job));
  else if (stage === Stage.Unpack) runUpload(at<UploadJob>(frame.uploads.unpackJobs, job));
  else if (stage === Stage.Mipmap) runUpload(at<UploadJob>(frame.uploads.mipmapJobs, job));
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
