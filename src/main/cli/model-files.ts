// No picture may take the place of a model, or of a file that a model names, whether or not the loader reads it.
import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { foldName, isUrl } from "../../core/formats/references.ts";
import { matchCase } from "../loaders/node/files.ts";

/** The same through every link to a file and every spelling of its path, or nothing if there is no file. */
async function identityOf(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/** For a file that need not exist. Letter case is left out, since the loader overlooks it. */
export async function canonicalPath(path: string): Promise<string> {
  const folder = await realpath(dirname(path)).catch(() => resolve(dirname(path)));
  return foldName(join(folder, basename(path)));
}

function pathsOnDisk(folder: string, reference: string): string[] {
  try {
    return [resolve(folder, isUrl(reference) ? fileURLToPath(reference) : reference)];
  } catch {
    // It is on the network, or a data URL.
    return [];
  }
}

/** The files that the models of a batch consist of. */
export class ModelFiles {
  readonly #identities = new Set<string>();
  /** Where models would find files that they lack. A picture there would become a texture on the next run. */
  readonly #missing = new Set<string>();
  /** By its folder, a model that did not load, and so may name any file there. */
  readonly #unread = new Map<string, string>();

  /** Each reference is a list of the places where one file may be, best first. */
  async add(model: string, references: Iterable<readonly string[]>, hasLoaded: boolean): Promise<void> {
    const identity = await identityOf(model);
    if (!identity) return;
    this.#identities.add(identity);
    const folder = resolve(dirname(model));
    if (!hasLoaded) this.#unread.set(join(foldName(await realpath(folder)), sep), model);
    for (const places of references) await this.#addFirstFound(folder, places);
  }

  /** Throws if a picture at `path` would replace one of the files, or be taken for one. */
  async checkNotAmong(path: string): Promise<void> {
    const identity = await identityOf(path);
    if (identity && this.#identities.has(identity)) {
      throw new Error(
        `${path} is part of a model or of its light, and would be lost; choose another place with --output`,
      );
    }
    if (this.#missing.has(await canonicalPath(path))) {
      throw new Error(`${path} would be taken for a file that a model lacks; choose another place with --output`);
    }
  }

  /** A model that did not load, in whose folder `path` is. */
  async unreadModelAround(path: string): Promise<string | undefined> {
    const canonical = await canonicalPath(path);
    return [...this.#unread].find(([folder]) => canonical.startsWith(folder))?.[1];
  }

  async #addFirstFound(folder: string, places: readonly string[]): Promise<void> {
    const paths = places.flatMap((place) => pathsOnDisk(folder, place));
    for (const path of paths) {
      const identity =
        (await identityOf(path)) ?? (await matchCase(folder, relative(folder, path)).then(identityOf, () => undefined));
      if (identity) return void this.#identities.add(identity);
    }
    for (const path of paths) this.#missing.add(await canonicalPath(path));
  }
}
