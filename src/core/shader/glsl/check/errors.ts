// The errors of one shader, less those that only follow from an earlier one.
import { ShaderError } from "../language/log.ts";
import type { StatementSyntax } from "../parse/syntax.ts";

const MOST_ERRORS = 20;

function namesDeclaredBy(syntax: StatementSyntax): string[] {
  switch (syntax.kind) {
    case "declaration":
      return [...(syntax.type.members ? [syntax.type] : []), ...syntax.declarators].map(({ token }) => token.text);
    case "block":
      return syntax.instance ? [syntax.instance.token.text] : syntax.members.flatMap(namesDeclaredBy);
    default:
      return syntax.kind === "function" ? [syntax.token.text] : [];
  }
}

export class Errors {
  /** It also counts those that are left out of the log. */
  count = 0;
  /** Past a limit, or with a full log, nothing more is checked. */
  isFinal = false;
  readonly #lines: string[] = [];
  /** Names whose declarations failed. */
  readonly #undeclared = new Set<string | undefined>();

  add({ message, token }: ShaderError, within: StatementSyntax): void {
    if (!this.#undeclared.has(token) || this.isFinal) this.#lines.push(message);
    for (const name of namesDeclaredBy(within)) this.#undeclared.add(name);
    // Throwing is slow, so even those that are left out have a limit.
    if (++this.count === 50 * MOST_ERRORS || this.#lines.length === MOST_ERRORS) this.isFinal = true;
  }

  throwAny(): void {
    if (this.count > 0) throw new ShaderError(this.#lines.join(""));
  }
}
