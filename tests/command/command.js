// Runs the built command, as an installed package would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import manifest from "../../package.json";

export const COMMAND = fileURLToPath(new URL(`../../${manifest.bin.rastile}`, import.meta.url));

/** It is ended with the test. */
export function start(cwd, ...parameters) {
  const child = spawn(process.execPath, [COMMAND, ...parameters], { cwd });
  onTestFinished(() => void child.kill());
  return child;
}

export async function run(cwd, ...parameters) {
  const child = start(cwd, ...parameters);
  const [bytes, stderr, [code]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, "exit")]);
  return { bytes, stdout: bytes.toString(), stderr, code };
}

/** Starts `rastile view`, and gives its address. */
export async function startView(cwd, ...parameters) {
  const { stdout, stderr } = start(cwd, "view", "--port", "0", ...parameters);
  for await (const line of stdout.iterator({ destroyOnReturn: false })) return /http:\S+/.exec(line)[0];
  throw new Error(await text(stderr));
}
