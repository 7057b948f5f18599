import { NumberList } from "../number-list.ts";
import type { TextScanner } from "../text-scanner.ts";
import { ABSENT } from "./obj-file.ts";

/**
 * Reads indices into one of an OBJ file's lists. They count from 1, or back from the latest entry if negative.
 * A face may come before its vertices, so only the end of the file tells whether an index is past the end.
 */
export class IndexReader {
  /** Entries so far. */
  count = 0;
  readonly #text: TextScanner;
  readonly #keyword: string;
  /** Each index that pointed further ahead than any before it, and its line. */
  readonly #ahead = new NumberList<Float64Array>(Float64Array);
  #furthest = 0;
  #firstImpossible: { message: string; line: number } | undefined;

  constructor(text: TextScanner, keyword: "v" | "vt" | "vn") {
    this.#text = text;
    this.#keyword = keyword;
  }

  /** Whether any index was outside the list as it then stood. */
  get hasLookedAhead(): boolean {
    return this.#furthest > 0 || this.#firstImpossible !== undefined;
  }

  /** Gives an index from 0, or ABSENT if none is written. */
  read(): number {
    const written = this.#text.integer();
    const index = written < 0 ? this.count + written : written - 1;
    if (index >= 0 && index < this.count) return index;
    // Cinema 4D writes 0 for a corner that has no UV or normal.
    return Number.isNaN(written) || (written === 0 && this.#keyword !== "v") ? ABSENT : this.#readOutside(written);
  }

  /** At the end of the file, throws for an index that has no entry. */
  checkRange(): void {
    if (this.#firstImpossible) this.#text.fail(this.#firstImpossible.message, this.#firstImpossible.line);
    const { data, length } = this.#ahead;
    for (let place = 0; place < length; place += 2) {
      if (data[place] <= this.count) continue;
      const message = `${this.#keyword} index ${data[place]} is past the end, as the file has ${this.count}`;
      this.#text.fail(message, data[place + 1]);
    }
  }

  #readOutside(written: number): number {
    if (written <= 0) {
      const reason = written === 0 ? "indices count from 1" : `only ${this.count} come before it`;
      const message = `${this.#keyword} index ${written} is out of range, as ${reason}`;
      this.#firstImpossible ??= { message, line: this.#text.line };
      return 0;
    }
    if (written > this.#furthest) {
      this.#furthest = written;
      this.#ahead.push(written);
      this.#ahead.push(this.#text.line);
    }
    return written - 1;
  }
}
