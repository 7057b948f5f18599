// The pass that this thread works on, and its calls of compiled shaders.

import { SAMPLE_REACH } from "../raster/constants";
import { enterTarget, setSampleReach } from "../raster/target";
import { reserve } from "../support/context";
import { call as callModule } from "../support/modules";
import { CALL_BYTES, Call, MAX_PRIVATE_BYTES, ShaderEntry } from "../support/shader-call";
import { RenderPass } from "./records";

export let pass: RenderPass = changetype<RenderPass>(0);

const privateMemory = reserve(2 * MAX_PRIVATE_BYTES);
let call: usize = 0;

export function enterPass(entered: RenderPass, thread: i32): void {
  pass = entered;
  call = entered.status.calls + thread * CALL_BYTES;
  store<usize>(call + Call.Private, privateMemory);
  enterTarget(entered.target, thread);
  setSampleReach(entered.samples > 1 ? SAMPLE_REACH : 0);
}

export function prepareShader(module: i32, parameter: usize, invariants: usize): void {
  store<usize>(call + Call.Parameter, parameter);
  store<usize>(call + Call.Invariants, invariants);
  callModule(module, ShaderEntry.Prepare, call);
}

/** After a loop was given up, it runs nothing, and the records keep what they held. */
export function runShader(module: i32, parameter: usize, invariants: usize, records: usize, end: usize): void {
  if (pass.status.isExhausted) return;
  store<usize>(call + Call.Parameter, parameter);
  store<usize>(call + Call.Invariants, invariants);
  store<usize>(call + Call.Records, records);
  store<usize>(call + Call.RecordsEnd, end);
  store<i32>(call + Call.IsExhausted, 0);
  store<i32>(call + Call.Pulse, load<i32>(call + Call.Pulse) + 1);
  callModule(module, ShaderEntry.Run, call);
  if (load<i32>(call + Call.IsExhausted)) pass.status.isExhausted = true;
}
