// The steps from `Stage.BinOccluders` on, which bin and draw the camera's picture.
import { target } from "../../raster/target";
import { Stage } from "../constants";
import { enterFrame, frame, hasFailed, isUnwantedBackdrop, lighting, pass } from "../context";
import { beginBinning, binJobCount, binSlots } from "../geometry/bin";
import { Frame } from "../records/frame";
import { beginResuming } from "../tiles/park";
import { beginSorting, depthJobCount, drawOccluders, drawRegions, resumeRegion, sortRegions } from "../tiles/tile";

function countJobs(stage: Stage): i32 {
  switch (stage) {
    case Stage.BinOccluders:
      if (lighting.hasShadows && !frame.shadowBytes) frame.shadowBytes = u32(target.arena.used);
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
      return beginResuming();
  }
}

/** Returns how many jobs the step has. After a failure, every step is empty. */
export function openPictureStep(opened: Frame, thread: i32, stage: Stage): i32 {
  enterFrame(opened, thread);
  const jobCount = hasFailed() || isUnwantedBackdrop() ? 0 : countJobs(stage);
  return hasFailed() ? 0 : jobCount;
}

export function runPictureJob(running: Frame, thread: i32, stage: Stage, job: i32): void {
  enterFrame(running, thread);
  if (stage === Stage.BinOccluders) binSlots(job, true);
  else if (stage === Stage.Occlude) drawOccluders(job);
  else if (stage === Stage.Bin) binSlots(job, false);
  else if (stage === Stage.Sort) sortRegions(job);
  else if (stage === Stage.Raster) drawRegions(job);
  else resumeRegion(job);
}
