// The module of `rastile/effects`.

import { endOfBand } from "./bands";
import { addGlowRow, gatherGlowRow, shrinkGlowRow, spreadGlowRow } from "./bloom";
import { FilterRoutine } from "./constants";
import { fringeRow } from "./fringe";
import { gradeRow } from "./grade";
import { markSelectionRow, outlineRow } from "./outline";
import { EffectPass } from "./records";
import { retroRow } from "./retro";
import { scanlineRow } from "./scanlines";
import { shadeTwoRows } from "./shader";
import { vignetteRow } from "./vignette";

export { openStep } from "./bands";

export function runJob(pass: EffectPass, thread: i32, routine: i32, band: i32): void {
  for (let y = band * pass.rowsPerJob, end = endOfBand(pass, band); y < end; y++) {
    if (routine === FilterRoutine.GatherGlow) gatherGlowRow(pass, y);
    else if (routine === FilterRoutine.ShrinkGlow) shrinkGlowRow(pass, y);
    else if (routine === FilterRoutine.SpreadGlow) spreadGlowRow(pass, y);
    else if (routine === FilterRoutine.AddGlow) addGlowRow(pass, y);
    else if (routine === FilterRoutine.Vignette) vignetteRow(pass, y);
    else if (routine === FilterRoutine.Grade) gradeRow(pass, y);
    else if (routine === FilterRoutine.Fringe) fringeRow(pass, y);
    else if (routine === FilterRoutine.Scanlines) scanlineRow(pass, y);
    else if (routine === FilterRoutine.Retro) retroRow(pass, y);
    else if (routine === FilterRoutine.MarkSelection) markSelectionRow(pass, y);
    else if (routine === FilterRoutine.Outline) outlineRow(pass, y);
    else if (y % 2 === 0) shadeTwoRows(pass, thread, y);
  }
}
