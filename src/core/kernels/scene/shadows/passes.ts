// The stages of the shadow passes. Each runs those of all lights side by side, with the main pass's own kernels.

import { addressOf } from "../../support/arrays";
import { enterPass, frame, root } from "../../support/context";
import { Stage } from "../constants";
import { beginBinning, binJobCount, binSlots } from "../geometry/bin";
import { beginCulling, cullSegments } from "../geometry/cull";
import { depthJobCount, drawDepths } from "../tiles/tile";
import { fitPass, shadowAt } from "./fit";

/** Returns false if the light has no pass. */
function enterShadow(index: i32): bool {
  const pass = shadowAt(index).pass;
  if (addressOf(pass)) enterPass(pass);
  return addressOf(pass) !== 0;
}

function jobsOfPass(stage: Stage): i32 {
  if (stage === Stage.CullShadows) return frame.scene.cullJobCount;
  return stage === Stage.BinShadows ? binJobCount() : depthJobCount();
}

export function openShadowStage(stage: Stage): i32 {
  let jobCount = 0;
  for (let index = 0; index < root.shadowCount; index++) {
    if (stage === Stage.CullShadows) fitPass(index);
    if (!enterShadow(index)) continue;
    if (stage === Stage.CullShadows) beginCulling();
    if (stage === Stage.BinShadows) beginBinning();
    jobCount += jobsOfPass(stage);
    enterPass(root);
  }
  return jobCount;
}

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
