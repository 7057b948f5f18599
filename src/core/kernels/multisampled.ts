// The scene's module once more, built with `MULTISAMPLED`. It has only the steps that go by the camera's pixels.
import { Stage } from "./scene/constants";
import { Frame } from "./scene/records/frame";
import { openPictureStep, runPictureJob } from "./scene/steps/picture";
import "./voxels/procedural";

export function openStep(record: usize, thread: i32, stage: Stage): i32 {
  return openPictureStep(changetype<Frame>(record), thread, stage);
}

export function runJob(record: usize, thread: i32, stage: Stage, job: i32): void {
  runPictureJob(changetype<Frame>(record), thread, stage, job);
}
