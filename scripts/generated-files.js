// The `generated` folders hold only what the last run wrote.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const SOURCES = fileURLToPath(new URL("../src", import.meta.url));
const FOLDERS = ["core/generated", "workers/generated"];
const written = new Set();

/** `path` starts at src/. A file that has not changed is left alone, so that nothing that watches it reloads. */
export function writeGenerated(path, text) {
  const file = join(SOURCES, path);
  written.add(file);
  mkdirSync(dirname(file), { recursive: true });
  if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeFileSync(file, text);
}

export function removeStaleFiles() {
  for (const folder of FOLDERS) {
    for (const entry of readdirSync(join(SOURCES, folder), { recursive: true, withFileTypes: true })) {
      const file = join(entry.parentPath, entry.name);
      if (entry.isFile() && !written.has(file)) rmSync(file);
    }
  }
}
