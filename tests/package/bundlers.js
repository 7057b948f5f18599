// Runs Vite and webpack on the installed app, in processes of their own, as users do.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { PROJECT, run, USER_ENV } from "./install.js";
import { APP } from "./installed.js";

const VITE = join(APP, "node_modules/vite/bin/vite.js");

/** Builds the app, or another `root`, into `outDir`. Gives the warnings. */
export async function viteBuild(outDir, { root = APP, flags = [] } = {}) {
  const { stderr } = await run(root, process.execPath, VITE, "build", "--outDir", outDir, "--emptyOutDir", ...flags);
  return stderr;
}

/** Starts `vite dev` or `vite preview`. Gives `{ url, close }`, and `warnings()` for what it has complained of. */
export async function startVite(...command) {
  const flags = ["--host", "127.0.0.1", "--port", "0"];
  const vite = spawn(process.execPath, [VITE, ...command, ...flags], { cwd: APP, env: USER_ENV });
  const exited = once(vite, "exit");
  let warnings = "";
  vite.stderr.on("data", (text) => (warnings += text));
  const close = () => vite.kill() && exited;
  for await (const line of createInterface(vite.stdout)) {
    const [url] = stripVTControlCharacters(line).match(/http:\S+/) ?? [];
    if (url) return { url, close, warnings: () => warnings };
  }
  throw new Error(`vite did not start: ${warnings}`);
}

/** Builds the app with webpack's defaults and `settings`, and writes a page for it. Gives the errors and warnings. */
export async function webpackBuild(outDir, settings) {
  // Its hints are about the sizes of three and React.
  const config = { ...settings, context: APP, output: { ...settings.output, path: outDir }, performance: false };
  const script = `require("webpack")(${JSON.stringify(config)}, (error, stats) => {
    console.log(error ?? stats.toString({ all: false, errors: true, warnings: true }));
  })`;
  const { stdout } = await run(PROJECT, process.execPath, "--eval", script);
  await cp(join(APP, "public"), outDir, { recursive: true });
  const page = await readFile(join(APP, "index.html"), "utf8");
  await writeFile(
    join(outDir, "index.html"),
    page.replace('type="module" src="./src/index.js"', 'defer src="main.js"'),
  );
  return stdout.trim();
}
