// The module of `rastile/effects`.
import { addGlowRow, gatherGlowRow, shrinkGlowRow, spreadGlowRow } from "./bloom";
import { LookRoutine } from "./constants";
import { fringeRow } from "./fringe";
import { gradeRow } from "./grade";
import { Pass } from "./records";
import { retroRow } from "./retro";
import { scanlineRow } from "./scanlines";
import { vignetteRow } from "./vignette";

export function runRows(pass: Pass, top: i32, end: i32): void {
  const routine = pass.routine;
  for (let y = top; y < end; y++) {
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
