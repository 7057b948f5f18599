// Exporters write NaN or infinity for a vertex that a modelling operation broke, and scanners for a point they missed.
import { RastileError } from "../errors.ts";

export function fitsFloat(value: number): boolean {
  return Number.isFinite(Math.fround(value));
}

/**
 * Gives a flag for each vertex that is not finite, or nothing if there is none. Those vertices are moved onto a
 * finite one, where they change no bounds. The caller leaves out whatever uses them.
 */
export function flagBrokenVertices(positions: Float64Array | Float32Array, fileName: string): Uint8Array | undefined {
  let isBroken: Uint8Array | undefined;
  for (let at = 0; at < positions.length; at++) {
    if (fitsFloat(positions[at])) continue;
    isBroken ??= new Uint8Array(positions.length / 3);
    isBroken[Math.floor(at / 3)] = 1;
  }
  if (!isBroken) return undefined;
  const sound = 3 * isBroken.indexOf(0);
  if (sound < 0) throw new RastileError("invalid-file", `${fileName} has no vertex with finite coordinates`);
  for (const [vertex, flag] of isBroken.entries()) if (flag) positions.copyWithin(3 * vertex, sound, sound + 3);
  return isBroken;
}

export function brokenVertexWarning(fileName: string, leftOut: number): string {
  const what = leftOut === 1 ? "1 face or line is" : `${leftOut} faces or lines are`;
  return `${fileName}: ${what} left out for having a vertex that is not a finite number`;
}
