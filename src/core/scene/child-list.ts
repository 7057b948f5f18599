import { RastileError } from "../errors.ts";

interface Child {
  /** Its place among the list's entries, holes included. The list keeps it up to date. */
  placeInParent: number;
}

function toIndex(key: string | symbol): number {
  return typeof key === "string" && String(+key >>> 0) === key ? +key : -1;
}

function refuseEdit(): never {
  throw new RastileError("invalid-argument", "A node's children cannot be edited in place: use add and remove");
}

/**
 * A node's children, in order. Splicing an array would make emptying a large group quadratic, so a removed child leaves
 * a hole, and the holes are closed together once they outnumber the children. Until then, a Fenwick tree that counts the
 * holes finds the child at an index in logarithmic time.
 */
export class ChildList<Node extends Child> {
  readonly #entries: (Node | undefined)[] = [];
  #count = 0;
  /** The Fenwick tree, counted from 1, with room for a power of two of entries. There is one only while there are holes. */
  #holes: number[] | undefined;
  #view: readonly Node[] | undefined;

  get count(): number {
    return this.#count;
  }

  /** The children as a plain array, which holds until the next removal. */
  get array(): readonly Node[] {
    if (this.#holes) this.#closeHoles();
    return this.#entries as Node[];
  }

  /** A read-only array that follows every change, so that `while (children.length) children[0].dispose()` ends. */
  get view(): readonly Node[] {
    this.#view ??= new Proxy(this.#entries as Node[], {
      get: (entries, key) => {
        const index = toIndex(key);
        return index >= 0 ? this.#at(index) : key === "length" ? this.#count : Reflect.get(entries, key);
      },
      has: (entries, key) => (toIndex(key) >= 0 ? toIndex(key) < this.#count : key in entries),
      ownKeys: () => Reflect.ownKeys(this.array),
      getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(this.array, key),
      defineProperty: refuseEdit,
      deleteProperty: refuseEdit,
    });
    return this.#view;
  }

  add(child: Node): void {
    if (this.#holes?.length === this.#entries.length + 1) this.#closeHoles();
    child.placeInParent = this.#entries.push(child) - 1;
    this.#count++;
  }

  remove({ placeInParent }: Node): void {
    this.#entries[placeInParent] = undefined;
    if (2 * --this.#count < this.#entries.length) {
      this.#closeHoles();
      return;
    }
    this.#holes ??= new Array(1 + (1 << (32 - Math.clz32(2 * this.#entries.length)))).fill(0);
    for (let at = placeInParent + 1; at < this.#holes.length; at += at & -at) this.#holes[at]++;
  }

  #at(index: number): Node | undefined {
    const holes = this.#holes;
    if (!holes || index >= this.#count) return holes ? undefined : this.#entries[index];
    let place = 0;
    for (let span = holes.length >> 1, toPass = index; span > 0; span >>= 1) {
      const children = span - holes[place + span];
      if (children > toPass) continue;
      toPass -= children;
      place += span;
    }
    return this.#entries[place];
  }

  #closeHoles(): void {
    let count = 0;
    for (const child of this.#entries) {
      if (!child) continue;
      child.placeInParent = count;
      this.#entries[count++] = child;
    }
    this.#entries.length = count;
    this.#holes = undefined;
  }
}
