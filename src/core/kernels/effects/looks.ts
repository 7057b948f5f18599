// The module of `rastile/effects`.

import { endOfBand } from "./bands";
import { addGlowRow, gatherGlowRow, shrinkGlowRow, spreadGlowRow } from "./bloom";
import { LookRoutine } from "./constants";
import { fringeRow } from "./fringe";
import { gradeRow } from "./grade";
import { Pass } from "./records";
import { retroRow } from "./retro";
import { scanlineRow } from "./scanlines";
import { vignetteRow } from "./vignette";

export { openStep } from "./bands";

export function runJob(pass: Pass, _thread: i32, routine: i32, band: i32): void {
  for (let y = band * pass.rowsPerJob, end = endOfBand(pass, band); y < end; y++) {
    if (routine === LookRoutine.GatherGlow) gatherGlowRow(pass, y);
    else if (routine === LookRoutine.ShrinkGlow) shrinkGlowRow(pass, y);
    else if (routine === LookRoutine.SpreadGlow) spreadGlowRow(pass, y);
    else if (routine === LookRoutine.AddGlow) addGlowRow(pass, y);
    else if (routine === LookRoutine.Vignette) vignetteRow(pass, y);
    else if (routine === LookRoutine.Grade) gradeRow(pass, y);
    else if (routine === LookRoutine.Fringe) fringeRow(pass, y);
    else if (routine === LookRoutine.Scanlines) scanlineRow(pass, y);
    else retroRow(pass, y);
  }
}
