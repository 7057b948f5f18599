// The module that filters panoramas: for the light of an environment, and for backgrounds that are blurred or shrunk.
import { divideUp } from "../support/arrays";
import { FilterStep } from "./constants";
import { convolvePatch, PATCH_SIZE } from "./convolve";
import { packRow } from "./pack";
import { FilterPass } from "./records";
import { resampleRow } from "./resample";
import { growBranches, plantLeafRow } from "./tree";

const ROWS_PER_JOB = PATCH_SIZE;

function rowCountOf(pass: FilterPass, step: FilterStep): i32 {
  if (step === FilterStep.PlantLeaves) return pass.leafRows;
  if (step === FilterStep.GrowBranches) return 1;
  return step === FilterStep.Pack ? 2 * pass.steps + 1 : pass.target.height;
}

export function openStep(pass: FilterPass, _thread: i32, step: FilterStep): i32 {
  return divideUp(rowCountOf(pass, step), ROWS_PER_JOB);
}

export function runJob(pass: FilterPass, _thread: i32, step: FilterStep, job: i32): void {
  const top = job * ROWS_PER_JOB;
  if (step === FilterStep.Convolve) {
    for (let left = 0; left < pass.target.width; left += PATCH_SIZE) convolvePatch(pass, left, top);
    return;
  }
  for (let y = top; y < min(top + ROWS_PER_JOB, rowCountOf(pass, step)); y++) {
    if (step === FilterStep.Resample) resampleRow(pass.source, pass.target, y);
    else if (step === FilterStep.PlantLeaves) plantLeafRow(pass, y);
    else if (step === FilterStep.GrowBranches) growBranches(pass);
    else packRow(pass, y);
  }
}
