// The antialiasing module. It comes with every renderer, which compiles it when it first antialiases.

import { endOfBand } from "./bands";
import { AntialiasRoutine } from "./constants";
import { measureLumaRow, smoothEdgesRow } from "./fxaa";
import { EffectPass } from "./records";
import { resolveRow } from "./resolve";

export { openStep } from "./bands";

export function runJob(pass: EffectPass, _thread: i32, routine: i32, band: i32): void {
  for (let y = band * pass.rowsPerJob, end = endOfBand(pass, band); y < end; y++) {
    if (routine === AntialiasRoutine.Resolve) resolveRow(pass, y);
    else if (routine === AntialiasRoutine.MeasureLuma) measureLumaRow(pass, y);
    else smoothEdgesRow(pass, y);
  }
}
