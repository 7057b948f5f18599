import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

/**
 * What the Blocks demo left, in version 1 of its format, under "rastile-blocks" in Chromium, after a step to the right,
 * a hole dug, a brick placed at 2, 15, 32, and ambient occlusion switched off. Never regenerate it.
 */
export const VERSION_1 = gunzipSync(readFileSync(new URL("blocks-version-1.json.gz", import.meta.url))).toString();
