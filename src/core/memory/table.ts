import type { TrackedArray } from "./tracked-array.ts";

/** Where an object lives in a table. Row 0 belongs to nobody: released objects point there and harm no other. */
export interface Slot {
  row: number;
}

/** Hands out the rows of some columns, and takes them back when their owners are disposed or collected. */
export class Table {
  readonly #columns: readonly TrackedArray[];
  readonly #freeRows: number[] = [];
  readonly #collected = new FinalizationRegistry<Slot>((slot) => this.release(slot));
  #usedRows = 1;

  constructor(columns: readonly TrackedArray[]) {
    this.#columns = columns;
  }

  /** The row still holds what its last owner left there. */
  claim(owner: object): Slot {
    const slot = { row: this.#freeRows.pop() ?? this.#usedRows++ };
    if (slot.row === this.#columns[0].rowCount) for (const column of this.#columns) column.grow(slot.row * 2);
    this.#collected.register(owner, slot);
    return slot;
  }

  release(slot: Slot): void {
    if (slot.row !== 0) this.#freeRows.push(slot.row);
    slot.row = 0;
  }
}
