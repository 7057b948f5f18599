export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Seeded numbers: a counter that steps by the golden ratio, scrambled by multiplying and shifting. */
export class Random {
  #counter;

  constructor(seed) {
    this.#counter = seed;
  }

  between(low, high) {
    this.#counter = (this.#counter + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#counter ^ (this.#counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + ((high - low) * ((bits ^ (bits >>> 16)) >>> 0)) / 2 ** 32;
  }

  angle() {
    return this.between(0, 2 * Math.PI);
  }

  /** A point in the cube that reaches this far from the origin along each axis. */
  point(reach) {
    return times(3, () => this.between(-reach, reach));
  }

  /** 0xrrggbb, with no channel under `darkest`. */
  color(darkest = 64) {
    const [red, green, blue] = times(3, () => Math.floor(this.between(darkest, 256)));
    return (red << 16) | (green << 8) | blue;
  }
}
