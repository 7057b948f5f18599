// The layout of what a routine reads and all lanes share: its constants, and then the values that are computed once
// for a draw. V8 would build a vector constant from immediates at every use, where a load is a quarter of the work.
import type { Value } from "../ir/nodes.ts";

export class Invariants {
  /** The words that are known when the routine is compiled. Those of computed values are 0. */
  readonly words: number[] = [];
  /** Each computed value, with its offset in bytes. */
  readonly computed = new Map<Value, number>();
  readonly #constants = new Map<string, number>();

  offsetOfConstants(words: readonly number[]): number {
    const key = `${words}`;
    let offset = this.#constants.get(key);
    if (offset === undefined) {
      offset = 4 * this.words.length;
      for (const word of words) this.words.push(word);
      this.#constants.set(key, offset);
    }
    return offset;
  }

  offsetOf(value: Value): number {
    let offset = this.computed.get(value);
    if (offset === undefined) {
      offset = 4 * this.words.push(0) - 4;
      this.computed.set(value, offset);
    }
    return offset;
  }
}
