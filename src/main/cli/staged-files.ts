import { randomUUID } from "node:crypto";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { mkdir, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { explained } from "./terminal.ts";

/** Files that appear whole or not at all: each is written under another name, and renamed once all are complete. */
export class StagedFiles {
  /** The paths at which there is a file already. */
  readonly replaced: string[] = [];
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
    if (existing) this.replaced.push(path);
    await mkdir(dirname(path), { recursive: true });
    const target = existing ? await realpath(path) : path;
    const temporary = join(dirname(target), `.rastile-${randomUUID()}.tmp`);
    this.#staged.set(temporary, target);
    // In one step, so that a signal's handler cannot run before the file is there to discard.
    writeFileSync(temporary, bytes, { mode: existing?.mode });
  }
}
