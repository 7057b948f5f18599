// The steps of the shadow passes. Each runs those of all lights side by side, with the main pass's own kernels.

import { thread } from "../../raster/target";
import { addressOf } from "../../support/arrays";
import { Stage } from "../constants";
import { enterPass, frame, lighting, scene } from "../context";
import { beginBinning, binJobCount, binSlots } from "../geometry/bin";
import { beginCulling, cullSegments } from "../geometry/cull";
import { fitPass, shadowAt } from "../shadows/fit";
import { depthJobCount, drawDepths } from "../tiles/tile";

/** Each light has two numbers: for its solid casters, and for its clear ones. Returns false if there is no such pass. */
function enterShadow(index: i32): bool {
  const shadowPass = index & 1 ? shadowAt(index >> 1).clearPass : shadowAt(index >> 1).pass;
  if (addressOf(shadowPass)) enterPass(shadowPass, thread);
  return addressOf(shadowPass) !== 0;
}

function jobsOfPass(stage: Stage): i32 {
  if (stage === Stage.CullShadows) return scene.cullJobCount;
  return stage === Stage.BinShadows ? binJobCount() : depthJobCount();
}

export function openShadowStep(stage: Stage): i32 {
  let jobCount = 0;
  for (let index = 0; index < 2 * lighting.shadowCount; index++) {
    if (stage === Stage.CullShadows && !(index & 1)) fitPass(index >> 1);
    if (!enterShadow(index)) continue;
    if (stage === Stage.CullShadows) beginCulling();
    if (stage === Stage.BinShadows) beginBinning();
    jobCount += jobsOfPass(stage);
    enterPass(frame.pass, thread);
  }
  return jobCount;
}

// @optional shadows
export function runShadowJob(stage: Stage, job: i32): void {
  for (let index = 0; ; index++) {
    if (!enterShadow(index)) continue;
    if (job < jobsOfPass(stage)) break;
    job -= jobsOfPass(stage);
  }
  if (stage === Stage.CullShadows) cullSegments(job);
  else if (stage === Stage.BinShadows) binSlots(job, false);
  else drawDepths(job);
}
