/** Seeded numbers from integer arithmetic alone, so that Node and a browser build the same scenes. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = seed | 0;
  }

  /** From 0 up to 1: a Weyl sequence, stirred by MurmurHash3's finalizer. */
  next() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  between(min, max) {
    return min + (max - min) * this.next();
  }

  /** Both ends are included. */
  integer(min, max) {
    return Math.floor(this.between(min, max + 1));
  }

  chance(share = 0.5) {
    return this.next() < share;
  }

  pick(choices) {
    return choices[this.integer(0, choices.length - 1)];
  }

  numbers(count, min, max) {
    return times(count, () => this.between(min, max));
  }

  /** A point in the cube that reaches this far from the origin. */
  vector(reach = 1) {
    return this.numbers(3, -reach, reach);
  }

  color() {
    return this.integer(0, 0xffffff);
  }

  shuffled(list) {
    const copy = [...list];
    for (let last = copy.length - 1; last > 0; last--) {
      const other = this.integer(0, last);
      [copy[last], copy[other]] = [copy[other], copy[last]];
    }
    return copy;
  }
}

/** A list of what `make` gives for each index. */
export function times(count, make) {
  const list = [];
  for (let index = 0; index < count; index++) list.push(make(index));
  return list;
}
