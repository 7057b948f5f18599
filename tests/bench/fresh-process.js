import { fork } from "node:child_process";
import { once } from "node:events";
import { BenchError } from "./errors.js";

const TIME_LIMIT_MS = 10 * 60_000;

/**
 * Calls an export of a module in a new Node process, and gives its result. Compiled code, heap and memory layout then
 * owe nothing to what ran before, and their luck becomes part of the noise that the statistics see.
 */
export async function inFreshProcess(moduleUrl, exportName, ...args) {
  const child = fork(new URL("fresh-process-entry.js", import.meta.url), {
    stdio: ["ignore", process.stderr, "inherit", "ipc"],
    timeout: TIME_LIMIT_MS,
  });
  let reply;
  child.once("message", (message) => {
    reply = message;
  });
  child.send({ moduleUrl, exportName, args });
  const [code, signal] = await once(child, "close");
  if (!reply) throw new BenchError(`Its process ended without a result (${signal ?? `exit code ${code}`})`);
  if ("error" in reply) throw new BenchError(reply.error);
  return reply.result;
}
