// Packs the built package and installs it in a copy of ./app, outside the checkout. As vitest's `globalSetup` it does
// so once for all the tests in this folder, which get the app's path from `inject("app")`.
import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { compressedGlb } from "../loaders/gltf-files.js";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
/** For a whole build, of the package or of the app, on a busy machine. */
export const BUILD_TIMEOUT_MS = 15 * 60_000;
/** The app's other packages. Linked, they bring along none of their own that could hide a dependency that we lack. */
const LINKED = ["react", "react-dom", "three", "@types/three", "vite"];

/** What npm and vitest set for this run is not in a user's shell. */
const isOurs = (name) => /^(npm_(package|lifecycle|config_local_prefix)|VITEST|NODE_ENV$|NODE_PATH$|GIT_)/.test(name);
export const USER_ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name)));

/** Runs a command as a user would, and gives `{ stdout, stderr }`. It throws unless the exit code is 0. */
export async function run(cwd, program, ...parameters) {
  return promisify(execFile)(program, parameters, { cwd, env: USER_ENV }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

export const makeFolder = async () => realpath(await mkdtemp(join(tmpdir(), "rastile-package-")));

/** Copies the working tree, without the tests and all that is built or installed. */
export function copySources(target) {
  const leftOut = [".git", "node_modules", "dist", "generated", "tests"];
  return cp(PROJECT, target, {
    recursive: true,
    filter: (path) => !leftOut.includes(basename(path)) || path === PROJECT,
  });
}

/** Makes the app in `folder`, with the package installed from `source`. */
export async function installApp(folder, source) {
  const app = join(folder, "app");
  await cp(new URL("app", import.meta.url), app, { recursive: true });
  await run(app, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
  return app;
}

async function link(path, folder) {
  await mkdir(dirname(join(folder, path)), { recursive: true });
  await symlink(join(PROJECT, path), join(folder, path), "junction");
}

/** Some versions of npm build even with --ignore-scripts, unless the shell that they are given does nothing. */
const NO_SCRIPTS = ["--ignore-scripts", ...(process.platform === "win32" ? [] : ["--script-shell", "true"])];

/** In a copy, where a build could not disturb the other tests. */
async function pack(folder) {
  const copy = join(folder, "copy");
  await copySources(copy);
  await cp(join(PROJECT, "dist"), join(copy, "dist"), { recursive: true });
  await link("node_modules", copy);
  const { stdout } = await run(copy, "npm", "pack", ...NO_SCRIPTS, "--pack-destination", folder);
  return join(folder, stdout.trim().split("\n").at(-1));
}

export async function setup(project) {
  const folder = await makeFolder();
  const remove = () => rm(folder, { recursive: true, force: true });
  try {
    const tarball = await pack(folder);
    const app = await installApp(folder, tarball);
    for (const name of LINKED) await link(`node_modules/${name}`, app);
    for (const method of ["draco", "meshopt"]) {
      await writeFile(join(app, "public", `${method}.glb`), await compressedGlb(method));
    }
    project.provide("tarball", tarball);
    project.provide("app", app);
    return remove;
  } catch (error) {
    await remove();
    throw error;
  }
}
