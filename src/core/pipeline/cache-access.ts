// Frames share what the kernels derive and keep: world matrices, meshlets, mipmaps and posed vertices. Two may run side
// by side as long as neither rewrites what the other uses.
import type { Bindings, Product } from "./bindings.ts";
import { Meshlets } from "./meshlets.ts";
import type { Snapshot } from "./snapshot.ts";

/** What an attempt would use of the cache, and rewrite, if it started now. */
export class CacheAccess {
  readonly #bindings: Bindings;
  readonly #producers: readonly object[];
  readonly #rewritten: Product[];

  constructor({ bindings, list }: Snapshot) {
    this.#bindings = bindings;
    this.#producers = list.nodes.producers;
    this.#rewritten = bindings.outdatedProducts;
  }

  /** Whether it must wait for an attempt that is running. One that `isAtTiles` writes nothing, and reads no meshlets. */
  waitsFor(running: CacheAccess, isAtTiles: boolean): boolean {
    const disturbs = (product: Product): boolean =>
      running.#bindings.uses(product) && !(isAtTiles && product instanceof Meshlets);
    if (this.#rewritten.some(disturbs)) return true;
    if (isAtTiles) return false;
    return (
      this.#bindings.layout === running.#bindings.layout ||
      this.#producers.some((producer) => running.#producers.includes(producer)) ||
      running.#rewritten.some((product) => this.#bindings.uses(product))
    );
  }

  /** For an attempt that was stopped before its tiles: what it may have left half done is done again. */
  distrust(hasUploaded: boolean): void {
    if (!hasUploaded) for (const product of this.#rewritten) product.version = 0;
    this.#bindings.layout.distrust();
  }
}
