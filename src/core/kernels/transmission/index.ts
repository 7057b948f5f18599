// The module that glass needs: it turns the backdrop's picture into mip levels, and samples them.
import { BackdropStep } from "../scene/backdrop-constants";
import { BackdropRecord, RefractionCall } from "../scene/records/backdrop";
import { reduceRest, reduceTile, tileCountOf } from "./levels";
import { addBackdrop } from "./sample";

export function openStep(backdrop: BackdropRecord, _thread: i32, step: BackdropStep): i32 {
  if (!backdrop.isWanted) return 0;
  return step === BackdropStep.ReduceTiles ? tileCountOf(backdrop) : 1;
}

export function runJob(backdrop: BackdropRecord, _thread: i32, step: BackdropStep, tile: i32): void {
  if (step === BackdropStep.ReduceRest) reduceRest(backdrop);
  else if (load<u8>(backdrop.wantedTiles + tile)) reduceTile(backdrop, tile);
}

export function addRefractedLight(call: RefractionCall): void {
  addBackdrop(call);
}
