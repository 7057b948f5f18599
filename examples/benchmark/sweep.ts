import type { RasterMode } from "rastile";
import type { Measurement } from "./measure.ts";

export interface SweepPoint extends Measurement {
  raster: RasterMode;
  threads: number;
  workers: number;
  /** Over the calling thread working alone. */
  speedUp: number;
  /** The speed-up for each thread. */
  efficiency: number;
}

/**
 * Times each of the raster modes on 1 to `cores` threads, yielding each point as it is known. The caller counts as one of the
 * threads, except under `"workers"`, where it draws nothing.
 */
export async function* sweepThreads(
  cores: number,
  measureWith: (workers: number, raster: RasterMode) => Promise<Measurement>,
  modes: readonly RasterMode[] = ["main", "shared", "workers"],
): AsyncGenerator<SweepPoint> {
  // With no workers, all modes do the same.
  const alone = await measureWith(0, "shared");
  // The outer loop is over workers, so that each pool is started only once.
  for (let workers = 0; workers <= cores; workers++) {
    for (const raster of modes) {
      const threads = raster === "workers" ? workers : workers + 1;
      if (threads < 1 || threads > cores) continue;
      const measurement = workers === 0 ? alone : await measureWith(workers, raster);
      const speedUp = alone.medianMs / measurement.medianMs;
      yield { raster, threads, workers, ...measurement, speedUp, efficiency: speedUp / threads };
    }
  }
}
