// The steps of the shadow passes. Each runs those of all maps side by side, with the main pass's own kernels.

import { thread } from "../../raster/target";
import { at, exists } from "../../support/arrays";
import { Stage } from "../constants";
import { enterPass, frame, lighting, scene } from "../context";
import { beginBinning, binJobCount, binSlots } from "../geometry/bin";
import { beginCulling, cullSegments } from "../geometry/cull";
import { LightRecord } from "../records/lights";
import { ShadowPass } from "../shadow-map";
import { fitDistantShadow } from "../shadows/distant";
import { fitLocalShadow } from "../shadows/local";
import { allocateDepths } from "../shadows/passes";
import { depthJobCount, drawDepths } from "../tiles/tile";

function fitMaps(): void {
  frame.shadowPasses = 0;
  for (let index = 0; index < lighting.shadowCount; index++) fitDistantShadow(index);
  for (let index = 0; index < lighting.localLightCount; index++) {
    const light = at<LightRecord>(lighting.localLights, index);
    if (exists(light.shadow)) fitLocalShadow(light);
  }
}

/** Returns how many jobs it has in this step. One in which culling has found no casters ends there. */
function openPass(shadowPass: ShadowPass, stage: Stage): i32 {
  enterPass(shadowPass, thread);
  if (stage === Stage.CullShadows) {
    beginCulling();
    return scene.cullJobCount;
  }
  if (stage === Stage.DrawShadows) return binJobCount() > 0 ? depthJobCount() : 0;
  beginBinning();
  if (binJobCount() > 0) allocateDepths(shadowPass);
  return binJobCount();
}

// @optional shadows
export function openShadowStep(stage: Stage): i32 {
  if (stage === Stage.CullShadows) fitMaps();
  let jobCount = 0;
  for (let each = changetype<ShadowPass>(frame.shadowPasses); exists(each); each = each.next) {
    each.jobCount = openPass(each, stage);
    jobCount += each.jobCount;
  }
  enterPass(frame.pass, thread);
  return jobCount;
}

// @optional shadows
export function runShadowJob(stage: Stage, job: i32): void {
  let shadowPass = changetype<ShadowPass>(frame.shadowPasses);
  for (; job >= shadowPass.jobCount; shadowPass = shadowPass.next) job -= shadowPass.jobCount;
  enterPass(shadowPass, thread);
  if (stage === Stage.CullShadows) cullSegments(job);
  else if (stage === Stage.BinShadows) binSlots(job, false);
  else drawDepths(job);
}
