// Finds a Chromium for the browser tests, and installs one if the machine has none. It throws rather than skip.
import { spawnSync } from "node:child_process";
import { accessSync, constants, mkdirSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const SETTING = "CHROMIUM_PATH";
const PROGRAM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];
const INSTALL_TIMEOUT_MS = 15 * 60_000;

// A machine with no GPU has no WebGL, and the tests talk to nothing but their own server.
const LAUNCH_FLAGS = [
  "--disable-gpu",
  "--disable-3d-apis",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function onPath(names, env = process.env) {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name)));
}

function usualPlaces(env) {
  const macApps = ["Chromium", "Google Chrome"].map((name) => `Applications/${name}.app/Contents/MacOS/${name}`);
  const windowsApps = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];
  const windowsFolders = [env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA].filter(Boolean);
  return [
    "/usr/bin/chromium",
    "/usr/bin/chromium-browser",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
    ...["/", homedir()].flatMap((folder) => macApps.map((app) => join(folder, app))),
    ...windowsFolders.flatMap((folder) => windowsApps.map((app) => join(folder, app))),
    chromium.executablePath(),
  ];
}

/** The path in CHROMIUM_PATH, else the first Chromium on PATH or in a usual place, else `undefined`. */
export function findChromium(env = process.env) {
  const chosen = env[SETTING];
  if (chosen && !isProgram(chosen)) throw new Error(`${SETTING} is "${chosen}", which is not a program`);
  return chosen || [...onPath(PROGRAM_NAMES, env), ...usualPlaces(env)].find(isProgram);
}

function run(program, ...parameters) {
  console.error(`Installing Chromium: ${program} ${parameters.join(" ")}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(program, parameters, { env, stdio: ["ignore", 2, 2], timeout: INSTALL_TIMEOUT_MS }).status === 0;
}

function installFromDebian() {
  if (!onPath(["apt-get"]).some(isProgram)) return;
  const aptGet = process.getuid?.() === 0 ? ["apt-get"] : ["sudo", "--non-interactive", "apt-get"];
  run(...aptGet, "update");
  run(...aptGet, "install", "--yes", "--no-install-recommends", "chromium");
}

function installFromPlaywright() {
  const folder = dirname(createRequire(import.meta.url).resolve("playwright-core/package.json"));
  run(process.execPath, join(folder, "cli.js"), "install", "--no-shell", "chromium");
}

const INSTALL_LOCK = join(tmpdir(), "rastile-chromium-install");

function isInstalling() {
  const lock = statSync(INSTALL_LOCK, { throwIfNoEntry: false });
  return lock !== undefined && Date.now() - lock.mtimeMs < INSTALL_TIMEOUT_MS;
}

/** Test files run side by side, so one installs while the others wait. */
async function installOnce() {
  while (isInstalling()) await sleep(500);
  if (findChromium()) return;
  rmSync(INSTALL_LOCK, { recursive: true, force: true });
  if (mkdirSync(INSTALL_LOCK, { recursive: true }) === undefined) return installOnce();
  try {
    installFromDebian();
    if (!findChromium()) installFromPlaywright();
  } finally {
    rmSync(INSTALL_LOCK, { recursive: true, force: true });
  }
}

/** The path of a Chromium, installed first if need be. */
export async function ensureChromium() {
  if (!findChromium() || isInstalling()) await installOnce();
  const path = findChromium();
  if (path) return path;
  throw new Error(`The browser tests need Chromium, and none could be installed. Install it, or set ${SETTING}.`);
}

/** A headless Playwright browser with WebGL off. Options go to Playwright; `args` replaces the flags. */
export async function launchChromium(options = {}) {
  return chromium.launch({ executablePath: await ensureChromium(), args: LAUNCH_FLAGS, ...options });
}

/** As vitest's `globalSetup`, it installs before any test's clock starts. */
export async function setup() {
  await ensureChromium();
}
