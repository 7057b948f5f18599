import { getSystemErrorMap } from "node:util";
import { displayName, isUrl } from "../../core/formats/references.ts";
import { withFileName, withoutResolveAdvice } from "../studio/messages.ts";

const BAR_CELLS = 24;
const CLEAR_LINE = "\r\x1b[K";

let isBarShown = false;

/** Names come from files, and a terminal would obey the control characters in them. */
function plain(text: string): string {
  return text.replace(/\p{Cc}/gu, "\ufffd");
}

/** A path as it was typed, or a URL without its password and query. */
export function nameOf(file: string): string {
  return isUrl(file) ? displayName(file) : file;
}

export function hideProgress(): void {
  if (isBarShown) process.stderr.write(CLEAR_LINE);
  isBarShown = false;
}

/** Draws a bar over the last one. Logs and pipes get none. */
export function showProgress(share: number, label: string): void {
  if (!process.stderr.isTTY) return;
  const bar = "█".repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, "░");
  process.stderr.write(CLEAR_LINE + `${bar} ${plain(label)}`.slice(0, (process.stderr.columns || 80) - 1));
  isBarShown = true;
}

export function print(line: string, stream: NodeJS.WriteStream = process.stdout): void {
  hideProgress();
  stream.write(`${plain(line)}\n`);
}

function withOwnAdvice(message: string): string {
  return withoutResolveAdvice(message, "; --allow-read can add another");
}

export function printWarning(file: string, warning: string): void {
  print(withOwnAdvice(`warning: ${withFileName(nameOf(file), warning)}`), process.stderr);
}

/** One line, with no stack. The command goes on, and will end with a code that is not 0. */
export function printError(error: unknown): void {
  print(withOwnAdvice(`error: ${error instanceof Error ? error.message : error}`), process.stderr);
  process.exitCode = 1;
}

/** For `catch`: says what failed, and then why in the system's words, without its call or a temporary path. */
export function explained(failure: string): (error: NodeJS.ErrnoException) => never {
  return (cause) => {
    throw new Error(`${failure}: ${getSystemErrorMap().get(cause.errno ?? 0)?.[1] ?? cause.message}`, { cause });
  };
}
