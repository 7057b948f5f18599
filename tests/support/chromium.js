// Chromium for the browser tests, driven by Playwright.
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";
import { installFromDebian, program, runInstaller } from "./programs.js";

// A machine with no GPU has no WebGL, and the tests talk to nothing but their own server.
const LAUNCH_FLAGS = [
  "--disable-gpu",
  "--disable-3d-apis",
  // Without this, an OffscreenCanvas would still have SwiftShader's.
  "--disable-software-rasterizer",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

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

function installFromPlaywright() {
  const folder = dirname(createRequire(import.meta.url).resolve("playwright-core/package.json"));
  runInstaller([process.execPath, join(folder, "cli.js"), "install", "--no-shell", "chromium"]);
}

export const { find: findChromium, ensure: ensureChromium } = program({
  title: "Chromium",
  setting: "CHROMIUM_PATH",
  names: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"],
  places: usualPlaces,
  installers: [() => installFromDebian("chromium"), installFromPlaywright],
});

/** A headless Playwright browser with WebGL off. Options go to Playwright; `args` replaces the flags. */
export async function launchChromium(options = {}) {
  return chromium.launch({ executablePath: await ensureChromium(), args: LAUNCH_FLAGS, ...options });
}
