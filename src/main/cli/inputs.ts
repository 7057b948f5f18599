import { realpath } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";

/** The same for every way to spell a file's path. Letter case is left out, since the loader overlooks it. */
async function identityOf(path: string): Promise<string> {
  return (await realpath(path).catch(() => resolve(path))).toLowerCase();
}

/** The files that models have read, whose place no picture may take. */
export class Inputs {
  readonly #read = new Set<string>();
  readonly #folders: Promise<string[]>;

  /** `folders` are those that the models may read from. */
  constructor(folders: string[]) {
    this.#folders = Promise.all([...new Set(folders)].map(async (folder) => join(await identityOf(folder), sep)));
  }

  /** `names` are as a load's progress gives them. */
  async add(model: string, names: Iterable<string>): Promise<void> {
    for (const name of names) this.#read.add(await identityOf(name === model ? model : resolve(dirname(model), name)));
  }

  async isWithinReach(path: string): Promise<boolean> {
    const identity = await identityOf(path);
    return (await this.#folders).some((folder) => identity.startsWith(folder));
  }

  async checkNoneOf(paths: string[]): Promise<void> {
    for (const path of paths) {
      if (this.#read.has(await identityOf(path))) {
        throw new Error(`${path} is part of a model, and would be lost; choose another place with --output`);
      }
    }
  }
}
