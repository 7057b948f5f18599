// The steps of a WebGL context, as the job board runs them.
import { target } from "../raster/target";
import { beginBinning, binCommands } from "./bin";
import { fillBorders } from "./borders";
import { Entry } from "./constants";
import { copyJobCount, copyRows } from "./copy";
import { enterPass, pass } from "./pass";
import { finishPictureRows, pictureJobCount } from "./picture";
import { Borders, Copy, Picture, RenderPass } from "./records";
import { beginDrawing, drawRegions } from "./tile";

/** The queue waits until the device has made the arena larger, or chosen another part of the pass. */
const HALT = -1;

export function openStep(record: usize, thread: i32, entry: Entry): i32 {
  if (entry === Entry.Copy) return copyJobCount(changetype<Copy>(record));
  if (entry === Entry.FillBorders) return 1;
  if (entry === Entry.FinishPicture) return pictureJobCount(changetype<Picture>(record));
  enterPass(changetype<RenderPass>(record), thread);
  if (pass.status.isExhausted) return 0;
  if (entry === Entry.Bin) return beginBinning();
  if (entry === Entry.EndPart) return pass.partEnd < pass.idCount ? HALT : 0;
  return beginDrawing() ? target.jobCount : HALT;
}

export function runJob(record: usize, thread: i32, entry: Entry, job: i32): void {
  if (entry === Entry.Copy) {
    copyRows(changetype<Copy>(record), job);
  } else if (entry === Entry.FillBorders) {
    fillBorders(changetype<Borders>(record));
  } else if (entry === Entry.FinishPicture) {
    finishPictureRows(changetype<Picture>(record), job);
  } else {
    enterPass(changetype<RenderPass>(record), thread);
    if (pass.status.isExhausted) return;
    if (entry === Entry.Bin) binCommands(job);
    else drawRegions(job);
  }
}
