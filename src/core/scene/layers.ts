import { checkInstance, checkInteger } from "../check.ts";

/** The mask that everything starts with. */
export const FIRST_LAYER = 1;

const bitOf = (layer: number): number => 1 << checkInteger("A layer", layer, 0, 31);

/**
 * A set of the 32 layers, as in three.js. It starts as layer 0 alone. A camera sees the nodes that share one with it.
 *
 * @example
 * marker.layers.set(1);
 * mapCamera.layers.enable(1);
 */
export class Layers {
  /** @internal */
  onChange: (() => void) | undefined;
  #mask: number = FIRST_LAYER;

  /** A bit for each layer. */
  get mask(): number {
    return this.#mask;
  }
  set mask(mask: number) {
    if ((checkInteger("A mask of layers", mask, -0x80000000, 0xffffffff) | 0) === this.#mask) return;
    this.#mask = mask | 0;
    this.onChange?.();
  }

  /** Leaves every other layer. */
  set(layer: number): void {
    this.mask = bitOf(layer);
  }

  enable(layer: number): void {
    this.mask |= bitOf(layer);
  }

  disable(layer: number): void {
    this.mask &= ~bitOf(layer);
  }

  toggle(layer: number): void {
    this.mask ^= bitOf(layer);
  }

  enableAll(): void {
    this.mask = ~0;
  }

  disableAll(): void {
    this.mask = 0;
  }

  isEnabled(layer: number): boolean {
    return (this.#mask & bitOf(layer)) !== 0;
  }

  /** Whether the two have a layer in common. */
  test(layers: Layers): boolean {
    return (this.#mask & maskOf(layers)) !== 0;
  }
}

/** @internal */
export function maskOf(layers: Layers): number {
  return checkInstance("layers", layers, Layers, "a Layers, such as camera.layers").mask;
}
