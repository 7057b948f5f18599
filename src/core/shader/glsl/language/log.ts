// An error is thrown. That ends a pass, except that the checker goes on at the next statement.

/** What a message points at. */
export interface Location {
  readonly line: number;
  readonly text: string;
}

/** Its message is one or more lines of the info log. */
export class ShaderError extends Error {
  /** The text of the token that it points at. */
  readonly token: string | undefined;

  constructor(message: string, token?: string) {
    super(message);
    this.token = token;
  }
}

export function logLine(severity: "ERROR" | "WARNING", { line, text }: Location, message: string): string {
  // A pasted no-break space or a typographic minus looks like any other, so its code is shown.
  const shown = text
    .slice(0, 80)
    .replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `${severity}: 0:${line}: '${shown}' : ${message}\n`;
}

export function fail(at: Location, message: string): never {
  throw new ShaderError(logLine("ERROR", at, message), at.text);
}

export function failLink(message: string): never {
  throw new ShaderError(`ERROR: ${message}\n`);
}
