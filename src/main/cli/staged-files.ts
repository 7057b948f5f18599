import { renameSync, rmSync, writeFileSync } from "node:fs";
import { lstat, mkdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { PICTURE_FORMATS } from "../node/picture-formats.ts";
import { explained } from "./terminal.ts";

/** What is at a path: nothing, a picture of a model that rastile wrote, or something else. */
export async function occupantOf(path: string): Promise<"none" | "picture" | "other"> {
  if (!(await lstat(path).catch(() => undefined))) return "none";
  const bytes = await readFile(path).catch(() => undefined);
  return bytes && Object.values(PICTURE_FORMATS).some(({ isMarked }) => isMarked(bytes)) ? "picture" : "other";
}

/** Files that appear whole or not at all: each is written under another name, and renamed once all are complete. */
export class StagedFiles {
  /** As they were given, without those of devices and pipes. */
  readonly paths: string[] = [];
  /** Whether there is a file at any of them already. */
  replacesAny = false;
  /** The path that each temporary file will take. */
  readonly #staged = new Map<string, string>();

  async add(path: string, bytes: Uint8Array): Promise<void> {
    await this.#stage(path, bytes).catch(explained(`${path} cannot be written`));
  }

  commit(): void {
    for (const [temporary, path] of this.#staged) renameSync(temporary, path);
    this.#staged.clear();
  }

  discard(): void {
    for (const temporary of this.#staged.keys()) rmSync(temporary, { force: true });
    this.#staged.clear();
  }

  async #stage(path: string, bytes: Uint8Array): Promise<void> {
    const existing = await stat(path).catch(() => undefined);
    // A device or a pipe must be written to, and not replaced.
    if (existing && !existing.isFile()) return writeFile(path, bytes);
    this.paths.push(path);
    this.replacesAny ||= existing !== undefined;
    await mkdir(dirname(path), { recursive: true });
    const target = existing ? await realpath(path) : path;
    const temporary = join(dirname(target), `.rastile-${Math.random().toString(36).slice(2)}.tmp`);
    this.#staged.set(temporary, target);
    // In one step, so that a signal's handler cannot run before the file is there to discard.
    writeFileSync(temporary, bytes, { mode: existing?.mode, flag: "wx" });
  }
}
