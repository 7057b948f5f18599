// A pass stops at its first error by throwing it.

/** What a message points at. */
export interface Location {
  readonly line: number;
  readonly text: string;
}

/** Its message is a line of the info log. */
export class ShaderError extends Error {}

export function logLine(severity: "ERROR" | "WARNING", { line, text }: Location, message: string): string {
  // A pasted no-break space or a typographic minus looks like any other, so its code is shown.
  const shown = text
    .slice(0, 80)
    .replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `${severity}: 0:${line}: '${shown}' : ${message}\n`;
}

export function fail(at: Location, message: string): never {
  throw new ShaderError(logLine("ERROR", at, message));
}

export function failLink(message: string): never {
  throw new ShaderError(`ERROR: ${message}\n`);
}
