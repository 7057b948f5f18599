// git, for installing the package from a repository.
import { installFromDebian, program } from "./programs.js";

export const { ensure: ensureGit } = program({
  title: "git",
  setting: "GIT_PATH",
  names: ["git", "git.exe"],
  places: () => [],
  installers: [() => installFromDebian("git")],
});
