// From the options that users give to the settings of a pool.
import { checkInteger } from "../../core/check.ts";
import { PAGE_BYTES } from "../../core/memory/heap.ts";
import type { Platform } from "./platform.ts";
import { warnOfOneThread } from "./thread-support.ts";

const MEBIBYTE = 2 ** 20;
const LEAST_MEMORY = 4 * MEBIBYTE;
/** Addresses have 32 bits. */
const MOST_MEMORY = 4096 * MEBIBYTE;
const MOST_WORKERS = 255;
/** A thread's scratch memory is under 3 MiB. By default, all of it is to take under a quarter of the limit. */
const MEMORY_PER_THREAD = 12 * MEBIBYTE;

/** Returns a whole number of pages. */
export function checkMemoryLimit(bytes: number = 2048 * MEBIBYTE): number {
  checkInteger("memoryLimit", bytes, LEAST_MEMORY, MOST_MEMORY);
  return Math.min(bytes - (bytes % PAGE_BYTES), MOST_MEMORY - PAGE_BYTES);
}

export function checkWorkers(workers: number): number {
  return checkInteger("workers", workers, 0, MOST_WORKERS);
}

/** Enough to use every core, as far as the memory allows. */
export function defaultWorkers({ coreCount }: Platform, memoryLimit: number, callerWorks = true): number {
  const fitting = Math.max(Math.floor(memoryLimit / MEMORY_PER_THREAD) - 1, 0);
  return Math.min(callerWorks ? coreCount - 1 : coreCount, fitting, MOST_WORKERS);
}

/** As many as are wanted, or none, with a warning, if threads cannot share memory here. */
export function usableWorkers(platform: Platform, wanted: number): number {
  const obstacle = wanted > 0 ? platform.findObstacle() : undefined;
  if (obstacle) warnOfOneThread(obstacle);
  return obstacle ? 0 : wanted;
}
