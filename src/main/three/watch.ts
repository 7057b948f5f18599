/**
 * Tells which of a run of values differ from the last run. three.js announces no change to a plain property, so each
 * frame reads them all, and this is the cheapest way to find the few that changed.
 */
export class Watch {
  readonly #values: unknown[] = [];
  #next = 0;
  #hasChanged = false;

  restart(): this {
    this.#next = 0;
    this.#hasChanged = false;
    return this;
  }

  /** Makes every value of the next run count as changed. */
  forget(): void {
    this.#values.length = 0;
  }

  /** Whether any value has differed since `restart`. */
  get hasChanged(): boolean {
    return this.#hasChanged;
  }

  differs(value: unknown): boolean {
    const index = this.#next++;
    if (index < this.#values.length && this.#values[index] === value) return false;
    this.#values[index] = value;
    this.#hasChanged = true;
    return true;
  }

  /** Looks at all of the values, as `||` would not. */
  anyDiffers(first: unknown, second: unknown, third?: unknown): boolean {
    return Number(this.differs(first)) + Number(this.differs(second)) + Number(this.differs(third)) > 0;
  }
}
