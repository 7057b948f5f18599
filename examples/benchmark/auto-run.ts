import type { Measurement } from "./measure.ts";

export const FRAME_BUDGET_MS = 1000 / 60;
/** The search ends when the load that missed is at most this many times the one that held. */
const PRECISION = 1.1;

export interface LoadStep extends Measurement {
  load: number;
}

export interface LoadLimit {
  /** The highest load whose median frame kept to 60 fps. There is none if a load of 1 missed. */
  held?: LoadStep;
  /** The lowest that missed. There is none if the scene's greatest load held. */
  missed?: LoadStep;
}

function nextLoad({ held, missed }: LoadLimit, maxLoad: number): number | undefined {
  if (!held) return missed ? undefined : 1;
  if (!missed) return held.load < maxLoad ? Math.min(held.load * 2, maxLoad) : undefined;
  const isClose = missed.load <= Math.max(held.load * PRECISION, held.load + 1);
  return isClose ? undefined : Math.round((held.load + missed.load) / 2);
}

/** Doubles the load until the median frame misses 60 fps, and then halves the gap. */
export async function findLoadLimit(
  maxLoad: number,
  measureAt: (load: number) => Promise<Measurement>,
): Promise<LoadLimit> {
  const limit: LoadLimit = {};
  for (let load = nextLoad(limit, maxLoad); load; load = nextLoad(limit, maxLoad)) {
    const step = { load, ...(await measureAt(load)) };
    limit[step.medianMs <= FRAME_BUDGET_MS ? "held" : "missed"] = step;
  }
  return limit;
}
