import { realpath, stat } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { createBudget, type Limits } from "../../core/formats/limits.ts";
import type { LoadModelOptions } from "../loaders/index.ts";
import { explained } from "./terminal.ts";

export interface LoadingFlags {
  allowRead?: string;
  limit?: Limits;
}

/** Checks the flags once, and gives the function that makes each model's options for `loadModel`. */
export async function loadingOptions({ allowRead, limit }: LoadingFlags): Promise<(file: string) => LoadModelOptions> {
  createBudget(limit);
  if (allowRead === undefined) return () => ({ limits: limit });
  const allowed = join(await realpath(allowRead).catch(explained(`${allowRead} cannot be read`)), sep);
  return (file) => ({
    limits: limit,
    async resolve(reference) {
      const path = await realpath(resolve(dirname(file), reference)).catch(() => undefined);
      return path?.startsWith(allowed) && (await stat(path)).isFile() ? path : undefined;
    },
  });
}
