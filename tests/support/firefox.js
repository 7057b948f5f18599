// Firefox for the browser tests. Puppeteer drives it, since Playwright needs a patched build.
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { cachedPlaces, installFromCondaForge, installFromDebian, program } from "./programs.js";

export const { ensure: ensureFirefox } = program({
  title: "Firefox",
  setting: "FIREFOX_PATH",
  names: ["firefox-esr", "firefox", "firefox.exe"],
  places: (env) => [
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    join(env.PROGRAMFILES ?? "/", "Mozilla Firefox/firefox.exe"),
    ...cachedPlaces("firefox"),
  ],
  installers: [() => installFromDebian("firefox-esr"), () => installFromCondaForge("firefox")],
});

/** A headless Puppeteer browser with WebGL off. */
export async function launchFirefox() {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: await ensureFirefox(),
    extraPrefsFirefox: { "webgl.disabled": true },
    timeout: 100_000,
  });
}
