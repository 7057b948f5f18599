// The user's text in `localStorage`, whose writes are synchronous and so survive a tab that closes right after a key.
//
//   rastile-shader        The name of the example that was opened last
//   rastile-shader/NAME   The text of that example, if it was edited
import { EXAMPLES } from "./examples.ts";

const KEY = "rastile-shader";

export class Drafts {
  /** What the storage refused, by key. Null stands for a key that is to be removed. */
  readonly #unsaved = new Map<string, string | null>();

  get hasUnsavedText(): boolean {
    return [...this.#unsaved].some(([key, text]) => key !== KEY && text !== null);
  }

  get lastOpened(): string {
    const name = this.#read(KEY) ?? "";
    return EXAMPLES.has(name) ? name : [...EXAMPLES.keys()][0];
  }

  set lastOpened(name: string) {
    this.#write(KEY, name);
  }

  textOf(name: string): string {
    return this.#read(`${KEY}/${name}`) ?? (EXAMPLES.get(name) as string);
  }

  save(name: string, text: string): void {
    this.#write(`${KEY}/${name}`, text === EXAMPLES.get(name) ? null : text);
  }

  #read(key: string): string | null | undefined {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    try {
      return localStorage.getItem(key);
    } catch {
      // The storage is blocked, which the user hears of at the first edit.
      return null;
    }
  }

  /** It also tries again all that was refused before. */
  #write(key: string, value: string | null): void {
    for (const [pending, text] of this.#unsaved.set(key, value)) {
      try {
        if (text === null) localStorage.removeItem(pending);
        else localStorage.setItem(pending, text);
        this.#unsaved.delete(pending);
      } catch {
        // The storage is full or blocked, which `hasUnsavedText` tells.
      }
    }
  }
}
