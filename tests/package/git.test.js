import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ensureGit } from "../support/git.js";
import { BUILD_TIMEOUT_MS, copySources, installApp, run } from "./install.js";
import { CUBE, folderForTest, INSTALLED } from "./installed.js";

async function filesIn(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return new Map(await Promise.all(paths.map(async (path) => [relative(folder, path), await readFile(path)])));
}

test(
  "a git URL installs the same files as the tarball, so all that holds for one holds for the other",
  async () => {
    const git = await ensureGit();
    const folder = await folderForTest();
    const repository = join(folder, "repository");
    await copySources(repository);
    const settings = ["user.name=test", "user.email=test@localhost", "commit.gpgSign=false"].flatMap((it) => [
      "-c",
      it,
    ]);
    for (const command of [["init"], ["add", "--all"], ["commit", "--message", "Sources"]]) {
      await run(repository, git, ...settings, ...command);
    }
    const app = await installApp(folder, `git+${pathToFileURL(repository)}`);

    const [built, packed] = await Promise.all([join(app, "node_modules/rastile"), INSTALLED].map(filesIn));
    expect([...built.keys()].sort()).toEqual([...packed.keys()].sort());
    expect([...built.keys()].filter((name) => !built.get(name).equals(packed.get(name)))).toEqual([]);
    const { stdout } = await run(app, process.execPath, "script.js");
    expect(JSON.parse(stdout)).toEqual({ workers: 2, data: [...CUBE.data] });
  },
  BUILD_TIMEOUT_MS,
);
