// `npm test` runs this first, so that no test's clock runs while a program is installed. A program that cannot be
// had fails the tests that need it, and not the others.
import { ensureChromium } from "./chromium.js";
import { ensureFirefox } from "./firefox.js";
import { ensureGit } from "./git.js";
import { ensureNginx } from "./nginx.js";

for (const ensure of [ensureChromium, ensureFirefox, ensureNginx, ensureGit]) {
  await ensure().catch((error) => console.error(error.message));
}
