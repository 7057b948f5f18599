// A pass is a step of the job board, and its jobs are bands of rows.
import { EffectPass } from "./records";

export function openStep(pass: EffectPass, _thread: i32, _routine: i32): i32 {
  return (pass.height + pass.rowsPerJob - 1) / pass.rowsPerJob;
}

export function endOfBand(pass: EffectPass, band: i32): i32 {
  return min((band + 1) * pass.rowsPerJob, pass.height);
}
