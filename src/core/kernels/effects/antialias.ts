// The module that every renderer has at hand, and compiles when it first antialiases.
import { AntialiasRoutine } from "./constants";
import { measureLumaRow, smoothEdgesRow } from "./fxaa";
import { Pass } from "./records";
import { resolveRow } from "./resolve";

export function runRows(pass: Pass, top: i32, end: i32): void {
  for (let y = top; y < end; y++) {
    if (pass.routine === AntialiasRoutine.Resolve) resolveRow(pass, y);
    else if (pass.routine === AntialiasRoutine.MeasureLuma) measureLumaRow(pass, y);
    else smoothEdgesRow(pass, y);
  }
}
