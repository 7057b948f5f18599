// The scene engine's module, as the job board sees it. For each step in turn, one thread calls `openStep`, which says
// how many jobs the step has, and then any threads call `runJob` for each of them.

import { Stage } from "./scene/constants";
import { Frame } from "./scene/records/frame";
import { lookUpForShader } from "./scene/shading/lookups";
import { openFrameStep, runFrameJob } from "./scene/steps/frame";
import { openPictureStep, runPictureJob } from "./scene/steps/picture";
import { allowParts } from "./support/parts";
import { meshChunk } from "./voxels/mesh";
import { MeshingRecord } from "./voxels/records";
import "./voxels/procedural";

export function openStep(record: usize, thread: i32, stage: Stage): i32 {
  if (stage === Stage.Mesh) return changetype<MeshingRecord>(record).jobCount;
  if (stage >= Stage.BinOccluders) return openPictureStep(changetype<Frame>(record), thread, stage);
  return openFrameStep(changetype<Frame>(record), thread, stage);
}

export function runJob(record: usize, thread: i32, stage: Stage, job: i32): void {
  if (stage === Stage.Mesh) {
    // This step has no frame to say so.
    allowParts(~0);
    meshChunk(changetype<MeshingRecord>(record), job);
  } else if (stage >= Stage.BinOccluders) runPictureJob(changetype<Frame>(record), thread, stage, job);
  else runFrameJob(changetype<Frame>(record), thread, stage, job);
}

/** The `HOST_ENTRY` of the materials' own shaders. Only a frame that has this part runs any. */
export function sampleForShader(call: usize): void {
  const former = allowParts(~0);
  lookUpForShader(call);
  allowParts(former);
}
