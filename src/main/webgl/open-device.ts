import { Device } from "../../core/gl/device/device.ts";
import { kernelsFor } from "../../core/gl/device/host.ts";
import type { Platform } from "../pool/platform.ts";
import { Pool } from "../pool/pool.ts";
import { checkMemoryLimit, checkWorkers, defaultWorkers, usableWorkers } from "../pool/settings.ts";

export interface DeviceOptions {
  /** By default, one for each core but the caller's. A page that is not cross-origin isolated gets none. */
  workers?: number | undefined;
  /** In bytes. Contexts and renderers with the same options share one pool, and so this limit. */
  memoryLimit?: number | undefined;
  workerUrl?: string | URL | undefined;
}

/** It can draw at once. The caller draws alone until the workers have started. */
export function openDevice(options: DeviceOptions, platform: Platform, onLost: (reason: Error) => void): Device {
  const memoryLimit = checkMemoryLimit(options.memoryLimit);
  const workers = usableWorkers(platform, checkWorkers(options.workers ?? defaultWorkers(platform, memoryLimit)));
  const workerUrl = options.workerUrl?.toString();
  const pool = Pool.acquire({ platform, workers, memoryLimit, workerUrl }, [kernelsFor(workers > 0)]);
  try {
    return new Device(pool, onLost);
  } catch (error) {
    void pool.release();
    throw error;
  }
}
