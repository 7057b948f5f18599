// A pass stops at its first error by throwing it.

/** What a message points at. */
export interface Location {
  readonly line: number;
  readonly text: string;
}

/** Its message is a line of the info log. */
export class ShaderError extends Error {}

export function logLine(severity: "ERROR" | "WARNING", { line, text }: Location, message: string): string {
  return `${severity}: 0:${line}: '${text.slice(0, 80)}' : ${message}\n`;
}

export function fail(at: Location, message: string): never {
  throw new ShaderError(logLine("ERROR", at, message));
}

export function failLink(message: string): never {
  throw new ShaderError(`ERROR: ${message}\n`);
}
