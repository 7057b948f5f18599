// Finds the programs that tests drive, and installs those that the machine lacks. It throws rather than skip.
import { spawnSync } from "node:child_process";
import { accessSync, constants, mkdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const INSTALL_TIMEOUT_MS = 15 * 60_000;
/** One for all programs, since apt takes one caller at a time. */
const INSTALL_LOCK = join(tmpdir(), "rastile-install");
/** Where programs go that are not installed for the whole machine. */
const CACHE = fileURLToPath(new URL("../../node_modules/.cache/rastile", import.meta.url));

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function onPath(names, env) {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name)));
}

/** Runs one step of an installation, and says whether it worked. */
export function runInstaller([program, ...parameters], cwd) {
  console.error(`Installing: ${program} ${parameters.join(" ")}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return (
    spawnSync(program, parameters, { cwd, env, stdio: ["ignore", 2, 2], timeout: INSTALL_TIMEOUT_MS }).status === 0
  );
}

const APT_GET = process.getuid?.() === 0 ? ["apt-get"] : ["sudo", "--non-interactive", "apt-get"];
const hasApt = () => onPath(["apt-get"], process.env).some(isProgram);

export function installFromDebian(name) {
  if (!hasApt()) return;
  runInstaller([...APT_GET, "update"]);
  runInstaller([...APT_GET, "install", "--yes", "--no-install-recommends", name]);
}

/** For a server, whose package would start it as a service of the machine if it were installed. */
export function unpackFromDebian(name) {
  if (!hasApt()) return;
  const folder = join(CACHE, "debian", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  runInstaller([...APT_GET, "update"]);
  runInstaller(["sh", "-c", `apt-get download ${name} && dpkg-deb --extract *.deb .`], folder);
}

export function installFromCondaForge(name) {
  const prefix = join(CACHE, "conda", name);
  runInstaller(["micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "-c", "conda-forge", name]);
}

/** Where `unpackFromDebian` and `installFromCondaForge` leave a program. */
export function cachedPlaces(name) {
  const prefixes = [join(CACHE, "debian", name, "usr"), join(CACHE, "conda", name)];
  return prefixes.flatMap((prefix) => ["sbin", "bin"].map((folder) => join(prefix, folder, name)));
}

function isInstalling() {
  const lock = statSync(INSTALL_LOCK, { throwIfNoEntry: false });
  return lock !== undefined && Date.now() - lock.mtimeMs < INSTALL_TIMEOUT_MS;
}

/**
 * Describes a program by its `title`, the `setting` that may hold its path, its `names` on PATH, its usual
 * `places(env)`, and `installers` to try in turn.
 */
export function program({ title, setting, names, places, installers }) {
  /** The path in the setting, else the first on PATH or in a usual place, else `undefined`. */
  function find(env = process.env) {
    const chosen = env[setting];
    if (chosen && !isProgram(chosen)) throw new Error(`${setting} is "${chosen}", which is not a program`);
    return chosen || [...onPath(names, env), ...places(env)].find(isProgram);
  }

  /** Test files run side by side, so one installs while the others wait. */
  async function install() {
    while (isInstalling()) await sleep(500);
    if (find()) return;
    rmSync(INSTALL_LOCK, { recursive: true, force: true });
    if (mkdirSync(INSTALL_LOCK, { recursive: true }) === undefined) return install();
    try {
      for (const installer of installers) if (!find()) installer();
    } finally {
      rmSync(INSTALL_LOCK, { recursive: true, force: true });
    }
  }

  /** Its path, once it is installed. */
  async function ensure() {
    if (process.env.IS_QUICK_TEST) {
      throw new Error(`A quick test may not use ${title}. End its file's name in .browser.test.js or .slow.test.js.`);
    }
    if (!find() || isInstalling()) await install();
    const path = find();
    if (path) return path;
    throw new Error(`The tests need ${title}, and none could be installed. Install it, or set ${setting}.`);
  }

  return { find, ensure };
}
